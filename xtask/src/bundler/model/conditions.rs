//! Decides `test`, features and what a build script sets. Every other condition stays
//! for the judge: with the feature `on`, `cfg(all(feature = "on", unix))` is `cfg(unix)`.
//!
//! A condition that is *decided* is spelt `all()` if it always holds, and `any()` if it never does.

use super::predicates::{ALWAYS, NEVER, is_never, simplify};
use super::{Refusals, Switches};
use crate::bundler::syntax::attributes::{self, Attribute};
use crate::bundler::syntax::items::Item;
use crate::bundler::syntax::literals;
use crate::bundler::syntax::shapes::{
    arguments_of, follows, is_macro_text, list, rules_of, templates,
};
use crate::bundler::syntax::tree::{Node, code};
use std::ops::Range;

/// More tokens than any item has outside its brackets.
const LOOKAHEAD: usize = 2048;

/// Decides the conditions of a `file`, and removes the code that is switched off. The rules of its
/// macros are left alone, since those follow the caller's features.
pub fn decide(file: &mut Node, switches: &Switches, refusals: &mut Refusals) {
    Decider { switches, refusals }.walk(file, Zone::Code);
}

/// Decides every condition in `group` and removes nothing: each becomes `all()` or `any()`.
pub fn decide_in_place(group: &mut Node, switches: &Switches, refusals: &mut Refusals) {
    Decider { switches, refusals }.walk(group, Zone::Rules);
}

/// Decides a macro's rules, for a call from a crate with these `switches`.
pub fn decide_rules(rules: &mut Node, switches: &Switches, refusals: &mut Refusals) {
    decide_in_place(rules, switches, refusals);
    for template in templates(rules) {
        remove_dead_items(template);
    }
}

/// Whether a decided module opens with an inner `cfg` that never holds.
pub fn is_switched_off(body: &Node) -> bool {
    attributes::inner(&body.inner).any(|attribute| never_holds(&attribute))
}

/// Whether a decided attribute is a `cfg` that never holds.
pub fn never_holds(attribute: &Attribute) -> bool {
    attribute.name() == "cfg" && is_never(attribute.arguments())
}

/// What kind of text is being decided. In a macro's text nothing is removed, since that could
/// change which rule matches. Conditions there become `all()` or `any()`.
#[derive(Clone, Copy, PartialEq)]
enum Zone {
    Code,
    Arguments,
    Rules,
}

/// Decides the conditions of one crate, whose features and `cfg`s are the `switches`.
struct Decider<'a> {
    switches: &'a Switches,
    refusals: &'a mut Refusals,
}

impl Decider<'_> {
    /// Decides all the conditions inside `group`.
    fn walk(&mut self, group: &mut Node, zone: Zone) {
        // An edit shifts every later token. To keep that cheap, tokens join `group.inner` only
        // when they are within `LOOKAHEAD` of the position.
        let mut unread = std::mem::take(&mut group.inner).into_iter();
        let mut at = 0;
        loop {
            let missing = (at + LOOKAHEAD).saturating_sub(group.inner.len());
            group.inner.extend(unread.by_ref().take(missing));
            self.decide_attributes(group, at, zone);
            if at == group.inner.len() {
                return;
            }

            let attribute = Attribute::at(&group.inner, at).filter(|_| zone == Zone::Code);
            if let Some(attribute) = attribute.filter(switches_off) {
                if attribute.is_inner {
                    group.inner = code(&format!("#![cfg({NEVER})]"), &group.place);
                    return;
                }
                let start = attributes::start_of_run(&group.inner, at);
                if let Some(end) = end_of_target(group, start) {
                    group.remove(start..end);
                    at = start;
                    continue;
                }
            }
            self.decide_node(group, at, zone);
            at += 1;
        }
    }

    /// Decides what the node at `at` is or encloses.
    fn decide_node(&mut self, group: &mut Node, at: usize, zone: Zone) {
        let nodes = &group.inner;
        let is_in_macro = zone != Zone::Code;
        if is_in_macro && hides_feature(&nodes[at..], self.switches) {
            let cause = "a macro turns this feature into a `cfg`";
            self.refusals.add(&nodes[at].place, cause, "write the `cfg` out");
        }

        let call = arguments_of(nodes, at);
        // A macro's rules are decided later, for the crate that calls it.
        let is_definition = rules_of(nodes, at).is_some() && zone != Zone::Rules;
        if is_definition || call == Some("stringify") {
            return;
        }
        // A macro may be handed `cfg(...)`, to put the brackets around it itself.
        let is_handed_over = is_in_macro && nodes[at].is("(") && follows(nodes, at, &["cfg"]);
        let holds_predicate = call == Some("cfg") || is_handed_over;
        let inside = if call.is_some() && !is_in_macro { Zone::Arguments } else { zone };

        let node = &mut group.inner[at];
        if holds_predicate && let [predicate] = list(&node.inner).collect::<Vec<_>>()[..] {
            node.inner = code(&simplify(predicate, self.switches), &node.place);
        }
        self.walk(node, inside);
    }

    /// Decides the `cfg` and `cfg_attr` attributes from `at` on, and stops at the first that
    /// remains.
    fn decide_attributes(&self, group: &mut Node, at: usize, zone: Zone) {
        while let Some(attribute) = Attribute::at(&group.inner, at)
            && ["cfg", "cfg_attr"].contains(&attribute.name())
        {
            let mut metas = decide_meta(attribute.meta, self.switches);
            if metas.is_empty() && zone != Zone::Code {
                metas.push(code(&format!("cfg({ALWAYS})"), &group.inner[at].place));
            }
            let nodes = metas.iter().flat_map(|meta| attributes::around(meta, attribute.is_inner));
            group.replace(attribute.range.clone(), nodes.collect());
            if !metas.is_empty() {
                return;
            }
        }
    }
}

