//! In a macro's rules, `crate::a` or `line!()` takes its meaning from where the
//! macro is called. So the rules are worked out for every call, and must come out alike.

use super::survey::{Context, Site};
use super::{builtins, paths};
use crate::bundler::model::conditions;
use crate::bundler::syntax::attributes::start_of_run;
use crate::bundler::syntax::print::plain;
use crate::bundler::syntax::tree::{Node, Place, rules_of};
use crate::error::Result;

pub fn relocate(group: &mut Node, context: &Context, site: &Site) -> Result<()> {
    for at in 0..group.inner.len() {
        let (name, inside) =
            (rules_of(&group.inner, at).map(String::from), site.inside(&group.inner, at));
        match name {
            Some(name) => {
                let (header, rest) = group.inner.split_at_mut(at);
                let attributes = &header[start_of_run(header, at - 3)..];
                if attributes.iter().any(|node| node.holds(&["local_inner_macros"])) {
                    paths::qualify_calls(&mut rest[0]);
                }
                relocate_rules(&name, &mut rest[0], context, site)?;
            }
            None => relocate(&mut group.inner[at], context, &inside)?,
        }
    }
    Ok(())
}

fn relocate_rules(name: &str, rules: &mut Node, context: &Context, home: &Site) -> Result<()> {
    paths::rewrite_dollar_crate(rules, &context.layout.path(home.krate));
    let for_call = |(site, place): &(Site, Place)| -> Result<Node> {
        let mut rules = rules.clone();
        conditions::decide_rules(&mut rules, &context.layout.crates[site.krate].features)?;
        builtins::expand(&mut rules, context, site, Some(place))?;
        paths::rewrite(&mut rules, context, site, true)?;
        Ok(rules)
    };
    let mut calls = context.calls_of(name, home.krate).into_iter();
    let uncalled = (home.clone(), rules.place.clone());
    let first = calls.next().unwrap_or(&uncalled);
    let localised = for_call(first)?;
    let text = plain(&localised.inner);
    for call in calls {
        if plain(&for_call(call)?.inner) != text {
            return Err(rules.place.error(format_args!(
                "cannot bundle: `{name}!` means one thing at {} and another at {}, since it \
                     uses `crate`, a feature, a relative path or its caller's position",
                first.1, call.1
            )));
        }
    }
    *rules = localised;
    Ok(())
}
