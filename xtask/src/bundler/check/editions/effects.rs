//! What a drop does besides freeing memory, and which calls can notice that.
//!
//! The borrow checker keeps all other code away from what a value has borrowed mutably. So a
//! drop can be noticed only through something shared: a stream, a cell, a lock, a reference count
//! or a static. We recognise std's functions for those by name, and a function has the effects
//! of all that it can call. Writes through raw pointers are not seen.

use crate::bundler::check::call_graph::{CallGraph, dropped_type};
use crate::bundler::rustc::ir::SymbolId;
use std::collections::{BTreeMap, BTreeSet};

/// Something that several parts of a program share. We cannot tell two cells or locks of one
/// type apart, so those go by the type of their contents. An empty type stands for any.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Resource {
    /// Standard output and files. Judges ignore standard error.
    Output,
    Stdin,
    /// A `RefCell`, a `Mutex` or an `RwLock`.
    Lock(String),
    /// A `Cell` or an atomic.
    Cell(String),
    /// The count of any `Rc` or `Arc`.
    Count,
    Channel,
    Static(SymbolId),
    /// All that another thread may use while this one waits for it.
    OtherThread,
}

/// What a function does to a resource.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Action {
    Read,
    Write,
    /// Asks how it is held, as `try_borrow` and `strong_count` do.
    Probe,
    /// Drops a `Ref`, a read guard or an `Rc`.
    ReleaseShared,
    /// Drops a `RefMut` or another guard that keeps all others out.
    ReleaseExclusive,
}

type Effect = (Resource, Action);

/// How a call can notice whether a drop has come before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Notice {
    Nothing,
    /// The call panics or hangs unless the drop has come.
    Blocking,
    /// The program goes on either way, and may print something else.
    Order,
}

/// The effects of each function of one build.
pub struct Effects<'a> {
    graph: &'a CallGraph<'a>,
    by_function: BTreeMap<SymbolId, Vec<Effect>>,
    all: BTreeSet<Effect>,
}

impl<'a> Effects<'a> {
    /// Finds the functions that have an effect themselves, and passes it on to their callers.
    pub fn of(graph: &'a CallGraph<'a>) -> Self {
        // `Ref::map` gives a guard whose type no longer says which cell it is for.
        let has_mapped_guards = graph.symbols().any(|(_, name)| is_guard_mapping(name));
        let mut sources: BTreeMap<Effect, Vec<SymbolId>> = BTreeMap::new();
        for (id, name) in graph.symbols() {
            if let Some((mut resource, action)) = effect_of_std_function(name) {
                if has_mapped_guards && let Resource::Lock(contents) = &mut resource {
                    contents.clear();
                }
                sources.entry((resource, action)).or_default().push(id);
            }
        }
        for &function in graph.own_functions() {
            for used in graph.ir.references(function) {
                if let Some(effect) = effect_on_memory(graph, used) {
                    sources.entry(effect).or_default().push(function);
                }
            }
        }

        let all = sources.keys().cloned().collect();
        let mut by_function: BTreeMap<SymbolId, Vec<Effect>> = BTreeMap::new();
        for (effect, functions) in sources {
            for function in graph.leading_to(functions, &|_, _| true) {
                by_function.entry(function).or_default().push(effect.clone());
            }
        }
        Effects { graph, by_function, all }
    }

    /// Whether `function` does more than compute and free memory.
    pub fn has_any(&self, function: SymbolId) -> bool {
        self.by_function.contains_key(&function)
    }

    /// Whether the moment of a call of `dropper` could change what the program prints.
    pub fn is_noticeable(&self, dropper: SymbolId) -> bool {
        self.all.iter().any(|effect| self.notice_by(dropper, effect) == Notice::Order)
    }

    /// How an instruction that uses these `symbols` can notice a call of `dropper`.
    pub fn notice(&self, dropper: SymbolId, symbols: &[SymbolId]) -> Notice {
        let mut strongest = Notice::Nothing;
        for &symbol in symbols {
            let on_memory = effect_on_memory(self.graph, symbol);
            for effect in self.of_function(symbol).iter().chain(&on_memory) {
                strongest = strongest.max(self.notice_by(dropper, effect));
            }
        }
        strongest
    }

