//! Finds where tokens start, 64 bytes at a time. All of the crate's `unsafe`
//! is here.

#![allow(unsafe_code)]
#![deny(unsafe_op_in_unsafe_fn)]

pub const BLOCK: usize = 64;

/// Whether `byte` separates tokens in decoded text.
#[inline]
pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n')
}

/// The tokens of 64 bytes of text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Block {
    /// Bit `i` is set when a token starts at byte `i`.
    pub starts: u64,
    /// How many tokens start in this block or an earlier one.
    pub tokens: usize,
}

/// What one pass over a text learns.
#[derive(Debug, Default, PartialEq)]
pub struct Index {
    pub blocks: Vec<Block>,
    pub newlines: u64,
    /// Some byte is neither a digit nor a blank.
    pub has_others: bool,
}

/// What a back end says of one block. The masks have a bit for each byte.
struct Classes {
    blanks: u64,
    newlines: u64,
    has_others: bool,
}

impl Index {
    /// Indexes `text` with the best back end that this processor has.
    pub fn rebuild(&mut self, text: &[u8]) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
            // SAFETY: the processor has both features, as just checked.
            return unsafe { avx2::rebuild(self, text) };
        }
        self.rebuild_with(text, classify);
    }

    #[inline(always)]
    fn rebuild_with(&mut self, text: &[u8], classify: impl Fn(&[u8]) -> Classes) {
        let whole = text.chunks_exact(BLOCK);
        let mut padded = [b' '; BLOCK];
        padded[..whole.remainder().len()].copy_from_slice(whole.remainder());
        self.blocks.resize(whole.len() + 1, Block::default());

        let (mut tokens, mut newlines, mut has_others, mut after_blank) = (0, 0, false, 1);
        let (body, last) = self.blocks.split_at_mut(whole.len());
        for (blocks, text) in [(body, text), (last, &padded)] {
            for (block, bytes) in blocks.iter_mut().zip(text.chunks_exact(BLOCK)) {
                let classes = classify(bytes);
                let starts = !classes.blanks & (classes.blanks << 1 | after_blank);
                after_blank = classes.blanks >> 63;
                tokens += starts.count_ones() as usize;
                newlines += classes.newlines.count_ones() as u64;
                has_others |= classes.has_others;
                *block = Block { starts, tokens };
            }
        }
        (self.newlines, self.has_others) = (newlines, has_others);
    }
}

/// The portable back end: eight bytes a step, each answer in a byte's top bit.
fn classify(block: &[u8]) -> Classes {
    const ONES: u64 = u64::MAX / 0xff;
    const TOPS: u64 = 0x80 * ONES;
    let gather = |tops: u64| tops.wrapping_mul(0x0002_0408_1020_4081) >> 56;
    let (mut blanks, mut newlines, mut known) = (0, 0, TOPS);
    for at in (0..BLOCK).step_by(8) {
        let word = word_at(block, at);
        // The bytes from `first` on, `count` of them, for an aligned `first`.
        let among = |first: u8, count: u64| {
            let offset = (word & !TOPS) ^ (first as u64 * ONES);
            !((offset + (0x80 - count) * ONES) | word) & TOPS
        };
        let blank = among(b' ', 1) | among(b'\t', 1) | among(b'\n', 1);
        blanks |= gather(blank) << at;
        newlines |= gather(among(b'\n', 1)) << at;
        known &= blank | among(b'0', 10);
    }
    Classes {
        blanks,
        newlines,
        has_others: known != TOPS,
    }
}

/// The eight bytes from `at` on, the first one lowest.
#[inline(always)]
pub fn word_at(bytes: &[u8], at: usize) -> u64 {
    let mut word = [0; 8];
    word.copy_from_slice(&bytes[at..at + 8]);
    u64::from_le_bytes(word)
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use super::{Classes, Index};
    use std::arch::x86_64::*;

    /// # Safety
    ///
    /// The processor must have AVX2 and POPCNT.
    #[target_feature(enable = "avx2,popcnt")]
    pub unsafe fn rebuild(index: &mut Index, text: &[u8]) {
        // SAFETY: the caller vouches for AVX2, and each unaligned load reads
        // exactly the slice whose bounds were checked for it.
        index.rebuild_with(text, |block| unsafe {
            // Each blank, at the index of its low four bits.
            let table = _mm_loadu_si128(b" \0\0\0\0\0\0\0\0\t\n\0\0\0\0\0".as_ptr().cast());
            let table = _mm256_broadcastsi128_si256(table);
            let (mut blanks, mut newlines, mut known) = (0, 0, _mm256_set1_epi8(-1));
            for at in [0, 32] {
                let bytes = _mm256_loadu_si256(block[at..at + 32].as_ptr().cast());
                let blank = _mm256_cmpeq_epi8(bytes, _mm256_shuffle_epi8(table, bytes));
                let newline = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(10));
                // Moves the digits to the ten highest signed values.
                let moved = _mm256_add_epi8(bytes, _mm256_set1_epi8(127 - b'9' as i8));
                let digit = _mm256_cmpgt_epi8(moved, _mm256_set1_epi8(117));
                known = _mm256_and_si256(known, _mm256_or_si256(blank, digit));
                blanks |= (_mm256_movemask_epi8(blank) as u32 as u64) << at;
                newlines |= (_mm256_movemask_epi8(newline) as u32 as u64) << at;
            }
            Classes {
                blanks,
                newlines,
                has_others: _mm256_movemask_epi8(known) != -1,
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn naive(text: &[u8]) -> Index {
        let blank = |byte: &u8| b" \t\n".contains(byte);
        let mut blocks = vec![Block::default(); text.len() / BLOCK + 1];
        for at in 0..text.len() {
            if !blank(&text[at]) && (at == 0 || blank(&text[at - 1])) {
                blocks[at / BLOCK].starts |= 1 << (at % BLOCK);
                blocks[at / BLOCK..].iter_mut().for_each(|b| b.tokens += 1);
            }
        }
        Index {
            blocks,
            newlines: text.iter().filter(|&&b| b == b'\n').count() as u64,
            has_others: text.iter().any(|b| !blank(b) && !b.is_ascii_digit()),
        }
    }

    fn assert_back_ends_agree(text: &[u8]) {
        let (mut portable, mut best) = (Index::default(), Index::default());
        portable.rebuild_with(text, classify);
        best.rebuild(text);
        assert_eq!(portable, naive(text), "portable, on {text:?}");
        assert_eq!(best, portable, "this processor's, on {text:?}");
    }

    #[test]
    fn every_byte_at_every_offset() {
        for filler in [b' ', b'7'] {
            for at in 0..2 * BLOCK + 9 {
                for byte in 0..=255 {
                    let mut text = [filler; 2 * BLOCK + 9];
                    text[at] = byte;
                    assert_back_ends_agree(&text);
                }
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            cases: 64,
            ..ProptestConfig::default()
        })]

        #[test]
        fn every_alignment(text in "([0-9]{1,5}[ \t\n]{1,2}){0,60}.?[0-9 ]{64}") {
            for offset in 0..BLOCK {
                assert_back_ends_agree(&text.as_bytes()[offset..]);
            }
        }
    }
}
