//! Source code as a tree of tokens, nested by their brackets. `f(a, b)` is the two nodes `f` and
//! `(`, and the second has `a`, `,` and `b` inside.
//!
//! Each node carries the blanks and comments before it, and the place that it came from. So the
//! stages can match on code alone, the text keeps its layout, and errors point at the user's line.

use super::lexer::{self, Kind};
use super::place::Place;
use crate::error::Result;
use std::ops::{Range, RangeInclusive};

/// Passes recurse on brackets, so deeper nesting is refused.
pub const MAX_DEPTH: usize = 256;

/// Tells a node from all others, once [`Node::number`] has run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(usize);

impl NodeId {
    /// Moves on to the next id, and returns it.
    pub fn advance(&mut self) -> NodeId {
        self.0 += 1;
        *self
    }

    /// Each id in `range`.
    pub fn all_in(range: &RangeInclusive<NodeId>) -> impl Iterator<Item = NodeId> {
        (range.start().0..=range.end().0).map(NodeId)
    }
}

/// A token, or an opening bracket with all that it encloses. A file is a `{`.
#[derive(Clone, Debug)]
pub struct Node {
    pub kind: Kind,
    pub text: String,
    /// The blanks and comments before it.
    pub space: String,
    pub inner: Vec<Node>,
    /// The blanks and comments before its closing bracket.
    pub tail: String,
    pub place: Place,
    pub id: NodeId,
}

/// Parses a file that will sit `depth` brackets deep.
pub fn parse(text: &str, place: Place, depth: usize) -> Result<Node> {
    parse_within(text, place, MAX_DEPTH.saturating_sub(depth))
}

fn parse_within(text: &str, mut place: Place, max_depth: usize) -> Result<Node> {
    // The innermost bracket that is open, and those around it.
    let mut open = Node::new(Kind::Open, "{", &place);
    let mut around = Vec::new();
    let mut space = String::new();
    for (kind, token) in lexer::tokens(text) {
        match kind {
            Kind::Blank | Kind::Comment => space += token,
            Kind::Unterminated => return Err(place.error("this literal or comment never ends")),
            Kind::Close => {
                let Some(outer) = around.pop() else {
                    return Err(place.error(format_args!("`{token}` closes nothing")));
                };
                if open.closer() != token {
                    return Err(place.error(format_args!(
                        "`{token}` does not match the `{}` of line {}",
                        open.text, open.place.line
                    )));
                }
                open.tail = std::mem::take(&mut space);
                let closed = std::mem::replace(&mut open, outer);
                open.inner.push(closed);
            }
            _ => {
                let node =
                    Node { space: std::mem::take(&mut space), ..Node::new(kind, token, &place) };
                if kind != Kind::Open {
                    open.inner.push(node);
                } else if around.len() < max_depth {
                    around.push(std::mem::replace(&mut open, node));
                } else {
                    return Err(place.error(format_args!("nested more than {MAX_DEPTH} deep")));
                }
            }
        }
        place.move_past(token);
    }
    if !around.is_empty() {
        return Err(open.place.error(format_args!("`{}` is never closed", open.text)));
    }
    open.tail = space;
    Ok(open)
}

/// Code that the bundler writes, blamed on `place` if it does not compile.
pub fn code(text: &str, place: &Place) -> Vec<Node> {
    let mut file = parse_within(text, place.clone(), usize::MAX)
        .expect("generated code has balanced brackets");
    file.visit_mut(&mut |node| node.place = place.clone());
    file.inner
}

impl Node {
    /// A node with no blanks before it and nothing inside.
    pub fn new(kind: Kind, text: &str, place: &Place) -> Node {
        Node {
            kind,
            text: text.into(),
            space: String::new(),
            inner: Vec::new(),
            tail: String::new(),
            place: place.clone(),
            id: NodeId::default(),
        }
    }

    /// The same node with this `space` before it.
    pub fn spaced(self, space: &str) -> Node {
        Node { space: space.into(), ..self }
    }

    /// A copy that encloses other nodes.
    pub fn with_inner(&self, inner: Vec<Node>) -> Node {
        let space = self.space.clone();
        let tail = self.tail.clone();
        Node { inner, space, tail, id: self.id, ..Node::new(self.kind, &self.text, &self.place) }
    }

    /// Whether it is this token. Brackets go by the one that opens them.
    pub fn is(&self, text: &str) -> bool {
        self.text == text
    }

