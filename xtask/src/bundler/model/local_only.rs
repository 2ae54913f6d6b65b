//! Keeps files and variables that only local code reads out of the bundle.
//!
//! Templates often hold code such as `#[cfg(debug_assertions)] let text =
//! include_str!("../input.txt");`. The judge never compiles it, so that file must neither stop
//! nor swell the bundle. Without the file the code would be wrong, so for such a program we decide
//! the judge's `cfg`s as we decide features, and the local code goes.

use super::constants::std_call;
use super::{Refusals, Switches, conditions, predicates};
use crate::bundler::syntax::attributes::Attribute;
use crate::bundler::syntax::tree::{Node, code};
use std::ops::Range;

/// Whether `tree` reads a file or a variable in code that only this machine compiles. We decide its
/// `cfg`s with its `own` switches and with the `judges`, and count the reads that are left dead.
pub fn is_read_only_locally(tree: &Node, own: &Switches, judges: &Switches) -> bool {
    let count_dead_reads = |switches: &Switches| {
        let mut copy = tree.clone();
        conditions::decide_in_place(&mut copy, switches, &mut Refusals::default());
        blank_dead_reads(&mut copy)
    };
    let has_read =
        ["include_str", "include_bytes", "env"].iter().any(|name| tree.has_pair(name, "!"));
    has_read && count_dead_reads(judges) > count_dead_reads(own)
}

/// Puts an empty literal in place of each `include_str!`, `include_bytes!` and `env!` in code
/// whose condition never holds. Returns their number.
pub fn blank_dead_reads(group: &mut Node) -> usize {
    let mut count = 0;
    let mut at = 0;
    while at < group.inner.len() {
        if let Some(dead) = dead_code_at(&group.inner, at) {
            count += blank_reads(group, dead);
        }
        count += blank_dead_reads(&mut group.inner[at]);
        at += 1;
    }
    count
}

/// The nodes that can never run because of an `if cfg!(..)` or a `#[cfg(..)]` at `at`.
fn dead_code_at(nodes: &[Node], at: usize) -> Option<Range<usize>> {
    if let Some(attribute) = Attribute::at(nodes, at) {
        if !conditions::never_holds(&attribute) {
            return None;
        }
        let start = attribute.range.end;
        let is_binding = nodes.get(start)?.is_any(&["let", "const", "static"]);
        let ends: &[&str] = if is_binding { &[";"] } else { &[";", ",", "{"] };
        let last = (start..nodes.len()).find(|&last| nodes[last].is_any(ends));
        return Some(start..last.map_or(nodes.len(), |last| last + 1));
    }

    if !nodes[at].is("if") {
        return None;
    }
    let is_negated = nodes.get(at + 1)?.is("!");
    let ("cfg", predicate) = std_call(nodes, at + 1 + usize::from(is_negated))? else {
        return None;
    };
    let is_always = predicates::is_always(&nodes[predicate].inner);
    if !is_always && !predicates::is_never(&nodes[predicate].inner) {
        return None;
    }
    let then_runs = is_always != is_negated;
    match &nodes[predicate + 1..] {
        [then, ..] if then.is("{") && !then_runs => Some(predicate + 1..predicate + 2),
        [then, keyword, otherwise, ..]
            if then.is("{") && keyword.is("else") && otherwise.is("{") =>
        {
            Some(predicate + 3..predicate + 4)
        }
        _ => None,
    }
}

/// Blanks the reads among these nodes of `group` and inside them, and returns their number.
fn blank_reads(group: &mut Node, range: Range<usize>) -> usize {
    let mut count = 0;
    for at in range.rev() {
        let (literal, arguments) = match std_call(&group.inner, at) {
            Some(("include_str" | "env", arguments)) => ("\"\"", arguments),
            Some(("include_bytes", arguments)) => ("b\"\"", arguments),
            _ => {
                let inside = 0..group.inner[at].inner.len();
                count += blank_reads(&mut group.inner[at], inside);
                continue;
            }
        };
        let blank = code(literal, &group.inner[at].place);
        group.replace(at..arguments + 1, blank);
        count += 1;
    }
    count
}
