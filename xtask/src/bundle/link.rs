//! Joins the crates into one tree: the binary, then each library as a module
//! of one private wrapper module.

use super::crates::{Crate, Role};
use super::is_keyword;
use super::load::as_body;
use super::syntax::attributes::{self, Attribute};
use super::syntax::items::{ItemKind, items};
use super::syntax::print::plain;
use super::syntax::tree::{Node, code, macro_call, rules_of};
use std::collections::BTreeSet;

/// Where each crate goes.
pub struct Layout<'a> {
    pub crates: &'a [Crate],
    /// The wrapper module's name, which the binary does not use.
    pub wrapper: String,
    /// Each crate's module in the wrapper. The binary's entry is unused.
    pub modules: Vec<String>,
}

impl<'a> Layout<'a> {
    pub fn new(crates: &'a [Crate], trees: &[Node]) -> Self {
        let wrapper = unused_name("deps", |name| trees[0].holds(&[name]));
        let mut modules = vec![String::new()];
        for krate in &crates[1..] {
            let is_taken =
                |name: &str| is_keyword(name) || name == "gen" || modules.iter().any(|m| m == name);
            modules.push(unused_name(&krate.name(), is_taken));
        }
        Layout { crates, wrapper, modules }
    }

    /// The path of a crate's root in the bundle.
    pub fn path(&self, krate: usize) -> String {
        match self.crates[krate].role {
            Role::Binary => "crate".into(),
            _ => format!("crate::{}::{}", self.wrapper, self.modules[krate]),
        }
    }

    /// The attribute that limits a crate to its platforms, if it needs one.
    pub fn cfg(&self, krate: usize) -> String {
        let platforms = self.crates[krate].platforms.as_ref();
        platforms.map_or(String::new(), |any| {
            format!("#[cfg(any({}))] ", Vec::from_iter(any.iter().cloned()).join(", "))
        })
    }

    /// Whether `user` is `used`, or depends on it through any crates.
    pub fn depends_on(&self, user: usize, used: usize) -> bool {
        let (mut seen, mut stack) = (BTreeSet::new(), vec![user]);
        while let Some(krate) = stack.pop() {
            if seen.insert(krate) {
                stack.extend(self.crates[krate].dependencies.values());
            }
        }
        seen.contains(&used)
    }
}

fn unused_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = wanted.to_string();
    while is_taken(&name) {
        name.push('_');
    }
    name
}

pub fn link(layout: &Layout, mut trees: Vec<Node>) -> Node {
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
    let mut header = code(&format!("\n\n#[allow(unused)]\nmod {}", layout.wrapper), &place);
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
    let mut called = BTreeSet::new();
    wrapper.visit(&mut |group| {
        called.extend((0..group.inner.len()).filter_map(|at| macro_call(&group.inner, at)))
    });
    let clashes = |nodes: &[Node]| {
        (0..nodes.len()).any(|at| rules_of(nodes, at).is_some_and(|name| called.contains(name)))
    };
    let found = items(&program.inner).into_iter().find(|item| {
        let mut clash = clashes(item.nodes);
        let is_scoped = |body: &Node| {
            item.attribute("macro_use").is_none()
                && !attributes::inner(&body.inner).any(|a| a.name() == "macro_use")
        };
        if item.kind == ItemKind::MacroRules
            || item.kind == ItemKind::MacroCall
            || item.body().is_some_and(|body| !is_scoped(body))
        {
            item.nodes
                .iter()
                .for_each(|node| node.visit(&mut |group| clash |= clashes(&group.inner)));
        }
        clash
    });
    found.map(|item| item.range.start)
}
