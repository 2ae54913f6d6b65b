//! Works out what every module of a crate can name without importing it.
//!
//! After `extern crate kit as k;` at the root, that is both `kit` and `k`.

use crate::bundler::model::{Layout, Role};
use crate::bundler::syntax::attributes::cfg_attributes;
use crate::bundler::syntax::items::{Item, ItemKind, items};
use crate::bundler::syntax::tree::Node;
use std::collections::BTreeMap;

/// What all modules of one crate can name without importing it.
pub struct Prelude {
    /// The other crates, by this crate's name for each.
    pub crates: BTreeMap<String, KnownCrate>,
    /// The last one declared comes first.
    pub macro_uses: Vec<MacroUse>,
}

/// Where a crate is in the bundle.
pub struct KnownCrate {
    pub path: String,
    /// The `cfg` attributes under which it exists.
    pub cfgs: String,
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
    let crates = dependencies.map(|(name, &index)| {
        (name.clone(), KnownCrate { path: layout.path(index), cfgs: layout.cfg(index) })
    });
    let mut prelude = Prelude { crates: crates.collect(), macro_uses: Vec::new() };
    // The judge knows its own crates only by their own names.
    for (name, real) in layout.crates[krate].provided.iter().filter(|(name, real)| name != real) {
        prelude
            .crates
            .insert(name.clone(), KnownCrate { path: format!("::{real}"), cfgs: String::new() });
    }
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
        let is_provided = layout.crates[krate].provided.contains_key(item.name());
        let is_known_everywhere = is_provided || ["_", "std", "core"].contains(&item.name());
        let path = bundled.map(|index| layout.path(index)).or(standard);
        if let Some(path) = path
            && !is_known_everywhere
        {
            prelude.crates.entry(item.name().into()).or_insert(KnownCrate { path, cfgs });
        }
    }
    prelude
}

/// The `extern crate` items among `nodes`, from last to first.
pub fn declarations(nodes: &[Node]) -> impl Iterator<Item = Item<'_>> {
    items(nodes).into_iter().rev().filter(|item| item.kind == ItemKind::ExternCrate)
}

/// The bundled crate that an `extern crate` in `krate` names, if it names one.
pub fn bundled_crate(declaration: &Item, layout: &Layout, krate: usize) -> Option<usize> {
    match declaration.rest[2].name()? {
        "self" => Some(krate),
        name => layout.crates[krate].dependencies.get(name).copied(),
    }
}
