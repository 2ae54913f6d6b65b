//! As much of Rust's syntax as the passes need.

pub mod attributes;
pub mod imports;
pub mod items;
pub mod lexer;
pub mod literals;
pub mod macros;
pub mod print;
pub mod tree;

/// Whether `word` is reserved in every edition from 2018 on.
pub fn is_keyword(word: &str) -> bool {
    const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn \
        else enum extern false final fn for if impl in let loop macro match mod move mut override \
        priv pub ref return self Self static struct super trait true try type typeof unsafe \
        unsized use virtual where while yield";
    KEYWORDS.split(' ').any(|keyword| keyword == word)
}
