//! What we know of drops, so that an edition may move them. All that is not listed here may not.
//!
//! - Nothing can notice when *plain memory* is freed. A drop does only that if every destructor
//!   that it can reach is one of std's for a collection or a box.
//! - Only a use of its own lock can notice when a *guard* is released, such as the `Ref` of a
//!   `RefCell`. We cannot tell two locks apart if their contents have one type.

use super::names::Named;
use crate::bundler::check::call_graph::{CallGraph, dropped_type};
use crate::bundler::rustc::ir::{SymbolId, is_mangled};
use std::collections::BTreeSet;

/// The modules whose destructors only free memory, or mend a collection that they have borrowed.
#[rustfmt::skip]
const PLAIN_MEMORY: &[&str] = &[
    "alloc::alloc", "alloc::boxed", "alloc::collections", "alloc::raw_vec", "alloc::string",
    "alloc::vec", "core::array", "core::iter", "core::mem", "core::slice", "hashbrown",
    "std::collections", "std::io::error", "core::io::error",
];
/// Their memory is plain too, unless the program can ask how many owners it has.
const COUNTED_MEMORY: &[&str] = &["alloc::rc", "alloc::sync"];
/// Their methods that do not tell. Nor do those of their traits, such as `clone`.
const BLIND_TO_COUNTS: &[&str] = &["new", "ptr_eq", "as_ptr", "downgrade"];

/// A type of std's that holds a lock until it is dropped.
struct Guard {
    name: &'static str,
    /// The lock's type.
    lock: &'static str,
    /// The methods of the lock that act the same whether this guard is held or not.
    unaffected: &'static [&'static str],
}

#[rustfmt::skip]
const GUARDS: &[Guard] = &[
    Guard { name: "Ref",              lock: "RefCell", unaffected: &["new", "default", "borrow"] },
    Guard { name: "RefMut",           lock: "RefCell", unaffected: &["new", "default"] },
    Guard { name: "MutexGuard",       lock: "Mutex",   unaffected: &["new", "default"] },
    Guard { name: "RwLockReadGuard",  lock: "RwLock",  unaffected: &["new", "default", "read"] },
    Guard { name: "RwLockWriteGuard", lock: "RwLock",  unaffected: &["new", "default"] },
    Guard { name: "StdinLock",        lock: "Stdin",   unaffected: &[] },
    // One thread may hold this lock many times over.
    Guard { name: "StdoutLock",       lock: "Stdout",  unaffected: &["lock", "flush", "write", "write_all", "write_fmt"] },
];

/// What the drops of one build do.
pub struct Destructors {
    /// The functions that can reach a destructor of which we know nothing.
    unknown: BTreeSet<SymbolId>,
    releases: Vec<Release>,
}

/// The release of one type of guard.
struct Release {
    /// The functions that can do it.
    droppers: BTreeSet<SymbolId>,
    /// The functions that can notice it.
    observers: BTreeSet<SymbolId>,
}

impl Destructors {
    /// Sorts the destructors that `graph` can reach.
    pub fn of(graph: &CallGraph) -> Destructors {
        let all: Vec<Named> = graph.symbols().map(|(id, _)| Named { graph, id }).collect();
        let mut plain = PLAIN_MEMORY.to_vec();
        if !can_ask_for_counts(graph) {
            plain.extend(COUNTED_MEMORY);
        }
        let unknown = all
            .iter()
            .filter(|function| is_unknown(**function, &plain))
            .map(|function| function.id);
        let is_no_guard = |caller, _| guard_dropped_by(graph.name(caller)).is_none();

        let mut releases = Vec::new();
        for function in &all {
            if let Some((guard, contents)) = guard_dropped_by(function.name()) {
                releases.push(Release {
                    droppers: graph.leading_to(vec![function.id], &is_no_guard),
                    observers: observers(guard, contents, &all),
                });
            }
        }
        Destructors { unknown: graph.leading_to(unknown.collect(), &is_no_guard), releases }
    }

    /// Whether a call of `dropper` may do more than free memory.
    pub fn does_more(&self, dropper: SymbolId) -> bool {
        self.unknown.contains(&dropper) || self.releases_of(dropper).next().is_some()
    }

    /// Whether we know that `dropper` and a call of any of the `others` may run in either order.
    pub fn may_pass(&self, dropper: SymbolId, others: &[SymbolId]) -> bool {
        let is_observed =
            |release: &Release| others.iter().any(|other| release.observers.contains(other));
        !self.unknown.contains(&dropper) && !self.releases_of(dropper).any(is_observed)
    }

    fn releases_of(&self, dropper: SymbolId) -> impl Iterator<Item = &Release> {
        self.releases.iter().filter(move |release| release.droppers.contains(&dropper))
    }
}

