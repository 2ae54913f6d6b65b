//! Decides `test`, features and what a build script sets. Every other condition stays
//! for the judge: with the feature `on`, `cfg(all(feature = "on", unix))` is `cfg(unix)`.

use super::{Refusals, Switches};
use crate::bundler::syntax::attributes::{self, Attribute};
use crate::bundler::syntax::items::Item;
use crate::bundler::syntax::literals;
use crate::bundler::syntax::print::plain;
use crate::bundler::syntax::tree::{
    Node, arguments_of, code, follows, is_macro_text, list, rules_of, templates,
};

const ALWAYS: &str = "all()";
const NEVER: &str = "any()";
/// More tokens than any item has outside its brackets.
const LOOKAHEAD: usize = 2048;

/// Decides a file, except for macro rules: those follow the caller's features.
pub fn decide(file: &mut Node, switches: &Switches, refusals: &mut Refusals) {
    walk(file, switches, refusals, Zone::Code);
}

/// Decides every condition in `group` and removes nothing: each becomes `all()` or `any()`.
pub fn decide_in_place(group: &mut Node, switches: &Switches, refusals: &mut Refusals) {
    walk(group, switches, refusals, Zone::Rules);
}

/// Decides a macro's rules, for a call from a crate with these `switches`.
pub fn decide_rules(rules: &mut Node, switches: &Switches, refusals: &mut Refusals) {
    decide_in_place(rules, switches, refusals);
    templates(rules).for_each(remove_dead_items);
}

/// Removes the modules and functions of a template that can never be compiled, such as tests.
fn remove_dead_items(template: &mut Node) {
    let mut at = 0;
    while at < template.inner.len() {
        let nodes = &template.inner;
        if Attribute::at(nodes, at)
            .is_some_and(|attribute| !attribute.is_inner && never_holds(&attribute))
            && let Some(end) = (at..nodes.len()).find(|&end| nodes[end].is_any(&["{", ";"]))
            && nodes[at..end].iter().any(|word| word.is_any(&["mod", "fn"]))
            && attributes::outer(nodes, at)
                .last()
                .is_some_and(|last| nodes[last.range.end].is_any(&["pub", "mod", "fn"]))
        {
            at = attributes::start_of_run(nodes, at);
            template.remove(at..end + 1);
            continue;
        }
        // Another macro may match on its arguments, and a repetition needs its variables.
        if !is_macro_text(nodes, at) && !follows(nodes, at, &["$"]) {
            remove_dead_items(&mut template.inner[at]);
        }
        at += 1;
    }
}

/// Whether a decided module opens with an inner `cfg` that never holds.
pub fn is_switched_off(body: &Node) -> bool {
    attributes::inner(&body.inner).any(|attribute| never_holds(&attribute))
}

/// In a macro's text nothing is removed, since that could change which rule
/// matches. Conditions there become `all()` or `any()`.
#[derive(Clone, Copy, PartialEq)]
enum Zone {
    Code,
    Arguments,
    Rules,
}

fn walk(group: &mut Node, switches: &Switches, refusals: &mut Refusals, zone: Zone) {
    // An edit shifts every later token. To keep that cheap, tokens join `group.inner` only
    // when they are within `LOOKAHEAD` of the position.
    let mut unread = std::mem::take(&mut group.inner).into_iter();
    let mut at = 0;
    loop {
        let missing = (at + LOOKAHEAD).saturating_sub(group.inner.len());
        group.inner.extend(unread.by_ref().take(missing));
        rewrite(group, at, switches, zone);
        let nodes = &group.inner;
        if zone == Zone::Code
            && let Some(attribute) = Attribute::at(nodes, at)
        {
            let is_off = never_holds(&attribute)
                || matches!(attribute.meta, [word] if word.is_any(&["test", "bench"]));
            let start = attributes::start_of_run(nodes, at);
            if is_off && attribute.is_inner {
                group.inner = code(&format!("#![cfg({NEVER})]"), &group.place);
                break;
            } else if is_off && let Some(end) = end_of_target(group, start) {
                group.remove(start..end);
                at = start;
                continue;
            }
        }
        if at == nodes.len() {
            break;
        } else if zone != Zone::Code && hides_feature(&nodes[at..], switches) {
            refusals.add(
                &nodes[at].place,
                "a macro turns this feature into a `cfg`",
                "write the `cfg` out",
            );
        }
        let call = arguments_of(nodes, at);
        let is_skipped =
            call == Some("stringify") || rules_of(nodes, at).is_some() && zone != Zone::Rules;
        // A macro may be handed `cfg(...)`, to put the brackets around it itself.
        let is_predicate = call == Some("cfg")
            || zone != Zone::Code && nodes[at].is("(") && follows(nodes, at, &["cfg"]);
        let inside = if call.is_some() && zone == Zone::Code { Zone::Arguments } else { zone };
        let node = &mut group.inner[at];
        if is_predicate && list(&node.inner).count() == 1 {
            let decided =
                String::from_iter(list(&node.inner).map(|predicate| simplify(predicate, switches)));
            node.inner = code(&decided, &node.place);
        }
        if !is_skipped {
            walk(node, switches, refusals, inside);
        }
        at += 1;
    }
}

