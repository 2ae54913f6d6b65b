//! In a macro's rules, `crate::a` or `line!()` takes its meaning from where the
//! macro is called. So the rules are worked out for every call, and must come out alike.

use super::survey::{Context, Site};
use super::{builtins, paths};
use crate::bundler::model::{Refusals, conditions};
use crate::bundler::syntax::attributes::start_of_run;
use crate::bundler::syntax::print::plain;
use crate::bundler::syntax::tree::{Node, Place, rules_of, templates};
use std::collections::BTreeSet;

/// The built-in macros that can differ between two calls in one crate.
const POSITIONAL: [&str; 6] =
    ["line", "column", "file", "module_path", "include_str", "include_bytes"];

pub fn relocate(group: &mut Node, context: &Context, site: &Site, refusals: &mut Refusals) {
    for at in 0..group.inner.len() {
        let Some(name) = rules_of(&group.inner, at).map(String::from) else {
            let inside = site.inside(&group.inner, at);
            relocate(&mut group.inner[at], context, &inside, refusals);
            continue;
        };
        let attributes = &group.inner[start_of_run(&group.inner, at - 3)..at];
        let [is_exported, is_self_contained] = ["macro_export", "local_inner_macros"]
            .map(|word| attributes.iter().any(|attribute| attribute.holds(&[word])));
        let rules = &mut group.inner[at];
        if is_self_contained {
            templates(rules).for_each(paths::qualify_calls);
        }
        paths::rewrite_dollar_crate(rules, &context.layout.path(site.krate));

        let (mut calls, mut crates) = (context.calls_of(&name, site.krate), BTreeSet::new());
        let is_positional = rules.holds(&POSITIONAL);
        calls.retain(|(call, _)| {
            (is_exported || call.krate == site.krate)
                && (crates.insert(call.krate) || is_positional)
        });
        let uncalled = (site.clone(), rules.place.clone());
        let first = calls.first().copied().unwrap_or(&uncalled);
        let mut relocated = as_called(rules, context, first, refusals);
        let text = plain(&relocated.inner);
        if let Some(other) = calls
            .iter()
            .skip(1)
            .find(|call| plain(&as_called(rules, context, call, refusals).inner) != text)
        {
            refusals.add(
                &rules.place,
                format_args!(
                    "`{name}!` means one thing at {} and another at {}, since it uses `crate`, a \
                     feature, a relative path or its caller's position",
                    first.1, other.1
                ),
            );
        }
        if crates.len() == 1 && !context.showing_macros.contains(&name) {
            templates(&mut relocated)
                .for_each(|rules| paths::narrow_in_macro_text(rules, context, first.0.krate));
        }
        *rules = relocated;
    }
}

fn as_called(
    rules: &Node,
    context: &Context,
    (site, place): &(Site, Place),
    refusals: &mut Refusals,
) -> Node {
    let mut rules = rules.clone();
    conditions::decide_rules(&mut rules, &context.layout.crates[site.krate].switches, refusals);
    builtins::expand(&mut rules, context, site, Some(place), refusals);
    paths::rewrite(&mut rules, context, site, true, refusals);
    rules
}
