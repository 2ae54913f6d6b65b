//! Shows the pruner what the libraries' macro calls make, so that a call can go
//! when none of its items is needed.

use super::cut::id_of;
use crate::bundler::syntax::items::{Item, ItemKind, items};
use crate::bundler::syntax::macros;
use crate::bundler::syntax::tree::{Node, NodeId, rules_of};
use std::collections::HashMap;

/// Limits on following macros that call macros. A call past them just stays.
const MAX_DEPTH: usize = 64;
const MAX_NODES: usize = 200_000;

/// The items that each understood call makes.
pub type Made = HashMap<NodeId, Vec<NodeId>>;

/// A copy of `program` in which each understood call is followed by its items.
pub fn reveal(program: &Node, wrapper: &str) -> (Node, Made) {
    let mut revealer =
        Revealer { rules: HashMap::new(), made: Made::new(), last_id: program.id, budget: 0 };
    program.visit(&mut |group| {
        revealer.last_id = revealer.last_id.max(group.id);
        for at in 0..group.inner.len() {
            if let Some(name) = rules_of(&group.inner, at) {
                revealer.rules.entry(name).or_default().push(&group.inner[at].inner);
            }
        }
    });
    let mut copy = program.clone();
    if let Some(body) = items(&program.inner)
        .iter()
        .filter(|item| item.name() == wrapper)
        .find_map(Item::module_body)
    {
        revealer.module(&mut copy.inner[body]);
    }
    (copy, revealer.made)
}

struct Revealer<'a> {
    rules: HashMap<&'a str, Vec<&'a [Node]>>,
    made: Made,
    last_id: NodeId,
    /// How many more nodes the current call may make.
    budget: usize,
}

impl Revealer<'_> {
    fn module(&mut self, module: &mut Node) {
        for item in items(&module.inner.clone()).iter().rev() {
            self.budget = MAX_NODES;
            if let Some(body) = item.module_body() {
                self.module(&mut module.inner[body]);
            } else if item.kind == ItemKind::MacroCall
                && let Some(mut nodes) = self.expand(item, 0)
            {
                for node in &mut nodes {
                    node.visit_mut(&mut |node| node.id = self.last_id.advance());
                }
                self.made.insert(id_of(item), items(&nodes).iter().map(id_of).collect());
                module.inner.splice(item.range.end..item.range.end, nodes);
            }
        }
    }

    /// The plain items that `call` comes to, if that is all it makes.
    fn expand(&mut self, call: &Item, depth: usize) -> Option<Vec<Node>> {
        let arguments = &call.body().filter(|_| depth < MAX_DEPTH)?.inner;
        let nodes = match self.rules.get(call.name()).map(Vec::as_slice) {
            Some([rules]) => macros::expand(rules, arguments)?,
            None if call.name() == "thread_local" => arguments.clone(),
            _ => return None,
        };
        nodes
            .iter()
            .for_each(|node| node.visit(&mut |_| self.budget = self.budget.saturating_sub(1)));
        let found = items(&nodes);
        if self.budget == 0
            || found.iter().map(|item| item.nodes.len()).sum::<usize>() < nodes.len()
        {
            return None;
        }
        let plain = found.iter().map(|item| match item.kind {
            ItemKind::MacroCall => self.expand(item, depth + 1),
            ItemKind::Module | ItemKind::Use | ItemKind::MacroRules => None,
            _ => Some(item.nodes.to_vec()),
        });
        Some(plain.collect::<Option<Vec<_>>>()?.concat())
    }
}
