//! Stage 3: joins the crates into one tree, in which every name means what it did.
//!
//! `use kit::f;` becomes `use crate::deps::kit::f; mod deps { pub mod kit { ... } }`.

mod declarations;
mod exports;
mod externs;
mod join;
mod macro_use;
mod order;

use super::model::Layout;
use super::relocate::Relocated;
use super::syntax::tree::Node;

pub struct Linked {
    pub layout: Layout,
    pub program: Node,
}

pub fn link(Relocated { layout, mut trees, preludes }: Relocated) -> Linked {
    let exported = exports::reexport(&mut trees);
    declarations::convert(&layout, &mut trees);
    order::modules_last(&mut trees[0]);
    let mut program = join::join(&layout, trees);
    externs::import(&mut program, &layout, &preludes, &exported);
    Linked { layout, program }
}