    /// How the `other` effect can notice a call of `dropper`.
    fn notice_by(&self, dropper: SymbolId, other: &Effect) -> Notice {
        let notices = self.of_function(dropper).iter().map(|dropped| notice(dropped, other));
        notices.max().unwrap_or(Notice::Nothing)
    }

    fn of_function(&self, function: SymbolId) -> &[Effect] {
        self.by_function.get(&function).map_or(&[], Vec::as_slice)
    }
}

/// How a call with the `other` effect can notice a drop with the `dropped` one.
fn notice(dropped: &Effect, other: &Effect) -> Notice {
    use Action::{Probe, Read, ReleaseExclusive, ReleaseShared, Write};
    let (dropped_resource, dropped_action) = dropped;
    let (other_resource, other_action) = other;
    if !may_be_same(dropped_resource, other_resource) {
        return Notice::Nothing;
    }
    match (dropped_action, other_action) {
        (ReleaseShared | ReleaseExclusive, Probe) => Notice::Order,
        (ReleaseShared | ReleaseExclusive, Write) | (ReleaseExclusive, Read) => Notice::Blocking,
        (Write, Read | Write | Probe) | (Read | Probe, Write) => Notice::Order,
        _ => Notice::Nothing,
    }
}

/// Whether the resource of a drop can be the one that the `other` call uses. Another thread can use
/// anything, but we assume that it does not look at reference counts.
fn may_be_same(dropped: &Resource, other: &Resource) -> bool {
    match (dropped, other) {
        (Resource::Count, Resource::OtherThread) => false,
        (_, Resource::OtherThread) => true,
        _ => dropped == other,
    }
}

/// The effect of using `symbol` from the program's own code. Std's own uses of cells and statics
/// do not count, since they only keep its types working.
fn effect_on_memory(graph: &CallGraph, symbol: SymbolId) -> Option<Effect> {
    if graph.ir.symbols[symbol].is_mutable_static() {
        return Some((Resource::Static(symbol), Action::Write));
    }
    let (owner, method) = split_method(graph.name(symbol))?;
    let (name, contents) = std_type(without_thread_local(owner))?;
    let action = match method {
        _ if name != "Cell" && !name.starts_with("Atomic") => return None,
        "new" | "default" | "into_inner" | "with" => return None,
        "get" | "load" => Action::Read,
        _ => Action::Write,
    };
    Some((Resource::Cell(contents.into()), action))
}

/// The effect that the function of this name has itself, if it is one of std's that has any.
fn effect_of_std_function(name: &str) -> Option<Effect> {
    if let Some(dropped) = dropped_type(name) {
        return effect_of_dropping(dropped);
    }
    // `exit` loses what a writer has not flushed.
    if ["std::io::stdio::_print", "std::process::exit"].contains(&name)
        || name.starts_with("std::fs::")
    {
        return Some((Resource::Output, Action::Write));
    }

    let (owner, method) = split_method(name)?;
    let (type_name, contents) = std_type(without_thread_local(owner))?;
    let lock = || Resource::Lock(contents.into());
    match (type_name, method) {
        (_, "new" | "default" | "drop" | "with" | "try_with") => None,
        ("Stdout" | "StdoutLock", "lock") => None,
        ("Stdout" | "StdoutLock" | "File", _) => Some((Resource::Output, Action::Write)),
        ("Stdin", _) => Some((Resource::Stdin, Action::Write)),
        ("Sender" | "SyncSender" | "Receiver", _) => Some((Resource::Channel, Action::Write)),
        ("JoinHandle" | "ScopedJoinHandle", "join") => Some((Resource::OtherThread, Action::Write)),
        (
            "Rc" | "Arc" | "Weak",
            "strong_count" | "weak_count" | "upgrade" | "get_mut" | "into_inner" | "try_unwrap",
        ) => Some((Resource::Count, Action::Probe)),
        ("RefCell" | "Mutex" | "RwLock", _) => Some((lock(), action_on_lock(method)?)),
        _ => None,
    }
}

