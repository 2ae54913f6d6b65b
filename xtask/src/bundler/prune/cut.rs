//! Removes doomed items, members, imports and modules.

use crate::bundler::syntax::imports::{leaves, retain};
use crate::bundler::syntax::items::{Item, ItemKind, items};
use crate::bundler::syntax::tree::{Node, NodeId};
use std::collections::HashSet;

/// A module goes by its body, and any other item by its name or its keyword.
pub fn id_of(item: &Item) -> NodeId {
    let body = item.body().filter(|_| item.kind == ItemKind::Module);
    body.or(item.name_node()).unwrap_or(&item.rest[0]).id
}

/// Returns whether anything went.
pub fn cut(group: &mut Node, doomed: &HashSet<NodeId>) -> bool {
    let (before, mut changed) = (group.inner.clone(), false);
    for item in items(&before).iter().rev() {
        let last = item.range.end - 1;
        if item.kind == ItemKind::Use
            && leaves(item.use_tree()).iter().any(|leaf| doomed.contains(&leaf.id))
        {
            match retain(item.use_tree(), &|id| !doomed.contains(&id)) {
                kept if kept.is_empty() => group.remove(item.range.clone()),
                kept => group.replace(last - item.use_tree().len()..last, kept),
            }
            changed = true;
        } else if doomed.contains(&id_of(item)) {
            group.remove(item.range.clone());
            changed = true;
        } else if matches!(item.kind, ItemKind::Module | ItemKind::Impl | ItemKind::Trait) {
            changed |= cut(&mut group.inner[last], doomed);
        }
    }
    changed
}
