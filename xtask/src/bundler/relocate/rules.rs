//! Rewrites the rules of each `macro_rules!`, so that they mean the same once their crate is a
//! module of the bundle.
//!
//! In a macro's rules, `crate::a` or `line!()` takes its meaning from where the macro is called. So
//! we rewrite the rules once for every call, and refuse the macro if the results differ.

use super::builtins::{self, POSITIONAL};
use super::paths::{self, Text};
use super::survey::{Call, Context, Site};
use crate::bundler::model::{Refusals, conditions};
use crate::bundler::syntax::attributes::start_of_run;
use crate::bundler::syntax::print::plain;
use crate::bundler::syntax::shapes::{rules_of, templates};
use crate::bundler::syntax::tree::Node;
use std::collections::BTreeSet;

/// What the head of a `macro_rules!` says.
struct Macro {
    name: String,
    is_exported: bool,
    /// It has `local_inner_macros`, so the macros that it calls are those of its own crate.
    calls_own_macros: bool,
}

/// Relocates every macro that is defined in `group`, at any depth.
pub fn relocate(group: &mut Node, context: &Context, site: &Site, refusals: &mut Refusals) {
    for at in 0..group.inner.len() {
        if let Some(head) = head_of(&group.inner, at) {
            relocate_macro(&head, &mut group.inner[at], context, site, refusals);
        } else {
            let inside = site.inside(&group.inner, at);
            relocate(&mut group.inner[at], context, &inside, refusals);
        }
    }
}

/// The macro whose rules are `nodes[at]`.
fn head_of(nodes: &[Node], at: usize) -> Option<Macro> {
    let name = rules_of(nodes, at)?.into();
    // The three tokens before the rules are `macro_rules ! name`.
    let head = &nodes[start_of_run(nodes, at - 3)..at];
    let has = |word| head.iter().any(|node| node.holds(&[word]));
    Some(Macro {
        name,
        is_exported: has("macro_export"),
        calls_own_macros: has("local_inner_macros"),
    })
}

/// Rewrites the `rules` of one macro, which is defined in the module `site`.
fn relocate_macro(
    head: &Macro,
    rules: &mut Node,
    context: &Context,
    site: &Site,
    refusals: &mut Refusals,
) {
    if head.calls_own_macros {
        for template in templates(rules) {
            paths::qualify_calls(template);
        }
    }
    paths::rewrite_dollar_crate(rules, &context.layout.path(site.krate));

    let calls = calls_that_may_differ(head, rules, context, site);
    let definition = Call { site: site.clone(), place: rules.place.clone() };
    let first = calls.first().copied().unwrap_or(&definition);
    let mut relocated = as_called(rules, context, first, refusals);

    let text = plain(&relocated.inner);
    let mut others = calls.iter().skip(1);
    let differing =
        others.find(|call| plain(&as_called(rules, context, call, refusals).inner) != text);
    if let Some(other) = differing {
        let cause = format!(
            "`{}!` means one thing at {} and another at {}, since it uses `crate`, a feature, a \
             relative path or its caller's position",
            head.name, first.place, other.place
        );
        refusals.add(&rules.place, cause, "write `$crate`, or pass what differs as an argument");
    }

    let is_called_in_one_crate =
        !calls.is_empty() && calls.iter().all(|call| call.site.krate == first.site.krate);
    if is_called_in_one_crate && !context.showing_macros.contains(&head.name) {
        for template in templates(&mut relocated) {
            paths::narrow_in_macro_text(template, context, first.site.krate);
        }
    }
    *rules = relocated;
}

/// The calls of a macro that is defined at `site`. One for each crate will do, unless its `rules`
/// depend on the caller's position.
fn calls_that_may_differ<'c>(
    head: &Macro,
    rules: &Node,
    context: &'c Context,
    site: &Site,
) -> Vec<&'c Call> {
    let mut calls = context.calls_of(&head.name, site.krate);
    if !head.is_exported {
        calls.retain(|call| call.site.krate == site.krate);
    }
    if !rules.holds(&POSITIONAL) {
        let mut crates = BTreeSet::new();
        calls.retain(|call| crates.insert(call.site.krate));
    }
    calls
}

/// The `rules` with the meaning that they have at one `call`.
fn as_called(rules: &Node, context: &Context, call: &Call, refusals: &mut Refusals) -> Node {
    let mut rules = rules.clone();
    let switches = &context.layout.crates[call.site.krate].switches;
    conditions::decide_rules(&mut rules, switches, refusals);
    builtins::expand(&mut rules, context, &call.site, Some(&call.place), refusals);
    paths::rewrite(&mut rules, context, &call.site, Text::Rules, refusals);
    rules
}
