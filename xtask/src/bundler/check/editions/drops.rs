//! Finds the drops that an edition has moved past something that can notice them.
//!
//! For each value whose drop has an effect, we count the calls that can notice it and that come
//! after the drop. If a count differs between the builds, the drop has moved past such a call:
//!
//! ```text
//! if let Some(x) = memo.borrow().get(&n) { *x } else { memo.borrow_mut().insert(n, 1); 1 }
//! ```
//!
//! In edition 2024, one `borrow_mut` comes after the drop of the `Ref`. In 2021, none does.

use super::effects::{Effects, Notice};
use super::{Difference, Function, Kind, comparable_name};
use crate::bundler::check::call_graph::{CallGraph, dropped_type};
use crate::bundler::rustc::ir::{Flow, Instruction, SymbolId, Token};
use std::collections::{BTreeMap, BTreeSet};

/// What identifies a value in both builds. Values that agree in this are counted together.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Value {
    /// `None` for a temporary. Those are what editions move, so they sort first.
    variable: Option<String>,
    type_name: String,
}

/// What can notice the drop of a value, and comes after it.
#[derive(Clone, Copy)]
struct Followers {
    /// The calls for which the order always matters, such as a print after a flush.
    order_sensitive: usize,
    /// The calls that would panic or hang if a guard were still held.
    blocked: usize,
    /// Some call anywhere in the program is order-sensitive to this drop.
    is_noticeable: bool,
    /// The function that has the value.
    function: SymbolId,
    /// The index of the instruction that makes the value.
    instruction: usize,
}

/// The values that the bundle's function drops at another moment than cargo's.
pub fn differences(
    expected: &Function,
    expected_effects: &Effects,
    found: &Function,
    found_effects: &Effects,
) -> Vec<Difference> {
    let expected_values = count_followers(expected, expected_effects);
    let found_values = count_followers(found, found_effects);
    let values: BTreeSet<&Value> = expected_values.keys().chain(found_values.keys()).collect();

    let mut differences = Vec::new();
    for value in values {
        let in_bundle = found_values.get(value);
        if has_moved(expected_values.get(value), in_bundle) {
            differences.push(Difference {
                kind: Kind::Drop,
                function: in_bundle.map_or(found.instances[0], |followers| followers.function),
                instruction: in_bundle.map(|followers| followers.instruction),
            });
        }
    }
    differences
}

/// Whether the drop of one value has moved in a way that matters. A guard that the judge releases
/// sooner than cargo does can only spare the program a panic. So it matters only if fewer blocked
/// calls come after the drop, and not if more do.
fn has_moved(expected: Option<&Followers>, found: Option<&Followers>) -> bool {
    match (expected, found) {
        (Some(expected), Some(found)) => {
            found.order_sensitive != expected.order_sensitive || found.blocked < expected.blocked
        }
        // Another function drops it, as when a closure captures one field and not all.
        (Some(expected), None) => expected.is_noticeable || expected.blocked > 0,
        (None, Some(found)) => found.is_noticeable,
        (None, None) => false,
    }
}

/// Counts the followers of each value that `function` drops. Of its copies, the highest count wins.
fn count_followers(function: &Function, effects: &Effects) -> BTreeMap<Value, Followers> {
    let mut highest: BTreeMap<Value, Followers> = BTreeMap::new();
    for &instance in &function.instances {
        for (value, followers) in count_in_instance(instance, function.graph, effects) {
            let known = highest.entry(value).or_insert(followers);
            known.order_sensitive = known.order_sensitive.max(followers.order_sensitive);
            known.blocked = known.blocked.max(followers.blocked);
        }
    }
    highest
}

/// Counts the followers of each value whose drop has an effect, in one compiled `function`.
fn count_in_instance(
    function: SymbolId,
    graph: &CallGraph,
    effects: &Effects,
) -> BTreeMap<Value, Followers> {
    let mut values = BTreeMap::new();
    let is_drop_with_effect =
        |callee| dropped_type(graph.name(callee)).is_some() && effects.has_any(callee);
    if !graph.ir.references(function).into_iter().any(is_drop_with_effect) {
        return values;
    }
    let body = graph.ir.body(function);
    let flow = Flow::of(&body).without_back_edges();
    let drop_at =
        |at: usize| call_on_slot(&body[at]).filter(|&(_, callee)| is_drop_with_effect(callee));

    // A value is dropped once on each path out of its scope. So for each local and the function
    // that drops it, we collect several instructions.
    let mut drops: BTreeMap<(usize, SymbolId), Vec<usize>> = BTreeMap::new();
    for at in 0..body.len() {
        if let Some(drop) = drop_at(at) {
            drops.entry(drop).or_default().push(at);
        }
    }

    for ((slot, dropper), places) in drops {
        let value = Value {
            variable: variable_in(&body[places[0]]),
            type_name: comparable_name(graph.name(dropper)),
        };
        let first_use = body.iter().position(|line| line.tokens.contains(&Token::Local(slot)));
        let followers = values.entry(value).or_insert_with(|| Followers {
            order_sensitive: 0,
            blocked: 0,
            is_noticeable: effects.is_noticeable(dropper),
            function,
            instruction: first_use.unwrap_or(places[0]),
        });

        // Editions differ in how many paths have their own copy of a drop, so each counts once.
        let mut counted_drops = BTreeSet::from([(slot, dropper)]);
        for at in flow.after(&places) {
            if drop_at(at).is_some_and(|other| !counted_drops.insert(other)) {
                continue;
            }
            match effects.notice(dropper, &graph.callees(function, &body[at])) {
                Notice::Order => followers.order_sensitive += 1,
                Notice::Blocking => followers.blocked += 1,
                Notice::Nothing => {}
            }
        }
    }
    values
}

/// The local and the function of a call such as `call void @drop_in_place(ptr %_7)`.
fn call_on_slot(instruction: &Instruction) -> Option<(usize, SymbolId)> {
    if instruction.operation() != "call" {
        return None;
    }
    let slot = instruction.tokens.iter().find_map(|token| match token {
        Token::Local(slot) => Some(*slot),
        _ => None,
    });
    slot.zip(instruction.symbols().next())
}

/// The variable that a call drops. In IR a variable keeps its name, with a number after it if
/// the name is taken, and a temporary has a name such as `%_7` or `%7`.
fn variable_in(call: &Instruction) -> Option<String> {
    let (_, operand) = call.text.split_once('%')?;
    let name = operand.split([')', ',', '.']).next()?;
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit());
    (!["", "_"].contains(&name)).then(|| name.to_string())
}
