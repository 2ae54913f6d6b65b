//! Finds where tokens start, 64 bytes at a time.

use super::decode::has_unusual;

pub const BLOCK: usize = 64;

/// Whether `byte` separates tokens in decoded text.
pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n')
}

/// The tokens of 64 bytes of text.
#[derive(Clone, Copy, Default)]
#[cfg_attr(test, derive(Debug, PartialEq))]
pub struct Block {
    /// Bit `i` is set when a token starts at byte `i`.
    pub starts: u64,
    /// Bit `i` is set when byte `i` is blank.
    pub blanks: u64,
    /// How many tokens start in this block or an earlier one.
    pub tokens: usize,
}

/// What one pass over a text learns.
#[derive(Default)]
#[cfg_attr(test, derive(Debug, PartialEq))]
pub struct Index {
    pub blocks: Vec<Block>,
    pub newlines: u64,
    /// Some byte is neither a digit nor a blank.
    pub has_others: bool,
    /// Some byte may need decoding.
    pub has_unusual: bool,
}

impl Index {
    /// Where the token starts that has `before` tokens before it, searching from
    /// block `at`. No block starts more than 32, so no stride goes too far.
    pub fn locate(&self, before: usize, mut at: usize) -> usize {
        while let Some(missing) = before.checked_sub(self.blocks[at].tokens) {
            at += missing / 32 + 1;
        }
        let Block { mut starts, tokens, .. } = self.blocks[at];
        for _ in tokens - starts.count_ones() as usize..before {
            starts &= starts - 1;
        }
        at * BLOCK + starts.trailing_zeros() as usize
    }

    /// Indexes the whole blocks of `text`. `classify` gives a block's blanks and its line feeds, a
    /// bit for each byte, and whether it holds only blanks and digits.
    #[inline(always)]
    pub fn rebuild(&mut self, text: &[u8], classify: impl Fn(&[u8]) -> (u64, u64, bool)) {
        self.blocks.resize(text.len() / BLOCK, Block::default());
        let (mut tokens, mut newlines, mut all_plain, mut after_blank) = (0, 0, true, 1);
        for (block, bytes) in self.blocks.iter_mut().zip(text.chunks_exact(BLOCK)) {
            let (blanks, feeds, plain) = classify(bytes);
            let starts = !blanks & (blanks << 1 | after_blank);
            after_blank = blanks >> 63;
            tokens += starts.count_ones() as usize;
            newlines += feeds.count_ones() as u64;
            all_plain &= plain;
            *block = Block { starts, blanks, tokens };
        }
        (self.newlines, self.has_others) = (newlines, !all_plain);
        self.has_unusual = !all_plain && has_unusual(text);
    }
}
