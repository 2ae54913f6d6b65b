//! Stage 3: joins the crates into one tree, in which every name means what it did.

mod declarations;
mod exports;
mod externs;
mod join;
mod macro_use;

use super::model::Layout;
use super::relocate::Relocated;
use super::syntax::tree::Node;

pub struct Linked {
    pub layout: Layout,
    pub program: Node,
}

pub fn link(Relocated { layout, mut trees, preludes }: Relocated) -> Linked {
    let exported = exports::reexport(&mut trees);
    for (krate, tree) in trees.iter_mut().enumerate() {
        declarations::convert(&layout, krate, tree);
    }
    let mut program = join::join(&layout, trees);
    externs::import(&mut program, &layout, &preludes, &exported);
    Linked { layout, program }
}
