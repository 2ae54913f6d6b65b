//! Joins the crates into one tree: the binary, then each library as a module
//! of one private wrapper module.
//!
//! `fn main() {}` and `kit` become `fn main() {} mod deps { pub mod kit { ... } }`.

use crate::bundler::model::Layout;
use crate::bundler::syntax::attributes::{self, Attribute};
use crate::bundler::syntax::items::{ItemKind, items};
use crate::bundler::syntax::print::plain;
use crate::bundler::syntax::tree::{Node, as_body, code, macro_call, names_in, rules_of};
use std::collections::BTreeSet;

pub fn join(layout: &Layout, mut trees: Vec<Node>) -> Node {
    let limit = trees.iter_mut().filter_map(take_crate_attributes).max();
    let mut program = trees.remove(0);
    let place = program.place.clone();
    if let Some(limit) = limit {
        let at = attributes::after_inner(&program.inner);
        program.insert(at, &format!("\n#![recursion_limit = \"{}\"]", limit.max(128)));
    }
    if trees.is_empty() {
        return program;
    }

    let mut wrapper = code("{\n}", &place).remove(0).spaced(" ");
    for (krate, tree) in (1..).zip(trees) {
        wrapper.inner.extend(code(
            &format!("\n{}pub mod {}", layout.cfg(krate), layout.modules[krate]),
            &tree.place,
        ));
        wrapper.inner.push(as_body(tree));
    }
    let at = first_leaking_macro(&program, &wrapper).unwrap_or(program.inner.len());
    let comment = "// The libraries, with a module for each crate.";
    let mut header =
        code(&format!("\n\n{comment}\n#[allow(unused)]\nmod {}", layout.wrapper), &place);
    if at == program.inner.len() {
        header[0].space.insert_str(0, std::mem::take(&mut program.tail).trim_end());
    }
    program.inner.splice(at..at, header.into_iter().chain([wrapper]));
    program
}

/// Removes the inner attributes that suit only a crate of its own, and returns
/// the recursion limit among them. Stricter lints go too: they would reach into
/// the libraries, and could fail on the judge's compiler.
fn take_crate_attributes(tree: &mut Node) -> Option<usize> {
    const DROPPED: [&str; 7] =
        ["no_std", "crate_name", "crate_type", "recursion_limit", "warn", "deny", "forbid"];
    let is_dropped = |attribute: &Attribute| attribute.is_only(&DROPPED);
    let mut limit = None;
    loop {
        let Some(attribute) = attributes::inner(&tree.inner).find(is_dropped) else { return limit };
        if attribute.name() == "recursion_limit" {
            limit = plain(&attribute.meta[1..]).trim_matches(['=', ' ', '"']).parse().ok();
        }
        tree.replace(attribute.range, Vec::new());
    }
}

/// A macro is in scope for all text after it. So the libraries go before the
/// binary's first macro that has the name of one they call, such as `vec`.
fn first_leaking_macro(program: &Node, wrapper: &Node) -> Option<usize> {
    let called = BTreeSet::from_iter(names_in(&wrapper.inner, macro_call));
    let mut leaking = items(&program.inner).into_iter().filter(|item| {
        matches!(item.kind, ItemKind::MacroRules | ItemKind::MacroCall) || item.leaks_macros()
    });
    let clash = leaking
        .find(|item| names_in(item.nodes, rules_of).iter().any(|name| called.contains(name)));
    clash.map(|item| item.range.start)
}
