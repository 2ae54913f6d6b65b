//! Finds the types and traits that an impl cannot matter without.

use crate::bundle::names::{ModuleId, Names, Target};
use crate::bundle::syntax::items::{Item, ItemKind, items, outside_angles};
use crate::bundle::syntax::tree::{Node, NodeId, follows, precedes};
use std::collections::HashMap;

#[derive(Default)]
pub struct Header {
    pub has_trait: bool,
    /// The program's own types and traits that it names.
    pub types: Vec<NodeId>,
    /// The implemented trait, if it is the program's own.
    pub own_trait: Option<NodeId>,
}

pub struct Impls<'n, 'a> {
    pub names: &'n Names<'a>,
    /// Every named item, by its name's token.
    pub definitions: HashMap<NodeId, Item<'a>>,
}

impl Impls<'_, '_> {
    /// The member of the implemented trait that is called `name`.
    pub fn declaration(&self, header: &Header, name: &str) -> Option<NodeId> {
        let members = items(&self.definitions.get(&header.own_trait?)?.body()?.inner);
        Some(members.iter().find(|member| member.name() == name)?.name_node()?.id)
    }

    /// Reads `impl<..> Trait for Type`, leaving out bounds and parameters.
    pub fn header(&self, nodes: &[Node], module: ModuleId) -> Header {
        let top = Vec::from_iter(outside_angles(nodes));
        let end = top
            .iter()
            .copied()
            .find(|&at| nodes[at].is_any(&["where", "{"]))
            .unwrap_or(nodes.len());
        let start = if precedes(nodes, 0, &["<"]) { top.get(1).copied().unwrap_or(end) } else { 1 }
            .min(end);
        let is_parameter = |name: &str| {
            (1..start).any(|at| nodes[at].is(name) && follows(nodes, at, &["<", ",", "const"]))
        };
        let keyword = top.iter().copied().find(|&at| at < end && nodes[at].is("for"));

        let mut header = Header { has_trait: keyword.is_some(), ..Header::default() };
        for (index, path) in
            paths(&nodes[start..end]).iter().enumerate().filter(|(_, path)| !is_parameter(&path[0]))
        {
            let targets = self.names.resolve(module, path, None);
            let types = Vec::from_iter(targets.into_iter().filter(|target| target.is_type()));
            // A name with two meanings has them under different conditions.
            if let [Target::Item(id, kind)] = types[..] {
                // An alias that nothing else mentions may still stand for a live type.
                header.types.extend((kind != ItemKind::Alias).then_some(id));
                if index == 0 && header.has_trait && kind == ItemKind::Trait {
                    header.own_trait = Some(id);
                }
            }
        }
        header
    }

    /// The headers of the impls that a macro call makes, if it makes nothing else.
    pub fn generated_impls(&self, call: &Item, module: ModuleId) -> Option<Vec<Vec<NodeId>>> {
        let [Target::Item(id, _)] = self.names.resolve(module, &[call.name().into()], None)[..]
        else {
            return None;
        };
        let rules = &self
            .definitions
            .get(&id)
            .filter(|item| item.kind == ItemKind::MacroRules)?
            .body()?
            .inner;
        let [pattern, _, expansion, rest @ ..] = &rules[..] else { return None };
        // The first argument is often the type that the impls are for.
        let subject = match (&pattern.inner[..], call.body()?.inner.first()) {
            ([dollar, variable, ..], Some(argument))
                if dollar.is("$") && variable.name().is_some() =>
            {
                Some((variable, argument))
            }
            _ => None,
        };
        let mut code = flatten(&expansion.inner);
        for at in (1..code.len()).rev() {
            if let Some((_, argument)) =
                subject.filter(|(variable, _)| code[at - 1].is("$") && code[at].is(&variable.text))
            {
                code.splice(at - 1..=at, [argument.clone()]);
            }
        }
        let made = items(&code);
        let is_all_impls = made.iter().all(|item| item.kind == ItemKind::Impl)
            && made.iter().map(|item| item.nodes.len()).sum::<usize>() == code.len();
        (is_all_impls && rest.len() <= 1)
            .then(|| made.iter().map(|item| self.header(item.rest, module).types).collect())
    }
}

/// The paths in a type, without macro variables and the `Item` of `Item = T`.
fn paths(nodes: &[Node]) -> Vec<Vec<String>> {
    let mut found: Vec<Vec<String>> = Vec::new();
    for (at, node) in nodes.iter().enumerate() {
        match (node.name(), found.last_mut()) {
            (Some(name), Some(path)) if follows(nodes, at, &["::"]) => path.push(name.into()),
            (Some(name), _)
                if name != "crate" && follows(nodes, at, &["$"]) || precedes(nodes, at, &["="]) =>
            {
                found.push(vec!["$".into()])
            }
            (Some(name), _) => found.push(vec![name.into()]),
            (None, _) => found.extend(paths(&node.inner)),
        }
    }
    found
}

/// An expansion with each repetition, `$(...)*`, written out once.
fn flatten(nodes: &[Node]) -> Vec<Node> {
    match nodes
        .iter()
        .enumerate()
        .position(|(at, node)| node.is("$") && precedes(nodes, at, &["("]))
    {
        Some(at) => [
            nodes[..at].to_vec(),
            flatten(&nodes[at + 1].inner),
            flatten(nodes.get(at + 3..).unwrap_or_default()),
        ]
        .concat(),
        None => nodes.to_vec(),
    }
}
