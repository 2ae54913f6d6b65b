//! Finds the types and traits that an impl cannot matter without.

use crate::bundler::model::names::{ModuleId, Names, Target};
use crate::bundler::syntax::items::{Item, ItemKind, items, outside_angles};
use crate::bundler::syntax::tree::{Node, NodeId, follows, precedes};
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
}

/// The paths in a type, without the `Item` of `Item = T`.
fn paths(nodes: &[Node]) -> Vec<Vec<String>> {
    let mut found: Vec<Vec<String>> = Vec::new();
    for (at, node) in nodes.iter().enumerate() {
        match (node.name(), found.last_mut()) {
            (Some(name), Some(path)) if follows(nodes, at, &["::"]) => path.push(name.into()),
            (Some(_), _) if precedes(nodes, at, &["="]) => {}
            (Some(name), _) => found.push(vec![name.into()]),
            (None, _) => found.extend(paths(&node.inner)),
        }
    }
    found
}
