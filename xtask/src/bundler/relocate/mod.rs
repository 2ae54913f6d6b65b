//! Fixes the meaning of all that depends on which crate or file it stands in.
//!
//! In the library `kit`, `crate::f(line!())` becomes `crate::deps::kit::f(7u32)`.
//!
//! `builtins` expands std's macros of that kind, and `paths` rewrites absolute paths. `rules` does
//! both inside a `macro_rules!`, for which `survey` has found where it is called.

mod builtins;
mod paths;
mod rules;
mod survey;

use super::expand::Expanded;
use super::model::{CrateId, Job, Layout, Refusals};
use super::names::preludes::{self, Prelude};
use super::syntax::tree::Node;
use survey::{Context, Site};

/// A program whose crates can each become a module, and still mean the same.
pub struct Relocated {
    pub layout: Layout,
    /// One for each crate.
    pub trees: Vec<Node>,
    /// One for each crate.
    pub preludes: Vec<Prelude>,
    pub refusals: Refusals,
}

/// Relocates every crate.
pub fn relocate(expanded: Expanded, job: &Job) -> Relocated {
    let Expanded { layout, mut trees, mut refusals } = expanded;
    let preludes: Vec<Prelude> = CrateId::enumerate(&trees)
        .map(|(krate, tree)| preludes::read(&layout, krate, tree))
        .collect();
    let context = Context::new(job, &layout, &preludes, &trees);
    for (krate, tree) in CrateId::enumerate(&mut trees) {
        let site = Site::root(krate);
        builtins::expand(tree, &context, &site, None, &mut refusals);
        paths::rewrite(tree, &context, &site, paths::Text::Code, &mut refusals);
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
            let relocated = with_job("", before, super::relocate);
            assert_eq!(one_line(&relocated.trees[1]), after);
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
