//! Migrates every older crate to the bundle's edition, since a file has only one.
//!
//! Rustc knows what each edition changes, so we apply the `fixes` that `cargo fix --edition`
//! would: for edition 2021, `array.into_iter()` becomes `array.iter()`. `respell` covers the code
//! that rustc's lints do not see. Where neither has a fix, the meaning may change, and the check
//! finds that in the compiled code.

mod fixes;
mod respell;

pub use fixes::Fixes;
pub use respell::respell;

use super::load::{self, Loaded};
use super::model::{Crate, CrateId, Job, Layout, Refusals};
use super::syntax::attributes::after_inner;
use super::syntax::place::Place;
use super::syntax::tree::Node;
use crate::error::Result;
use crate::project::Edition::{self, E2024};
use std::collections::BTreeMap;

/// A program in which no crate is older than the bundle.
pub struct Migrated {
    pub layout: Layout,
    /// One for each of the layout's crates.
    pub trees: Vec<Node>,
    pub refusals: Refusals,
}

/// Migrates the crates that are older than `edition`, with rustc's `fixes` for each.
pub fn migrate(
    loaded: Loaded,
    edition: Edition,
    fixes: &BTreeMap<CrateId, Fixes>,
    job: &Job,
) -> Result<Migrated> {
    let Loaded { mut crates, mut trees, mut refusals, omitted } = loaded;
    for (id, krate) in CrateId::enumerate(&mut crates) {
        let own_edition = krate.edition();
        if own_edition >= edition || krate.target.is_proc_macro() {
            continue;
        }
        let tree = &mut trees[id];
        if let Some(fixes) = fixes.get(&id).filter(|fixes| !fixes.is_empty()) {
            *tree = read_with_fixes(krate, fixes, &mut refusals, job)?;
        }
        respell(tree, own_edition, edition);
        // A reference to a `static mut` is an error by default in edition 2024, and has no fix.
        if edition >= E2024 && own_edition < E2024 && tree.has_pair("static", "mut") {
            tree.insert(after_inner(&tree.inner), "\n#![allow(static_mut_refs)]");
        }
    }
    let judges_edition = job.options.settings.edition_for(edition);
    let layout = Layout::new(crates, omitted, &trees[CrateId::BINARY], judges_edition);
    Ok(Migrated { layout, trees, refusals })
}

/// Reads the crate's files again with the `fixes` applied, and notes the lines that they change.
fn read_with_fixes(
    krate: &mut Crate,
    fixes: &Fixes,
    refusals: &mut Refusals,
    job: &Job,
) -> Result<Node> {
    let tree = load::read(job, krate, &|file, text| fixes.apply(file, &text), refusals)?;
    for (path, line) in fixes.changed_lines() {
        if let Some(file) = krate.files.get(path) {
            krate.fixed_lines.insert(Place { file: file.clone(), line, column: 0 });
        }
    }
    Ok(tree)
}
