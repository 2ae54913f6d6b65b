//! Turns trees back into text, with a record of where each token came from.

use super::lexer::Kind;
use super::place::Place;
use super::tree::{Node, NodeId};
use std::ops::Range;

/// A text, and where each of its tokens came from. An `offset` counts its bytes.
#[derive(Default)]
pub struct Printed {
    pub text: String,
    /// One for each token, in order.
    marks: Vec<Mark>,
    /// The last token is a `///` comment, so the line must end before the next.
    in_line_doc: bool,
}

/// Where one token starts in the text, and which it is.
struct Mark {
    offset: usize,
    id: NodeId,
    place: Place,
}

impl Printed {
    /// Where the token at or before `offset` came from.
    pub fn place_at(&self, offset: usize) -> Option<&Place> {
        self.mark_at(offset).map(|mark| &mark.place)
    }

    /// The token at or before `offset`.
    pub fn id_at(&self, offset: usize) -> Option<NodeId> {
        self.mark_at(offset).map(|mark| mark.id)
    }

    /// Where the token with this `id` starts.
    pub fn offset_of(&self, id: NodeId) -> Option<usize> {
        self.marks.iter().find(|mark| mark.id == id).map(|mark| mark.offset)
    }

    /// The tokens that start in `span`.
    pub fn ids_in(&self, span: Range<usize>) -> impl Iterator<Item = NodeId> {
        self.marks_in(span).iter().map(|mark| mark.id)
    }

    /// Where each line came from: the place of its first token, or for a line
    /// with none, as far below the last such place.
    pub fn line_origins(&self) -> Vec<Option<Place>> {
        let mut origins = Vec::new();
        let mut origin = None;
        let mut start = 0;
        for line in self.text.split_inclusive('\n') {
            origin = match self.marks_in(start..start + line.len()).first() {
                Some(mark) => Some(mark.place.clone()),
                None => origin.map(|above: Place| Place { line: above.line + 1, ..above }),
            };
            origins.push(origin.clone());
            start += line.len();
        }
        origins
    }

    fn mark_at(&self, offset: usize) -> Option<&Mark> {
        let count = self.marks.partition_point(|mark| mark.offset <= offset);
        self.marks.get(count.saturating_sub(1))
    }

    fn marks_in(&self, span: Range<usize>) -> &[Mark] {
        let count_before = |offset| self.marks.partition_point(|mark| mark.offset < offset);
        &self.marks[count_before(span.start)..count_before(span.end)]
    }

    fn push(&mut self, nodes: &[Node]) {
        for node in nodes {
            self.push_space(&node.space);
            self.marks.push(Mark {
                offset: self.text.len(),
                id: node.id,
                place: node.place.clone(),
            });
            self.text += &node.text;
            self.in_line_doc = node.is_line_doc();
            if node.kind == Kind::Open {
                self.push(&node.inner);
                self.push_space(&node.tail);
                self.text += node.closer();
            }
        }
    }

    /// Adds blanks. Whatever the stages have done to them, a `///` never swallows code.
    fn push_space(&mut self, space: &str) {
        if std::mem::take(&mut self.in_line_doc) && !space.starts_with('\n') {
            self.text.push('\n');
        }
        self.text += space;
    }
}

/// `file` after a `header`, ending in one line break.
pub fn print(header: &str, file: &Node) -> Printed {
    let mut printed = Printed { text: header.into(), ..Printed::default() };
    printed.push(&file.inner);
    printed.text += file.tail.trim_end();
    printed.text.push('\n');
    printed
}

/// Some nodes as they were written, without what comes before the first. Other
/// text can safely follow.
pub fn plain(nodes: &[Node]) -> String {
    let mut printed = Printed::default();
    printed.push(nodes);
    printed.push_space("");
    printed.text.split_off(nodes.first().map_or(0, |first| first.space.len()))
}

#[cfg(test)]
mod tests {
    use super::super::tree::sample;
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, ..crate::seeded() })]

        #[test]
        fn printing_gives_the_text_back(text in r#"([a-z;] ?|\{ ?x \}|\(\)|// c\n|"s"\n){0,20};\n"#) {
            prop_assert_eq!(print("", &sample(&text)).text, text);
        }
    }
}
