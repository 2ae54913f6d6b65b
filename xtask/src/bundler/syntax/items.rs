//! Finds where items start and end, and what they are called.

use super::attributes::{self, Attribute};
use super::lexer::Kind;
use super::print::plain;
use super::shapes::{list, macro_call, precedes};
use super::tree::{Node, code};
use std::ops::Range;

/// What an item is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ItemKind {
    Module,
    Use,
    ExternCrate,
    Function,
    /// A `const` or a `static`.
    Value,
    /// A struct, an enum or a union.
    Data,
    Alias,
    Trait,
    Impl,
    MacroRules,
    MacroCall,
    ExternBlock,
}

/// One item, as a view of the nodes that make it.
#[derive(Clone)]
pub struct Item<'a> {
    pub kind: ItemKind,
    /// Its place among its siblings, attributes included.
    pub range: Range<usize>,
    /// All its nodes, attributes included.
    pub nodes: &'a [Node],
    /// Its nodes from the keyword on, such as `fn` or `struct`.
    pub rest: &'a [Node],
    pub visibility: &'a [Node],
}

/// The items of a module, an impl or a trait. What is no item is passed over.
pub fn items(nodes: &[Node]) -> Vec<Item<'_>> {
    let mut found = Vec::new();
    let mut at = attributes::after_inner(nodes);
    while at < nodes.len() {
        if let Some(item) = Item::at(nodes, at) {
            at = item.range.end;
            found.push(item);
        } else {
            at += 1;
        }
    }
    found
}

/// What a macro call has `made`, with each item under the `cfg`s among the call's `attributes`.
pub fn under_conditions(attributes: &[Node], mut made: Vec<Node>) -> Vec<Node> {
    let cfgs = attributes::outer(attributes, 0).filter(|attribute| attribute.name() == "cfg");
    let cfgs = attributes::cfg_attributes(cfgs.map(|cfg| cfg.arguments()));
    let starts: Vec<usize> = items(&made).iter().map(|item| item.range.start).collect();
    for start in starts.into_iter().rev() {
        made[start].space = "\n".into();
        let copy = code(&format!("\n{cfgs}"), &made[start].place);
        made.splice(start..start, copy);
    }
    made
}

impl<'a> Item<'a> {
    /// The item whose first attribute or word is `nodes[start]`.
    pub fn at(nodes: &'a [Node], start: usize) -> Option<Self> {
        let after_attributes =
            attributes::outer(nodes, start).last().map_or(start, |last| last.range.end);
        let mut after_visibility = after_attributes;
        if text_at(nodes, after_attributes) == "pub" {
            after_visibility += if precedes(nodes, after_attributes, &["("]) { 2 } else { 1 };
        }
        let (kind, keyword) = find_keyword(nodes, after_visibility)?;
        let end = keyword + last_node_of(kind, &nodes[keyword..])? + 1;
        Some(Item {
            kind,
            range: start..end,
            nodes: &nodes[start..end],
            rest: &nodes[keyword..end],
            visibility: &nodes[after_attributes..after_visibility],
        })
    }

