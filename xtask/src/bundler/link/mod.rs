//! Joins the crates into one tree, in which every name means what it did.
//!
//! `use kit::f;` becomes `use crate::deps::kit::f; mod deps { pub mod kit { ... } }`.

mod declarations;
mod exports;
mod externs;
mod join;
mod macro_use;
mod order;

use super::model::{Layout, Refusals};
use super::relocate::Relocated;
use super::syntax::tree::Node;

pub struct Linked {
    pub layout: Layout,
    /// Its tokens are numbered.
    pub program: Node,
    pub refusals: Refusals,
}

pub fn link(Relocated { layout, mut trees, preludes, refusals }: Relocated) -> Linked {
    let exported = exports::reexport(&mut trees);
    declarations::convert(&layout, &mut trees);
    order::modules_last(&mut trees[0]);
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
