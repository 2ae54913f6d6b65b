//! Respells older code wherever tokens alone can keep its meaning. For edition 2024,
//! `let gen` becomes `let r#gen`, and a macro's `$e:expr` becomes `$e:expr_2021`.

use crate::bundler::syntax::items::{ItemKind, items, outside_angles};
use crate::bundler::syntax::lexer::Kind;
use crate::bundler::syntax::tree::{
    Node, arguments_of, code, follows, list, rules_of, starts_global_path,
};
use crate::bundler::syntax::{attributes, imports, reserved_since};
use crate::project::Edition::{self, E2015, E2021, E2024};
use std::collections::BTreeSet;

pub fn upgrade(tree: &mut Node, from: Edition, to: Edition) {
    if from >= to {
        return;
    }
    if from == E2015 {
        let at_root = items(&tree.inner).into_iter().flat_map(|item| match item.kind {
            ItemKind::Use => imports::leaves(item.use_tree())
                .into_iter()
                .filter_map(|leaf| leaf.binding)
                .collect(),
            _ => vec![item.name().to_string()],
        });
        let at_root = at_root.collect();
        anchor_paths(tree, &at_root, false);
        tree.visit_mut(&mut name_parameters);
    }
    respell(tree, &|edition| from < edition && edition <= to, false);
    if from < E2021 && to >= E2021 {
        tree.visit_mut(&mut keep_braces_in_panics);
    }
    if from < E2024 && to >= E2024 && tree.has_pair("static", "mut") {
        tree.insert(attributes::after_inner(&tree.inner), "\n#![allow(static_mut_refs)]");
    }
}

/// `crosses` says whether the code is moving up into a given edition.
fn respell(group: &mut Node, crosses: &dyn Fn(Edition) -> bool, is_macro_text: bool) {
    for at in (0..group.inner.len()).rev() {
        let nodes = &group.inner;
        let is_fragment = at >= 3 && nodes[at - 3].is("$") && nodes[at - 1].is(":");
        let opens_block = |at: usize| nodes.get(at).is_some_and(|node| node.is("{"));
        let text = match &*nodes[at].text {
            "pat" if is_fragment && crosses(E2021) => "pat_param".into(),
            "expr" if is_fragment && crosses(E2024) => "expr_2021".into(),
            "..." if crosses(E2021) && !is_macro_text && !follows(nodes, at, &[",", ":"]) => {
                "..=".into()
            }
            "extern" if crosses(E2024) && !follows(nodes, at, &["unsafe"]) => {
                let has_abi = nodes.get(at + 1).is_some_and(|abi| abi.kind == Kind::Quoted);
                if !opens_block(at + 1 + usize::from(has_abi)) {
                    continue;
                }
                "unsafe extern".into()
            }
            "[" if crosses(E2024)
                && follows(nodes, at, &["#"])
                && is_unsafe_attribute(&nodes[at]) =>
            {
                let attribute = &mut group.inner[at];
                let mut wrapped = code("unsafe()", &attribute.place);
                wrapped[1].inner = std::mem::take(&mut attribute.inner);
                attribute.inner = wrapped;
                continue;
            }
            // In edition 2015 it is a keyword before a type, and a name elsewhere.
            "dyn" if starts_type(nodes, at + 1) => continue,
            word if reserved_since(word.trim_start_matches('\'')).is_some_and(crosses) => {
                word.strip_prefix('\'').map_or(format!("r#{word}"), |name| format!("'r#{name}"))
            }
            _ => {
                let call = arguments_of(nodes, at);
                let is_macro_text = is_macro_text || call.or(rules_of(nodes, at)).is_some();
                if call != Some("stringify") {
                    respell(&mut group.inner[at], crosses, is_macro_text);
                }
                continue;
            }
        };
        let respelt = code(&text, &nodes[at].place);
        group.replace(at..at + 1, respelt);
    }
}

/// Before edition 2021, a lone string was no format: `panic!("{}")` printed its braces.
fn keep_braces_in_panics(group: &mut Node) {
    for at in 0..group.inner.len() {
        let position = match arguments_of(&group.inner, at) {
            Some("panic" | "unreachable") => 0,
            Some("assert" | "debug_assert") => 1,
            _ => continue,
        };
        let arguments = &mut group.inner[at];
        let parts = Vec::from_iter(list(&arguments.inner));
        if let Some([[text]]) = parts.get(position..)
            && text.kind == Kind::Quoted
            && text.text.contains(['{', '}'])
            && let Some(at) = arguments.inner.iter().rposition(|node| node.kind == Kind::Quoted)
        {
            let format = code("\"{}\",", &arguments.place);
            arguments.inner.splice(at..at, format);
        }
    }
}

fn is_unsafe_attribute(brackets: &Node) -> bool {
    brackets
        .inner
        .first()
        .is_some_and(|name| name.is_any(&["no_mangle", "export_name", "link_section"]))
}

