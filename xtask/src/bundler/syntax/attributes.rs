//! Reads attributes and doc comments, which are attributes in all but their spelling.

use super::lexer::Kind;
use super::print::plain;
use super::shapes::list;
use super::tree::{Node, code};
use std::ops::Range;

/// One attribute or doc comment in a list of nodes.
pub struct Attribute<'a> {
    /// Where it stands in that list.
    pub range: Range<usize>,
    /// It is written `#![..]` or `//!`, and so belongs to what is around it.
    pub is_inner: bool,
    /// What stands between the brackets; nothing for a doc comment.
    pub meta: &'a [Node],
}

impl<'a> Attribute<'a> {
    /// The attribute that starts at `nodes[start]`, if one does.
    pub fn at(nodes: &'a [Node], start: usize) -> Option<Self> {
        let (len, is_inner, meta) = match nodes.get(start..)? {
            [doc, ..] if doc.kind == Kind::Doc => (1, doc.text[2..].starts_with('!'), &[][..]),
            [hash, meta, ..] if hash.is("#") && meta.is("[") => (2, false, &meta.inner[..]),
            [hash, bang, meta, ..] if hash.is("#") && bang.is("!") && meta.is("[") => {
                (3, true, &meta.inner[..])
            }
            _ => return None,
        };
        Some(Attribute { range: start..start + len, is_inner, meta })
    }

    /// Its first word, such as `derive`. That of a doc comment is `doc`.
    pub fn name(&self) -> &'a str {
        self.meta.first().map_or("doc", |name| &name.text)
    }

    /// Whether it is one of `names`, or a `cfg_attr` of nothing else.
    pub fn is_only(&self, names: &[&str]) -> bool {
        match self.name() {
            "cfg_attr" => list(self.arguments()).skip(1).all(|meta| meta[0].is_any(names)),
            name => names.contains(&name),
        }
    }

    /// What stands in the parentheses of `name(...)`.
    pub fn arguments(&self) -> &'a [Node] {
        self.meta.get(1).map_or(&[], |group| &group.inner)
    }
}

/// The run of outer attributes that starts at `nodes[start]`.
pub fn outer(nodes: &[Node], start: usize) -> impl Iterator<Item = Attribute<'_>> {
    run(nodes, start).take_while(|attribute| !attribute.is_inner)
}

/// The inner attributes that open a module's or a block's `nodes`.
pub fn inner(nodes: &[Node]) -> impl Iterator<Item = Attribute<'_>> {
    run(nodes, 0).take_while(|attribute| attribute.is_inner)
}

/// Where the first item of a module starts.
pub fn after_inner(nodes: &[Node]) -> usize {
    inner(nodes).last().map_or(0, |attribute| attribute.range.end)
}

/// Where the run of outer attributes starts that reaches up to `nodes[end]`.
pub fn start_of_run(nodes: &[Node], mut end: usize) -> usize {
    // A doc comment is one node, and any other outer attribute is two.
    let ends_at = |start, end| {
        Attribute::at(nodes, start).is_some_and(|found| !found.is_inner && found.range.end == end)
    };
    while let Some(start) = (end.saturating_sub(2)..end).find(|&start| ends_at(start, end)) {
        end = start;
    }
    end
}

/// An attribute around `meta`, at the place of that. Rustc too places a macro that it has taken out
/// of a `cfg_attr` there.
pub fn around(meta: &[Node], is_inner: bool) -> Vec<Node> {
    let mut nodes = code(if is_inner { " #![]" } else { " #[]" }, &meta[0].place);
    let brackets = nodes.len() - 1;
    nodes[brackets].inner = meta.to_vec();
    nodes[brackets].inner[0].space.clear();
    nodes
}

/// The `cfg` attributes for some predicates.
pub fn cfg_attributes<'a>(conditions: impl Iterator<Item = &'a [Node]>) -> String {
    conditions.map(|predicate| format!("#[cfg({})] ", plain(predicate))).collect()
}

/// The attributes that follow each other from `start` on.
fn run(nodes: &[Node], start: usize) -> impl Iterator<Item = Attribute<'_>> {
    std::iter::successors(Attribute::at(nodes, start), |last| Attribute::at(nodes, last.range.end))
}
