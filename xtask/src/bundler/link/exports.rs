//! Keeps a library's `#[macro_export]` macros at its own root.
//!
//! Left alone they would land at the bundle's root, where equal names clash.
//! Each instead gets a tiny module beside it that imports the macro and nothing
//! else of that name. That module is passed up to the library's root.
//!
//! `#[macro_export] macro_rules! m {}` becomes `macro_rules! m {} mod __m { use m; }`.

use crate::bundler::syntax::attributes::cfg_attributes;
use crate::bundler::syntax::imports::leaves;
use crate::bundler::syntax::items::{ItemKind, items};
use crate::bundler::syntax::tree::{Node, precedes};
use std::collections::BTreeSet;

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

/// The macros that each crate exports. The binary's need no help.
pub fn reexport(trees: &mut [Node]) -> Vec<Vec<Export>> {
    let mut exported = vec![Vec::new()];
    for tree in &mut trees[1..] {
        let exports = lift(tree);
        for export @ Export { name, cfgs } in &exports {
            append(tree, &format!("{cfgs}pub(crate) use self::{}::{name};", export.module()));
        }
        exported.push(exports);
    }
    // Each round may find new names, which the macros have been imported under.
    let mut names =
        BTreeSet::from_iter(exported.iter().flatten().map(|export| export.name.replace("r#", "")));
    let mut known = 0;
    while std::mem::replace(&mut known, names.len()) < names.len() {
        for tree in &mut trees[1..] {
            tree.rewrite(&mut |nodes, at| {
                reexports_macro(&nodes[at..], &mut names).then(|| "pub(crate)".into())
            });
        }
    }
    exported
}

/// Makes the tiny module of each macro within `module` a member of `module`.
fn lift(module: &mut Node) -> Vec<Export> {
    let mut exports = Vec::new();
    if !module.holds(&["macro_export"]) {
        return exports;
    }
    let before = module.inner.clone();
    for item in items(&before).iter().rev() {
        let Some(name) = item.name_node().map(|name| name.text.clone()) else { continue };
        let cfgs = cfg_attributes(item.conditions());
        if let Some(body) = item.module_body() {
            for export in lift(&mut module.inner[body]) {
                let cfgs = format!("{cfgs}{}", export.cfgs);
                append(module, &format!("{cfgs}pub(crate) use self::{name}::{};", export.module()));
                exports.push(Export { cfgs, ..export });
            }
        } else if let (ItemKind::MacroRules, Some(attribute)) =
            (item.kind, item.attribute("macro_export"))
        {
            let export = Export { name, cfgs };
            let tiny = format!(
                "\n{}pub(crate) mod {} {{ pub(crate) use {}; }}",
                export.cfgs,
                export.module(),
                export.name
            );
            module.insert(item.range.end, &tiny);
            module.replace(item.among_siblings(&attribute), Vec::new());
            exports.push(export);
        }
    }
    exports
}

fn append(module: &mut Node, line: &str) {
    module.insert(module.inner.len(), &format!("\n{line}"));
}

/// A macro that is no longer exported cannot be imported with a plain `pub`.
/// Within one crate, `pub(crate)` means the same.
///
/// Returns whether `nodes` start with such an import, and adds the names that it binds.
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
