//! Stage 2: fixes the meaning of all that depends on which crate or file it stands in.
//!
//! In the library `kit`, `crate::f(line!())` becomes `crate::deps::kit::f(7u32)`.

mod builtins;
mod paths;
mod rules;
mod survey;

use super::load::Loaded;
use super::model::preludes::{self, Prelude};
use super::model::{Job, Layout};
use super::syntax::tree::Node;
use survey::{Context, Site};

pub struct Relocated {
    pub layout: Layout,
    pub trees: Vec<Node>,
    /// One for each crate.
    pub preludes: Vec<Prelude>,
}

pub fn relocate(Loaded { layout, mut trees }: Loaded, job: &Job) -> Relocated {
    let preludes =
        Vec::from_iter((0..).zip(&trees).map(|(krate, tree)| preludes::read(&layout, krate, tree)));
    let context = Context::new(job, &layout, &preludes, &trees);
    for (krate, tree) in trees.iter_mut().enumerate() {
        let site = Site::root(krate);
        builtins::expand(tree, &context, &site, None);
        paths::rewrite(tree, &context, &site, false);
        rules::relocate(tree, &context, &site);
    }
    Relocated { layout, trees, preludes }
}
