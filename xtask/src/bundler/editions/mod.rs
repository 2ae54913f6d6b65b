//! Lifts every older crate to the bundle's edition, since a file has only one.
//!
//! Rustc knows what each edition changes, so its own fixes do the work: for edition 2021,
//! `array.into_iter()` becomes `array.iter()`. Where rustc has no fix, the
//! meaning may change. The check finds that in the compiled code.

mod advice;
mod respell;

pub use advice::Advice;
pub use respell::respell;

use super::load::{self, Loaded};
use super::model::{Job, Layout, Refusals};
use super::syntax::attributes::after_inner;
use super::syntax::tree::{Node, Place};
use crate::error::Result;
use crate::project::Edition::{self, E2024};
use advice::Line;

pub struct Lifted {
    pub layout: Layout,
    /// One for each of the layout's crates.
    pub trees: Vec<Node>,
    pub refusals: Refusals,
}

/// Takes rustc's `advice` for each crate, if there is any.
pub fn lift(
    Loaded { mut crates, mut trees, mut refusals, .. }: Loaded,
    edition: Edition,
    advice: &[Advice],
    job: &Job,
) -> Result<Lifted> {
    let none = Advice::default();
    for (index, (krate, tree)) in crates.iter_mut().zip(&mut trees).enumerate() {
        let (own, advice) = (krate.edition(), advice.get(index).unwrap_or(&none));
        if own >= edition || krate.target.is_proc_macro() {
            continue;
        }
        let fixed_lines = advice.fixed_lines();
        if !fixed_lines.is_empty() {
            *tree = load::read(job, krate, &|file, text| advice.apply(file, &text), &mut refusals)?;
        }
        respell(tree, own, edition);
        if edition >= E2024 && own < E2024 && tree.has_pair("static", "mut") {
            tree.insert(after_inner(&tree.inner), "\n#![allow(static_mut_refs)]");
        }
        let place = |(file, line): &Line| {
            Some(Place { file: krate.files.get(file)?.clone(), line: *line, column: 0 })
        };
        krate.fixed_lines = fixed_lines.iter().filter_map(place).collect();
    }
    let layout = Layout::new(crates, &trees[0], edition);
    Ok(Lifted { layout, trees, refusals })
}
