//! Removes unused items, members, imports and modules. Without `b`,
//! `use a::{b, c};` becomes `use a::c;`.

use crate::bundler::syntax::imports::{leaves, retain};
use crate::bundler::syntax::items::{Item, ItemKind, items};
use crate::bundler::syntax::tree::{Node, NodeId};
use std::collections::HashSet;
use std::ops::Range;

/// The token that stands for an item: a module's body, and otherwise the name or the keyword.
pub fn id_of(item: &Item) -> NodeId {
    item.module().or(item.name_node()).unwrap_or(&item.rest[0]).id
}

enum Edit {
    Remove(Range<usize>),
    Replace(Range<usize>, Vec<Node>),
    Enter(usize),
}

/// Removes from `group`, at any depth, all that the `unused` tokens stand for.
pub fn cut(group: &mut Node, unused: &HashSet<NodeId>) {
    let edits = Vec::from_iter(items(&group.inner).iter().filter_map(|item| edit_of(item, unused)));
    // The nodes after an edit are set aside first, so that the edit has none to shift.
    let mut finished = Vec::new();
    for edit in edits.into_iter().rev() {
        let end = match &edit {
            Edit::Remove(range) | Edit::Replace(range, _) => range.end,
            Edit::Enter(body) => *body,
        };
        finished.extend(group.inner.drain(group.inner.len().min(end + 1)..).rev());
        match edit {
            Edit::Remove(range) => group.remove(range),
            Edit::Replace(range, kept) => group.replace(range, kept),
            Edit::Enter(body) => cut(&mut group.inner[body], unused),
        }
    }
    group.inner.extend(finished.into_iter().rev());
}

fn edit_of(item: &Item, unused: &HashSet<NodeId>) -> Option<Edit> {
    let last = item.range.end - 1;
    if item.kind == ItemKind::Use {
        let tree = item.use_tree();
        let is_thinned = leaves(tree).iter().any(|leaf| unused.contains(&leaf.id));
        is_thinned.then(|| match retain(tree, &|id| !unused.contains(&id)) {
            kept if kept.is_empty() => Edit::Remove(item.range.clone()),
            kept => Edit::Replace(last - tree.len()..last, kept),
        })
    } else if unused.contains(&id_of(item)) {
        Some(Edit::Remove(item.range.clone()))
    } else {
        matches!(item.kind, ItemKind::Module | ItemKind::Impl | ItemKind::Trait)
            .then_some(Edit::Enter(last))
    }
}
