//! Works out what every module of a crate can name without importing it.
//!
//! After `extern crate kit as k;` at the root, that is both `kit` and `k`.

use crate::bundler::model::{CrateId, Layout};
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
    pub krate: CrateId,
    /// The `cfg` attributes that it stands under.
    pub cfgs: String,
    /// The macros that it lists, or none for all.
    pub only: Vec<String>,
}

/// The prelude of `krate`, whose code is `tree`: its dependencies, and what the `extern crate`s at
/// its root add.
pub fn read(layout: &Layout, krate: CrateId, tree: &Node) -> Prelude {
    let mut crates = BTreeMap::new();
    for (name, &id) in &layout.crates[krate].dependencies {
        crates.insert(name.clone(), KnownCrate { path: layout.path(id), cfgs: layout.cfg(id) });
    }
    // The judge knows its own crates only by their own names.
    for (name, real) in layout.crates[krate].provided.iter().filter(|(name, real)| name != real) {
        crates.insert(name.clone(), KnownCrate { path: format!("::{real}"), cfgs: String::new() });
    }

    let mut macro_uses = Vec::new();
    for item in declarations(&tree.inner) {
        let cfgs = cfg_attributes(item.conditions());
        if let Some(used) = bundled_crate(&item, layout, krate)
            && let Some(attribute) = item.attribute("macro_use")
        {
            let only = attribute.arguments().iter().filter_map(Node::name).map(String::from);
            macro_uses.push(MacroUse { krate: used, cfgs: cfgs.clone(), only: only.collect() });
        }
        if let Some(path) = new_path_of(&item, layout, krate) {
            crates.entry(item.name().into()).or_insert(KnownCrate { path, cfgs });
        }
    }
    Prelude { crates, macro_uses }
}

/// Where the crate of an `extern crate` in `krate` is in the bundle, unless its name still works.
fn new_path_of(declaration: &Item, layout: &Layout, krate: CrateId) -> Option<String> {
    let name = declaration.name();
    if layout.crates[krate].provided.contains_key(name) || ["_", "std", "core"].contains(&name) {
        return None;
    }
    match bundled_crate(declaration, layout, krate) {
        Some(used) => Some(layout.path(used)),
        None if krate == CrateId::BINARY => None,
        // A standard crate such as `alloc` stays declared where it was.
        None => Some(format!("{}::{name}", layout.path(krate))),
    }
}

/// The `extern crate` items among `nodes`, from last to first.
pub fn declarations(nodes: &[Node]) -> impl Iterator<Item = Item<'_>> {
    items(nodes).into_iter().rev().filter(|item| item.kind == ItemKind::ExternCrate)
}

/// The bundled crate that an `extern crate` in `krate` names, if it names one.
pub fn bundled_crate(declaration: &Item, layout: &Layout, krate: CrateId) -> Option<CrateId> {
    let name = declaration.rest[2].name()?;
    if name == "self" {
        return Some(krate);
    }
    if layout.crates[krate].provided.contains_key(name) {
        return None;
    }
    // In a macro's rules, the name may be that of a dependency of the caller.
    let all = CrateId::enumerate(&layout.crates).map(|(id, _)| id);
    let callers = all.filter(|&caller| layout.depends_on(caller, krate));
    let mut crates = [krate].into_iter().chain(callers);
    crates.find_map(|krate| layout.crates[krate].dependencies.get(name).copied())
}
