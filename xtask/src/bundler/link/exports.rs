//! Keeps a library's `#[macro_export]` macros at its own root, as in `kit::m!`.
//!
//! That attribute would put them at the bundle's root, where equal names clash. So we take it off,
//! and pass each macro up to the library's root with `use`.
//!
//! But `use a::m` imports everything called `m`. If the module `a` also has a function `m`, that
//! would come along, and might clash with something at the root. Only a `use m` right beside the
//! `macro_rules!`, in a module with no other `m`, takes the macro alone. So each macro gets a
//! *carrier*: a module that holds just that import, and that is passed up in its place.
//!
//! ```text
//! mod a { #[macro_export] macro_rules! m {} }
//!
//! mod a { macro_rules! m {} mod __m { use m; } }
//! use self::a::__m;
//! use self::__m::m;
//! ```

use crate::bundler::model::CrateId;
use crate::bundler::syntax::attributes::cfg_attributes;
use crate::bundler::syntax::imports::leaves;
use crate::bundler::syntax::items::{ItemKind, items};
use crate::bundler::syntax::tree::Node;
use std::collections::BTreeSet;

/// A macro that a library exports.
pub struct Export {
    pub name: String,
    /// The `cfg` attributes under which it exists.
    pub cfgs: String,
}

impl Export {
    /// The name of its carrier.
    pub fn carrier(&self) -> String {
        format!("__{}", self.name.trim_start_matches("r#"))
    }
}

/// Keeps each library's macros at its root. Returns a list for each crate, by its [`CrateId`].
pub fn reexport(trees: &mut [Node]) -> Vec<Vec<Export>> {
    // The binary's root is the bundle's, so its macros need no help, and its list stays empty.
    let mut exported: Vec<Vec<Export>> = trees.iter().map(|_| Vec::new()).collect();
    for (library, tree) in CrateId::libraries(&mut *trees) {
        exported[library] = pass_up(tree);
        for export @ Export { name, cfgs } in &exported[library] {
            append(tree, &format!("{cfgs}pub(crate) use self::{}::{name};", export.carrier()));
        }
    }

    let names = exported.iter().flatten().map(|export| export.name.replace("r#", ""));
    narrow_reexports(trees, names.collect());
    exported
}

/// Makes the carrier of each exported macro within `module` a member of `module`.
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
                append(
                    module,
                    &format!("{cfgs}pub(crate) use self::{name}::{};", export.carrier()),
                );
                exports.push(Export { cfgs, ..export });
            }
        } else if item.kind == ItemKind::MacroRules
            && let Some(attribute) = item.attribute("macro_export")
        {
            let export = Export { name: name.clone(), cfgs: cfgs.clone() };
            let carrier = export.carrier();
            let line = format!("\n{cfgs}pub(crate) mod {carrier} {{ pub(crate) use {name}; }}");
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
                let imports = public_imports(&nodes[at..])?;
                let mut of_macros = leaves(imports);
                of_macros.retain(|leaf| leaf.path.last().is_some_and(|name| macros.contains(name)));
                macros.extend(of_macros.iter().filter_map(|leaf| leaf.binding.clone()));

                // In a macro's rules, a variable may stand for any name.
                let has_variable = imports.iter().any(|node| node.holds(&["$"]));
                (!of_macros.is_empty() || has_variable).then(|| "pub(crate)".into())
            });
        }
    }
}

/// The `a::{b, c}` of `pub use a::{b, c};`, if `nodes` start with such an item.
fn public_imports(nodes: &[Node]) -> Option<&[Node]> {
    match nodes {
        [first, second, rest @ ..] if first.is("pub") && second.is("use") => {
            rest.split(|node| node.is(";")).next()
        }
        _ => None,
    }
}