fn starts_type(nodes: &[Node], at: usize) -> bool {
    nodes.get(at).is_some_and(|node| {
        let is_name = node.kind == Kind::Ident && !node.is_any(&["as", "in", "else", "if"]);
        is_name
            || node.kind == Kind::Lifetime
            || node.is_any(&["$", "::"]) && !node.space.is_empty()
    })
}

/// In edition 2015, `use a::b` and `::a::b` start at the crate's root. In a
/// macro's rules that is the caller's, so only what our root has is anchored.
fn anchor_paths(group: &mut Node, at_root: &BTreeSet<String>, in_rules: bool) {
    let needs_anchor = |head: Option<&Node>| {
        head.and_then(Node::name).is_some_and(|name| {
            !["self", "super", "crate", "std", "core"].contains(&name)
                && (!in_rules || at_root.contains(name))
        })
    };
    let anchor = |group: &mut Node, at: usize| {
        let is_global = group.inner[at].is("::");
        if needs_anchor(group.inner.get(at + usize::from(is_global))) {
            let first = &group.inner[at];
            let text = if is_global { "crate::".into() } else { format!("crate::{}", first.text) };
            let anchored = code(&text, &first.place);
            group.replace(at..at + 1, anchored);
        }
    };
    for at in (0..group.inner.len()).rev() {
        let nodes = &group.inner;
        if follows(nodes, at, &["use"]) && nodes[at].is("{") {
            let list = &mut group.inner[at];
            for at in (0..list.inner.len()).rev() {
                if at == 0 || follows(&list.inner, at, &[","]) {
                    anchor(list, at);
                }
            }
        } else if follows(nodes, at, &["use"])
            || at == 1 && nodes[0].is("in")
            || starts_global_path(nodes, at)
        {
            anchor(group, at);
        } else {
            let in_rules = in_rules || rules_of(nodes, at).is_some();
            anchor_paths(&mut group.inner[at], at_root, in_rules);
        }
    }
}

/// In edition 2015 a trait may say `fn f(&self, u8)`, for `fn f(&self, _: u8)`.
fn name_parameters(group: &mut Node) {
    for at in 0..group.inner.len() {
        let nodes = &group.inner;
        if !nodes[at].is("fn") || !nodes.get(at + 1).is_some_and(|name| name.kind == Kind::Ident) {
            continue;
        }
        let Some(offset) = outside_angles(&nodes[at..]).find(|&it| nodes[at + it].is("(")) else {
            continue;
        };
        let list = &mut group.inner[at + offset];
        let mut end = list.inner.len();
        let commas = outside_angles(&list.inner).filter(|&it| list.inner[it].is(","));
        for start in
            Vec::from_iter([0].into_iter().chain(commas.map(|comma| comma + 1))).into_iter().rev()
        {
            let parameter = &list.inner[start..end];
            if !parameter.is_empty()
                && !parameter.iter().any(|node| node.is_any(&[":", "self", "$", "..."]))
            {
                let mut named = code("_:", &parameter[0].place);
                named.push(parameter[0].clone().spaced(" "));
                list.replace(start..start + 1, named);
            }
            end = start.saturating_sub(1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundler::syntax::{print::plain, tree::sample};
    use Edition::E2018;

    #[test]
    fn respells_what_a_newer_edition_reads_differently() {
        for (from, to, before, after) in [
            (E2021, E2024, "gen: &'gen T, stringify!(gen)", "r#gen: &'r#gen T, stringify!(gen)"),
            (E2018, E2021, "gen ($p:pat, $e:expr) 1...2", "gen ($p:pat_param, $e:expr) 1..=2"),
            (
                E2018,
                E2021,
                r#"panic!("{{") panic!("{}", 1)"#,
                r#"panic!("{}","{{") panic!("{}", 1)"#,
            ),
            (E2021, E2024, "($p:pat, $e:expr)", "($p:pat, $e:expr_2021)"),
            (
                E2021,
                E2024,
                "extern \"C\" {} #[no_mangle] extern fn",
                "unsafe extern \"C\" {} #[unsafe(no_mangle)] extern fn",
            ),
            (E2015, E2018, "try!(async); &dyn A; dyn + 1", "r#try!(r#async); &dyn A; r#dyn + 1"),
            (
                E2015,
                E2018,
                "use a::b; use {c, std::d}; ::e::f(::std::g)",
                "use crate::a::b; use {crate::c, std::d}; crate::e::f(::std::g)",
            ),
            (
                E2015,
                E2018,
                "fn f<A: Fn(u8)>(&self, M<A, A>, b: u8);",
                "fn f<A: Fn(u8)>(&self, _: M<A, A>, b: u8);",
            ),
        ] {
            let mut file = sample(before);
            upgrade(&mut file, from, to);
            assert_eq!(plain(&file.inner), after);
        }
    }
}
