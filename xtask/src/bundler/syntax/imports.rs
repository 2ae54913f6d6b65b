//! `use` declarations, taken apart into the single things that they import.

use super::shapes::list;
use super::tree::{Node, NodeId};

/// One thing that a `use` imports. `use a::{b, c};` has two.
#[derive(Clone)]
pub struct Leaf {
    /// Its last token.
    pub id: NodeId,
    /// The first token of its path.
    pub head: NodeId,
    pub path: Vec<String>,
    /// The name that it binds, or `None` for a glob.
    pub binding: Option<String>,
}

/// The leaves of `tree`, which is what stands between `use` and `;`.
pub fn leaves(tree: &[Node]) -> Vec<Leaf> {
    let Some(last) = tree.last() else { return Vec::new() };
    let own = tree.split(|node| node.is("as")).next().unwrap_or(tree);
    let path: Vec<String> = own.iter().filter_map(Node::name).map(String::from).collect();
    if !last.is("{") {
        let binding = last.name().map(String::from);
        return vec![Leaf { id: last.id, head: tree[0].id, path, binding }];
    }

    let mut nested: Vec<Leaf> = list(&last.inner).flat_map(leaves).collect();
    let Some(module) = path.last() else { return nested };
    for leaf in &mut nested {
        // `a::{self}` imports `a` itself, under that name unless it is given another.
        if leaf.path == ["self"]
            && let Some(binding) = &mut leaf.binding
        {
            leaf.path.clear();
            if binding == "self" {
                binding.clone_from(module);
            }
        }
        leaf.path.splice(..0, path.clone());
        leaf.head = tree[0].id;
    }
    nested
}

/// `tree` with only the leaves that are `kept`; nothing if none is.
pub fn retain(tree: &[Node], kept: &impl Fn(NodeId) -> bool) -> Vec<Node> {
    let mut tree = tree.to_vec();
    let Some(last) = tree.last_mut() else { return tree };
    if !last.is("{") {
        return if kept(last.id) { tree } else { Vec::new() };
    }

    let mut inner = Vec::new();
    for part in last.inner.split_inclusive(|node| node.is(",")) {
        let has_comma = part[part.len() - 1].is(",");
        let (branch, comma) = part.split_at(part.len() - usize::from(has_comma));
        let branch = retain(branch, kept);
        if !branch.is_empty() {
            inner.extend(branch);
            inner.extend_from_slice(comma);
        }
    }
    let Some(first) = inner.first_mut() else { return Vec::new() };

    // The list keeps its layout. On one line, it has no comma at its end.
    first.space.clone_from(&last.inner[0].space);
    inner.pop_if(|node| node.is(",") && last.tail.is_empty());
    last.inner = inner;
    // `a::{b}` reads better as `a::b`.
    if let [only] = &last.inner[..]
        && !only.is("self")
    {
        *last = only.clone().spaced(&last.space);
    }
    tree
}

#[cfg(test)]
mod tests {
    use super::super::print::plain;
    use super::super::tree::sample;
    use super::*;

    #[test]
    fn flattens_and_thins_a_nested_import() {
        let mut file = sample("a::{self, b::{c as d, *}, e}");
        file.number();
        let found = leaves(&file.inner);
        let shown = found.iter().map(|leaf| format!("{} {:?}", leaf.path.join("::"), leaf.binding));
        let expected = [r#"a Some("a")"#, r#"a::b::c Some("d")"#, "a::b None", r#"a::e Some("e")"#];
        assert_eq!(shown.collect::<Vec<_>>(), expected);
        assert_eq!(plain(&retain(&file.inner, &|id| id == found[1].id)), "a::{b::{c as d}}");
        assert!(retain(&file.inner, &|_| false).is_empty());
    }
}
