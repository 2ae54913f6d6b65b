//! Puts in place of each call of a proc macro what it made in cargo's build.
//!
//! `#[derive(Read)] struct A;` becomes `struct A; impl Read for A { ... }`.
//!
//! Text has no hygiene, so a macro's own variable may now clash with the user's.
//! The check finds that.

mod records;
mod spacing;
mod substitute;

use super::load::Loaded;
use super::model::conditions;
use super::reference::Reference;
use super::syntax::tree::Node;
use records::{Reader, Record};
use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::rc::Rc;
use substitute::Substitution;

/// Returns the names of the macros that were expanded.
pub fn expand(loaded: &mut Loaded, reference: &Reference, root: &Path) -> BTreeSet<String> {
    let records = read(loaded, reference, root);
    if records.iter().all(Vec::is_empty) {
        return BTreeSet::new();
    }
    let callers = substitute::callers(&loaded.trees, &records);
    let mut expanded = BTreeSet::new();
    for (krate, (tree, records)) in loaded.trees.iter_mut().zip(&records).enumerate() {
        let mut substitution = Substitution::new(&loaded.crates, krate, records, &callers);
        substitution.walk(tree, 0);
        if !records.is_empty() {
            conditions::decide(tree, &loaded.crates[krate].switches, &mut loaded.refusals);
        }
        expanded.extend(substitution.expanded());
    }
    expanded
}

/// For each crate, its calls of the proc macros that the judge does not provide.
fn read(loaded: &Loaded, reference: &Reference, root: &Path) -> Vec<Vec<Record>> {
    let mut records = Vec::from_iter(loaded.crates.iter().map(|_| Vec::new()));
    let logs = Vec::from_iter(reference.builds.iter().flat_map(|build| &build.logs));
    if logs.is_empty() {
        return records;
    }
    let mut files = BTreeSet::new();
    for tree in &loaded.trees {
        tree.visit(&mut |Node { place, .. }| _ = files.insert(&place.file));
    }
    let real = |file: &Path| root.join(file).canonicalize().ok();
    let files =
        HashMap::<_, _>::from_iter(files.into_iter().filter_map(|file| Some((real(file)?, file))));
    let own_name = |file: &str| -> Rc<Path> {
        let known = real(file.as_ref()).and_then(|real| files.get(&real));
        known.map_or_else(|| Path::new(file).into(), |&file| file.clone())
    };
    let mut reader = Reader::new(&own_name);
    let is_bundled = |record: &Record| {
        loaded
            .crates
            .iter()
            .any(|krate| krate.target.is_proc_macro() && krate.name() == record.home)
    };
    for (krate, log) in logs {
        records[*krate].extend(reader.records(log).into_iter().filter(is_bundled));
    }
    records
}
