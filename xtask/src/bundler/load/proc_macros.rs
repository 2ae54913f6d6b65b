//! Stands in for a proc-macro crate, which runs inside rustc and never enters a bundle.
//!
//! `#[proc_macro_derive(Read)] pub fn f(..)` becomes `macro_rules! Read`, which
//! does nothing. So it can be imported and passed on, and only a call that
//! is never expanded is refused.

use crate::bundler::model::Refusals;
use crate::bundler::syntax::items::{Item, items};
use crate::bundler::syntax::tree::{Node, code};
use crate::bundler::syntax::words_in;
use std::collections::BTreeSet;

/// The stand-in for `tree`, which is the root of this `package`.
pub fn stand_in(package: &str, tree: &Node, refusals: &mut Refusals) -> Node {
    let mut macros = code("{\n}", &tree.place).remove(0);
    for token in items(&tree.inner).iter().filter_map(name_of_macro) {
        let name = &token.text;
        // It may be defined twice, under different `cfg`s.
        if macros.has_pair("!", name) {
            continue;
        }
        let rules = format!("\n#[macro_export]\nmacro_rules! {name} {{ () => {{}} }}");
        macros.inner.extend(code(&rules, &token.place));
        refusals.add_macro(
            token,
            format!("`{name}` is a proc macro, of `{package}`, and could not be expanded"),
            "if the judge has the crate that you take it from, name that in --provided",
        );
    }
    macros
}

/// The token that names the macro which `item` defines, if it defines one.
fn name_of_macro<'a>(item: &Item<'a>) -> Option<&'a Node> {
    if item.attribute("proc_macro").or(item.attribute("proc_macro_attribute")).is_some() {
        return item.name_node();
    }
    item.attribute("proc_macro_derive")?.arguments().first()
}

/// Every word in a proc-macro crate, also within strings. Its output may name any of them.
pub fn words_of(tree: &Node) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    tree.visit(&mut |token| words.extend(words_in(&token.text).map(String::from)));
    words
}
