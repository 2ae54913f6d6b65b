//! Finds the next few tokens quickly, with a bit for each of the next 64 bytes.
//!
//! ```text
//! text     12 345 6
//! starts   1..1...1
//! ends     ..1...1.      the last token may go on beyond the window
//! ```
//!
//! The lowest bits of `starts` and `ends` give the next token, and clearing them moves past it. The
//! bits come from the buffer's index of blanks, so finding a token never waits for parsing the
//! last.

use super::super::source::{token_ends, Buffer};
use super::super::vector::BLOCK;
use std::num::NonZeroU64;
use std::ops::Range;

/// The window that reads take their tokens from. In each mask, bit `i` stands for byte `base + i`.
pub struct Cursor {
    /// Where the window starts in the buffer.
    base: usize,
    /// Where the unread tokens start.
    starts: u64,
    /// Where the unread tokens end. One that runs out of the window has no bit.
    ends: u64,
    /// Where all of the window's tokens end, read or not.
    all_ends: u64,
    /// Where the finished tokens start if all are single digits, else 0.
    digit_starts: u64,
    /// The window's bytes as digits, if `digit_starts` is set. A copy needs no bounds check.
    digits: [u8; BLOCK],
}

impl Cursor {
    /// An empty window at the start of the buffer.
    pub const START: Self =
        Cursor { base: 0, starts: 0, ends: 0, all_ends: 0, digit_starts: 0, digits: [0; BLOCK] };

    /// Takes everything up to `position` as read, and leaves the window empty.
    pub fn move_to(&mut self, position: usize) {
        self.base = position;
        self.starts = 0;
        self.ends = 0;
        self.all_ends = 0;
    }

    /// Where the last thing read ends. Returns `base` if no token of this window has been read.
    #[inline]
    pub fn position(&self) -> usize {
        let read = (self.all_ends ^ self.ends) | 1;
        self.base + (63 - read.leading_zeros()) as usize
    }

    /// The next token's value, in a window of single digits such as a matrix has.
    #[inline]
    pub fn peek_digit(&self) -> Option<u8> {
        let starts = NonZeroU64::new(self.starts & self.digit_starts)?;
        Some(self.digits[starts.trailing_zeros() as usize])
    }

    /// The next token, if it is finished and near.
    #[inline(always)]
    pub fn peek(&mut self, buffer: &Buffer) -> Option<Range<usize>> {
        if self.ends == 0 {
            self.slide(buffer);
        }
        let first = |bits: u64| self.base + bits.trailing_zeros() as usize;
        (self.ends != 0).then(|| first(self.starts)..first(self.ends))
    }

    /// Starts a new window where the last thing read ends. If every token there ends just after
    /// its start, and the text has only digits, they are all single digits.
    #[inline(always)]
    fn slide(&mut self, buffer: &Buffer) {
        self.base = self.position();
        let blanks = buffer.index.blanks_from(self.base);
        self.starts = !blanks & (blanks << 1 | 1);
        self.ends = token_ends(blanks, true);
        self.all_ends = self.ends;
        self.digit_starts = 0;
        if self.ends == self.starts << 1 && !buffer.index.has_others {
            let text = &buffer.bytes[self.base..][..BLOCK];
            self.digit_starts = self.ends >> 1;
            self.digits = std::array::from_fn(|at| text[at].wrapping_sub(b'0'));
        }
    }

    /// Moves past the token that was peeked at.
    #[inline]
    pub fn advance(&mut self) {
        self.starts &= self.starts - 1;
        self.ends &= self.ends - 1;
    }
}
