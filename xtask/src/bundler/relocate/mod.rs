//! Stage 2: fixes the meaning of all that depends on which crate or file it stands in.

mod builtins;
mod paths;
mod rules;
mod survey;

use super::load::Loaded;
use super::model::Layout;
use super::model::preludes::{self, Prelude};
use super::syntax::tree::Node;
use crate::error::Result;
use std::path::Path;
use survey::{Context, Site};

pub struct Relocated {
    pub layout: Layout,
    pub trees: Vec<Node>,
    pub preludes: Vec<Prelude>,
}

pub fn relocate(root: &Path, Loaded { crates, mut trees, .. }: Loaded) -> Result<Relocated> {
    let layout = Layout::new(crates, &trees);
    let preludes =
        Vec::from_iter((0..).zip(&trees).map(|(krate, tree)| preludes::read(&layout, krate, tree)));
    let context = Context::new(root, &layout, &preludes, &trees);
    for (krate, tree) in trees.iter_mut().enumerate() {
        let site = Site::root(krate);
        builtins::expand(tree, &context, &site, None)?;
        paths::rewrite(tree, &context, &site, false)?;
        rules::relocate(tree, &context, &site)?;
    }
    Ok(Relocated { layout, trees, preludes })
}
