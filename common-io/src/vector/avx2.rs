//! Classifies 32 bytes a step, on the x86-64 processors that have AVX2.

use super::{Classes, Contents, BLOCK};
use std::arch::x86_64::*;

/// Finds the blanks and line ends in each block of 64 bytes of `text`, and stores `map` of them in
/// `results`. Returns what else the text holds.
///
/// Inside a long line the only blank is the space, so most blocks skip the rest.
///
/// To learn whether all else is digits, each lane keeps its highest byte and its
/// lowest above a space. Subtracting `!` wraps the others round, out of the way.
/// Comparisons are signed, so the bytes outside ASCII are below a space.
///
/// # Safety
///
/// The processor must have AVX2 and POPCNT.
#[target_feature(enable = "avx2,popcnt")]
pub unsafe fn classify<T>(
    text: &[u8],
    results: &mut [T],
    mut map: impl FnMut(Classes) -> T,
) -> Contents {
    // SAFETY: the caller vouches for AVX2, and each load reads a slice of its own size.
    unsafe {
        let splat = |byte: u8| _mm256_set1_epi8(byte as i8);
        let bits = |matches| _mm256_movemask_epi8(matches) as u32 as u64;
        let below = |limit: u8, bytes| bits(_mm256_cmpgt_epi8(splat(limit), bytes));
        let past_space = |bytes| _mm256_sub_epi8(bytes, splat(b'!'));

        let mut lowest = splat(b'0' - b'!');
        let mut highest = splat(0);
        let mut unusual = 0;
        for (result, block) in results.iter_mut().zip(text.chunks_exact(BLOCK)) {
            let load = |at: usize| _mm256_loadu_si256(block[at..at + 32].as_ptr().cast());
            let front = load(0);
            let back = load(32);
            let equal = |half, byte| bits(_mm256_cmpeq_epi8(half, splat(byte)));
            let places_of = |byte| equal(front, byte) | equal(back, byte) << 32;
            lowest = _mm256_min_epu8(lowest, _mm256_min_epu8(past_space(front), past_space(back)));
            highest = _mm256_max_epu8(highest, _mm256_max_epu8(front, back));
            let spaces = places_of(b' ');
            if below(b' ', _mm256_min_epi8(front, back)) == 0 {
                *result = map(Classes { blanks: spaces, feeds: 0, returns: 0 });
                continue;
            }
            let feeds = places_of(b'\n');
            let returns = places_of(b'\r');
            let blanks = spaces | places_of(b'\t') | feeds | returns;
            unusual |= (below(b' ', front) | below(b' ', back) << 32) & !blanks;
            *result = map(Classes { blanks, feeds, returns });
        }
        let marks = below(b'0' - b'!', lowest) | bits(_mm256_cmpgt_epi8(highest, splat(b'9')));
        Contents { others: marks | unusual != 0, unusual: unusual != 0 }
    }
}
