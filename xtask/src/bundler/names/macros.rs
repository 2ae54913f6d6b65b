//! Lists every `macro_rules!` of a program. It tells which macros call which, and which definition
//! a call means.

use crate::bundler::model::CrateId;
use crate::bundler::syntax::shapes::{follows, macro_call, precedes, rules_of, writes_to_stderr};
use crate::bundler::syntax::tree::Node;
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
    /// The crate that holds it. After linking, all code is the binary's.
    pub krate: CrateId,
    pub rules: Rc<Node>,
}

/// The macros of a program, which are told apart by name.
#[derive(Clone, Default)]
pub struct Macros {
    by_name: HashMap<String, Vec<Definition>>,
    /// For each name, the macros whose rules call it.
    callers: HashMap<String, BTreeSet<String>>,
    /// The same, but without the calls in a message for standard error.
    callers_outside_stderr: HashMap<String, BTreeSet<String>>,
    /// The macros that a walk through the code has passed and that are still in scope,
    /// innermost last. `None` stands for one whose rules cannot be relied on.
    pub in_scope: Vec<(String, Option<Definition>)>,
}

impl Macros {
    /// Finds the macros in the `trees` of some crates.
    pub fn of(trees: &[Node]) -> Macros {
        let mut macros = Macros::default();
        for (krate, tree) in CrateId::enumerate(trees) {
            tree.scan(&mut |nodes, at| {
                if let Some(name) = rules_of(nodes, at) {
                    macros.define(name, krate, &nodes[at]);
                }
            });
        }
        macros
    }

    /// Adds one macro.
    pub fn define(&mut self, name: &str, krate: CrateId, rules: &Node) {
        let definition = Definition { krate, rules: Rc::new(rules.clone()) };
        self.by_name.entry(name.into()).or_default().push(definition);
        note_calls(name, rules, Calls::All, &mut self.callers);
        note_calls(name, rules, Calls::OutsideStderr, &mut self.callers_outside_stderr);
    }

    /// Every macro of this name.
    pub fn named(&self, name: &str) -> &[Definition] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The macro of this name, if there is just one.
    pub fn only(&self, name: &str) -> Option<&Definition> {
        match self.named(name) {
            [only] => Some(only),
            _ => None,
        }
    }

    /// The macro that a call of `path` means, if that is clear. Only a call by name alone can mean
    /// one of those [`Macros::in_scope`].
    pub fn resolve(&self, path: &[Node]) -> Option<&Definition> {
        let name = path.last()?.name()?;
        self.only(name).or_else(|| {
            let (_, innermost) = self.in_scope.iter().rfind(|(own, _)| own == name)?;
            innermost.as_ref().filter(|_| path.len() == 1)
        })
    }

    /// The names of the macros whose rules pass a test.
    pub fn whose(&self, test: impl Fn(&Node) -> bool) -> Vec<&str> {
        let passes = |all: &[Definition]| all.iter().any(|definition| test(&definition.rules));
        self.by_name.iter().filter(|(_, all)| passes(all)).map(|(name, _)| name.as_str()).collect()
    }

    /// The `names`, and the macros that call one of them through any others.
    pub fn with_callers(&self, names: &[&str], counted: Calls) -> BTreeSet<String> {
        let callers = match counted {
            Calls::All => &self.callers,
            Calls::OutsideStderr => &self.callers_outside_stderr,
        };
        let starts = names.iter().map(|name| name.to_string());
        reachable(starts, |name| callers.get(name).cloned().unwrap_or_default())
    }
}

/// Adds `caller` to the `callers` of each macro that is called in `group`.
fn note_calls(
    caller: &str,
    group: &Node,
    counted: Calls,
    callers: &mut HashMap<String, BTreeSet<String>>,
) {
    for (at, node) in group.inner.iter().enumerate() {
        if let Some(callee) = called_or_renamed(&group.inner, at) {
            callers.entry(callee.into()).or_default().insert(caller.into());
        }
        if counted == Calls::All || !writes_to_stderr(&group.inner, at) {
            note_calls(caller, node, counted, callers);
        }
    }
}

/// The macro that `nodes[at]` calls. A renaming import stands in for the calls under the new name.
pub fn called_or_renamed(nodes: &[Node], at: usize) -> Option<&str> {
    let is_renamed = follows(nodes, at, &["::"]) && precedes(nodes, at, &["as"]);
    if is_renamed { nodes[at].name() } else { macro_call(nodes, at) }
}
