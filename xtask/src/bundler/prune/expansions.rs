//! Shows the pruner what macro calls make, so that a call can go when none of its
//! items is needed: `unit!(A);` is looked at as `unit!(A); struct A;`.

use super::cut::id_of;
use crate::bundler::syntax::items::{Item, ItemKind, items};
use crate::bundler::syntax::macros;
use crate::bundler::syntax::tree::{Node, NodeId, rules_of};
use std::collections::HashMap;
use std::ops::RangeInclusive;

/// Limits on following macros that call macros. A call past them just stays.
const MAX_DEPTH: usize = 64;
const MAX_NODES: usize = 200_000;

/// A call that was understood.
pub struct Call {
    pub id: NodeId,
    /// The tokens that it makes. They come after those of all calls before it.
    pub products: RangeInclusive<NodeId>,
}

/// A copy of `program` in which each understood call is followed by its items.
pub fn reveal(program: &Node) -> (Node, Vec<Call>) {
    let (by_name, in_scope, calls) = Default::default();
    let mut revealer = Revealer { by_name, in_scope, calls, last_id: program.id, budget: 0 };
    program.visit(&mut |group| {
        revealer.last_id = revealer.last_id.max(group.id);
        for at in 0..group.inner.len() {
            if let Some(name) = rules_of(&group.inner, at) {
                revealer.by_name.entry(name).or_default().push(&group.inner[at].inner);
            }
        }
    });
    (revealer.module(program), revealer.calls)
}

struct Revealer<'a> {
    /// The rules of every macro.
    by_name: HashMap<&'a str, Vec<&'a [Node]>>,
    /// The macros that can be called by name alone at this point, innermost last.
    in_scope: Vec<Item<'a>>,
    calls: Vec<Call>,
    last_id: NodeId,
    /// How many more nodes the current call may make.
    budget: usize,
}

impl<'a> Revealer<'a> {
    fn module(&mut self, module: &'a Node) -> Node {
        let mut copy =
            Node { id: module.id, ..Node::new(module.kind, &module.text, &module.place) };
        let mut copied = 0;
        for item in items(&module.inner) {
            let body = item.module_body();
            copy.inner.extend_from_slice(&module.inner[copied..body.unwrap_or(item.range.end)]);
            copied = item.range.end;
            if let Some(body) = body {
                let outer = self.in_scope.len();
                copy.inner.push(self.module(&module.inner[body]));
                if !item.leaks_macros() {
                    self.in_scope.truncate(outer);
                }
            } else if item.kind == ItemKind::MacroRules {
                self.in_scope.push(item);
            } else if item.kind == ItemKind::MacroCall {
                copy.inner.extend(self.products(&item));
            }
        }
        copy.inner.extend_from_slice(&module.inner[copied..]);
        copy
    }

    fn products(&mut self, call: &Item) -> Vec<Node> {
        self.budget = MAX_NODES;
        let Some(mut nodes) = self.expand(call, 0) else { return Vec::new() };
        let first = self.last_id.advance();
        for node in &mut nodes {
            node.visit_mut(&mut |node| node.id = self.last_id.advance());
        }
        self.calls.push(Call { id: id_of(call), products: first..=self.last_id });
        nodes
    }

    /// The items that `call` comes to, if that is all it makes.
    fn expand(&mut self, call: &Item, depth: usize) -> Option<Vec<Node>> {
        let arguments = &call.body().filter(|_| depth < MAX_DEPTH)?.inner;
        let nodes = match self.by_name.get(call.name()).map(Vec::as_slice) {
            Some([rules]) => macros::expand(rules, arguments)?,
            Some(_) => macros::expand(self.rules_in_scope(call)?, arguments)?,
            None if call.name() == "thread_local" => arguments.clone(),
            None => return None,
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
            _ => Some(item.nodes.to_vec()),
        });
        Some(plain.collect::<Option<Vec<_>>>()?.concat())
    }

    /// The rules that a call without a path means, unless a `cfg` decides.
    fn rules_in_scope(&self, call: &Item) -> Option<&'a [Node]> {
        let definition =
            self.in_scope.iter().rfind(|it| it.name() == call.name() && call.rest[1].is("!"))?;
        definition.conditions().next().is_none().then_some(&definition.body()?.inner)
    }
}
