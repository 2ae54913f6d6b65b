//! A place among the buffer's tokens. It moves by the index alone, so reading
//! one number never waits for the last.

use super::buffer::Buffer;
use super::index::BLOCK;
use super::integer::{parse_usual, Integer};
use std::num::NonZeroU64;

pub struct Cursor {
    block: usize,
    /// The token starts of the block that are still unread.
    starts: u64,
    /// All bits set if the block's tokens are single digits, else none.
    singles: u64,
    /// The block's values, if `singles` is set. A copy needs no bounds check.
    digits: [u8; BLOCK],
    /// The blanks from the block's start on, and from its middle on.
    blanks: [u64; 2],
}

impl Cursor {
    pub const START: Self =
        Cursor { block: 0, starts: 0, singles: 0, digits: [0; BLOCK], blanks: [0; 2] };

    /// Moves to the first token that starts at or after byte `at`, in its block.
    #[inline(always)]
    pub fn move_to(&mut self, buffer: &Buffer, at: usize) {
        self.block = at / BLOCK;
        let blocks = &buffer.index.blocks[self.block..];
        let (here, next) = (blocks[0], blocks.get(1).map_or(0, |next| next.blanks));
        self.starts = here.starts & (!0 << (at % BLOCK));
        self.blanks = [here.blanks, here.blanks >> 32 | next << 32];
        self.singles = 0;
        if here.starts & !(here.blanks >> 1 | next << 63) == 0 && !buffer.index.has_others {
            self.singles = !0;
            let text = &buffer.bytes[self.block * BLOCK..][..BLOCK];
            self.digits = std::array::from_fn(|i| text[i] & 0x0f);
        }
    }

    /// Moves to the next token, or failing that to the end of the buffer.
    #[inline(always)]
    pub fn advance(&mut self, buffer: &Buffer) {
        while self.starts == 0 && self.block + 1 < buffer.index.blocks.len() {
            self.move_to(buffer, (self.block + 1) * BLOCK);
        }
    }

    /// Where the block's next token starts, or failing that where the block ends.
    pub fn position(&self) -> usize {
        self.block * BLOCK + self.starts.trailing_zeros() as usize
    }

    pub fn consume(&mut self) {
        self.starts &= self.starts - 1;
    }

    /// The buffer's next token, if it is the usual kind of integer.
    #[inline(always)]
    pub fn peek_int<T: Integer>(&mut self, buffer: &Buffer) -> Option<T> {
        if let Some(singles) = NonZeroU64::new(self.starts & self.singles) {
            return T::try_from(self.digits[singles.trailing_zeros() as usize] as i128).ok();
        }
        self.advance(buffer);
        let bit = NonZeroU64::new(self.starts)?.trailing_zeros() as usize;
        let len = (self.blanks[bit / 32] >> (bit % 32)).trailing_zeros() as usize;
        parse_usual(buffer.bytes.get(..self.position() + len)?, len)
    }

    /// Passes over at most `count` tokens that the index vouches for as numbers,
    /// and says how many. The buffer's last token is unfinished, so it stays.
    #[inline(always)]
    pub fn jump(&mut self, buffer: &Buffer, count: usize) -> usize {
        let index = &buffer.index;
        let last = match index.blocks.last() {
            Some(last) if !index.has_others => last.tokens - 1,
            _ => return 0,
        };
        let read = index.blocks[self.block].tokens - self.starts.count_ones() as usize;
        let jumped = count.min(last.saturating_sub(read));
        if jumped > 0 {
            self.move_to(buffer, index.locate(read + jumped - 1, self.block) + 1);
        }
        jumped
    }
}