/// Decides the `cfg` and `cfg_attr` attributes from `at` on, and stops at the first that remains.
fn rewrite(group: &mut Node, at: usize, switches: &Switches, zone: Zone) {
    while let Some(attribute) = Attribute::at(&group.inner, at)
        && ["cfg", "cfg_attr"].contains(&attribute.name())
    {
        let mut metas = decide_meta(attribute.meta, switches);
        if metas.is_empty() && zone != Zone::Code {
            metas.push(format!("cfg({ALWAYS})"));
        }
        let bang = if attribute.is_inner { "!" } else { "" };
        let text = String::from_iter(metas.iter().map(|meta| format!(" #{bang}[{meta}]")));
        let nodes = code(&text, &group.inner[at].place);
        group.replace(attribute.range, nodes);
        if !metas.is_empty() {
            break;
        }
    }
}

/// The attributes that `meta` comes to.
fn decide_meta(meta: &[Node], switches: &Switches) -> Vec<String> {
    let [name, args] = meta else { return vec![plain(meta)] };
    let mut parts = list(&args.inner);
    let (Some(predicate), "cfg" | "cfg_attr") = (parts.next(), &*name.text) else {
        return vec![plain(meta)];
    };
    let condition = simplify(predicate, switches);
    if name.is("cfg") {
        return Vec::from_iter((condition != ALWAYS).then(|| format!("cfg({condition})")));
    }
    let metas = Vec::from_iter(parts.flat_map(|meta| decide_meta(meta, switches)));
    match &*condition {
        ALWAYS => metas,
        _ if condition == NEVER || metas.is_empty() => Vec::new(),
        _ => vec![format!("cfg_attr({condition}, {})", metas.join(", "))],
    }
}

/// What is left of a predicate: [`ALWAYS`], [`NEVER`], or the judge's part.
fn simplify(predicate: &[Node], switches: &Switches) -> String {
    let known = |holds| if holds { ALWAYS } else { NEVER }.to_string();
    match predicate {
        [word] if word.is_any(&["test", "doc", "doctest", "xtask_diagnosis", "false", "true"]) => {
            known(word.is("true"))
        }
        [_] | [_, _, _]
            if switches
                .cfgs
                .contains(&String::from_iter(predicate.iter().map(|token| &*token.text))) =>
        {
            known(true)
        }
        [word] if switches.is_for_judge_only && !word.is_any(&["unix", "windows"]) => known(false),
        [key, _, value] if key.is("feature") => literals::value(value)
            .map_or(plain(predicate), |name| known(switches.features.contains(&name))),
        [operator, args]
            if operator.is_any(&["all", "any", "not"]) && !args.inner.iter().any(|n| n.is("$")) =>
        {
            let mut parts = Vec::from_iter(list(&args.inner).map(|part| simplify(part, switches)));
            if operator.is("not") {
                let part = parts.join(", ");
                return if part == ALWAYS || part == NEVER {
                    known(part == NEVER)
                } else {
                    format!("not({part})")
                };
            }
            let (neutral, decisive) = (known(operator.is("all")), known(operator.is("any")));
            parts.retain(|part| *part != neutral);
            match &parts[..] {
                _ if parts.contains(&decisive) => decisive,
                [only] => only.clone(),
                _ => format!("{}({})", operator.text, parts.join(", ")),
            }
        }
        _ => plain(predicate),
    }
}

/// Whether a decided attribute is a `cfg` that never holds.
pub fn never_holds(attribute: &Attribute) -> bool {
    attribute.name() == "cfg" && is_never(attribute.arguments())
}

