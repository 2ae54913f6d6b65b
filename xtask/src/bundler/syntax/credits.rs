//! Tells the lines of a comment or a doc that give credit: they name a source, an author, a licence
//! or an address. A bundle keeps those for as long as it keeps their code.

use super::lexer::{self, Kind};

/// How such a line may start. Most of these words are too common to count elsewhere.
const OPENINGS: [&str; 12] = [
    "source:",
    "sources:",
    "author",
    "@author",
    "credit",
    "reference:",
    "references:",
    "based on",
    "adapted from",
    "taken from",
    "ported from",
    "written by",
];
/// What it may hold anywhere.
const MARKS: [&str; 5] = ["copyright", "\u{a9}", "license", "licence", "://"];

/// The credits among some `comments`, without the slashes and stars around them.
pub fn among<'a>(comments: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut credits: Vec<&str> = Vec::new();
    let mut goes_on = false;
    for line in comments.flat_map(str::lines) {
        let line =
            line.trim_start_matches(['/', '*', '!', ' ', '\t']).trim_end_matches("*/").trim();
        let is_kept = !line.is_empty() && (goes_on || is_credit(line));
        if is_kept {
            credits.push(line);
        }
        goes_on = is_kept && line.ends_with(':');
    }
    credits
}

/// The credits in the comments of the `space` between two tokens.
pub fn in_space(space: &str) -> Vec<&str> {
    among(lexer::tokens(space).filter(|(kind, _)| *kind == Kind::Comment).map(|(_, text)| text))
}

fn is_credit(line: &str) -> bool {
    let line = line.trim_start_matches(['-', '#', '*', ' ']).to_lowercase();
    OPENINGS.iter().any(|opening| line.starts_with(opening))
        || MARKS.iter().any(|mark| line.contains(mark))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_lines_that_give_credit_are_found() {
        let comments = [
            "/// Finds the source of a flow.",
            "/**\n * Author:\n * A. Writer\n * Time: O(n)\n * License: CC0 */",
            "//! See <https://a.example>.",
        ];
        assert_eq!(
            super::among(comments.into_iter()),
            ["Author:", "A. Writer", "License: CC0", "See <https://a.example>."]
        );
    }
}
