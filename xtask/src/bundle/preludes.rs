//! Works out what every module of a crate can name without importing it.

use super::crates::Role;
use super::exports::cfg_attributes;
use super::link::Layout;
use super::syntax::items::{Item, ItemKind, items};
use super::syntax::tree::{Node, code};
use std::collections::BTreeMap;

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

/// A crate's dependencies, and what the `extern crate`s at its root add.
pub fn read(layout: &Layout, krate: usize, tree: &Node) -> Prelude {
    let dependencies = layout.crates[krate].dependencies.iter();
    let crates =
        dependencies.map(|(name, &index)| (name.clone(), (layout.path(index), layout.cfg(index))));
    let mut prelude = Prelude { crates: crates.collect(), macro_uses: Vec::new() };
    for item in declarations(&tree.inner) {
        let (bundled, cfgs) =
            (bundled_crate(&item, layout, krate), cfg_attributes(item.conditions()));
        if let (Some(krate), Some(attribute)) = (bundled, item.attribute("macro_use")) {
            let only =
                attribute.arguments().iter().filter_map(Node::name).map(String::from).collect();
            prelude.macro_uses.push(MacroUse { krate, cfgs: cfgs.clone(), only });
        }
        // A standard crate such as `alloc` stays declared where it was.
        let is_moved = layout.crates[krate].role != Role::Binary;
        let standard = is_moved.then(|| format!("{}::{}", layout.path(krate), item.name()));
        let path = bundled.map(|index| layout.path(index)).or(standard);
        if let Some(path) = path.filter(|_| !["_", "std", "core"].contains(&item.name())) {
            prelude.crates.entry(item.name().into()).or_insert((path, cfgs));
        }
    }
    prelude
}

/// Turns each `extern crate` of a bundled crate into a `use`.
pub fn convert_declarations(layout: &Layout, krate: usize, tree: &mut Node) {
    tree.visit_mut(&mut |group| {
        if !group.inner.iter().any(|node| node.is("extern")) {
            return;
        }
        for item in declarations(&group.inner.clone()) {
            if let Some(index) = bundled_crate(&item, layout, krate) {
                let (cfgs, path) = (cfg_attributes(item.conditions()), layout.path(index));
                let visibility = if item.visibility.is_empty() { "" } else { "pub(crate) " };
                let name = item.name_node().map_or("_", |name| &name.text);
                let import =
                    format!("{cfgs}#[allow(unused_imports)] {visibility}use {path} as {name};");
                group.replace(item.range.clone(), code(&import, &item.rest[0].place));
            } else if let Some(attribute) = item.attribute("macro_use") {
                // Allowed only at the root, and a bundle has all of std's macros anyway.
                group.replace(item.among_siblings(&attribute), Vec::new());
            }
        }
    });
}

/// From last to first.
fn declarations(nodes: &[Node]) -> impl Iterator<Item = Item<'_>> {
    items(nodes).into_iter().rev().filter(|item| item.kind == ItemKind::ExternCrate)
}

fn bundled_crate(declaration: &Item, layout: &Layout, krate: usize) -> Option<usize> {
    match declaration.rest[2].name()? {
        "self" => Some(krate),
        name => layout.crates[krate].dependencies.get(name).copied(),
    }
}
