//! Works out what every module of a crate can name without importing it.

use super::crates::Role;
use super::exports::cfg_attributes;
use super::link::Layout;
use super::syntax::items::{ItemKind, items};
use super::syntax::tree::{Node, code};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Prelude {
    /// Each crate's name, with its path and the `cfg` attributes for it.
    pub crates: BTreeMap<String, (String, String)>,
    /// The last one declared comes first.
    pub macro_uses: Vec<MacroUse>,
}

/// A `#[macro_use] extern crate`.
pub struct MacroUse {
    pub krate: usize,
    pub cfgs: String,
    /// The macros that it lists, or none for all.
    pub only: Vec<String>,
}

/// The prelude of each crate. An `extern crate` of a bundled crate becomes a `use`.
pub fn read(layout: &Layout, trees: &mut [Node]) -> Vec<Prelude> {
    let read = |(krate, tree): (usize, &mut Node)| {
        let dependencies = layout.crates[krate].dependencies.iter();
        let crates = dependencies
            .map(|(name, &index)| (name.clone(), (layout.path(index), layout.cfg(index))));
        let mut prelude = Prelude { crates: crates.collect(), ..Prelude::default() };
        convert(tree, layout, krate, &mut prelude);
        // Only a declaration at the root reaches other modules.
        tree.inner.iter_mut().for_each(|node| {
            node.visit_mut(&mut |group| convert(group, layout, krate, &mut Prelude::default()))
        });
        prelude
    };
    trees.iter_mut().enumerate().map(read).collect()
}

fn convert(group: &mut Node, layout: &Layout, krate: usize, prelude: &mut Prelude) {
    if !group.inner.iter().any(|node| node.is("extern")) {
        return;
    }
    let before = group.inner.clone();
    for item in items(&before).iter().rev().filter(|item| item.kind == ItemKind::ExternCrate) {
        let (declared, name) =
            (item.rest[2].name().unwrap_or_default(), &item.rest[item.rest.len() - 2].text);
        let dependency = layout.crates[krate].dependencies.get(declared).copied();
        let (cfgs, place) = (cfg_attributes(item.conditions()), &item.rest[0].place);
        let macro_use = item.attribute("macro_use");
        let path = if let Some(index) = dependency.or((declared == "self").then_some(krate)) {
            let path = layout.path(index);
            let visibility = if item.visibility.is_empty() { "" } else { "pub(crate) " };
            let import =
                format!("{cfgs}#[allow(unused_imports)] {visibility}use {path} as {name};");
            group.replace(item.range.clone(), code(&import, place));
            if let Some(attribute) = macro_use {
                let only =
                    attribute.arguments().iter().filter_map(Node::name).map(String::from).collect();
                prelude.macro_uses.push(MacroUse { krate: index, cfgs: cfgs.clone(), only });
            }
            path
        } else if layout.crates[krate].role != Role::Binary {
            // The bundle has all the macros of std anyway.
            if let Some(attribute) = macro_use {
                let start = item.range.start;
                group.replace(
                    start + attribute.range.start..start + attribute.range.end,
                    Vec::new(),
                );
            }
            format!("{}::{name}", layout.path(krate))
        } else {
            continue;
        };
        if !["_", "std", "core"].contains(&&**name) {
            prelude.crates.entry(item.name().into()).or_insert((path, cfgs));
        }
    }
}
