//! Trees back to text, with a record of where each token came from.

use super::lexer::{Kind, would_join};
use super::tree::{Node, NodeId, Place, is_macro_text};
use std::ops::Range;

/// Minified lines break, where a blank is needed anyway, past this length.
const LINE: usize = 100;

#[derive(Default)]
pub struct Printed {
    pub text: String,
    /// Each token with its offset in `text`, in order.
    marks: Vec<(usize, NodeId, Place)>,
    in_line_doc: bool,
}

impl Printed {
    /// Where the token at or before `offset` came from.
    pub fn place_at(&self, offset: usize) -> Option<&Place> {
        self.mark_at(offset).map(|mark| &mark.2)
    }

    pub fn id_at(&self, offset: usize) -> Option<NodeId> {
        self.mark_at(offset).map(|mark| mark.1)
    }

    fn mark_at(&self, offset: usize) -> Option<&(usize, NodeId, Place)> {
        self.marks.get(self.marks.partition_point(|mark| mark.0 <= offset).saturating_sub(1))
    }

    /// Where each line came from: the place of its first token, or for a line
    /// with none, as far below the last such place.
    pub fn line_origins(&self) -> Vec<Option<Place>> {
        let (mut origins, mut marks, mut end) = (Vec::new(), self.marks.iter().peekable(), 0);
        for line in self.text.split_inclusive('\n') {
            end += line.len();
            let first = marks.next_if(|mark| mark.0 < end).map(|mark| mark.2.clone());
            while marks.next_if(|mark| mark.0 < end).is_some() {}
            let below = |above: Place| Place { line: above.line + 1, ..above };
            origins.push(first.or_else(|| origins.last().cloned().flatten().map(below)));
        }
        origins
    }

    /// The tokens that start in `span`.
    pub fn ids_in(&self, span: Range<usize>) -> impl Iterator<Item = NodeId> {
        let first = self.marks.partition_point(|mark| mark.0 < span.start);
        self.marks[first..].iter().take_while(move |mark| mark.0 < span.end).map(|mark| mark.1)
    }

    fn push(&mut self, nodes: &[Node]) {
        for node in nodes {
            self.push_space(&node.space);
            self.marks.push((self.text.len(), node.id, node.place.clone()));
            self.text += &node.text;
            self.in_line_doc = is_line_doc(node);
            if node.kind == Kind::Open {
                self.push(&node.inner);
                self.push_space(&node.tail);
                self.text += node.closer();
            }
        }
    }

    /// Whatever the passes did to the blanks, a `///` never swallows code.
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

fn is_line_doc(node: &Node) -> bool {
    node.kind == Kind::Doc && node.text.starts_with("//")
}

/// Drops every comment, and every blank that keeps no two tokens apart.
pub fn minify(file: &mut Node) {
    // `stringify!` shows whether there was a blank, and any macro may call it.
    let spare_macros = file.holds(&["stringify"]);
    Minifier { spare_macros, column: 0 }.squeeze(file, false);
}

struct Minifier {
    spare_macros: bool,
    column: usize,
}

impl Minifier {
    fn squeeze(&mut self, group: &mut Node, spare: bool) {
        for at in 0..group.inner.len() {
            let spare_inside = spare || self.spare_macros && is_macro_text(&group.inner, at);
            let (before, after) = group.inner.split_at_mut(at);
            let node = &mut after[0];
            node.space = self.gap(before.last(), &node.space, &node.text, spare);
            self.column += node.text.len();
            self.squeeze(node, spare_inside);
        }
        group.tail = self.gap(group.inner.last(), &group.tail, "", spare);
    }

    fn gap(&mut self, left: Option<&Node>, space: &str, right: &str, spare: bool) -> String {
        let ends_line = left.is_some_and(is_line_doc);
        let joins = left.is_some_and(|left| would_join((left.kind, &left.text), right));
        if space.is_empty() || !(ends_line || joins || spare) {
            String::new()
        } else if ends_line || self.column > LINE {
            self.column = 0;
            "\n".into()
        } else {
            " ".into()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::lexer::tokens;
    use super::super::tree::sample;
    use super::*;
    use proptest::prelude::*;

    fn minified(text: &str) -> String {
        let mut file = sample(text);
        minify(&mut file);
        print("", &file).text
    }

    #[test]
    fn keeps_only_the_blanks_that_matter() {
        let text = "let x = a / *p - -1 < -2 ; // c\n f ( & &y , 1. .. 2 , \" s \" )";
        assert_eq!(minified(text), "let x=a/ *p--1< -2;f(& &y,1. ..2,\" s \")\n");
        assert_eq!(minified("x = stringify!(a  + b);"), "x=stringify!(a + b);\n");
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, ..crate::seeded() })]

        #[test]
        fn minifying_keeps_the_tokens(
            pieces in prop::collection::vec(
                (
                    r##"[-+*/<>=!&|.:#$%^,?]{1,3}|[rbce]|br|r#x|'a|'r|'b'|[01]\.?|1e|0x1e|1e-2|"s"|r#"s"#|\( \)|/// d\n|/\*\* d \*/"##,
                    r" |\n| /\* c \*/| // c\n",
                ),
                0..30,
            ),
        ) {
            let usable = pieces.into_iter().filter(|(piece, _)| piece.len() > 3 || !piece.contains("/*"));
            let text = String::from_iter(usable.map(|(piece, gap)| piece + &gap));
            let code = |text| Vec::from_iter(tokens(text).filter(|(kind, _)| !matches!(kind, Kind::Blank | Kind::Comment)));
            let small = minified(&text);
            prop_assert_eq!(code(&small), code(&text));
        }

        #[test]
        fn printing_gives_the_text_back(text in r#"([a-z;] ?|\{ ?x \}|\(\)|// c\n|"s"\n){0,20};\n"#) {
            prop_assert_eq!(print("", &sample(&text)).text, text);
        }
    }
}
