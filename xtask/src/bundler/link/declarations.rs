//! `extern crate kit;` becomes `use crate::deps::kit as kit;`.

use crate::bundler::model::Layout;
use crate::bundler::model::preludes::{bundled_crate, declarations};
use crate::bundler::syntax::attributes::cfg_attributes;
use crate::bundler::syntax::tree::{Node, code};

/// Turns each `extern crate` of a bundled crate into a `use`.
pub fn convert(layout: &Layout, krate: usize, tree: &mut Node) {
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
