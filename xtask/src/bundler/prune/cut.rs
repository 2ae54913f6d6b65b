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

/// What happens to one item. Each has its position among the nodes of its group.
enum Edit {
    Remove(Range<usize>),
    Replace(Range<usize>, Vec<Node>),
    /// The item stays, and the cut goes on inside this body.
    Enter(usize),
}

/// Removes from `group`, at any depth, all that the `unused` tokens stand for.
pub fn cut(group: &mut Node, unused: &HashSet<NodeId>) {
    let edits: Vec<Edit> =
        items(&group.inner).iter().filter_map(|item| edit_of(item, unused)).collect();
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

/// What happens to `item`. `None` means that it stays as it is.
fn edit_of(item: &Item, unused: &HashSet<NodeId>) -> Option<Edit> {
    if item.kind == ItemKind::Use {
        thin_import(item, unused)
    } else if unused.contains(&id_of(item)) {
        Some(Edit::Remove(item.range.clone()))
    } else if matches!(item.kind, ItemKind::Module | ItemKind::Impl | ItemKind::Trait) {
        Some(Edit::Enter(item.range.end - 1))
    } else {
        None
    }
}

/// The edit that takes the `unused` leaves out of an `import`, if it has any.
fn thin_import(import: &Item, unused: &HashSet<NodeId>) -> Option<Edit> {
    let tree = import.use_tree();
    if !leaves(tree).iter().any(|leaf| unused.contains(&leaf.id)) {
        return None;
    }
    let kept = retain(tree, &|id| !unused.contains(&id));
    if kept.is_empty() {
        return Some(Edit::Remove(import.range.clone()));
    }
    let semicolon = import.range.end - 1;
    Some(Edit::Replace(semicolon - tree.len()..semicolon, kept))
}
