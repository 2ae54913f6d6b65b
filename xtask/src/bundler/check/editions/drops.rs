//! Finds a drop that an edition has moved past something, unless we know that to be harmless.
//!
//! ```text
//! if let Some(x) = memo.borrow().get(&n) { *x } else { memo.borrow_mut().insert(n, 1); 1 }
//! ```
//!
//! In edition 2024, the steps of the `else` come after the drop of the `Ref`. In 2021 they do not.
//! So for each value we list what comes after its drop, and compare the lists of the two builds.

use super::destructors::Destructors;
use super::names::Named;
use super::needs::{Function, Role};
use super::outline::Outline;
use crate::bundler::rustc::ir::{Flow, Instruction, SymbolId, Token, is_mangled};
use std::collections::{BTreeMap, BTreeSet};

/// What identifies a value in both builds. Values that agree in this are counted together.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Value {
    /// `None` for a temporary. Those are what editions move, so they sort first.
    variable: Option<String>,
    /// The name of the function that drops it, unless that is mangled.
    dropper: String,
}

/// Something that comes after a drop.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Follower {
    Step(usize),
    Drop(Value),
}

/// One value's drop, which has a call on each path out of its scope.
struct Dropped {
    value: Value,
    dropper: SymbolId,
    calls: Vec<usize>,
    /// The index of the instruction that makes the value.
    origin: usize,
}

/// The drops of one function that do more than free memory, and what follows them.
pub struct Drops {
    all: Vec<Dropped>,
    /// How many such values have this follower, where that is not known to be harmless.
    counts: BTreeMap<(Value, Follower), usize>,
}

impl Drops {
    /// Lists the drops of a `function` that has this `outline`.
    pub fn of(function: &Function, outline: &Outline, destructors: &Destructors) -> Drops {
        let all = dropped_values(function, destructors);
        let mut counts = BTreeMap::new();
        // Without the jumps back, "after" means later in the same round of a loop.
        let flow = Flow::of(&function.body).without_back_edges();
        for Dropped { value, dropper, calls, .. } in &all {
            let later = flow.after(calls);
            let mut followers = Vec::new();
            for &at in &later {
                let callees = function.graph.callees(function.id, &function.body[at]);
                if let Some(&step) =
                    outline.numbers.get(&at).filter(|_| !destructors.may_pass(*dropper, &callees))
                {
                    followers.push(Follower::Step(step));
                }
            }
            for other in all.iter().filter(|other| other.calls != *calls) {
                let may_swap = destructors.may_pass(*dropper, &[other.dropper])
                    || destructors.may_pass(other.dropper, &[*dropper]);
                if !may_swap && other.calls.iter().any(|call| later.contains(call)) {
                    followers.push(Follower::Drop(other.value.clone()));
                }
            }
            for follower in followers {
                *counts.entry((value.clone(), follower)).or_default() += 1;
            }
        }
        Drops { all, counts }
    }

    /// The functions that drop its values, in an order that is the same in both builds.
    pub fn droppers(&self) -> impl Iterator<Item = SymbolId> {
        self.all.iter().map(|dropped| dropped.dropper)
    }

    /// If a drop has moved into this function or out of it, the index of the instruction that makes
    /// its value. That is 0, the signature, if this function no longer drops it.
    pub fn first_unmatched(&self, under_cargo: &Drops) -> Option<usize> {
        let count = |drops: &Drops, value: &Value| {
            drops.all.iter().filter(|other| other.value == *value).count()
        };
        let mut values = self.all.iter().chain(&under_cargo.all).map(|dropped| &dropped.value);
        values
            .find(|value| count(self, value) != count(under_cargo, value))
            .map(|value| self.origin_of(value))
    }

    /// Likewise if some drop has other followers than `under_cargo`.
    pub fn first_moved(&self, under_cargo: &Drops) -> Option<usize> {
        let keys: BTreeSet<_> = self.counts.keys().chain(under_cargo.counts.keys()).collect();
        let (value, _) =
            keys.into_iter().find(|key| self.counts.get(key) != under_cargo.counts.get(key))?;
        Some(self.origin_of(value))
    }

    fn origin_of(&self, value: &Value) -> usize {
        self.all.iter().find(|dropped| dropped.value == *value).map_or(0, |dropped| dropped.origin)
    }
}

/// The values of `function` whose drop may do more than free memory, in the order of [`Value`].
fn dropped_values(function: &Function, destructors: &Destructors) -> Vec<Dropped> {
    let mut calls_by_place: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (at, role) in function.roles.iter().enumerate() {
        if let Role::Drop { dropper, place } = *role
            && destructors.does_more(dropper)
        {
            calls_by_place.entry((place, dropper)).or_default().push(at);
        }
    }

    let mut all = Vec::new();
    for ((place, dropper), calls) in calls_by_place {
        let name = Named { graph: function.graph, id: dropper }.name_in_any_edition();
        let value = Value {
            variable: variable_in(&function.body[calls[0]]),
            dropper: if is_mangled(&name) { String::new() } else { name },
        };
        let has_place = |line: &Instruction| {
            place.is_some_and(|place| line.tokens.contains(&Token::Local(place)))
        };
        let origin = function.body.iter().position(has_place).unwrap_or(calls[0]);
        all.push(Dropped { value, dropper, calls, origin });
    }
    all.sort_by(|a, b| a.value.cmp(&b.value));
    all
}

/// The variable that a call drops. In IR a variable keeps its name, with a number after it if
/// the name is taken, and a temporary has a name such as `%_7` or `%7`.
fn variable_in(call: &Instruction) -> Option<String> {
    let (_, operand) = call.text.split_once('%')?;
    let name = operand.split([')', ',', '.']).next()?;
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit());
    (!["", "_"].contains(&name)).then(|| name.to_string())
}
