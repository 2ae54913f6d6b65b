//! Expands the calls of `macro_rules!` that make items, so that those can be pruned one by one.
//!
//! `unit!(A, B);` becomes `unit!(A, B); struct A; struct B;`. We call the new items the *products*
//! of the call. Pruning then keeps either the call, or those of its products that are needed.

use super::cut::id_of;
use crate::bundler::model::{CrateId, predicates};
use crate::bundler::names::macros::{Definition, Macros};
use crate::bundler::syntax::attributes;
use crate::bundler::syntax::items::{Item, ItemKind, called_at, items, under_conditions};
use crate::bundler::syntax::lexer::Kind;
use crate::bundler::syntax::macros;
use crate::bundler::syntax::shapes::{count_tokens, follows};
use crate::bundler::syntax::tree::{Node, NodeId, code};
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
    /// It holds docs or tests, which its products are without.
    pub has_docs_or_tests: bool,
}

/// A copy of `program` in which each understood call is followed by its items.
pub fn expand(program: &Node, macros: Macros) -> (Node, Vec<Call>) {
    let mut expander = Expander { macros, ..Expander::default() };
    program.visit(&mut |node| expander.last_id = expander.last_id.max(node.id));
    (expander.body(program), expander.calls)
}

/// Copies a program, and expands the calls among its items on the way.
#[derive(Default)]
struct Expander {
    macros: Macros,
    calls: Vec<Call>,
    /// The highest id that any token has so far.
    last_id: NodeId,
    /// How many more nodes the current call may make.
    budget: usize,
    /// These two are for the [`Call`] that is being expanded.
    is_replaceable: bool,
    has_docs_or_tests: bool,
}

impl Expander {
    /// A copy of the body of a module, an impl or a trait, with the products after each call.
    fn body(&mut self, body: &Node) -> Node {
        let mut copy = body.with_inner(Vec::new());
        let mut copied = 0;
        for item in items(&body.inner) {
            let inner = item.inner_items();
            // A body that holds items is copied separately, below.
            let end = if inner.is_some() { item.range.end - 1 } else { item.range.end };
            copy.inner.extend_from_slice(&body.inner[copied..end]);
            copied = item.range.end;
            if let Some(inner) = inner {
                copy.inner.push(self.within(&item, |expander| expander.body(inner)));
            } else if item.kind == ItemKind::MacroRules {
                self.bring_into_scope(&item);
            } else if item.kind == ItemKind::MacroCall {
                copy.inner.extend(self.products(&item));
            }
        }
        copy.inner.extend_from_slice(&body.inner[copied..]);
        copy
    }

    /// Does `work` inside `item`. The macros that it defines then go out of scope, unless it leaks
    /// them.
    fn within<T>(&mut self, item: &Item, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.macros.in_scope.len();
        let result = work(self);
        if !item.leaks_macros() {
            self.macros.in_scope.truncate(outer);
        }
        result
    }

    /// Notes a macro's `definition` for the calls after it. One under a `cfg` may be off, so we do
    /// not expand those calls.
    fn bring_into_scope(&mut self, definition: &Item) {
        let rules = if definition.conditions().next().is_none() { definition.body() } else { None };
        let known =
            rules.map(|rules| Definition { krate: CrateId::BINARY, rules: rules.clone().into() });
        self.macros.in_scope.push((definition.name().into(), known));
    }

    /// The items that `call` makes, with new ids. There are none if we do not understand it.
    fn products(&mut self, call: &Item) -> Vec<Node> {
        self.budget = MAX_NODES;
        self.is_replaceable = true;
        self.has_docs_or_tests = false;
        let Some(mut nodes) = self.expand(call, 0) else { return Vec::new() };
        let ranges: Vec<_> = items(&nodes).into_iter().map(|item| item.range).collect();
        for range in ranges {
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
            has_docs_or_tests: self.has_docs_or_tests,
        });
        nodes
    }

    /// The items that `call` comes to, if that is all it makes.
    fn expand(&mut self, call: &Item, depth: usize) -> Option<Vec<Node>> {
        let mut arguments = call.body()?.clone();
        self.has_docs_or_tests |= strip_docs(&mut arguments);
        let path = &call.rest[..=called_at(call.rest, 0)?];
        let nodes = match self.macros.resolve(path) {
            Some(definition) => macros::expand(&definition.rules.inner, &arguments.inner)?,
            None if call.name() == "thread_local" && self.macros.named(call.name()).is_empty() => {
                // Its arguments read as `static` items, which have the names that it defines.
                self.is_replaceable = false;
                if !follows(&arguments.inner, arguments.inner.len(), &[";"]) {
                    arguments.inner.extend(code(";", &arguments.place));
                }
                arguments.inner
            }
            None => return None,
        };
        self.budget = self.budget.saturating_sub(count_tokens(&nodes));
        if self.budget == 0 || depth >= MAX_DEPTH {
            return None;
        }
        self.flatten(&under_conditions(call.nodes, nodes), depth)
    }

    /// Expands the calls among some items, and inside them. Gives `None` unless `nodes` are all
    /// items.
    fn flatten(&mut self, nodes: &[Node], depth: usize) -> Option<Vec<Node>> {
        let mut flat = Vec::new();
        let mut unread = nodes.len();
        for item in items(nodes) {
            unread -= item.nodes.len();
            if item.conditions().any(predicates::is_never) {
                self.has_docs_or_tests = true;
                continue;
            }
            let mut own = without_idle_attributes(&item);
            if item.kind == ItemKind::MacroCall {
                flat.extend(self.expand(&Item::at(&own, 0)?, depth + 1)?);
                continue;
            }
            if item.kind == ItemKind::MacroRules {
                self.macros.define(item.name(), CrateId::BINARY, item.body()?);
                self.bring_into_scope(&Item::at(&own, 0)?);
            } else if let Some(body) = item.inner_items()
                && let Some(inner) =
                    self.within(&item, |expander| expander.flatten(&body.inner, depth))
            {
                *own.last_mut()? = body.with_inner(inner);
            }
            flat.extend(own);
        }
        (unread == 0).then_some(flat)
    }
}

/// Removes the doc comments from a macro's `arguments`. Returns whether there were any.
fn strip_docs(arguments: &mut Node) -> bool {
    let mut has_docs = false;
    arguments.visit_mut(&mut |group| {
        has_docs |= group.inner.iter().any(|node| node.kind == Kind::Doc);
        group.inner.retain(|node| node.kind != Kind::Doc);
    });
    has_docs
}

/// The nodes of `item` without its docs, and without a `cfg` that always holds.
fn without_idle_attributes(item: &Item) -> Vec<Node> {
    let mut nodes = item.nodes.to_vec();
    let all: Vec<_> = attributes::outer(item.nodes, 0).collect();
    for attribute in all.into_iter().rev() {
        if attribute.name() == "doc"
            || attribute.name() == "cfg" && predicates::is_always(attribute.arguments())
        {
            nodes.drain(attribute.range);
        }
    }
    nodes[0].space.clone_from(&item.nodes[0].space);
    nodes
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
