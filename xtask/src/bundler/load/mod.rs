//! Stage 1: reads the binary, and each crate that it uses, into one tree each.
//!
//! `mod a; #[cfg(test)] mod tests;` becomes `mod a { ... }`.

mod cargo;
mod docs;
mod editions;
mod graph;
mod modules;
mod proc_macros;
mod scripts;

use super::model::{Job, Layout, Refusals, Role};
use super::syntax::tree::Node;
use crate::error::Result;

pub struct Loaded {
    pub layout: Layout,
    /// One for each of the layout's crates.
    pub trees: Vec<Node>,
    pub refusals: Refusals,
}

pub fn load(job: &Job) -> Result<Loaded> {
    let graph::Found { crates, mut trees, refusals, provided_flags } = graph::find(job)?;
    let edition = editions::newest(&crates);
    for (krate, tree) in crates.iter().zip(&mut trees) {
        let is_solution = matches!(krate.role, Role::Binary | Role::OwnLibrary);
        docs::strip(tree, job.options.minify || !is_solution);
        editions::upgrade(tree, krate.edition(), edition);
    }
    Ok(Loaded { layout: Layout::new(crates, &trees[0], edition, provided_flags), trees, refusals })
}
