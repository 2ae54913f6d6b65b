//! Tells which dependencies a crate's code may use. `num::abs(x)` uses `num`,
//! and `let num = x.num;` does not. As with rustc, an unused one is never loaded.

use crate::bundler::syntax::tree::{Node, follows, precedes, rules_of, starts_global_path};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Uses {
    /// The words that start a path or an import.
    pub heads: BTreeSet<String>,
    /// Those of the heads that stand in a macro's rules, and so in its callers too.
    pub heads_in_rules: BTreeSet<String>,
    /// The words that a macro could put at the start of a path.
    pub words: BTreeSet<String>,
}

impl Uses {
    pub fn of(tree: &Node) -> Uses {
        let mut uses = Uses::default();
        uses.add(&tree.inner, false, false);
        uses
    }

    /// `is_import_list` is for the braces of `use {a, b};`.
    fn add(&mut self, nodes: &[Node], in_rules: bool, is_import_list: bool) {
        for (at, node) in nodes.iter().enumerate() {
            let is_global = follows(nodes, at, &["::"])
                && (starts_global_path(nodes, at - 1) || follows(nodes, at - 1, &["use"]));
            let starts_import =
                follows(nodes, at, &["use", "crate"]) || is_import_list || is_global;
            let Some(name) = node.name() else {
                let in_rules = in_rules || rules_of(nodes, at).is_some();
                self.add(
                    &node.inner,
                    in_rules,
                    starts_import && !follows(nodes, at, &["::"]) || is_global,
                );
                continue;
            };
            if follows(nodes, at, &[".", "$"]) || follows(nodes, at, &["::"]) && !is_global {
                continue;
            }
            let is_head = starts_import || precedes(nodes, at, &["::"]);
            let sets = [
                (true, &mut self.words),
                (is_head, &mut self.heads),
                (is_head && in_rules, &mut self.heads_in_rules),
            ];
            for (belongs, set) in sets {
                if belongs && !set.contains(name) {
                    set.insert(name.into());
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundler::syntax::tree::sample;

    #[test]
    fn finds_the_heads_of_paths_and_imports() {
        let uses = Uses::of(&sample(
            "use a; use {b, c::{no}}; extern crate d; fn f(no: ::e::No) { g::no::no(no.no::<u8>()) }
             macro_rules! no { ($no:ident) => { h::no($no::no) } }",
        ));
        assert_eq!(Vec::from_iter(uses.heads), ["a", "b", "c", "d", "e", "g", "h"]);
        assert_eq!(Vec::from_iter(uses.heads_in_rules), ["h"]);
    }
}
