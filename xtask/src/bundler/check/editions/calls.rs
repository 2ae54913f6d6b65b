//! Compares what a function calls in two editions: `expected` is cargo's build of it, and `found`
//! is the judge's.
//!
//! For example, `[1, 2].into_iter()` calls another function since edition 2021. We count the calls
//! by name, and leave out those that differ without meaning anything.

use super::{Difference, Function, Kind, comparable_name};
use crate::bundler::check::call_graph::{CallGraph, dropped_type};
use crate::bundler::rustc::ir::{self, SymbolId};
use std::collections::BTreeMap;

/// Whether the program can tell what a panic carries. Editions differ in that.
#[derive(Clone, Copy, PartialEq)]
pub enum Payloads {
    Read,
    Ignored,
}

impl Payloads {
    /// A program reads payloads if it both catches panics and downcasts.
    pub fn of(graph: &CallGraph) -> Payloads {
        let mut catches = false;
        let mut downcasts = false;
        for &function in graph.own_functions() {
            for callee in graph.ir.references(function) {
                let name = graph.name(callee);
                catches |= is_in_std(name, &["::catch_unwind", "::set_hook", "JoinHandle<"]);
                downcasts |= name.contains("dyn core::any::Any") && name.contains(">::downcast");
            }
        }
        if catches && downcasts { Payloads::Read } else { Payloads::Ignored }
    }
}

/// The first call that only one of the two builds makes.
pub fn difference(expected: &Function, found: &Function, payloads: Payloads) -> Option<Difference> {
    let expected_calls = count_calls(expected, payloads);
    let found_calls = count_calls(found, payloads);
    let mut names = found_calls.keys().chain(expected_calls.keys());
    let differing = names.find(|&name| found_calls.get(name) != expected_calls.get(name))?;

    let is_unexpected = |callee: SymbolId| {
        let name = comparable_name(found.graph.name(callee));
        found_calls.get(&name) > expected_calls.get(&name)
    };
    let function = found.instances[0];
    let body = found.graph.ir.body(function);
    let instruction = body.iter().position(|call| call.symbols().any(is_unexpected));
    let kind = if starts_panic(differing) { Kind::Payload } else { Kind::Call };
    Some(Difference { kind, function, instruction })
}

/// How often `function` refers to each other function that matters.
fn count_calls(function: &Function, payloads: Payloads) -> BTreeMap<String, usize> {
    let graph = function.graph;
    let mut highest = BTreeMap::new();
    for &instance in &function.instances {
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        for callee in graph.ir.references(instance) {
            let name = graph.name(callee);
            let matters = if starts_panic(name) {
                payloads == Payloads::Read
            } else {
                graph.ir.symbols[callee].is_function && !may_differ(name)
            };
            if matters {
                *counts.entry(comparable_name(name)).or_default() += 1;
            }
        }
        for (name, count) in counts {
            let known = highest.entry(name).or_default();
            *known = count.max(*known);
        }
    }
    highest
}

/// Whether this is one of std's functions that a `panic!` calls.
fn starts_panic(name: &str) -> bool {
    name.starts_with("core::panicking::")
        || name.starts_with("std::panicking::begin_panic")
        || name.contains("::panic_cold_")
}

/// Whether calls of this function can come and go with the edition, and mean nothing.
fn may_differ(name: &str) -> bool {
    // `drops` compares these.
    let is_drop = dropped_type(name).is_some() || name.ends_with("::Drop>::drop");
    // Before edition 2021, the lone message of a `panic!` is no format.
    let is_formatting =
        name.starts_with("<core::fmt::rt::") || name.starts_with("<core::fmt::Arguments");
    let is_unnamed = name.starts_with("@llvm.") || ir::is_mangled(name);
    is_drop || is_formatting || is_unnamed || iterates_by_reference(name)
}

/// Rustc's fix for `array.into_iter()` is `array.iter()`, which is the same by another name.
fn iterates_by_reference(name: &str) -> bool {
    let is_on_reference = name.starts_with("<&[") || name.starts_with("<&alloc::boxed::Box<[");
    let is_into_iter = is_on_reference && name.ends_with("IntoIterator>::into_iter");
    is_into_iter || name.starts_with("<[") && name.ends_with("]>::iter")
}

/// Whether `name` is that of a function of std's, and contains one of the `parts`.
fn is_in_std(name: &str, parts: &[&str]) -> bool {
    name.trim_start_matches('<').starts_with("std::")
        && parts.iter().any(|part| name.contains(part))
}
