//! Counts numbers by their ends, which are the blanks that follow something else.

use super::{blanks, is_blank, BLOCK};

/// Some numbers at the start of a text.
pub struct Passed {
    pub count: usize,
    /// Where the last one ends.
    pub len: usize,
    /// So many bytes at the start of the text are known to have no line end.
    pub unbroken_len: usize,
}

/// The spaces in a block.
#[derive(Default)]
pub struct Spaces {
    pub bits: u64,
    /// All its other bytes are digits.
    pub are_among_digits: bool,
}

/// Passes over up to `wanted` numbers, which is at least 1, in the whole blocks of `text`. A block
/// with anything but digits and blanks stops it.
///
/// `find_spaces` is a short cut for the middle of a long row. It need not find any.
#[inline(always)]
pub fn pass_numbers(text: &[u8], wanted: usize, find_spaces: impl Fn(&[u8]) -> Spaces) -> Passed {
    let mut count = 0;
    let mut at = 0;
    let mut unbroken_len = text.len();
    let mut follows_blank = 1;
    for block in text.chunks_exact(BLOCK) {
        let spaces = find_spaces(block);
        let mut gaps = spaces.bits;
        if !spaces.are_among_digits {
            if !has_only_digits_and_blanks(block) {
                break;
            }
            gaps = blanks(block);
            unbroken_len = unbroken_len.min(at + (gaps ^ spaces.bits).trailing_zeros() as usize);
        }
        let mut ends = gaps & !(gaps << 1 | follows_blank);
        let found = ends.count_ones() as usize;
        if count + found >= wanted {
            for _ in count + 1..wanted {
                ends &= ends - 1;
            }
            return Passed {
                count: wanted,
                len: at + ends.trailing_zeros() as usize,
                unbroken_len,
            };
        }
        count += found;
        at += BLOCK;
        follows_blank = gaps >> 63;
    }
    let last = text[..at].windows(2).rposition(|pair| !is_blank(pair[0]) && is_blank(pair[1]));
    Passed { count, len: last.map_or(0, |last| last + 1), unbroken_len }
}

/// It looks at every byte, so that the compiler can use vectors.
#[inline(always)]
fn has_only_digits_and_blanks(block: &[u8]) -> bool {
    block.iter().fold(true, |all, &byte| all & (byte.is_ascii_digit() | is_blank(byte)))
}
