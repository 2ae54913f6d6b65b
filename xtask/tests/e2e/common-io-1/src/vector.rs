//! The two inner loops, each in a portable and an x86-64 version. All of the
//! crate's `unsafe` is here.

#![allow(unsafe_code)]

use super::index::Index;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

/// Indexes `text` with the best back end that this processor has.
pub fn reindex(index: &mut Index, text: &[u8]) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
        // SAFETY: both features were just detected.
        return unsafe { reindex_avx2(index, text) };
    }
    index.rebuild(text, classify);
}

/// Eight bytes a step, with each byte's answer in its top bit.
fn classify(block: &[u8]) -> (u64, u64, bool) {
    const ONES: u64 = u64::MAX / 0xff;
    const TOPS: u64 = 0x80 * ONES;
    let (mut blanks, mut feeds, mut plain) = (0, 0, TOPS);
    for at in (0..64).step_by(8) {
        let word = u64::from_le_bytes(std::array::from_fn(|i| block[at + i]));
        let at_least = |byte: u8| (word | TOPS) - byte as u64 * ONES;
        let among = |first, last| at_least(first) & !at_least(last + 1) & !word & TOPS;
        let gather = |tops: u64| tops.wrapping_mul(0x2_0408_1020_4081) >> 56 << at;
        let blank = among(b' ', b' ') | among(b'\t', b'\n');
        blanks |= gather(blank);
        feeds |= gather(among(b'\n', b'\n'));
        plain &= blank | among(b'0', b'9');
    }
    (blanks, feeds, plain == TOPS)
}

/// `table` holds each blank at the index of its low four bits, and the sum
/// makes the digits the ten highest signed values.
///
/// # Safety
///
/// The processor must have AVX2 and POPCNT.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,popcnt")]
unsafe fn reindex_avx2(index: &mut Index, text: &[u8]) {
    // SAFETY: the caller vouches for AVX2, and the load reads a checked slice.
    index.rebuild(text, |block| unsafe {
        let splat = |byte: u8| _mm256_set1_epi8(byte as i8);
        let table = _mm256_setr_epi64x(0x20, 0x0a_0900, 0x20, 0x0a_0900);
        let (mut blanks, mut feeds, mut plain) = (0, 0, splat(0xff));
        for at in [0, 32] {
            let bytes = _mm256_loadu_si256(block[at..at + 32].as_ptr().cast());
            let gather = |tops| (_mm256_movemask_epi8(tops) as u32 as u64) << at;
            let blank = _mm256_cmpeq_epi8(bytes, _mm256_shuffle_epi8(table, bytes));
            let digit = _mm256_cmpgt_epi8(_mm256_add_epi8(bytes, splat(127 - b'9')), splat(117));
            blanks |= gather(blank);
            feeds |= gather(_mm256_cmpeq_epi8(bytes, splat(b'\n')));
            plain = _mm256_and_si256(plain, _mm256_or_si256(blank, digit));
        }
        (blanks, feeds, _mm256_movemask_epi8(plain) == -1)
    });
}

/// The value of the last `len` of 16 bytes, if those are all digits.
///
/// Capping the others at zero leaves no branch for numbers of mixed lengths to
/// mispredict. Multiplications then join neighbours into pairs, pairs into
/// fours and fours into eights.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn last_digits(window: &[u8], len: usize) -> Option<u64> {
    let caps = &b"\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0~~~~~~~~~~~~~~~~"[len..];
    // SAFETY: every x86-64 has SSE2, and the load reads a checked slice.
    unsafe {
        let load = |bytes: &[u8]| _mm_loadu_si128(bytes[..16].as_ptr().cast());
        let ones = _mm_xor_si128(load(window), _mm_set1_epi8(b'0' as i8));
        let ones = _mm_min_epu8(ones, load(caps));
        let above_nine = _mm_movemask_epi8(_mm_adds_epu8(ones, _mm_set1_epi8(118)));
        let twos = _mm_srli_epi16(_mm_mullo_epi16(ones, _mm_set1_epi16(10 << 8 | 1)), 8);
        let fours = _mm_madd_epi16(twos, _mm_set1_epi32(1 << 16 | 100));
        let eights = _mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10000));
        let both = _mm_cvtsi128_si64(eights) as u64;
        (above_nine == 0).then(|| (both as u32 as u64) * 100_000_000 + (both >> 32))
    }
}

#[cfg(not(target_arch = "x86_64"))]
pub fn last_digits(window: &[u8], len: usize) -> Option<u64> {
    let mut bytes = window[16 - len..16].iter();
    bytes.try_fold(0, |value, &b| Some(value * 10 + (b as char).to_digit(10)? as u64))
}

#[cfg(test)]
mod tests {
    use super::super::index::{Block, BLOCK};
    use super::*;
    use proptest::prelude::*;

    fn naive(text: &[u8]) -> Index {
        let blank = |byte: &u8| b" \t\n".contains(byte);
        let mut blocks = vec![Block::default(); text.len() / BLOCK];
        for at in 0..text.len() {
            if blank(&text[at]) {
                blocks[at / BLOCK].blanks |= 1 << (at % BLOCK);
            } else if at == 0 || blank(&text[at - 1]) {
                blocks[at / BLOCK].starts |= 1 << (at % BLOCK);
                blocks[at / BLOCK..].iter_mut().for_each(|b| b.tokens += 1);
            }
        }
        Index {
            blocks,
            newlines: text.iter().filter(|&&b| b == b'\n').count() as u64,
            has_others: text.iter().any(|b| !blank(b) && !b.is_ascii_digit()),
            has_unusual: text.iter().any(|b| !blank(b) && !(0x20..0x80).contains(b)),
        }
    }

    fn assert_back_ends_agree(text: &[u8]) {
        let (mut portable, mut best) = (Index::default(), Index::default());
        portable.rebuild(text, classify);
        reindex(&mut best, text);
        assert_eq!(portable, naive(text), "portable, on {text:?}");
        assert_eq!(best, portable, "this processor's, on {text:?}");
    }

    #[test]
    fn every_byte_at_every_offset() {
        for filler in [b' ', b'7'] {
            for at in 0..3 * BLOCK {
                for byte in 0..=255 {
                    let mut text = [filler; 3 * BLOCK];
                    text[at] = byte;
                    assert_back_ends_agree(&text);
                }
            }
        }
    }

    #[test]
    fn digits_with_every_byte_at_every_offset() {
        for len in 1..=16 {
            for at in 0..16 {
                for byte in 0..=255 {
                    let mut window = *b"9081726354999990";
                    window[at] = byte;
                    let text = String::from_utf8_lossy(&window[16 - len..]);
                    let expected = text.parse().ok().filter(|_| !text.starts_with('+'));
                    assert_eq!(last_digits(&window, len), expected);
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
                    let rest = &text.as_bytes()[offset..];
    assert_back_ends_agree(&rest[..rest.len() / BLOCK * BLOCK]);
                }
            }
        }
}
