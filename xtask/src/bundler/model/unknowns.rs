//! Tells the code whose meaning depends on a `cfg` that cargo's build did not try both ways.
//!
//! `cfg(windows)` is such a condition. `cfg(ONLINE_JUDGE)` is not.

use crate::bundler::syntax::items::{Item, ItemKind};
use crate::bundler::syntax::tree::{Node, arguments_of, follows, macro_call};
use crate::graph::reachable;
use std::collections::{BTreeSet, HashMap};

pub struct Unknowns<'a> {
    varied_cfgs: &'a [String],
    /// The macros whose rules hold an unknown condition, or call such a macro.
    macros: BTreeSet<&'a str>,
}

impl<'a> Unknowns<'a> {
    /// Takes the items of each module.
    pub fn of(modules: &[Vec<Item<'a>>], varied_cfgs: &'a [String]) -> Self {
        let mut unknowns = Unknowns { varied_cfgs, macros: BTreeSet::from(["cfg_select"]) };
        let mut callers = HashMap::<&str, Vec<&str>>::new();
        let mut direct = vec!["cfg_select"];
        for item in modules.iter().flatten().filter(|item| item.kind == ItemKind::MacroRules) {
            if unknowns.affect(item.rest) {
                direct.push(item.name());
            }
            for node in item.rest {
                node.visit(&mut |Node { inner: nodes, .. }| {
                    for callee in (0..nodes.len()).filter_map(|at| macro_call(nodes, at)) {
                        callers.entry(callee).or_default().push(item.name());
                    }
                });
            }
        }
        unknowns.macros = reachable(direct, |name| callers.get(name).cloned().unwrap_or_default());
        unknowns
    }

    /// Whether they decide the `predicate` of a `cfg`.
    pub fn decide(&self, predicate: &[Node]) -> bool {
        let is_unknown = |name: &str| {
            !["all", "any", "not"].contains(&name)
                && !self.varied_cfgs.iter().any(|cfg| cfg == name)
        };
        predicate.iter().any(|node| node.name().is_some_and(is_unknown) || self.decide(&node.inner))
    }

    /// Whether they can change what `nodes` mean.
    pub fn affect(&self, nodes: &[Node]) -> bool {
        nodes.iter().enumerate().any(|(at, node)| {
            let called = arguments_of(nodes, at);
            // A conditional `inline` or `allow` changes nothing.
            let is_predicate = follows(nodes, at, &["cfg"])
                || called == Some("cfg")
                || follows(nodes, at, &["cfg_attr"]) && node.holds(&["derive"]);
            is_predicate && self.decide(&node.inner)
                || called.is_some_and(|name| self.macros.contains(name))
                || self.affect(&node.inner)
        })
    }
}
