//! Converts 16 digits a step, with instructions that every x86-64 has.
//!
//! Masking what comes before a number leaves no branch for mixed lengths to
//! mispredict. Multiplications then join neighbouring digits into pairs, pairs
//! into fours and fours into eights.

use std::arch::x86_64::*;
use std::mem::transmute;

const TEN_TO_16: u64 = 10u64.pow(16);

/// The 16 bytes from index `len` on are a mask that keeps the last `len`.
// SAFETY: two arrays of 16 bytes are laid out as one of 32.
const MASKS: [u8; 32] = unsafe { transmute([[0u8; 16], [0xff; 16]]) };

/// Converts the number that fills the last `len` bytes of a `window` of 32.
///
/// Gives `None` unless those are 1 to 24 digits whose value fits. To spare a check of the sum, it
/// also gives `None` for the few values nearest to `u64::MAX`, which the caller converts itself.
#[inline(always)]
pub fn number(window: &[u8], len: usize) -> Option<u64> {
    let digits = |at: usize, len| last_digits(load(&window[at..]), len);
    if let 1..=16 = len {
        let all = digits(16, len);
        Some(sixteen(join(all, all)?[0]))
    } else if let 17..=24 = len {
        let [high, low] = join(digits(0, len - 16), digits(16, 16))?;
        let leading = high >> 32;
        (leading < u64::MAX / TEN_TO_16).then(|| leading * TEN_TO_16 + sixteen(low))
    } else {
        None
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
    // SAFETY: every x86-64 has SSE2.
    let (after_point, closed_up) = unsafe {
        let points = _mm_movemask_epi8(_mm_cmpeq_epi8(last, _mm_set1_epi8(b'.' as i8)));
        let after_point = (points as u16).leading_zeros() as usize;
        // All before the point moves up by one byte, and covers it.
        let stays = load(&MASKS[after_point..]);
        (after_point, _mm_or_si128(_mm_and_si128(stays, last), _mm_andnot_si128(stays, earlier)))
    };
    let (count, decimals) = if after_point < len { (len - 1, after_point) } else { (len, 0) };
    if !(1..=15).contains(&count) {
        return None;
    }
    let digits = last_digits(closed_up, count);
    Some((sixteen(join(digits, digits)?[0]), decimals))
}

/// The first 16 of `bytes` as a vector.
#[inline]
fn load(bytes: &[u8]) -> __m128i {
    // SAFETY: every x86-64 has SSE2, and the slice has 16 bytes.
    unsafe { _mm_loadu_si128(bytes[..16].as_ptr().cast()) }
}

/// Turns the last `len` characters of `text` into the values 0 to 9, and the others into 0.
#[inline]
fn last_digits(text: __m128i, len: usize) -> __m128i {
    // SAFETY: every x86-64 has SSE2.
    unsafe { _mm_and_si128(_mm_xor_si128(text, _mm_set1_epi8(b'0' as i8)), load(&MASKS[len..])) }
}

/// The value of 16 digits, from the two halves of a word that [`join`] has given.
#[inline]
fn sixteen(eights: u64) -> u64 {
    (eights as u32 as u64) * 100_000_000 + (eights >> 32)
}

/// Joins the 16 digits of each vector into two numbers of eight digits, and packs those in a word:
/// the first in its low half, and the second in its high half. Gives `None` if a byte is above
/// nine, and so was no digit.
///
/// ```text
/// digits   1 2 3 4 5 6 7 8     each step multiplies the left neighbour
/// twos      12  34  56  78     by 10,
/// fours       1234    5678     by 100,
/// eights          12345678     and by 10,000, and adds the right one
/// ```
#[inline(always)]
fn join(first: __m128i, second: __m128i) -> Option<[u64; 2]> {
    /// Adding this sets the top bit of any value above nine.
    const NINE_TO_TOP: i8 = i8::MAX - 9;
    // SAFETY: every x86-64 has SSE2, and any 16 bytes are two valid words.
    unsafe {
        let above_nine = _mm_adds_epu8(_mm_max_epu8(first, second), _mm_set1_epi8(NINE_TO_TOP));
        let fours = |digits| {
            let twos = _mm_srli_epi16(_mm_mullo_epi16(digits, _mm_set1_epi16(10 << 8 | 1)), 8);
            _mm_madd_epi16(twos, _mm_set1_epi32(1 << 16 | 100))
        };
        let fours = _mm_packs_epi32(fours(first), fours(second));
        let eights = _mm_madd_epi16(fours, _mm_set1_epi32(1 << 16 | 10_000));
        let words = transmute::<__m128i, [u64; 2]>(eights);
        (_mm_movemask_epi8(above_nine) == 0).then_some(words)
    }
}
