//! Where the blanks of a text are, and how many tokens and lines come before
//! each block of 64 bytes. A token is a run of bytes that are not blank.

use super::super::vector::{classify, Classes, BLOCK};

/// What the index knows of 64 bytes.
#[derive(Clone, Copy, Default)]
struct Block {
    /// Bit `i` is set when byte `i` is blank.
    blanks: u64,
    /// How many tokens have ended before this block.
    tokens: u32,
    /// How many lines have ended before this block.
    lines: u32,
}

/// The index of the buffer's text.
#[derive(Default)]
pub struct Index {
    blocks: Vec<Block>,
    /// Some byte is neither a digit nor a blank.
    pub has_others: bool,
    /// The last update met a control byte or one outside ASCII.
    pub met_unusual: bool,
}

/// The bits at which tokens end: blanks that follow something else.
pub fn token_ends(blanks: u64, follows_blank: bool) -> u64 {
    blanks & !(blanks << 1 | follows_blank as u64)
}

impl Index {
    /// Indexes the whole blocks of `text`, which is as it was up to byte `same`.
    /// CR, LF and CRLF each end one line.
    pub fn update(&mut self, text: &[u8], same: usize) {
        let first = same / BLOCK;
        self.blocks.resize(text.len() / BLOCK, Block::default());
        let Block { mut tokens, mut lines, .. } = self.blocks[first];
        let mut follows_blank = self.follows_blank(first);
        let mut follows_return = text[..first * BLOCK].ends_with(b"\r");
        let summarise = move |Classes { blanks, feeds, returns }| {
            let block = Block { blanks, tokens, lines };
            let line_ends = returns | (feeds & !(returns << 1 | follows_return as u64));
            tokens = tokens.wrapping_add(token_ends(blanks, follows_blank).count_ones());
            lines = lines.wrapping_add(line_ends.count_ones());
            follows_blank = blanks >> 63 == 1;
            follows_return = returns >> 63 == 1;
            block
        };
        let contents = classify(&text[first * BLOCK..], &mut self.blocks[first..], summarise);
        self.has_others = contents.others || (self.has_others && first > 0);
        self.met_unusual = contents.unusual;
    }

    /// The blanks among the 64 bytes from `at` on.
    #[inline]
    pub fn blanks_from(&self, at: usize) -> u64 {
        let pair = &self.blocks[at / BLOCK..][..2];
        (((pair[1].blanks as u128) << BLOCK | pair[0].blanks as u128) >> (at % BLOCK)) as u64
    }

    /// The first byte from `at` on that is wanted. `wanted` gets a block's blanks, and gives the
    /// bits of such bytes.
    pub fn find(&self, at: usize, wanted: impl Fn(u64) -> u64) -> Option<usize> {
        let mut number = at / BLOCK;
        let mut bits = wanted(self.blocks[number].blanks) & (u64::MAX << (at % BLOCK));
        while bits == 0 {
            number += 1;
            bits = wanted(self.blocks.get(number)?.blanks);
        }
        Some(number * BLOCK + bits.trailing_zeros() as usize)
    }

    /// How many lines of `text` end before byte `at`.
    pub fn lines_before(&self, text: &[u8], at: usize) -> u64 {
        let ends_line = |&i: &usize| match text[i] {
            b'\n' => !text[..i].ends_with(b"\r"),
            byte => byte == b'\r',
        };
        let in_block = (at - at % BLOCK..at).filter(ends_line).count();
        self.blocks[at / BLOCK].lines as u64 + in_block as u64
    }

    /// Passes over up to `count` finished tokens after byte `at`. Returns how
    /// many there were, and where the last one ends.
    pub fn pass_tokens(&self, at: usize, count: usize) -> (usize, usize) {
        let mut number = at / BLOCK;
        let tokens_before = |number: usize| self.blocks[number].tokens as usize;
        let read = self.tokens_up_to(at);
        let passed = count.min(tokens_before(self.blocks.len() - 1) - read);
        if passed == 0 {
            return (0, at);
        }
        let last = read + passed - 1;
        while tokens_before(number + 1) <= last {
            // At most half of a block's bytes end tokens, so this is never too far.
            number += 1 + (last - tokens_before(number + 1)) / (BLOCK / 2);
        }
        let mut bits = self.ends(number);
        for _ in tokens_before(number)..last {
            bits &= bits - 1;
        }
        (passed, number * BLOCK + bits.trailing_zeros() as usize)
    }

    /// Whether some token ends after byte `at`. It takes constant time.
    pub fn has_token_after(&self, at: usize) -> bool {
        self.tokens_up_to(at) < self.blocks[self.blocks.len() - 1].tokens as usize
    }

    /// How many tokens have ended by byte `at`.
    fn tokens_up_to(&self, at: usize) -> usize {
        let in_block = (self.ends(at / BLOCK) << (63 - at % BLOCK)).count_ones();
        (self.blocks[at / BLOCK].tokens + in_block) as usize
    }

    /// The bits at which tokens end in the block with this `number`.
    fn ends(&self, number: usize) -> u64 {
        token_ends(self.blocks[number].blanks, self.follows_blank(number))
    }

    /// Whether the byte before the block with this `number` is blank, or missing.
    fn follows_blank(&self, number: usize) -> bool {
        number == 0 || self.blocks[number - 1].blanks >> 63 == 1
    }
}
