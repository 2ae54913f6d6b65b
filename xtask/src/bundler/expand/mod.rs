//! Puts in place of each call of a proc macro what it made in cargo's build.
//!
//! `#[derive(Read)] struct A;` becomes `struct A; impl Read for A { ... }`.
//!
//! That build, the *reference*, has logged each call. `records` reads that log, `matching` finds
//! the record for a call, `substitute` puts its output in place, and `spacing` lays it out.
//!
//! Text has no hygiene, so a macro's own variable may now clash with the user's.
//! The check finds that.

mod matching;
mod records;
mod spacing;
mod substitute;

use super::migrate::Migrated;
use super::model::{CrateId, Job, Layout, Refusals, conditions};
use super::names::macros::{Calls, Macros};
use super::reference::Reference;
use super::syntax::place::Place;
use super::syntax::tree::Node;
use records::{Reader, Record};
use std::collections::{BTreeSet, HashSet};
use substitute::Substitution;

/// A program that calls no proc macro but those that the judge provides.
pub struct Expanded {
    pub layout: Layout,
    /// One for each of the layout's crates.
    pub trees: Vec<Node>,
    pub refusals: Refusals,
}

/// Expands the proc macros in every crate, from the log of the `reference`.
pub fn expand(migrated: Migrated, reference: &Reference, job: &Job) -> Expanded {
    let Migrated { mut layout, mut trees, mut refusals } = migrated;
    let records = records_by_crate(&layout, reference, job);
    if records.iter().all(Vec::is_empty) {
        return Expanded { layout, trees, refusals };
    }

    let macros = Macros::of(&trees);
    let callers = callers_of_proc_macros(&macros, &records);
    for (id, tree) in CrateId::enumerate(&mut trees) {
        let mut substitution =
            Substitution::new(&layout.crates, id, &records[id], macros.clone(), &callers);
        substitution.expand_inside(tree, 0);
        layout.crates[id].expanded_proc_macros = substitution.expanded_names();
        // The output may test features of its own.
        if !records[id].is_empty() {
            conditions::decide(tree, &layout.crates[id].switches, &mut refusals);
        }
    }
    Expanded { layout, trees, refusals }
}

/// For each crate, the logged calls in its code.
fn records_by_crate(layout: &Layout, reference: &Reference, job: &Job) -> Vec<Vec<Record>> {
    let mut records: Vec<Vec<Record>> = layout.crates.iter().map(|_| Vec::new()).collect();
    let mut reader = Reader::new(&layout.crates, &job.problem.workspace.root);
    for log in reference.variants().iter().flat_map(|variant| &variant.logs) {
        records[log.krate].extend(reader.records(&log.expansions));
    }
    records
}

/// The names of the `macro_rules!` that call a proc macro, directly or through others.
fn callers_of_proc_macros(macros: &Macros, records: &[Vec<Record>]) -> BTreeSet<String> {
    let calls: HashSet<&Place> = records.iter().flatten().map(|record| &record.call).collect();
    let is_call = |nodes: &[Node], at: usize| calls.contains(&nodes[at].place);
    let direct = macros.whose(|rules| rules.locate(&is_call).is_some());
    macros.with_callers(&direct, Calls::All)
}
