//! Marks the code whose meaning lifting may not have kept. The check warns of it if it runs.

use crate::bundler::syntax::attributes::start_of_run;
use crate::bundler::syntax::lexer::Kind;
use crate::bundler::syntax::tree::{Node, Place, follows, precedes, rules_of};
use crate::project::Edition::{self, E2021};
use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    /// Some value of its function may be dropped at another moment.
    MovedDrop,
    /// It is in this older edition, where rustc's lints do not look.
    Unlinted(Edition),
}

pub type Doubts = HashMap<Place, Doubt>;

/// Rustc lints no other crate's macros. It also misses that the temporaries at the end of a
/// block now go before the rest of the expression, and takes the drop of an `Rc` for harmless.
pub fn add_unlinted(tree: &Node, edition: Edition, is_library: bool, doubts: &mut Doubts) {
    let reads_counts = tree.holds(&["strong_count", "weak_count"]);
    let mut add = |code: &Node, unlinted: Option<Edition>| {
        code.visit(&mut |Node { inner: nodes, place, .. }| {
            for (at, node) in nodes.iter().enumerate() {
                // Since edition 2021, a closure captures only the fields that it uses.
                if edition < E2021 && node.is_any(&["move", "|", "||"]) && names_field(&nodes[at..])
                {
                    doubts.extend(
                        [place, &node.place].map(|place| (place.clone(), Doubt::MovedDrop)),
                    );
                } else if let Some(edition) = unlinted {
                    doubts.entry(node.place.clone()).or_insert(Doubt::Unlinted(edition));
                }
            }
        })
    };
    if reads_counts {
        add(tree, None);
    }
    tree.visit(&mut |group| {
        for (at, node) in group.inner.iter().enumerate().filter(|(_, node)| node.kind == Kind::Open)
        {
            if is_library && is_exported(&group.inner, at) {
                add(node, Some(edition));
            } else if is_operand_block(group, at) {
                add(node, Some(edition.max(E2021)));
            }
        }
    });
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