    /// Whether it is one of these tokens.
    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.contains(&&*self.text)
    }

    /// Whether it is a `///` or `//!` comment, which runs to the end of its line.
    pub fn is_line_doc(&self) -> bool {
        self.kind == Kind::Doc && self.text.starts_with("//")
    }

    /// The identifier that this is, without any `r#`.
    pub fn name(&self) -> Option<&str> {
        (self.kind == Kind::Ident).then(|| self.text.strip_prefix("r#").unwrap_or(&self.text))
    }

    /// The bracket that closes it, which is empty for a plain token.
    pub fn closer(&self) -> &'static str {
        match &*self.text {
            "(" => ")",
            "[" => "]",
            "{" => "}",
            _ => "",
        }
    }

    /// Visits this node and then each one inside it, at any depth.
    pub fn visit<'a>(&'a self, visitor: &mut dyn FnMut(&'a Node)) {
        visitor(self);
        for node in &self.inner {
            node.visit(visitor);
        }
    }

    /// Like [`Node::visit`], for a visitor that changes the nodes.
    pub fn visit_mut(&mut self, visitor: &mut dyn FnMut(&mut Node)) {
        visitor(self);
        for node in &mut self.inner {
            node.visit_mut(visitor);
        }
    }

    /// Visits each node inside this, as the list that holds it and its index there.
    pub fn scan<'a>(&'a self, visitor: &mut dyn FnMut(&'a [Node], usize)) {
        for (at, node) in self.inner.iter().enumerate() {
            visitor(&self.inner, at);
            node.scan(visitor);
        }
    }

    /// Replaces each node inside this for which `new_code` gives some. It is asked as in `scan`.
    pub fn rewrite(&mut self, new_code: &mut dyn FnMut(&[Node], usize) -> Option<String>) {
        for at in (0..self.inner.len()).rev() {
            match new_code(&self.inner, at) {
                Some(text) => self.replace(at..at + 1, code(&text, &self.inner[at].place)),
                None => self.inner[at].rewrite(new_code),
            }
        }
    }

    /// The place of the first node inside this that `is_wanted`, which is asked as in `scan`.
    pub fn locate(&self, is_wanted: &dyn Fn(&[Node], usize) -> bool) -> Option<&Place> {
        let mut nodes = self.inner.iter().enumerate();
        nodes.find_map(|(at, node)| {
            if is_wanted(&self.inner, at) { Some(&node.place) } else { node.locate(is_wanted) }
        })
    }

    /// Whether this or anything inside it is one of `texts`.
    pub fn holds(&self, texts: &[&str]) -> bool {
        self.is_any(texts) || self.inner.iter().any(|node| node.holds(texts))
    }

    /// Whether `first` stands just before `second` anywhere inside.
    pub fn has_pair(&self, first: &str, second: &str) -> bool {
        self.inner.windows(2).any(|pair| pair[0].is(first) && pair[1].is(second))
            || self.inner.iter().any(|node| node.has_pair(first, second))
    }

    /// Gives this node and each one inside it an id of its own.
    pub fn number(&mut self) {
        let mut last = NodeId::default();
        self.visit_mut(&mut |node| node.id = last.advance());
    }

    /// Puts `nodes` in place of some inner ones. The blanks and comments before those stay, in
    /// front of `nodes` or else of whatever follows.
    pub fn replace(&mut self, range: Range<usize>, nodes: Vec<Node>) {
        let start = range.start;
        let is_removal = nodes.is_empty();
        let old = self.inner.splice(range, nodes).next().map(|node| node.space).unwrap_or_default();
        let next = self.space_before(start);
        // The blanks that follow may be all that keeps two tokens apart.
        if is_removal && old.is_empty() && start > 0 {
            return;
        }
        *next = old + next.trim_start();
    }

    /// Adds `lines` of code, each of which starts with a line break, before
    /// inner node `at`.
    pub fn insert(&mut self, at: usize, lines: &str) {
        let mut nodes = code(lines, &self.inner.get(at).unwrap_or(self).place);
        let next = self.space_before(at);
        let (same_line, below) = if at == 0 { ("", &**next) } else { split_at_line_end(next) };
        nodes[0].space.insert_str(0, same_line);
        *next = if below.starts_with('\n') { below.into() } else { format!("\n{below}") };
        self.inner.splice(at..at, nodes);
    }

    /// Removes some inner nodes together with the comments above them.
    pub fn remove(&mut self, range: Range<usize>) {
        let start = range.start;
        let old = self.inner.drain(range).next().map(|node| node.space).unwrap_or_default();
        let is_followed = start < self.inner.len();
        let next = self.space_before(start);

        // What ends the line above stays, and so does a blank line that has set the nodes apart.
        let (end_of_line, above) = split_at_line_end(&old);
        let (_, below) = split_at_line_end(next);
        let next_comments = below.trim_start_matches('\n');
        *next = if below.is_empty() {
            old.clone()
        } else if start == 0 {
            format!("{end_of_line}\n{next_comments}")
        } else if is_followed && above.starts_with("\n\n") {
            format!("{end_of_line}\n\n{next_comments}")
        } else {
            format!("{end_of_line}{below}")
        };
    }

    /// The blanks before the inner node `at`, or after the last one.
    fn space_before(&mut self, at: usize) -> &mut String {
        self.inner.get_mut(at).map_or(&mut self.tail, |node| &mut node.space)
    }
}

/// A file as a module's body. It is not indented, which would change its strings.
pub fn as_body(mut file: Node) -> Node {
    if let Some(first) = file.inner.first_mut() {
        first.space = format!("\n{}", first.space.trim_start());
    }
    file.tail = format!("{}\n", file.tail.trim_end());
    file.spaced(" ")
}

/// Splits blanks and comments at their first line break. The first part ends the previous line.
fn split_at_line_end(space: &str) -> (&str, &str) {
    let same_line = |&(kind, text): &(Kind, &str)| kind != Kind::Blank || !text.contains('\n');
    space.split_at(lexer::tokens(space).take_while(same_line).map(|(_, text)| text.len()).sum())
}

/// The tree of a `text`, for tests.
#[cfg(test)]
pub fn sample(text: &str) -> Node {
    parse(text, Place::start_of("a.rs".as_ref()), 0).unwrap()
}