/// The effect of dropping a value of the type `dropped`, if that is one of std's guards or handles.
fn effect_of_dropping(dropped: &str) -> Option<Effect> {
    let (name, contents) = std_type(dropped)?;
    let lock = Resource::Lock(contents.into());
    match name {
        "Ref" | "RwLockReadGuard" => Some((lock, Action::ReleaseShared)),
        "RefMut" | "MutexGuard" | "RwLockWriteGuard" => Some((lock, Action::ReleaseExclusive)),
        "StdinLock" => Some((Resource::Stdin, Action::ReleaseExclusive)),
        "Rc" | "Arc" => Some((Resource::Count, Action::ReleaseShared)),
        "Sender" | "SyncSender" | "Receiver" => Some((Resource::Channel, Action::Write)),
        _ => None,
    }
}

/// What this `method` of a `RefCell`, a `Mutex` or an `RwLock` does to it.
fn action_on_lock(method: &str) -> Option<Action> {
    match method {
        "get_mut" | "into_inner" | "as_ptr" | "from" => None,
        _ if method.starts_with("try_") => Some(Action::Probe),
        "borrow_mut" | "with_borrow_mut" | "replace" | "replace_with" | "swap" | "take" | "set"
        | "lock" | "write" => Some(Action::Write),
        _ => Some(Action::Read),
    }
}

/// Whether this is a function such as `Ref::map`.
fn is_guard_mapping(name: &str) -> bool {
    split_method(name).is_some_and(|(owner, method)| {
        owner.starts_with("core::cell::Ref") && method.contains("map")
    })
}

/// Splits a method's name into its type and the method:
/// `("T", "f")` for `<T>::f::<U>` and for `<T as Trait>::f`. What follows `T` may stay with it.
fn split_method(name: &str) -> Option<(&str, &str)> {
    let (owner, rest) = split_brackets(name)?;
    let method = rest.strip_prefix("::")?.split("::").next()?;
    Some((owner.trim_start_matches('&'), method))
}

/// The `T` of `LocalKey<T>`, since a thread-local cell has the methods of the cell itself.
fn without_thread_local(type_name: &str) -> &str {
    match std_type(type_name) {
        Some(("LocalKey", contents)) => contents,
        _ => type_name,
    }
}

/// The name and the arguments of the type of std's that starts `text`, if one does:
/// `("RefCell", "u8")` for `core::cell::RefCell<u8>`.
fn std_type(text: &str) -> Option<(&str, &str)> {
    let end = text.find(['<', ' ']).unwrap_or(text.len());
    let (path, rest) = text.split_at(end);
    let (krate, _) = path.split_once("::")?;
    let (_, name) = path.rsplit_once("::")?;
    let arguments = split_brackets(rest).map_or("", |(inside, _)| inside);
    ["core", "alloc", "std"].contains(&krate).then_some((name, arguments))
}

/// What the angle brackets that start `text` enclose, and what follows them.
fn split_brackets(text: &str) -> Option<(&str, &str)> {
    let rest = text.strip_prefix('<')?;
    let mut depth = 1;
    for (at, mark) in rest.match_indices(['<', '>']) {
        let is_arrow = rest[..at].ends_with('-');
        match mark {
            "<" => depth += 1,
            _ if is_arrow => {}
            _ if depth == 1 => return Some((&rest[..at], &rest[at + 1..])),
            _ => depth -= 1,
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guard_blocks_only_what_it_conflicts_with() {
        for (guard, call, expected) in [
            ("core::cell::Ref<u8>", "<core::cell::RefCell<u8>>::borrow_mut", Notice::Blocking),
            ("core::cell::Ref<u8>", "<core::cell::RefCell<u8>>::borrow", Notice::Nothing),
            ("core::cell::Ref<u8>", "<core::cell::RefCell<i8>>::borrow_mut", Notice::Nothing),
            ("core::cell::Ref<u8>", "<core::cell::RefCell<u8>>::try_borrow_mut", Notice::Order),
            (
                "core::cell::RefMut<fn() -> u8>",
                "<core::cell::RefCell<fn() -> u8> as core::clone::Clone>::clone",
                Notice::Blocking,
            ),
            ("std::io::stdio::StdinLock", "<std::io::stdio::Stdin>::read_line", Notice::Blocking),
            ("std::io::stdio::StdinLock", "std::io::stdio::_print", Notice::Nothing),
        ] {
            let dropped = effect_of_dropping(guard).unwrap();
            let other = effect_of_std_function(call).unwrap();
            assert!(notice(&dropped, &other) == expected, "{guard} and {call}");
        }
    }
}
