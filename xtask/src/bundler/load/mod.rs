//! Stage 1: reads each crate into one tree.

mod docs;
mod editions;
mod graph;
mod modules;

use super::model::{Crate, Role};
use super::syntax::tree::Node;
use crate::error::Result;
use crate::project::{Problem, Workspace};
use std::collections::BTreeSet;
use std::path::PathBuf;

pub struct Loaded {
    pub crates: Vec<Crate>,
    pub trees: Vec<Node>,
    pub edition: String,
    pub sources: BTreeSet<PathBuf>,
}

pub fn load(workspace: &Workspace, problem: Problem, minify: bool) -> Result<Loaded> {
    let crates = graph::resolve(workspace, problem)?;
    let edition = editions::newest(&crates)?.to_string();
    let (mut trees, mut sources) = (Vec::new(), BTreeSet::new());
    for krate in &crates {
        let mut tree = modules::load(&workspace.root, krate, &mut sources)?;
        docs::strip(&mut tree, minify || krate.role == Role::Dependency);
        editions::escape_keywords(&mut tree, krate, &edition);
        trees.push(tree);
    }
    Ok(Loaded { crates, trees, edition, sources })
}
