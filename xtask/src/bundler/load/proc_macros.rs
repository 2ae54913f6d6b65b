//! Stands in for a proc-macro crate, which runs inside rustc and never enters a bundle.
//!
//! `#[proc_macro_derive(Read)] pub fn f(..)` becomes `macro_rules! Read`, which
//! does nothing. So it can be imported and passed on, and only a call that
//! is never expanded is refused.

use crate::bundler::model::Refusals;
use crate::bundler::syntax::items::items;
use crate::bundler::syntax::tree::{Node, code};
use crate::bundler::syntax::words_in;
use std::collections::BTreeSet;

/// The stand-in for `tree`, the root of the package `name`.
pub fn stand_in(name: &str, tree: &Node, refusals: &mut Refusals) -> Node {
    let mut macros = code("{\n}", &tree.place).remove(0);
    for item in items(&tree.inner) {
        let derived =
            item.attribute("proc_macro_derive").and_then(|derive| derive.arguments().first());
        let is_named_after_it =
            item.attribute("proc_macro").or(item.attribute("proc_macro_attribute")).is_some();
        let token = if is_named_after_it { item.name_node() } else { derived };
        if let Some(token @ Node { text, place, .. }) = token
            && !macros.has_pair("!", text)
        {
            let rules = format!("\n#[macro_export]\nmacro_rules! {text} {{ () => {{}} }}");
            macros.inner.extend(code(&rules, place));
            let cause = format!(
                "`{text}` is a proc macro, of `{name}`, and could not be expanded. If the judge has the crate that you take it \
                 from, name that in --provided"
            );
            refusals.add_macro(token, cause);
        }
    }
    macros
}

/// Its output may name any crate that its source does, also within a string.
pub fn words_of(tree: &Node) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    tree.visit(&mut |token| words.extend(words_in(&token.text).map(String::from)));
    words
}
