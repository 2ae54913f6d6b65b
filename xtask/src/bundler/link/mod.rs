//! Joins the crates into one tree, in which every name means what it did.
//!
//! `use kit::f;` becomes `use crate::deps::kit::f; mod deps { pub mod kit { ... } }`.
//!
//! `join` makes the one tree. Before that, `exports` keeps each library's macros at its own root,
//! `declarations` replaces `extern crate`, and `order` puts `main` first. After it, `externs` and
//! `macro_use` give each module the crates and macros that it could name without importing them.

mod declarations;
mod exports;
mod externs;
mod join;
mod macro_use;
mod order;

use super::model::{CrateId, Layout, Refusals};
use super::relocate::Relocated;
use super::syntax::tree::Node;

/// The whole program as one crate.
pub struct Linked {
    pub layout: Layout,
    /// The one tree. Each of its tokens has a number, by which later stages name it.
    pub program: Node,
    pub refusals: Refusals,
}

/// Links the crates.
pub fn link(relocated: Relocated) -> Linked {
    let Relocated { layout, mut trees, preludes, refusals } = relocated;
    let exported = exports::reexport(&mut trees);
    declarations::convert(&layout, &mut trees);
    order::modules_last(&mut trees[CrateId::BINARY]);
    let mut program = join::join(&layout, trees);
    externs::import(&mut program, &layout, &preludes, &exported);
    program.number();
    Linked { layout, program, refusals }
}

#[cfg(test)]
mod tests {
    use crate::bundler::relocate::relocate;
    use crate::bundler::testing::{one_line, with_job};

    #[test]
    fn each_module_gets_the_names_that_it_had() {
        let kit = "#[macro_export] macro_rules! m { () => {} }";
        for (app, expected) in [
            ("use kit::f;", "use crate::deps::kit::f;"),
            (
                "mod a { fn f() { kit::f() } }",
                "mod a { use crate::deps::kit; fn f() { kit::f() } }",
            ),
            ("mod a { mod kit {} use kit::f; }", "mod a { mod kit {} use kit::f; }"),
            ("#[macro_use] extern crate kit; m!();", "use crate::deps::kit::__m::m; m!();"),
            (
                "",
                "pub mod kit { macro_rules! m { () => {} } pub(crate) mod __m { pub(crate) use m; }",
            ),
        ] {
            let linked = with_job(app, kit, |loaded, job| {
                one_line(&super::link(relocate(loaded, job)).program)
            });
            assert!(linked.contains(expected), "{linked}");
        }
    }
}
