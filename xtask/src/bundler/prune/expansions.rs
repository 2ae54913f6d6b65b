//! Shows what macro calls make: `unit!(A, B);` becomes `unit!(A, B); struct A; struct B;`.
//! The cut then keeps either the call, or those of its products that are needed.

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
    /// Its products can stand in for it. Those of `thread_local!` only have the right names.
    pub is_replaceable: bool,
}

/// A copy of `program` in which each understood call is followed by its items.
pub fn reveal(program: &Node) -> (Node, Vec<Call>) {
    let mut revealer = Revealer::default();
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

#[derive(Default)]
struct Revealer<'a> {
    /// The rules of every macro.
    by_name: HashMap<&'a str, Vec<&'a [Node]>>,
    /// The macros that can be called by name alone at this point, innermost last.
    in_scope: Vec<Item<'a>>,
    calls: Vec<Call>,
    last_id: NodeId,
    /// How many more nodes the current call may make.
    budget: usize,
    is_replaceable: bool,
}

impl<'a> Revealer<'a> {
    fn module(&mut self, module: &'a Node) -> Node {
        let mut copy = module.with_inner(Vec::new());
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
        (self.budget, self.is_replaceable) = (MAX_NODES, true);
        let Some(mut nodes) = self.expand(call, 0) else { return Vec::new() };
        for range in Vec::from_iter(items(&nodes).into_iter().map(|item| item.range)) {
            unindent(&mut nodes[range]);
        }
        let first = self.last_id.advance();
        for node in &mut nodes {
            node.visit_mut(&mut |node| node.id = self.last_id.advance());
        }
        self.calls.push(Call {
            id: id_of(call),
            products: first..=self.last_id,
            is_replaceable: self.is_replaceable,
        });
        nodes
    }

    /// The items that `call` comes to, if that is all it makes.
    fn expand(&mut self, call: &Item, depth: usize) -> Option<Vec<Node>> {
        let arguments = &call.body().filter(|_| depth < MAX_DEPTH)?.inner;
        let nodes = match self.by_name.get(call.name()).map(Vec::as_slice) {
            Some([rules]) => macros::expand(rules, arguments)?,
            Some(_) => macros::expand(self.rules_in_scope(call)?, arguments)?,
            None if call.name() == "thread_local" => {
                self.is_replaceable = false;
                arguments.clone()
            }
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

/// Moves an item from its place in a macro's rules to the start of a line.
fn unindent(item: &mut [Node]) {
    let closing_line = item.last().and_then(|body| body.tail.rsplit_once('\n'));
    let indent = format!("\n{}", closing_line.map_or("", |(_, indent)| indent));
    for node in item.iter_mut() {
        node.visit_mut(&mut |node| {
            node.space = node.space.replace(&indent, "\n");
            node.tail = node.tail.replace(&indent, "\n");
        });
    }
    item[0].space = "\n".into();
}
