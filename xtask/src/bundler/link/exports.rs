//! Keeps a library's `#[macro_export]` macros at its own root.
//!
//! Left alone they would land at the bundle's root, where equal names clash.
//! Each instead gets a tiny module beside it that imports the macro and nothing
//! else of that name. That module is passed up to the library's root.
//!
//! `#[macro_export] macro_rules! m {}` becomes `macro_rules! m {} mod __m { use m; }`.

use crate::bundler::model::CrateId;
use crate::bundler::syntax::attributes::cfg_attributes;
use crate::bundler::syntax::imports::leaves;
use crate::bundler::syntax::items::{ItemKind, items};
use crate::bundler::syntax::shapes::precedes;
use crate::bundler::syntax::tree::Node;
use std::collections::BTreeSet;

/// A macro that a library exports.
pub struct Export {
    pub name: String,
    /// The `cfg` attributes under which it exists.
    pub cfgs: String,
}

impl Export {
    /// The name of its tiny module.
    pub fn module(&self) -> String {
        format!("__{}", self.name.trim_start_matches("r#"))
    }
}

/// Keeps each library's macros at its root, and returns those of each crate. The binary's need no
/// help, and are not listed.
pub fn reexport(trees: &mut [Node]) -> Vec<Vec<Export>> {
    let mut exported = vec![Vec::new()];
    for (_, tree) in CrateId::libraries(&mut *trees) {
        let exports = pass_up(tree);
        for export @ Export { name, cfgs } in &exports {
            append(tree, &format!("{cfgs}pub(crate) use self::{}::{name};", export.module()));
        }
        exported.push(exports);
    }

    let names = exported.iter().flatten().map(|export| export.name.replace("r#", ""));
    narrow_reexports(trees, names.collect());
    exported
}

/// Makes the tiny module of each exported macro within `module` a member of `module`.
fn pass_up(module: &mut Node) -> Vec<Export> {
    let mut exports = Vec::new();
    if !module.holds(&["macro_export"]) {
        return exports;
    }
    let original = module.inner.clone();
    for item in items(&original).iter().rev() {
        let Some(name) = item.name_node().map(|name| name.text.clone()) else { continue };
        let cfgs = cfg_attributes(item.conditions());
        if let Some(body) = item.module_body() {
            for export in pass_up(&mut module.inner[body]) {
                let cfgs = format!("{cfgs}{}", export.cfgs);
                append(module, &format!("{cfgs}pub(crate) use self::{name}::{};", export.module()));
                exports.push(Export { cfgs, ..export });
            }
        } else if item.kind == ItemKind::MacroRules
            && let Some(attribute) = item.attribute("macro_export")
        {
            let export = Export { name: name.clone(), cfgs: cfgs.clone() };
            let tiny = export.module();
            let line = format!("\n{cfgs}pub(crate) mod {tiny} {{ pub(crate) use {name}; }}");
            module.insert(item.range.end, &line);
            module.replace(item.among_siblings(&attribute), Vec::new());
            exports.push(export);
        }
    }
    exports
}

fn append(module: &mut Node, line: &str) {
    module.insert(module.inner.len(), &format!("\n{line}"));
}

/// Turns each `pub use` of one of the `macros` into `pub(crate) use`. A macro that is no longer
/// exported cannot be imported with a plain `pub`, and within one crate both mean the same.
fn narrow_reexports(trees: &mut [Node], mut macros: BTreeSet<String>) {
    // Each round may find new names, which the macros have been imported under.
    let mut known = 0;
    while known < macros.len() {
        known = macros.len();
        for (_, tree) in CrateId::libraries(&mut *trees) {
            tree.rewrite(&mut |nodes, at| {
                reexports_macro(&nodes[at..], &mut macros).then(|| "pub(crate)".into())
            });
        }
    }
}

/// Whether `nodes` start with a `pub use` of one of the `macros`. Adds the names that it binds.
fn reexports_macro(nodes: &[Node], macros: &mut BTreeSet<String>) -> bool {
    if !nodes[0].is("pub") || !precedes(nodes, 0, &["use"]) {
        return false;
    }
    let tree = nodes[2..].split(|node| node.is(";")).next().unwrap_or_default();
    let mut imported = leaves(tree);
    imported.retain(|leaf| leaf.path.last().is_some_and(|name| macros.contains(name)));
    macros.extend(imported.iter().filter_map(|leaf| leaf.binding.clone()));
    // In a macro's rules, a variable may stand for any name.
    !imported.is_empty() || tree.iter().any(|node| node.holds(&["$"]))
}
