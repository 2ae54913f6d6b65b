//! The back end for x86-64, with instructions that every such processor has.

use std::arch::x86_64::*;
use std::mem::transmute;

/// The 16 bytes from index `len` on are a mask that keeps the last `len`.
// SAFETY: the sizes are equal.
const MASKS: [u8; 32] = unsafe { transmute([[0u8; 16], [0xff; 16]]) };

/// The bits of the blanks in the block that `text` starts with.
///
/// Comparisons are signed. So we first move CR up to 127, and then the five blanks from tab to CR
/// are the highest bytes.
#[inline(always)]
pub fn blanks(text: &[u8]) -> u64 {
    let block = &text[..64];
    // SAFETY: every x86-64 has SSE2.
    let quarter = |at: usize| unsafe {
        let bytes = load(&block[at..]);
        let spaces = _mm_cmpeq_epi8(bytes, splat(b' '));
        let others = _mm_cmpgt_epi8(_mm_add_epi8(bytes, splat(127 - b'\r')), splat(127 - 5));
        (_mm_movemask_epi8(_mm_or_si128(spaces, others)) as u64) << at
    };
    quarter(0) | quarter(16) | quarter(32) | quarter(48)
}

/// Converts the number that fills the last `len` bytes of a `window` of 32.
///
/// Gives `None` unless those are 1 to 24 digits whose value fits.
#[inline(always)]
pub fn number(window: &[u8], len: usize) -> Option<u64> {
    let join = |eights: u64| eights as u32 as u64 * 100_000_000 + (eights >> 32);
    match len {
        1..=16 => Some(join(eights(window, [0, len])?[1])),
        17..=24 => {
            let [high, low] = eights(window, [len - 16, 16])?;
            (high >> 32).checked_mul(10u64.pow(16))?.checked_add(join(low))
        }
        _ => None,
    }
}

/// Converts the last so many bytes of each half of a `window` of 32, unless one is no digit. A half
/// gives two numbers of eight digits, the first in the low bits of its word.
///
/// Masking the other bytes leaves no branch for mixed lengths to mispredict. Then each step
/// multiplies the left neighbour, and adds the right one:
///
/// ```text
/// digits   1 2 3 4 5 6 7 8
/// twos      12  34  56  78     by 10
/// fours       1234    5678     by 100
/// eights          12345678     by 10,000
/// ```
#[inline(always)]
fn eights(window: &[u8], lens: [usize; 2]) -> Option<[u64; 2]> {
    // SAFETY: every x86-64 has SSE2, and the sizes are equal.
    unsafe {
        let digits = |half: usize| {
            let values = _mm_xor_si128(load(&window[16 * half..]), splat(b'0'));
            _mm_and_si128(values, load(&MASKS[lens[half]..]))
        };
        let fours = |half| {
            let twos = _mm_mullo_epi16(digits(half), _mm_set1_epi16(10 << 8 | 1));
            _mm_madd_epi16(_mm_srli_epi16(twos, 8), _mm_set1_epi32(1 << 16 | 100))
        };
        let fours = _mm_packs_epi32(fours(0), fours(1));
        let eights = _mm_madd_epi16(fours, _mm_set1_epi32(1 << 16 | 10_000));
        let above_nine = _mm_adds_epu8(_mm_max_epu8(digits(0), digits(1)), splat(127 - 9));
        (_mm_movemask_epi8(above_nine) == 0).then_some(transmute::<__m128i, [u64; 2]>(eights))
    }
}

/// Converts the decimal that fills the last `len` bytes of a `window` of 32. For `3.25` it gives
/// `(325, 2)`: the digits as one number, and how many follow the point.
///
/// Gives `None` unless the bytes are 1 to 15 digits with at most one point.
#[inline(always)]
pub fn decimal(window: &[u8], len: usize) -> Option<(u64, usize)> {
    let last = load(&window[16..]);
    let earlier = load(&window[15..]);
    // SAFETY: every x86-64 has SSE2, and a vector is any 16 bytes.
    let (after_point, closed_up) = unsafe {
        let points = _mm_movemask_epi8(_mm_cmpeq_epi8(last, splat(b'.')));
        let after_point = (points as u16).leading_zeros() as usize;
        // All before the point moves up by one byte, and covers it.
        let stays = load(&MASKS[after_point..]);
        let closed_up = _mm_or_si128(_mm_and_si128(stays, last), _mm_andnot_si128(stays, earlier));
        (after_point, transmute::<[__m128i; 2], [u8; 32]>([closed_up; 2]))
    };
    let (count, decimals) = if after_point < len { (len - 1, after_point) } else { (len, 0) };
    if !(1..=15).contains(&count) {
        return None;
    }
    Some((number(&closed_up, count)?, decimals))
}

/// The first 16 of `bytes` as a vector.
#[inline]
fn load(bytes: &[u8]) -> __m128i {
    // SAFETY: every x86-64 has SSE2, and the slice has 16 bytes.
    unsafe { _mm_loadu_si128(bytes[..16].as_ptr().cast()) }
}

#[inline]
fn splat(byte: u8) -> __m128i {
    load(&[byte; 16])
}
