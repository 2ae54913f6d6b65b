//! Tells which crates and macros some code may use. `num::abs(x)` uses `num`, and
//! `let y = x.num;` does not.

use crate::bundler::syntax::tree::{
    Node, follows, macro_call, precedes, rules_of, starts_global_path,
};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Uses {
    /// The words that start a path or an import.
    pub heads: BTreeSet<String>,
    /// The words that a macro could put at the start of a path.
    pub words: BTreeSet<String>,
    /// The macros that are called by name alone. Any attribute or derive may be one.
    pub macros: BTreeSet<String>,
}

impl Uses {
    pub fn of(tree: &Node) -> Uses {
        let mut uses = Uses::default();
        uses.add(&tree.inner, true, false);
        uses
    }

    /// What the rules of the macros in `tree` use, and so their callers too.
    pub fn of_rules(tree: &Node) -> Uses {
        let mut uses = Uses::default();
        tree.scan(&mut |nodes, at| {
            if rules_of(nodes, at).is_some() {
                uses.add(&nodes[at].inner, true, false);
            }
        });
        uses
    }

    pub fn add_outside_modules(&mut self, nodes: &[Node]) {
        self.add(nodes, false, false);
    }

    /// `is_import_list` is for the braces of `use {a, b};`.
    fn add(&mut self, nodes: &[Node], enters_modules: bool, is_import_list: bool) {
        for (at, node) in nodes.iter().enumerate() {
            let is_global = follows(nodes, at, &["::"])
                && (starts_global_path(nodes, at - 1) || follows(nodes, at - 1, &["use"]));
            let continues_path = follows(nodes, at, &["::"]) && !is_global;
            let starts_import =
                follows(nodes, at, &["use", "crate"]) || is_import_list || is_global;
            match node.name() {
                Some(_) if continues_path || follows(nodes, at, &[".", "$"]) => {}
                Some(name) => {
                    insert(&mut self.words, name);
                    if starts_import || precedes(nodes, at, &["::"]) {
                        insert(&mut self.heads, name);
                    }
                    if macro_call(nodes, at).is_some() {
                        insert(&mut self.macros, name);
                    }
                }
                None if !enters_modules && at >= 2 && nodes[at - 2].is("mod") => {}
                None => {
                    if follows(nodes, at, &["#", "derive"]) {
                        self.macros
                            .extend(node.inner.iter().filter_map(Node::name).map(String::from));
                    }
                    self.add(&node.inner, enters_modules, starts_import && !continues_path);
                }
            }
        }
    }
}

/// Most words have been met before, and need no copy.
fn insert(set: &mut BTreeSet<String>, word: &str) {
    if !set.contains(word) {
        set.insert(word.into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundler::syntax::tree::sample;

    #[test]
    fn finds_the_heads_of_paths_and_imports() {
        let file = sample(
            "use a; use {b, c::{no}}; extern crate d; fn f(no: ::e::No) { g::no::no(no.no::<u8>()) }
             macro_rules! no { ($no:ident) => { h::no($no::no) } }",
        );
        assert_eq!(Vec::from_iter(Uses::of(&file).heads), ["a", "b", "c", "d", "e", "g", "h"]);
        assert_eq!(Vec::from_iter(Uses::of_rules(&file).heads), ["h"]);
    }
}
