//! Stage 2: moves every crate to one edition, since a bundle has only one.
//!
//! What tokens alone can keep is respelt here. What only stops compiling is mended
//! later, as rustc suggests. What silently acts differently is found by the check.

mod mend;
mod respell;

pub use mend::mend;

use super::load::Loaded;
use super::model::{Crate, Layout, Refusals};
use super::syntax::tree::Node;
use crate::project::Edition;

pub struct Upgraded {
    pub layout: Layout,
    /// One for each of the layout's crates.
    pub trees: Vec<Node>,
    pub refusals: Refusals,
}

/// The newest edition of the binary and of some of its libraries.
pub fn newest<'a>(binary: &Crate, libraries: impl Iterator<Item = &'a Crate>) -> Edition {
    // Libraries pass their macros on with `use`, which takes edition 2018.
    libraries.map(|krate| krate.edition().max(Edition::E2018)).fold(binary.edition(), Ord::max)
}

pub fn upgrade(Loaded { crates, mut trees, refusals, .. }: Loaded, edition: Edition) -> Upgraded {
    for (krate, tree) in crates.iter().zip(&mut trees) {
        respell::upgrade(tree, krate.edition(), edition);
    }
    Upgraded { layout: Layout::new(crates, &trees[0], edition), trees, refusals }
}
