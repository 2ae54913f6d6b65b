//! `extern crate kit;` becomes `use crate::deps::kit as kit;`.

use crate::bundler::model::Layout;
use crate::bundler::names::preludes::{bundled_crate, declarations};
use crate::bundler::syntax::attributes::{after_inner, cfg_attributes};
use crate::bundler::syntax::print::plain;
use crate::bundler::syntax::tree::{Node, code};
use std::collections::BTreeSet;

/// Turns each `extern crate` of a bundled crate into a `use`. `#[macro_use]` is
/// allowed only at the root, so that of a provided crate moves there.
pub fn convert(layout: &Layout, trees: &mut [Node]) {
    let mut at_root = BTreeSet::new();
    for (krate, tree) in trees.iter_mut().enumerate() {
        tree.visit_mut(&mut |group| {
            if group.inner.iter().any(|node| node.is("extern")) {
                convert_in(group, layout, krate, &mut at_root);
            }
        });
    }
    let root = &mut trees[0];
    for declaration in at_root {
        root.insert(after_inner(&root.inner), &declaration);
    }
}

fn convert_in(group: &mut Node, layout: &Layout, krate: usize, at_root: &mut BTreeSet<String>) {
    for item in declarations(&group.inner.clone()) {
        let (cfgs, place) = (cfg_attributes(item.conditions()), &item.rest[0].place);
        let name = item.name_node().map_or("_", |name| &name.text);
        if let Some(index) = bundled_crate(&item, layout, krate) {
            let visibility = if item.visibility.is_empty() { "" } else { "pub(crate) " };
            let path = layout.path(index);
            let import =
                format!("{cfgs}#[allow(unused_imports)] {visibility}use {path} as {name};");
            group.replace(item.range.clone(), code(&import, place));
            continue;
        }
        let provided = item.rest[2].name().and_then(|name| layout.crates[krate].provided.get(name));
        if let Some(real) = provided.filter(|real| !item.rest[2].is(real)) {
            let renamed = code(&format!("extern crate {real} as {name};"), place);
            group.replace(item.range.end - item.rest.len()..item.range.end, renamed);
        }
        // A bundle has all of std's macros anyway.
        if let Some(attribute) = item.attribute("macro_use")
            && (krate > 0 || provided.is_none())
        {
            let meta = plain(attribute.meta);
            let moved = provided.map(|real| format!("\n{cfgs}#[{meta}] extern crate {real} as _;"));
            at_root.extend(moved);
            group.replace(item.among_siblings(&attribute), Vec::new());
        }
    }
}