/// Whether `function` is a destructor outside the `plain` modules, or may hide one.
fn is_unknown(function: Named, plain: &[&str]) -> bool {
    let is_plain = |path: &str| plain.iter().any(|module| path.starts_with(module));
    if function.is_destructor() {
        return function.graph.own_functions().contains(&function.id)
            || !is_plain(&function.path());
    }
    if !function.is_drop_glue() || function.graph.ir.is_defined(function.id) {
        return false;
    }
    // This glue comes ready-made from a crate that the judge provides, so we have only its type.
    let Some(dropped) = dropped_type(function.name()) else { return true };
    let words = dropped.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
    let mut paths = words.filter(|word| word.contains("::"));
    guard_dropped_by(function.name()).is_none()
        && !paths.all(|path| {
            is_plain(path) || path.starts_with("core::option") || path.starts_with("core::result")
        })
}

fn can_ask_for_counts(graph: &CallGraph) -> bool {
    graph.used_by_own_code().any(|id| {
        let callee = Named { graph, id };
        let path = callee.path();
        let is_inherent = !path.contains(" as ") && !callee.is_destructor();
        COUNTED_MEMORY.iter().any(|module| path.starts_with(module))
            && is_inherent
            && !BLIND_TO_COUNTS.contains(&method(callee.name()))
    })
}

/// The guard and the type of its contents, if `name` is that of a guard's glue.
fn guard_dropped_by(name: &str) -> Option<(&'static Guard, &str)> {
    let (type_name, rest) = std_type(dropped_type(name)?)?;
    Some((GUARDS.iter().find(|guard| guard.name == type_name)?, rest))
}

/// The functions among `all` that can use the lock of a `guard` with these `contents`.
fn observers(guard: &Guard, contents: &str, all: &[Named]) -> BTreeSet<SymbolId> {
    let graph = all[0].graph;
    let lock_in = |name| {
        std_type(str::trim_start_matches(name, ['<', '&'])).filter(|(lock, _)| *lock == guard.lock)
    };
    // After `Ref::map` or a coercion, a guard's type no longer says which lock it is for.
    let is_mapped = all.iter().any(|function| {
        function.name().starts_with("<core::cell::Ref") && method(function.name()).contains("map")
    });
    let contents = if is_mapped || contents.starts_with("<dyn ") || contents.starts_with("<[") {
        ""
    } else {
        contents
    };

    let is_unaffected = |id| {
        lock_in(graph.name(id)).is_some() && guard.unaffected.contains(&method(graph.name(id)))
    };
    let users = all.iter().filter(|function| match lock_in(function.name()) {
        Some((_, rest)) => rest.starts_with(contents) && !is_unaffected(function.id),
        None => may_use_any_lock(**function),
    });
    graph.leading_to(users.map(|function| function.id).collect(), &|caller, _| {
        !is_unaffected(caller)
    })
}

/// Whether `function` waits for another thread, is a lock's with a name that we cannot read, or
/// comes ready-made from a crate that the judge provides.
fn may_use_any_lock(function: Named) -> bool {
    let Named { graph, id } = function;
    let path = function.path();
    let is_in = |modules: &[&str]| modules.iter().any(|module| path.starts_with(module));
    let is_ready_made =
        function.is_function() && !graph.ir.is_defined(id) && !function.is_drop_glue();
    let is_of_std = is_in(&["core::", "alloc::", "std::", "hashbrown::", "__rustc::"])
        || path.contains("core::");
    is_in(&["std::thread::"]) && path.contains("join")
        || is_in(&["std::sync::mpsc"])
        || is_mangled(function.name()) && is_in(&["core::cell", "std::sync"])
        || is_ready_made && path.contains("::") && !is_of_std
}

/// The `f` of `<T>::f::<U>` or of `<T as Trait>::f`.
fn method(name: &str) -> &str {
    let mut depth = 0;
    for (at, mark) in name.match_indices(['<', '>']) {
        if !name[..at].ends_with('-') {
            depth += if mark == "<" { 1 } else { -1 };
        }
        if depth == 0 {
            return name[at + 1..].split("::").nth(1).unwrap_or_default();
        }
    }
    ""
}

/// The name of the type of std's that starts `text`, and what follows it: `("Ref", "<u8>")` for
/// `core::cell::Ref<u8>`.
fn std_type(text: &str) -> Option<(&str, &str)> {
    let (path, rest) = text.split_at(text.find(['<', '>', ' ']).unwrap_or(text.len()));
    let (_, name) = path.rsplit_once("::")?;
    (path.starts_with("core::") || path.starts_with("std::")).then_some((name, rest))
}
