//! Tells whether a program could notice when a value is dropped. Editions 2021 and
//! 2024 each move some drops, which is harmless for a `Vec` and not for a `BufWriter`.

use super::compare::Kind;
use crate::bundler::ir::{Ir, SymbolId};
use std::cell::OnceCell;
use std::collections::HashMap;

const STD: [&str; 4] = ["core::", "alloc::", "std::", "hashbrown::"];
/// The types of std whose drop does more than free something.
const ACTIVE: [&str; 3] = ["std::io::buffered::", "std::sync::mpsc::", "std::sync::mpmc::"];
/// The modules of std whose types count their users, and the methods that tell the count.
const COUNTING: [&str; 4] = ["alloc::rc::", "alloc::sync::", "core::cell::", "std::sync::"];
const COUNT_READERS: [&str; 12] = [
    "strong_count",
    "weak_count",
    "get_mut",
    "make_mut",
    "try_unwrap",
    "into_inner",
    "upgrade",
    "try_borrow",
    "try_borrow_mut",
    "try_lock",
    "try_read",
    "try_write",
];

pub struct Drops<'a> {
    ir: &'a Ir<'a>,
    /// The drop glue of cargo's build, by name.
    glue: HashMap<&'a str, SymbolId>,
    /// Most programs never need it.
    abilities: OnceCell<Abilities>,
}

struct Abilities {
    reads_counts: bool,
    has_own_drop: bool,
}

/// Whether `name` is rustc's function for dropping some type.
pub fn is_glue(name: &str) -> bool {
    name.starts_with("core::ptr::drop_in_place") || name.starts_with("core::ptr::drop_glue")
}

impl<'a> Drops<'a> {
    pub fn of(ir: &'a Ir<'a>) -> Self {
        let all =
            ir.symbols.iter().enumerate().filter(|&(id, it)| is_glue(it.name) && ir.is_defined(id));
        Drops {
            ir,
            glue: all.map(|(id, symbol)| (symbol.name, id)).collect(),
            abilities: OnceCell::new(),
        }
    }

    pub fn is_harmless(&self, name: &str) -> bool {
        is_glue(name) && self.effect(name).is_none()
    }

    /// What it would mean if this drop glue ran at another moment.
    pub fn effect(&self, glue: &str) -> Option<Kind> {
        let reached = self.ir.reachable(self.glue.get(glue).copied());
        let names = Vec::from_iter(reached.into_iter().map(|id| self.ir.symbols[id].name));
        let dropped = || names.iter().filter_map(|name| type_dropped_by(name));
        if dropped().any(|name| !starts_with_any(name, &STD) || starts_with_any(name, &ACTIVE)) {
            return Some(Kind::MovedDrop);
        }
        let counts = dropped().any(|name| starts_with_any(name, &COUNTING));
        let is_opaque = names.iter().any(|name| {
            is_glue(name) && name.contains("dyn ") && !name.contains("dyn core::error")
        });
        let abilities = || self.abilities.get_or_init(|| Abilities::of(self.ir));
        (counts && abilities().reads_counts || is_opaque && abilities().has_own_drop)
            .then_some(Kind::MaybeMovedDrop)
    }
}

impl Abilities {
    fn of(ir: &Ir) -> Abilities {
        let name = |id: SymbolId| ir.symbols[id].name;
        let mut own = Vec::from_iter(ir.reachable(ir.roots()));
        own.retain(|&id| !starts_with_any(name(id), &STD));
        let reads_count = |callee: &str| {
            let (owner, method) = callee.rsplit_once("::").unwrap_or_default();
            let is_plain_cell = owner.starts_with("<core::cell::") && !method.starts_with("try_");
            starts_with_any(owner, &COUNTING) && COUNT_READERS.contains(&method) && !is_plain_cell
        };
        Abilities {
            reads_counts: own
                .iter()
                .flat_map(|&id| ir.references(id))
                .any(|id| reads_count(name(id))),
            has_own_drop: own.iter().any(|&id| type_dropped_by(name(id)).is_some()),
        }
    }
}

/// `kit::A` for `<kit::A as core::ops::drop::Drop>::drop`.
fn type_dropped_by(function: &str) -> Option<&str> {
    let name = function.strip_suffix(" as core::ops::drop::Drop>::drop")?;
    // Some of std's guards are declared in its methods: `<<T as alloc::..>::f::Guard`.
    let in_impl = name.strip_prefix("<<").and_then(|rest| rest.rsplit_once(" as "));
    let of_std = in_impl.map(|(_, owner)| owner).filter(|owner| starts_with_any(owner, &STD));
    Some(of_std.unwrap_or(name).trim_start_matches(['<', '[']))
}

fn starts_with_any(name: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| name.trim_start_matches('<').starts_with(prefix))
}
