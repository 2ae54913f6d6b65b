//! Fixes the meaning of all that depends on which crate or file it stands in.
//!
//! In the library `kit`, `crate::f(line!())` becomes `crate::deps::kit::f(7u32)`.

mod builtins;
mod paths;
mod rules;
mod survey;

use super::expand::Expanded;
use super::model::{Job, Layout, Refusals};
use super::names::preludes::{self, Prelude};
use super::syntax::tree::Node;
use survey::{Context, Site};

pub struct Relocated {
    pub layout: Layout,
    pub trees: Vec<Node>,
    /// One for each crate.
    pub preludes: Vec<Prelude>,
    pub refusals: Refusals,
}

pub fn relocate(Expanded { layout, mut trees, mut refusals }: Expanded, job: &Job) -> Relocated {
    let preludes =
        Vec::from_iter((0..).zip(&trees).map(|(krate, tree)| preludes::read(&layout, krate, tree)));
    let context = Context::new(job, &layout, &preludes, &trees);
    for (krate, tree) in trees.iter_mut().enumerate() {
        let site = Site::root(krate);
        builtins::expand(tree, &context, &site, None, &mut refusals);
        paths::rewrite(tree, &context, &site, false, &mut refusals);
        rules::relocate(tree, &context, &site, &mut refusals);
    }
    Relocated { layout, trees, preludes, refusals }
}

#[cfg(test)]
mod tests {
    use crate::bundler::testing::{one_line, with_job};

    #[test]
    fn a_library_means_the_same_in_its_new_place() {
        for (before, after) in [
            ("crate::f(\nline!(), module_path!())", "crate::deps::kit::f( 2u32, \"kit\")"),
            (
                "pub(crate) mod a { pub(crate) fn f() {} }",
                "pub(self) mod a { pub(super) fn f() {} }",
            ),
            ("m!(pub(crate) f);", "m!(pub(in crate::deps::kit) f);"),
            (
                "macro_rules! m { () => { $crate::f() } }",
                "macro_rules! m { () => { $crate::deps::kit::f() } }",
            ),
        ] {
            assert_eq!(
                with_job("", before, |loaded, job| one_line(
                    &super::relocate(loaded, job).trees[1]
                )),
                after
            );
        }
    }

    #[test]
    fn a_macro_with_two_meanings_is_refused() {
        let kit = "#[macro_export] macro_rules! m { () => { crate::f() } }\nfn g() { m!() }";
        let refusal = |app| {
            with_job(app, kit, |loaded, job| {
                let relocated = super::relocate(loaded, job);
                relocated.refusals.first_in(&relocated.trees[1], &relocated.trees[1])
            })
        };
        assert_eq!(refusal(""), None);
        assert!(refusal("kit::m!();").unwrap().to_string().contains("`m!` means one thing at"));
    }
}
