//! Joins the crates into one tree: the binary, then each library as a module
//! of one private wrapper module.
//!
//! `fn main() {}` and `kit` become `fn main() {} mod deps { pub mod kit { ... } }`.

use crate::bundler::model::{CrateId, Layout};
use crate::bundler::syntax::attributes::{self, Attribute};
use crate::bundler::syntax::items::{ItemKind, items};
use crate::bundler::syntax::print::plain;
use crate::bundler::syntax::shapes::{macro_call, names_in, rules_of};
use crate::bundler::syntax::tree::{Node, as_body, code};
use std::collections::BTreeSet;

/// Rustc's own `recursion_limit`.
const USUAL_RECURSION_LIMIT: usize = 128;

/// The inner attributes that suit only a crate of its own. Stricter lints are among them: they
/// would reach into the libraries, and could fail on the judge's compiler.
const CRATE_ATTRIBUTES: [&str; 7] =
    ["no_std", "crate_name", "crate_type", "recursion_limit", "warn", "deny", "forbid"];

/// The one tree that holds the `trees` of all crates.
pub fn join(layout: &Layout, mut trees: Vec<Node>) -> Node {
    let mut limit = None;
    for tree in &mut trees {
        limit = limit.max(take_crate_attributes(tree));
    }
    let mut crates = CrateId::enumerate(trees).peekable();
    let (_, mut program) = crates.next().expect("the binary comes first");
    if let Some(limit) = limit {
        let line = format!("\n#![recursion_limit = \"{}\"]", limit.max(USUAL_RECURSION_LIMIT));
        program.insert(attributes::after_inner(&program.inner), &line);
    }
    if crates.peek().is_none() {
        return program;
    }

    let mut wrapper = code("{\n}", &program.place).remove(0).spaced(" ");
    for (krate, tree) in crates {
        let head = format!("\n{}pub mod {}", layout.cfg(krate), layout.modules[krate]);
        wrapper.inner.extend(code(&head, &tree.place));
        wrapper.inner.push(as_body(tree));
    }
    add_wrapper(&mut program, &layout.wrapper, wrapper);
    program
}

/// Adds the module `name` with this `body` to `program`, as far down as it can stand.
fn add_wrapper(program: &mut Node, name: &str, body: Node) {
    let at = first_leaking_macro(program, &body).unwrap_or(program.inner.len());
    let comment = "// The libraries.";
    let mut module = code(&format!("\n\n{comment}\n#[allow(unused)]\nmod {name}"), &program.place);
    // The comments that end the user's file stay above it.
    if at == program.inner.len() {
        module[0].space.insert_str(0, std::mem::take(&mut program.tail).trim_end());
    }
    module.push(body);
    program.inner.splice(at..at, module);
}

/// Removes the [`CRATE_ATTRIBUTES`] of `tree`, and returns the recursion limit among them.
fn take_crate_attributes(tree: &mut Node) -> Option<usize> {
    let is_dropped = |attribute: &Attribute| attribute.is_only(&CRATE_ATTRIBUTES);
    let mut limit = None;
    loop {
        let Some(attribute) = attributes::inner(&tree.inner).find(is_dropped) else { return limit };
        if attribute.name() == "recursion_limit" {
            limit = plain(&attribute.meta[1..]).trim_matches(['=', ' ', '"']).parse().ok();
        }
        tree.replace(attribute.range, Vec::new());
    }
}

/// Where the binary first defines a macro with the name of one that the libraries call, such as
/// `vec`. A macro is in scope for all text after it, so the libraries must go before that.
fn first_leaking_macro(program: &Node, wrapper: &Node) -> Option<usize> {
    let called: BTreeSet<&str> = names_in(&wrapper.inner, macro_call).into_iter().collect();
    let mut leaking = items(&program.inner).into_iter().filter(|item| {
        matches!(item.kind, ItemKind::MacroRules | ItemKind::MacroCall) || item.leaks_macros()
    });
    let clash = leaking
        .find(|item| names_in(item.nodes, rules_of).iter().any(|name| called.contains(name)));
    clash.map(|item| item.range.start)
}