/// For a predicate that has been decided.
pub fn is_never(predicate: &[Node]) -> bool {
    plain(predicate) == NEVER
}

pub fn is_always(predicate: &[Node]) -> bool {
    plain(predicate) == ALWAYS
}

/// Whether `nodes` start with a test of a feature that may be on. A bundle has
/// no features, so it would silently come out false.
fn hides_feature(nodes: &[Node], switches: &Switches) -> bool {
    let [key, equals, value, ..] = nodes else { return false };
    let may_be_on = || {
        literals::value(value).map_or(value.is("$") && !switches.features.is_empty(), |name| {
            switches.features.contains(&name)
        })
    };
    key.is("feature") && equals.is("=") && may_be_on()
}

/// Where the code ends that the attributes at `start` belong to. `None` if only
/// a parser could tell; the code then stays, behind a `cfg` that never holds.
fn end_of_target(group: &Node, start: usize) -> Option<usize> {
    let nodes = &group.inner;
    let first = attributes::outer(nodes, start).last()?.range.end;
    // Taking an element from parentheses can turn a tuple into something else.
    if group.is("(") {
        return None;
    }
    let ends_alone = |end: usize| {
        !nodes.get(end).is_some_and(|next| next.is_any(&[".", "?", ",", "=>", "|", "as"]))
    };
    let item_end = Item::at(nodes, start).map(|item| item.range.end);
    let block_end = nodes.get(first)?.is("{").then_some(first + 1);
    if let Some(end) = item_end.or(block_end).filter(|&end| group.is("{") && ends_alone(end)) {
        return Some(end);
    }
    let unclear: &[&str] =
        if nodes[first].is("let") { &[] } else { &[",", "{", "<", "<<", "<-", ">", "|"] };
    match (first..nodes.len()).find(|&at| nodes[at].is(";") || nodes[at].is_any(unclear)) {
        Some(end) => nodes[end].is_any(&[",", ";"]).then_some(end + 1),
        None => Some(nodes.len()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundler::syntax::tree::sample;

    fn decided(text: &str) -> crate::error::Result<String> {
        let (mut file, mut refusals) = (sample(text), Refusals::default());
        let cfgs = ["set", r#"key="a""#].map(String::from).into();
        decide(
            &mut file,
            &Switches { features: ["on".to_string()].into(), cfgs, ..Switches::default() },
            &mut refusals,
        );
        refusals.first_in(&file, &file).map_or(Ok(plain(&file.inner)), Err)
    }

    #[test]
    fn decides_its_part_and_leaves_the_judges() {
        for (before, after) in [
            (r#"#[cfg(all(feature = "on", unix))] fn f() {}"#, "#[cfg(unix)] fn f() {}"),
            (r#"#[cfg(any(test, not(feature = "on")))] fn f() {} g!();"#, "g!();"),
            (r#"#[cfg(not(test))] #[cfg_attr(feature = "on", a, b(c))] x"#, "#[a] #[b(c)] x"),
            ("#[cfg_attr(unix, cfg_attr(test, a), b)] x", "#[cfg_attr(unix, b)] x"),
            (r#"cfg!(all(set, key = "a", key = "b"))"#, r#"cfg!(key = "b")"#),
            ("#[inline] #[test] fn t() {} x", "x"),
            ("S { #[cfg(test)] a: u8, b: u8 }", "S { b: u8 }"),
            ("S { #[cfg(test)] a: M<u8, u8> }", "S { #[cfg(any())] a: M<u8, u8> }"),
            (r#"m!(cfg(feature = "on"))"#, "m!(cfg(all()))"),
            ("#[cfg(/// a\n)] x", "#[cfg(/// a\n)] x"),
            ("cfg!(/// a\n)", "cfg!(/// a\n)"),
            ("(#[cfg(test)] 1, 2)", "(#[cfg(any())] 1, 2)"),
            ("m!(#[cfg(not(test))] x, cfg!(any(test, unix)))", "m!(#[cfg(all())] x, cfg!(unix))"),
        ] {
            assert_eq!(decided(before), Ok(after.into()));
        }
    }

    #[test]
    fn refuses_a_feature_in_a_macros_arguments() {
        assert!(decided(r#"when!(feature = "on", f());"#).is_err());
    }
}