    /// The token that names it; for a macro call, the macro.
    pub fn name_node(&self) -> Option<&'a Node> {
        // These count from the keyword: `macro_rules ! NAME`, `extern crate a as NAME ;`,
        // `static mut NAME` and `fn NAME`.
        let at = match self.kind {
            ItemKind::Use | ItemKind::Impl | ItemKind::ExternBlock => return None,
            ItemKind::MacroCall => called_at(self.rest, 0)?,
            ItemKind::MacroRules => 2,
            ItemKind::ExternCrate => self.rest.len() - 2,
            _ => 1 + usize::from(self.rest[1].is("mut")),
        };
        self.rest.get(at).filter(|node| node.kind == Kind::Ident)
    }

    /// Its name, which is empty if it has none.
    pub fn name(&self) -> &'a str {
        self.name_node().and_then(Node::name).unwrap_or_default()
    }

    /// The brackets that end it.
    pub fn body(&self) -> Option<&'a Node> {
        let is_macro = matches!(self.kind, ItemKind::MacroRules | ItemKind::MacroCall);
        match self.rest {
            [.., body, semicolon] if is_macro && semicolon.is(";") => Some(body),
            all => all.last().filter(|last| last.is("{")),
        }
    }

    /// Whether it can take effect while the program is compiled: a value or a `const fn`.
    pub fn is_constant(&self) -> bool {
        let qualifiers = &self.nodes[..self.nodes.len() - self.rest.len()];
        self.kind == ItemKind::Value || qualifiers.iter().any(|word| word.is("const"))
    }

    /// The body of a module, an impl or a trait.
    pub fn inner_items(&self) -> Option<&'a Node> {
        let has_items = matches!(self.kind, ItemKind::Module | ItemKind::Impl | ItemKind::Trait);
        if has_items { self.body() } else { None }
    }

    /// The items in the body of an impl or a trait.
    pub fn members(&self) -> Vec<Item<'a>> {
        match (self.kind, self.body()) {
            (ItemKind::Impl | ItemKind::Trait, Some(body)) => items(&body.inner),
            _ => Vec::new(),
        }
    }

    /// What stands between `use` and `;`.
    pub fn use_tree(&self) -> &'a [Node] {
        &self.rest[1..self.rest.len() - 1]
    }

    /// The body, if this is a module.
    pub fn module(&self) -> Option<&'a Node> {
        if self.kind == ItemKind::Module { self.body() } else { None }
    }

    /// Where an inline module's body stands among the item's siblings.
    pub fn module_body(&self) -> Option<usize> {
        self.module().map(|_| self.range.end - 1)
    }

    /// Its first outer attribute of this `name`.
    pub fn attribute(&self, name: &str) -> Option<Attribute<'a>> {
        attributes::outer(self.nodes, 0).find(|attribute| attribute.name() == name)
    }

    /// Whether the macros that a module defines stay in scope after it.
    pub fn leaks_macros(&self) -> bool {
        let inner = attributes::inner(self.body().map_or(&[], |body| &body.inner));
        let mut all = attributes::outer(self.nodes, 0).chain(inner);
        all.any(|attribute| attribute.meta.iter().any(|node| node.holds(&["macro_use"])))
    }

    /// Where one of its attributes stands among the item's siblings.
    pub fn among_siblings(&self, attribute: &Attribute) -> Range<usize> {
        self.range.start + attribute.range.start..self.range.start + attribute.range.end
    }

    /// Two copies of it, one for each way that a `cfg_attr` can go, if that holds a wanted
    /// attribute. `#[cfg_attr(c, a)] I` becomes `#[cfg(c)] #[a] I #[cfg(not(c))] I`.
    pub fn split_on(&self, is_wanted: impl Fn(&[Node]) -> bool) -> Option<Vec<Node>> {
        let mut choices =
            attributes::outer(self.nodes, 0).filter(|attribute| attribute.name() == "cfg_attr");
        let choice = choices.find(|choice| list(choice.arguments()).skip(1).any(&is_wanted))?;
        let mut parts = list(choice.arguments());
        let condition = plain(parts.next()?);
        let chosen: Vec<Node> = parts.flat_map(|meta| attributes::around(meta, false)).collect();

        let place = &self.nodes[choice.range.start].place;
        let above = &self.nodes[..choice.range.start];
        let below = &self.nodes[choice.range.end..];
        let with = [&code(&format!("#[cfg({condition})]"), place), above, &chosen, below].concat();
        let without = [&code(&format!("\n#[cfg(not({condition}))]"), place), above, below].concat();
        Some([with, without].concat())
    }

    /// The predicates of its `cfg` attributes, outer and inner.
    pub fn conditions(&self) -> impl Iterator<Item = &'a [Node]> + use<'a> {
        let inner = attributes::inner(self.module().map_or(&[], |body| &body.inner));
        let all = attributes::outer(self.nodes, 0).chain(inner);
        all.filter(|attribute| attribute.name() == "cfg").map(|cfg| cfg.arguments())
    }
}

fn text_at(nodes: &[Node], at: usize) -> &str {
    nodes.get(at).map_or("", |node| &node.text)
}

