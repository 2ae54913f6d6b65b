//! Tells the code whose meaning on a judge cargo's build does not show.
//!
//! That is code under a `cfg` that was not built both ways, such as `cfg(windows)`. It is
//! also code behind `if CONST` where the constant may differ on the judge, because rustc
//! emits no IR for the side that is not taken.

use super::macros::Macros;
use crate::bundler::syntax::items::{Item, ItemKind, items};
use crate::bundler::syntax::tree::{Node, arguments_of, follows, precedes};
use crate::graph::reachable;
use std::collections::{BTreeSet, HashMap};

#[derive(Default)]
pub struct Unknowns {
    varied_cfgs: Vec<String>,
    /// The macros whose rules are affected, or call such a macro.
    macros: BTreeSet<String>,
    /// The constants and `const fn`s whose value may differ on the judge.
    constants: BTreeSet<String>,
    /// Those that are a `bool`.
    switches: BTreeSet<String>,
}

/// A constant or a `const fn`, and whether it is in a module under an unknown condition.
type Constant<'a> = (Item<'a>, bool);

impl Unknowns {
    pub fn of(program: &Node, macros: &Macros, varied_cfgs: &[String]) -> Self {
        let mut unknowns = Unknowns { varied_cfgs: varied_cfgs.into(), ..Unknowns::default() };
        let mut constants = Vec::new();
        unknowns.find_constants(program, false, &mut constants);
        let (mut varying, mut users) = (Vec::new(), HashMap::<&str, Vec<&str>>::new());
        for (item, is_conditional) in &constants {
            if *is_conditional || unknowns.affects(item.nodes) || unknowns.varies(item.rest) {
                varying.push(item.name());
            }
            for node in item.rest {
                node.visit(&mut |word| users.entry(&word.text).or_default().push(item.name()));
            }
        }
        let varying = reachable(varying, |name| users.get(name).cloned().unwrap_or_default());
        for (item, _) in constants.iter().filter(|(item, _)| varying.contains(item.name())) {
            unknowns.constants.insert(item.name().into());
            if item.kind == ItemKind::Value && precedes(item.rest, 2, &["bool"]) {
                unknowns.switches.insert(item.name().into());
            }
        }
        let mut affected = macros.whose(|rules| unknowns.affects(&rules.inner));
        affected.push("cfg_select");
        Unknowns { macros: macros.leading_to(&affected, true), ..unknowns }
    }

    fn find_constants<'a>(
        &self,
        group: &'a Node,
        is_conditional: bool,
        all: &mut Vec<Constant<'a>>,
    ) {
        for item in items(&group.inner) {
            if let Some(body) = item.body() {
                let is_conditional =
                    is_conditional || item.conditions().any(|cfg| self.is_unknown_condition(cfg));
                self.find_constants(body, is_conditional, all);
            }
            if item.is_constant() {
                all.push((item, is_conditional));
            }
        }
    }

    /// Whether the `predicate` of a `cfg` tests something that was not built both ways.
    pub fn is_unknown_condition(&self, predicate: &[Node]) -> bool {
        let is_unknown = |name: &str| {
            !["all", "any", "not"].contains(&name)
                && !self.varied_cfgs.iter().any(|cfg| cfg == name)
        };
        predicate.iter().any(|node| {
            node.name().is_some_and(is_unknown) || self.is_unknown_condition(&node.inner)
        })
    }

    /// Whether something unknown can change what `nodes` mean, or which of them can run.
    pub fn affects(&self, nodes: &[Node]) -> bool {
        nodes.iter().enumerate().any(|(at, node)| {
            let called = arguments_of(nodes, at);
            // A conditional `inline` or `allow` changes nothing.
            let is_predicate = follows(nodes, at, &["cfg"])
                || called == Some("cfg")
                || follows(nodes, at, &["cfg_attr"]) && node.holds(&["derive"]);
            is_predicate && self.is_unknown_condition(&node.inner)
                || called.is_some_and(|name| self.macros.contains(name))
                || self.switches.contains(&node.text)
                || self.varies(constant_condition(&nodes[at..]))
                || self.affects(&node.inner)
        })
    }

    /// Whether the value of a constant expression may differ on the judge.
    fn varies(&self, nodes: &[Node]) -> bool {
        nodes.iter().enumerate().any(|(at, node)| {
            node.is_any(&["option_env", "size_of", "align_of"])
                || node.is_any(&["usize", "isize"]) && precedes(nodes, at, &["::"])
                || self.constants.contains(&node.text)
                || self.varies(&node.inner)
        })
    }
}

/// The path in `match PATH {`, or the block in `const {}`, if `nodes` start with one of those.
fn constant_condition(nodes: &[Node]) -> &[Node] {
    match nodes {
        [keyword, block, ..] if keyword.is("const") && block.is("{") => &block.inner,
        [keyword, rest @ ..] if keyword.is("match") => {
            let len = rest.iter().take_while(|node| node.name().is_some() || node.is("::")).count();
            if rest.get(len).is_some_and(|next| next.is("{")) { &rest[..len] } else { &[] }
        }
        _ => &[],
    }
}
