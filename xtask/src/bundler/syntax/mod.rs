//! As much of Rust's syntax as the stages need. The `lexer` makes tokens, and `tree` nests them by
//! their brackets. There is no deeper parse: the other modules recognise shapes in those lists.

pub mod attributes;
pub mod credits;
pub mod fragments;
pub mod imports;
pub mod items;
pub mod lexer;
pub mod literals;
pub mod macros;
pub mod place;
pub mod print;
pub mod shapes;
pub mod tree;

use crate::project::Edition;

/// The runs of letters, digits and `_` in any text.
pub fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The identifiers in some source `text`, which leaves out its comments and strings.
pub fn identifiers_in(text: &str) -> impl Iterator<Item = &str> {
    lexer::tokens(text).filter(|(kind, _)| *kind == lexer::Kind::Ident).map(|(_, name)| name)
}

/// Whether `word` is reserved in every edition from 2018 on.
pub fn is_keyword(word: &str) -> bool {
    #[rustfmt::skip]
    let is_keyword = matches!(
        word,
        "abstract" | "as" | "async" | "await" | "become" | "box" | "break" | "const" | "continue"
        | "crate" | "do" | "dyn" | "else" | "enum" | "extern" | "false" | "final" | "fn" | "for"
        | "if" | "impl" | "in" | "let" | "loop" | "macro" | "match" | "mod" | "move" | "mut"
        | "override" | "priv" | "pub" | "ref" | "return" | "self" | "Self" | "static" | "struct"
        | "super" | "trait" | "true" | "try" | "type" | "typeof" | "unsafe" | "unsized" | "use"
        | "virtual" | "where" | "while" | "yield"
    );
    is_keyword
}

/// The edition that reserved `word`, if it once was a name like any other.
pub fn reserved_since(word: &str) -> Option<Edition> {
    match word {
        "async" | "await" | "dyn" | "try" => Some(Edition::E2018),
        "gen" => Some(Edition::E2024),
        _ => None,
    }
}
