//! The layout of a minified bundle: no comments but credits, and only the blanks that keep two
//! tokens apart.

use crate::bundler::syntax::credits;
use crate::bundler::syntax::lexer::would_join;
use crate::bundler::syntax::place::Place;
use crate::bundler::syntax::shapes::is_macro_text;
use crate::bundler::syntax::tree::Node;

/// A line breaks, where a blank is needed anyway, once it is longer than this.
const LINE: usize = 100;

/// What becomes of blanks that keep no tokens apart.
#[derive(Clone, Copy, PartialEq)]
enum Blanks {
    Drop,
    KeepOne,
}

/// Minifies one program, or parts of it.
pub struct Minifier<'a> {
    /// What becomes of blanks in a macro's rules and arguments.
    in_macros: Blanks,
    /// Whether the comments at a place keep their credits.
    keeps_credits: &'a dyn Fn(&Place) -> bool,
    /// About how long the current line is.
    column: usize,
}

impl<'a> Minifier<'a> {
    /// A minifier for `program`.
    pub fn of(program: &Node, keeps_credits: &'a dyn Fn(&Place) -> bool) -> Self {
        // `stringify!` shows whether there was a blank, and any macro may call it.
        let in_macros = if program.holds(&["stringify"]) { Blanks::KeepOne } else { Blanks::Drop };
        Minifier { in_macros, keeps_credits, column: 0 }
    }

    /// Drops the comments inside `group`, and every needless blank.
    pub fn minify(&mut self, group: &mut Node) {
        self.squeeze(group, Blanks::Drop);
    }

    fn squeeze(&mut self, group: &mut Node, blanks: Blanks) {
        for at in 0..group.inner.len() {
            let inside = if is_macro_text(&group.inner, at) { self.in_macros } else { blanks };
            let (before, after) = group.inner.split_at_mut(at);
            let node = &mut after[0];
            node.space = self
                .credits(&node.space, &node.place)
                .unwrap_or_else(|| self.gap(before.last(), &node.space, &node.text, blanks).into());
            self.column += node.text.len();
            self.squeeze(node, inside);
        }
        group.tail = self
            .credits(&group.tail, &group.place)
            .unwrap_or_else(|| self.gap(group.inner.last(), &group.tail, "", blanks).into());
    }

    /// The credits in the `space` at a `place`, each on a line of its own, if it has any to keep.
    fn credits(&self, space: &str, place: &Place) -> Option<String> {
        let lines = credits::in_space(space);
        let is_kept = !lines.is_empty() && (self.keeps_credits)(place);
        is_kept.then(|| format!("\n// {}\n", lines.join("\n// ")))
    }

    /// What is left of the `space` between the tokens `left` and `right`.
    fn gap(
        &mut self,
        left: Option<&Node>,
        space: &str,
        right: &str,
        blanks: Blanks,
    ) -> &'static str {
        let must_end_line = left.is_some_and(Node::is_line_doc);
        let would_join = left.is_some_and(|left| would_join((left.kind, &left.text), right));
        let is_needed = must_end_line || would_join || blanks == Blanks::KeepOne;
        if space.is_empty() || !is_needed {
            ""
        } else if must_end_line || self.column > LINE {
            self.column = 0;
            "\n"
        } else {
            " "
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundler::syntax::lexer::{Kind, tokens};
    use crate::bundler::syntax::print::print;
    use crate::bundler::syntax::tree::sample;
    use proptest::prelude::*;
    use proptest::string::string_regex;

    fn minified(text: &str) -> String {
        let mut file = sample(text);
        Minifier::of(&file, &|_| true).minify(&mut file);
        print("", &file).text
    }

    #[test]
    fn keeps_only_the_blanks_that_matter() {
        let text = "let x = a / *p - -1 < -2 ; // c\n f ( & &y , 1. .. 2 , \" s \" )";
        assert_eq!(minified(text), "let x=a/ *p--1< -2;f(& &y,1. ..2,\" s \")\n");
        assert_eq!(minified("x = stringify!(a  + b);"), "x=stringify!(a + b);\n");
    }

    /// Some tokens, and the space after them.
    fn piece() -> impl Strategy<Value = (String, String)> {
        let code = r##"[-+*/<>=!&|.:#$%^,?]{1,3}|[rbce]|br|r#x|'a|'r|'b'|[01]\.?|1e|0x1e|1e-2|"s"|r#"s"#|\( \)|/// d\n|/\*\* d \*/"##;
        let space = r" |\n| /\* c \*/| // c\n";
        // As a plain `&str`, a pattern would be parsed again for every piece.
        (string_regex(code).unwrap(), string_regex(space).unwrap())
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, ..crate::seeded() })]

        #[test]
        fn minifying_keeps_the_tokens(pieces in prop::collection::vec(piece(), 0..30)) {
            let usable = pieces.into_iter().filter(|(piece, _)| piece.len() > 3 || !piece.contains("/*"));
            let text: String = usable.map(|(piece, gap)| piece + &gap).collect();
            let is_code = |(kind, _): &(Kind, &str)| !matches!(kind, Kind::Blank | Kind::Comment);
            let code = |text| tokens(text).filter(is_code).collect::<Vec<_>>();
            let small = minified(&text);
            prop_assert_eq!(code(&small), code(&text));
        }
    }
}
