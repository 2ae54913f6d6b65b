//! Replaces `extern crate`: `extern crate kit;` becomes `use crate::deps::kit as kit;`.

use crate::bundler::model::{CrateId, Layout};
use crate::bundler::names::preludes::{bundled_crate, declarations};
use crate::bundler::syntax::attributes::{after_inner, cfg_attributes};
use crate::bundler::syntax::items::Item;
use crate::bundler::syntax::print::plain;
use crate::bundler::syntax::tree::{Node, code};
use std::collections::BTreeSet;

/// Turns each `extern crate` of a bundled crate into a `use`. `#[macro_use]` is
/// allowed only at the root, so that of a provided crate moves there.
pub fn convert(layout: &Layout, trees: &mut [Node]) {
    let mut for_root = BTreeSet::new();
    for (krate, tree) in CrateId::enumerate(&mut *trees) {
        tree.visit_mut(&mut |group| {
            if !group.inner.iter().any(|node| node.is("extern")) {
                return;
            }
            let original = group.inner.clone();
            for item in declarations(&original) {
                match bundled_crate(&item, layout, krate) {
                    Some(used) => import_bundled(group, &item, &layout.path(used)),
                    None => for_root.extend(adapt_foreign(group, &item, layout, krate)),
                }
            }
        });
    }

    let root = &mut trees[CrateId::BINARY];
    for declaration in for_root {
        root.insert(after_inner(&root.inner), &declaration);
    }
}

/// Replaces a `declaration` in `group` by an import of the module at `path`.
fn import_bundled(group: &mut Node, declaration: &Item, path: &str) {
    let cfgs = cfg_attributes(declaration.conditions());
    let visibility = if declaration.visibility.is_empty() { "" } else { "pub(crate) " };
    let name = bound_name(declaration);
    let import = format!("{cfgs}#[allow(unused_imports)] {visibility}use {path} as {name};");
    group.replace(declaration.range.clone(), code(&import, &declaration.rest[0].place));
}

/// Adapts the `declaration` of a crate that stays outside the bundle: one of std's, or one that the
/// judge provides. Returns the declaration that the root needs for it, if it needs one.
fn adapt_foreign(
    group: &mut Node,
    declaration: &Item,
    layout: &Layout,
    krate: CrateId,
) -> Option<String> {
    let Item { rest, range, .. } = declaration;
    // The tokens are `extern crate NAME`. The judge knows a renamed crate by its real name.
    let real_name = rest[2].name().and_then(|name| layout.crates[krate].provided.get(name));
    if let Some(real) = real_name.filter(|real| !rest[2].is(real)) {
        let renamed = format!("extern crate {real} as {};", bound_name(declaration));
        group.replace(range.end - rest.len()..range.end, code(&renamed, &rest[0].place));
    }

    let macro_use = declaration.attribute("macro_use")?;
    if krate == CrateId::BINARY && real_name.is_some() {
        return None;
    }
    group.replace(declaration.among_siblings(&macro_use), Vec::new());
    // A bundle has all of std's macros anyway.
    let real = real_name?;
    let cfgs = cfg_attributes(declaration.conditions());
    Some(format!("\n{cfgs}#[{}] extern crate {real} as _;", plain(macro_use.meta)))
}

/// The `b` of `extern crate a as b;`, or the `a` of `extern crate a;`.
fn bound_name<'a>(declaration: &Item<'a>) -> &'a str {
    declaration.name_node().map_or("_", |name| &name.text)
}
