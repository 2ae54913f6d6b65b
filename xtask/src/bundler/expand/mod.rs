//! Puts in place of each call of a proc macro what it made in cargo's build.
//!
//! `#[derive(Read)] struct A;` becomes `struct A; impl Read for A { ... }`.
//!
//! Text has no hygiene, so a macro's own variable may now clash with the user's.
//! The check finds that.

mod records;
mod spacing;
mod substitute;

use super::editions::Lifted;
use super::model::{Job, Layout, Refusals, conditions};
use super::names::macros::{Calls, Macros};
use super::reference::Reference;
use super::syntax::tree::{Node, Place};
use records::{Reader, Record};
use std::collections::{BTreeSet, HashSet};
use substitute::Substitution;

pub struct Expanded {
    pub layout: Layout,
    /// One for each of the layout's crates.
    pub trees: Vec<Node>,
    pub refusals: Refusals,
}

/// Also returns the names of the proc macros that were expanded.
pub fn expand(
    Lifted { layout, mut trees, mut refusals }: Lifted,
    reference: &Reference,
    job: &Job,
) -> (Expanded, BTreeSet<String>) {
    let mut records = Vec::from_iter(trees.iter().map(|_| Vec::<Record>::new()));
    let mut reader = Reader::new(&layout.crates, &job.problem.workspace.root);
    for notes in reference.variants().iter().flat_map(|variant| &variant.notes) {
        records[notes.krate].extend(reader.records(&notes.expansions));
    }
    let places = HashSet::<&Place>::from_iter(records.iter().flatten().map(|record| &record.call));
    let mut names = BTreeSet::new();
    if !places.is_empty() {
        let macros = Macros::of(&trees);
        let direct = macros
            .whose(|rules| rules.locate(&|nodes, at| places.contains(&nodes[at].place)).is_some());
        let callers = macros.with_callers(&direct, Calls::All);
        for (krate, tree) in trees.iter_mut().enumerate() {
            let (records, macros) = (&records[krate], macros.clone());
            let mut substitution =
                Substitution::new(&layout.crates, krate, records, macros, &callers);
            substitution.walk(tree, 0);
            names.extend(substitution.used().map(|record| record.name.clone()));
            if !records.is_empty() {
                conditions::decide(tree, &layout.crates[krate].switches, &mut refusals);
            }
        }
    }
    (Expanded { layout, trees, refusals }, names)
}