/// Whether a decided `attribute` keeps its code out of every bundle.
fn switches_off(attribute: &Attribute) -> bool {
    never_holds(attribute) || matches!(attribute.meta, [word] if word.is_any(&["test", "bench"]))
}

/// What `meta`, the inside of an attribute, comes to. That may be no attribute, or several. Their
/// tokens keep their places, by which a proc macro's call is found.
fn decide_meta(meta: &[Node], switches: &Switches) -> Vec<Vec<Node>> {
    let [name, arguments] = meta else { return vec![meta.to_vec()] };
    let mut parts = list(&arguments.inner);
    let Some(predicate) = parts.next().filter(|_| name.is_any(&["cfg", "cfg_attr"])) else {
        return vec![meta.to_vec()];
    };
    let condition = simplify(predicate, switches);
    let with_condition = |rest: &[Node]| {
        let inner = [&code(&condition, &name.place), rest].concat();
        vec![vec![name.clone(), arguments.with_inner(inner)]]
    };

    // The comma in a macro's `$(..),*` separates no parts.
    if arguments.inner.windows(2).any(|pair| pair[0].is("$") && pair[1].is("(")) {
        return with_condition(&arguments.inner[predicate.len()..]);
    }
    if name.is("cfg") {
        return if condition == ALWAYS { Vec::new() } else { with_condition(&[]) };
    }

    let metas: Vec<Vec<Node>> = parts.flat_map(|meta| decide_meta(meta, switches)).collect();
    if condition == ALWAYS {
        return metas;
    }
    if condition == NEVER || metas.is_empty() {
        return Vec::new();
    }
    let mut rest = Vec::new();
    for mut meta in metas {
        meta[0].space = " ".into();
        rest.extend(code(",", &name.place));
        rest.extend(meta);
    }
    with_condition(&rest)
}

/// Removes the modules and functions of a `template` that can never be compiled, such as tests.
fn remove_dead_items(template: &mut Node) {
    let mut at = 0;
    while at < template.inner.len() {
        if let Some(item) = dead_item_at(&template.inner, at) {
            at = item.start;
            template.remove(item);
            continue;
        }
        // Another macro may match on its arguments, and a repetition needs its variables.
        if !is_macro_text(&template.inner, at) && !follows(&template.inner, at, &["$"]) {
            remove_dead_items(&mut template.inner[at]);
        }
        at += 1;
    }
}

/// The module or function that an attribute at `at` switches off. A template has variables in it,
/// so it cannot be read as items.
fn dead_item_at(nodes: &[Node], at: usize) -> Option<Range<usize>> {
    Attribute::at(nodes, at).filter(|attribute| !attribute.is_inner && never_holds(attribute))?;
    let first_word = attributes::outer(nodes, at).last()?.range.end;
    let end = (at..nodes.len()).find(|&end| nodes[end].is_any(&["{", ";"]))?;
    let is_item = nodes[first_word].is_any(&["pub", "mod", "fn"])
        && nodes[at..end].iter().any(|word| word.is_any(&["mod", "fn"]));
    is_item.then(|| attributes::start_of_run(nodes, at)..end + 1)
}

/// Whether `nodes` start with a test of a feature that may be on. A bundle has
/// no features, so it would silently come out false.
fn hides_feature(nodes: &[Node], switches: &Switches) -> bool {
    let [key, equals, value, ..] = nodes else { return false };
    if !key.is("feature") || !equals.is("=") {
        return false;
    }
    match literals::value(value) {
        Some(name) => switches.features.contains(&name),
        None => value.is("$") && !switches.features.is_empty(),
    }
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

    // An item or a block is the whole target, unless an expression goes on after it.
    let ends_alone = |end: usize| {
        !nodes.get(end).is_some_and(|next| next.is_any(&[".", "?", ",", "=>", "|", "as"]))
    };
    let item_end = Item::at(nodes, start).map(|item| item.range.end);
    let block_end = nodes.get(first)?.is("{").then_some(first + 1);
    if let Some(end) = item_end.or(block_end).filter(|&end| group.is("{") && ends_alone(end)) {
        return Some(end);
    }

    // A statement, a field or an arm ends at a `;` or a `,`, unless one of these comes first.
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
    use crate::bundler::syntax::print::plain;
    use crate::bundler::syntax::tree::sample;

    fn decided(text: &str) -> crate::error::Result<String> {
        let mut file = sample(text);
        let mut refusals = Refusals::default();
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
            ("m!(#[cfg($($a),*)])", "m!(#[cfg($($a),*)])"),
            ("m!(#[cfg_attr(set, $($a),*)])", "m!(#[cfg_attr(all(), $($a),*)])"),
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