/// Passes over the qualifiers from `at` on, such as `unsafe` or `extern "C"`. Gives the kind of the
/// item that follows, and where its keyword stands.
fn find_keyword(nodes: &[Node], mut at: usize) -> Option<(ItemKind, usize)> {
    let kind = loop {
        let is_named = nodes.get(at + 1).is_some_and(|next| next.kind == Kind::Ident);
        match (text_at(nodes, at), text_at(nodes, at + 1)) {
            ("extern", "crate") => break ItemKind::ExternCrate,
            ("extern", "{") => break ItemKind::ExternBlock,
            ("extern", _) if text_at(nodes, at + 2) == "{" => break ItemKind::ExternBlock,
            ("extern", _) => at += if is_named { 1 } else { 2 },
            ("const", "fn" | "unsafe" | "async" | "extern") => at += 1,
            ("unsafe" | "async", _) if is_named => at += 1,
            ("mod", _) if is_named => break ItemKind::Module,
            ("fn", _) if is_named => break ItemKind::Function,
            ("const" | "static", _) if is_named => break ItemKind::Value,
            ("struct" | "enum" | "union", _) if is_named => break ItemKind::Data,
            ("type", _) if is_named => break ItemKind::Alias,
            ("trait", _) if is_named => break ItemKind::Trait,
            ("use", _) => break ItemKind::Use,
            ("impl", _) => break ItemKind::Impl,
            ("macro_rules", "!") => break ItemKind::MacroRules,
            _ if called_at(nodes, at).is_some() => break ItemKind::MacroCall,
            _ => return None,
        }
    };
    Some((kind, at))
}

/// The index of the `;` or the braces that end an item of this `kind`, whose keyword starts
/// `nodes`.
fn last_node_of(kind: ItemKind, nodes: &[Node]) -> Option<usize> {
    match kind {
        ItemKind::MacroCall => {
            let arguments = called_at(nodes, 0)? + 2;
            if precedes(nodes, arguments, &[";"]) {
                return Some(arguments + 1);
            }
            nodes[arguments].is("{").then_some(arguments)
        }
        ItemKind::Use | ItemKind::Value | ItemKind::Alias => {
            nodes.iter().position(|node| node.is(";"))
        }
        _ => outside_angles(nodes).find(|&at| nodes[at].is_any(&["{", ";"])),
    }
}

/// Where the macro's name stands, if `nodes[at]` starts `path::to::name!(...)`.
pub fn called_at(nodes: &[Node], mut at: usize) -> Option<usize> {
    at += usize::from(nodes.get(at)?.is_any(&["::", "$"]));
    while nodes.get(at)?.kind == Kind::Ident && nodes.get(at + 1)?.is("::") {
        at += 2;
    }
    macro_call(nodes, at).map(|_| at)
}

/// How many angle brackets a token of a header opens, or if negative, closes.
pub fn angle_change(node: &Node) -> i32 {
    match &*node.text {
        "<" | "<-" => 1,
        "<<" => 2,
        ">" | ">=" => -1,
        ">>" | ">>=" => -2,
        _ => 0,
    }
}

/// The indices of the nodes that are not within `<` and `>`, in a header.
pub fn outside_angles(nodes: &[Node]) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    (0..nodes.len()).filter(move |&at| {
        let change = angle_change(&nodes[at]);
        depth += change;
        depth <= 0 && change == 0
    })
}

#[cfg(test)]
mod tests {
    use super::super::tree::sample;
    use super::*;

    #[test]
    fn finds_each_item_and_its_name() {
        let file = sample(
            r#"#![a] /// b
            pub(crate) const unsafe extern "C" fn f<const N: usize>() -> A<{ N }, fn() -> B<u8>> {}
            static mut S: P = P { x: 1 }; struct T(u8); impl X<{ 1 }> {} a::m!(); n! {}
            macro_rules! r (); mod r#in; unsafe extern "C" {} use a::{b}; extern crate c as d;"#,
        );
        let found = items(&file.inner);
        let names: Vec<&str> = found.iter().map(Item::name).collect();
        assert_eq!(names, ["f", "S", "T", "", "m", "n", "r", "in", "", "", "d"]);
        assert!(found.windows(2).all(|pair| pair[0].range.end == pair[1].range.start));
    }

    #[test]
    fn a_malformed_item_has_no_name() {
        let file = sample("extern crate a (); macro_rules! [] {}");
        let names: Vec<_> = items(&file.inner).iter().map(Item::name_node).collect();
        assert!(matches!(names[..], [None, None]));
    }
}
