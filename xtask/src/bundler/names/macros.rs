//! Every `macro_rules!` of a program: which calls which, and which one a call means.

use crate::bundler::syntax::tree::{
    Node, follows, macro_call, precedes, rules_of, writes_to_stderr,
};
use crate::graph::reachable;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

/// Which calls of a macro count.
#[derive(Clone, Copy, PartialEq)]
pub enum Calls {
    All,
    /// Those that are not in a message for standard error, which judges ignore.
    OutsideStderr,
}

/// One `macro_rules!`.
#[derive(Clone)]
pub struct Definition {
    /// The index of the tree that holds it.
    pub krate: usize,
    pub rules: Rc<Node>,
}

#[derive(Clone, Default)]
pub struct Macros {
    by_name: HashMap<String, Vec<Definition>>,
    /// For each name, the macros whose rules call it, and whether that is in a message
    /// for standard error.
    callers: HashMap<String, BTreeSet<(String, bool)>>,
    /// The macros that a walk through the code has passed and that are still in scope,
    /// innermost last. `None` stands for one whose rules cannot be relied on.
    pub in_scope: Vec<(String, Option<Definition>)>,
}

impl Macros {
    pub fn of(trees: &[Node]) -> Macros {
        let mut macros = Macros::default();
        for (krate, tree) in trees.iter().enumerate() {
            tree.scan(&mut |nodes, at| {
                if let Some(name) = rules_of(nodes, at) {
                    macros.define(name, krate, &nodes[at]);
                }
            });
        }
        macros
    }

    pub fn define(&mut self, name: &str, krate: usize, rules: &Node) {
        let definition = Definition { krate, rules: Rc::new(rules.clone()) };
        self.by_name.entry(name.into()).or_default().push(definition);
        self.note_calls(name, rules, false);
    }

    fn note_calls(&mut self, caller: &str, group: &Node, on_stderr: bool) {
        for (at, node) in group.inner.iter().enumerate() {
            if let Some(callee) = called_or_renamed(&group.inner, at) {
                self.callers.entry(callee.into()).or_default().insert((caller.into(), on_stderr));
            }
            self.note_calls(caller, node, on_stderr || writes_to_stderr(&group.inner, at));
        }
    }

    pub fn named(&self, name: &str) -> &[Definition] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The macro that a call of `name` means, if that is clear. A path ignores what is in scope.
    pub fn resolve(&self, name: &str, has_path: bool) -> Option<&Definition> {
        match self.named(name) {
            [only] => Some(only),
            _ if has_path => None,
            _ => self.in_scope.iter().rfind(|(own, _)| own == name)?.1.as_ref(),
        }
    }

    /// The names of the macros whose rules pass a test.
    pub fn whose(&self, test: impl Fn(&Node) -> bool) -> Vec<&str> {
        let passes = |all: &[Definition]| all.iter().any(|definition| test(&definition.rules));
        self.by_name.iter().filter(|(_, all)| passes(all)).map(|(name, _)| &**name).collect()
    }

    /// The `names`, and the macros that call one of them through any others.
    pub fn with_callers(&self, names: &[&str], counted: Calls) -> BTreeSet<String> {
        reachable(names.iter().map(|name| name.to_string()), |name| {
            let callers = self.callers.get(name).into_iter().flatten();
            let callers = callers.filter(|(_, on_stderr)| counted == Calls::All || !on_stderr);
            callers.map(|(caller, _)| caller.clone()).collect::<Vec<_>>()
        })
    }
}

/// The macro that `nodes[at]` calls. A renaming import stands in for the calls under the new name.
pub fn called_or_renamed(nodes: &[Node], at: usize) -> Option<&str> {
    let is_renamed = follows(nodes, at, &["::"]) && precedes(nodes, at, &["as"]);
    if is_renamed { nodes[at].name() } else { macro_call(nodes, at) }
}
