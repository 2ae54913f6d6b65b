//! Stage 1: reads the binary, and each crate that it uses, into one tree each.
//!
//! `mod a; #[cfg(test)] mod tests;` becomes `mod a { ... }`.

mod cargo;
mod docs;
mod graph;
mod modules;
mod proc_macros;
mod scripts;

use super::model::{Crate, Job, Refusals, Role};
use super::syntax::tree::Node;
use crate::error::Result;
use std::path::PathBuf;

#[derive(Clone)]
pub struct Loaded {
    /// The binary comes first.
    pub crates: Vec<Crate>,
    /// One for each crate.
    pub trees: Vec<Node>,
    pub refusals: Refusals,
    /// What rustc needs in order to find the crates that the judge provides.
    pub provided_flags: Vec<String>,
    /// The root files of the crates that cargo would build, and that the program does not use.
    pub unused_roots: Vec<PathBuf>,
}

pub fn load(job: &Job) -> Result<Loaded> {
    let mut loaded = graph::find(job)?;
    for (krate, tree) in loaded.crates.iter().zip(&mut loaded.trees) {
        let is_solution = matches!(krate.role, Role::Binary | Role::OwnLibrary);
        docs::strip(tree, job.options.minify || !is_solution);
    }
    Ok(loaded)
}
