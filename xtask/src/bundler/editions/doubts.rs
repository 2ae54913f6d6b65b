//! Marks the code whose meaning lifting may not have kept. The check warns of it if it runs.

use crate::bundler::syntax::attributes::start_of_run;
use crate::bundler::syntax::lexer::Kind;
use crate::bundler::syntax::tree::{Node, Place, follows, precedes, rules_of};
use crate::project::Edition::{self, E2021};
use std::collections::{HashMap, HashSet};

#[derive(Clone, Default)]
pub struct Doubts {
    /// The whole lines whose function may drop some value at another moment.
    pub moved_drops: HashSet<Place>,
    /// The tokens where rustc's lints do not look, each with its edition.
    pub unlinted: HashMap<Place, Edition>,
}

impl Doubts {
    /// Rustc lints no other crate's macros. It also misses that the temporaries at the end of a
    /// block now go before the rest of the expression, and takes the drop of an `Rc` for harmless.
    pub fn add_unlinted(&mut self, tree: &Node, edition: Edition, is_library: bool) {
        if edition < E2021 && tree.holds(&["strong_count", "weak_count"]) {
            self.add_captures(tree);
        }
        tree.visit(&mut |group| {
            for (at, code) in
                group.inner.iter().enumerate().filter(|(_, node)| node.kind == Kind::Open)
            {
                if is_library && is_exported(&group.inner, at) {
                    code.visit(&mut |token| _ = self.unlinted.insert(token.place.clone(), edition));
                    if edition < E2021 {
                        self.add_captures(code);
                    }
                } else if is_operand_block(group, at) {
                    code.visit(&mut |token| {
                        _ = self.unlinted.entry(token.place.clone()).or_insert(E2021)
                    });
                }
            }
        });
    }

    /// Since edition 2021, a closure captures only the fields that it uses.
    fn add_captures(&mut self, code: &Node) {
        code.scan(&mut |nodes, at| {
            if nodes[at].is_any(&["|", "||"]) && names_field(&nodes[at..]) {
                self.moved_drops.insert(nodes[at].place.whole_line());
            }
        });
    }
}

fn is_exported(nodes: &[Node], at: usize) -> bool {
    let mut attributes =
        rules_of(nodes, at).into_iter().flat_map(|_| &nodes[start_of_run(nodes, at - 3)..at]);
    attributes.any(|attribute| attribute.holds(&["macro_export"]))
}

fn is_operand_block(group: &Node, at: usize) -> bool {
    let nodes = &group.inner;
    let starts_operand = match nodes[..at].last() {
        // Among items and statements, a comma ends a `where` clause.
        Some(before) if before.is(",") => !group.is("{"),
        Some(before) if before.kind == Kind::Punct => !before.is_any(&["=>", ">", "|", "||", ";"]),
        Some(before) => before.is_any(&["match", "unsafe"]),
        None => !group.is("{"),
    };
    let ends_statement = precedes(nodes, at, &[";"]) || group.is("{") && at + 1 == nodes.len();
    nodes[at].is("{") && starts_operand && !ends_statement
}

fn names_field(nodes: &[Node]) -> bool {
    nodes.iter().enumerate().any(|(at, node)| {
        follows(nodes, at, &["."]) && !precedes(nodes, at, &["(", "::"]) || names_field(&node.inner)
    })
}
