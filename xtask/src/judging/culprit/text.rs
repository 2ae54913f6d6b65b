//! Lines and tokens of a text in bytes, which need not be UTF-8.

use std::ops::Range;

/// The line that holds byte `at`, with its line feed.
pub fn line_around(text: &[u8], at: usize) -> Range<usize> {
    let start = text[..at].iter().rposition(|&byte| byte == b'\n').map_or(0, |feed| feed + 1);
    let feed = text[at..].iter().position(|&byte| byte == b'\n');
    start..feed.map_or(text.len(), |feed| at + feed + 1)
}

/// Each line, with its line feed.
pub fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').collect()
}

/// How many lines there are.
pub fn count_lines(text: &[u8]) -> usize {
    text.split_inclusive(|&byte| byte == b'\n').count()
}

/// The runs of bytes that are not blank.
pub fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}
