//! Warns where lifting may have changed code that the program runs, and rustc had no fix.
//!
//! Nearly all such changes move a drop. That is harmless for a `Vec`, and not for a `BufWriter`.

use super::source::Source;
use crate::bundler::editions::Doubts;
use crate::bundler::rustc::ir::{Instruction, Ir, SymbolId};
use crate::bundler::syntax::tree::Place;
use crate::project::Edition::{self, E2021, E2024};
use std::collections::{BTreeSet, HashMap};

const STD: [&str; 4] = ["core::", "alloc::", "std::", "hashbrown::"];
/// The types of std whose drop does more than free something.
const ACTIVE: [&str; 3] = ["std::io::buffered::", "std::sync::mpsc::", "std::sync::mpmc::"];
/// The modules of std whose types count their owners, and those that hand out guards.
const SHARED: [&str; 2] = ["alloc::rc::", "alloc::sync::"];
const GUARDED: [&str; 2] = ["core::cell::", "std::sync::"];
const COUNT_READERS: [&str; 6] =
    ["strong_count", "weak_count", "upgrade", "get_mut", "into_inner", "try_unwrap"];

/// What the program's own code does that could show it the moment of a drop.
struct Senses {
    reads_counts: bool,
    /// It asks whether a guard is held, as `try_borrow` does. Without that, releasing a guard
    /// sooner can only spare the program a panic.
    probes_guards: bool,
    has_own_drop: bool,
}

/// Each warning is about a function of the bundle's `ir`, at a place. The judge
/// compiles it in `edition`.
pub fn warnings(
    ir: &Ir,
    source: &Source,
    doubts: &Doubts,
    edition: Edition,
) -> Vec<(SymbolId, Place, &'static str)> {
    let mut own = Vec::from_iter(ir.reachable(ir.roots()));
    own.retain(|&id| source.offset_of(ir, id).is_some());
    let callees = BTreeSet::from_iter(own.iter().flat_map(|&id| ir.references(id)));
    let methods = || callees.iter().filter_map(|&id| ir.symbols[id].name.rsplit_once(">::"));
    let senses = Senses {
        reads_counts: methods()
            .any(|(owner, name)| starts_with_any(owner, &SHARED) && COUNT_READERS.contains(&name)),
        probes_guards: edition < source.edition()
            || methods()
                .any(|(owner, name)| starts_with_any(owner, &GUARDED) && name.starts_with("try_")),
        has_own_drop: own.iter().any(|&id| type_dropped_by(ir.symbols[id].name).is_some()),
    };
    let changes = callees.iter().filter_map(|&id| Some((id, change(ir, id, &senses)?)));
    let changes = HashMap::<_, _>::from_iter(changes);

    let mut warnings = Vec::new();
    own.retain(|&id| ir.references(id).iter().any(|callee| changes.contains_key(callee)));
    for function in own {
        let body = ir.body(function);
        let offset = |instruction| source.offset_in(ir, function, instruction);
        let mut places =
            body.iter().filter_map(|instruction| source.place_at(offset(instruction)?));
        let warned = places.find(|place| doubts.moved_drops.contains(&place.whole_line()));
        let warning = body.iter().find_map(|call| {
            let (&change, offset) = (changes.get(&call.symbols().next()?)?, offset(call)?);
            let place = source.place_at(offset)?;
            let unlinted = match doubts.unlinted.get(place) {
Some(&edition) => Some(edition),
                // Rustc takes the drop of an `Rc` for harmless.
                _ if change == Change::Count => source.edition_at(place),
                _ => None,
            };
            let crosses = |new| unlinted.is_some_and(|old| old < new && new <= edition);
            let is_moved = crosses(E2024) && drops_temporary(call) && !source.starts(offset, ";");
            match change {
                Change::ByValue(since) => (crosses(since) && source.starts(offset, "into_iter"))
                    .then_some((place, "may get values from `into_iter`, where it got references")),
                _ => warned.or(is_moved.then_some(place)).map(|place| {
                    (place, "may drop a value at another moment; binding it with `let` fixes that moment")
                }),
            }
        });
        warnings.extend(warning.map(|(place, cause)| (function, place.clone(), cause)));
    }
    warnings
}

/// What a program could notice if an edition moved a call, or chose its callee.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    /// A drop that does more than free memory.
    Effect,
    /// A drop that lowers a count, in a program that reads such counts.
    Count,
    /// What `.into_iter()` has meant since this edition.
    ByValue(Edition),
}

fn change(ir: &Ir, callee: SymbolId, senses: &Senses) -> Option<Change> {
    let name = ir.symbols[callee].name;
    if name.ends_with("IntoIterator>::into_iter") && name.starts_with("<[") {
        return Some(Change::ByValue(E2021));
    } else if name.ends_with("IntoIterator>::into_iter") && name.starts_with("<alloc::boxed::Box<[")
    {
        return Some(Change::ByValue(E2024));
    } else if !is_glue(name) {
        return None;
    }
    let names = Vec::from_iter(ir.reachable([callee]).into_iter().map(|id| ir.symbols[id].name));
    let dropped = || names.iter().filter_map(|name| type_dropped_by(name));
    let drops = |modules| dropped().any(|name| starts_with_any(name, modules));
    let is_opaque =
        |name: &&str| is_glue(name) && name.contains("dyn ") && !name.contains("dyn core::error");
    if dropped().any(|name| !starts_with_any(name, &STD))
        || drops(&ACTIVE)
        || senses.probes_guards && drops(&GUARDED)
        || senses.has_own_drop && names.iter().any(is_opaque)
    {
        Some(Change::Effect)
    } else {
        (senses.reads_counts && drops(&SHARED)).then_some(Change::Count)
    }
}

/// Whether `name` is rustc's function for dropping some type.
fn is_glue(name: &str) -> bool {
    name.starts_with("core::ptr::drop_in_place") || name.starts_with("core::ptr::drop_glue")
}

/// In IR a variable keeps its name, and a temporary has one like `%_7`.
fn drops_temporary(call: &Instruction) -> bool {
    let mut operands = call.text.split('%').skip(1);
    operands.any(|name| name.trim_start_matches('_').starts_with(|c: char| c.is_ascii_digit()))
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
