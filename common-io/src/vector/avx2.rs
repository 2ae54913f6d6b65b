//! Looks at 32 bytes a step, on the x86-64 processors that have AVX2.

use super::counting::{self, Passed, Spaces};
use std::arch::x86_64::*;

/// [`counting::pass_numbers`] with a short cut for the blocks that have only digits and spaces.
///
/// Comparisons are signed. So we first move `9` up to 127, and then the digits are the highest
/// bytes.
///
/// # Safety
///
/// The processor must have AVX2, BMI1 and POPCNT.
#[target_feature(enable = "avx2,bmi1,popcnt")]
pub unsafe fn pass_numbers(text: &[u8], wanted: usize) -> Passed {
    // SAFETY: the caller vouches for AVX2, and each load reads a slice of its own size.
    let find_spaces = |block: &[u8]| unsafe {
        let splat = |byte: u8| _mm256_set1_epi8(byte as i8);
        let bits = |matches| _mm256_movemask_epi8(matches) as u32;
        let load = |at: usize| _mm256_loadu_si256(block[at..at + 32].as_ptr().cast());
        let spaces = |at| _mm256_cmpeq_epi8(load(at), splat(b' '));
        let shifted = |at| _mm256_add_epi8(load(at), splat(127 - b'9'));
        let allowed =
            |at| _mm256_or_si256(spaces(at), _mm256_cmpgt_epi8(shifted(at), splat(127 - 10)));
        Spaces {
            bits: bits(spaces(0)) as u64 | (bits(spaces(32)) as u64) << 32,
            are_among_digits: bits(_mm256_and_si256(allowed(0), allowed(32))) == u32::MAX,
        }
    };
    counting::pass_numbers(text, wanted, find_spaces)
}
