//! The back end for any processor, in loops that the compiler can vectorise.

use super::{is_blank, Classes, Contents, BLOCK};
use std::array::from_fn;

/// Finds the blanks and line ends in each block of 64 bytes of `text`, and stores `map` of them in
/// `results`. Returns what else the text holds. Most blocks have no line end, and are spared that
/// search.
pub fn classify<T>(text: &[u8], results: &mut [T], mut map: impl FnMut(Classes) -> T) -> Contents {
    for (result, block) in results.iter_mut().zip(text.chunks_exact(BLOCK)) {
        let has_control = block.iter().fold(false, |any, &byte| any | (byte < b' '));
        let ends = |end| if has_control { places(block, |byte| byte == end) } else { 0 };
        let blanks = places(block, is_blank);
        *result = map(Classes { blanks, feeds: ends(b'\n'), returns: ends(b'\r') });
    }

    let mut others = false;
    let mut unusual = false;
    for &byte in text {
        others |= !is_blank(byte) & !byte.is_ascii_digit();
        unusual |= !is_blank(byte) & ((byte < b' ') | !byte.is_ascii());
    }
    Contents { others, unusual }
}

/// Bit `i` of the result is set if byte `i` of `block` is wanted. Multiplying
/// by `GATHER` moves the low bit of byte `i` of a word to bit `56 + i`.
fn places(block: &[u8], is_wanted: impl Fn(u8) -> bool) -> u64 {
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let flags: [u8; BLOCK] = from_fn(|at| is_wanted(block[at]) as u8);
    let word = |at: usize| u64::from_le_bytes(from_fn(|i| flags[at + i]));
    (0..BLOCK).step_by(8).map(|at| word(at).wrapping_mul(GATHER) >> 56 << at).sum()
}

/// The value of the last `len` of 32 bytes, if those are 1 to 24 digits and it fits.
#[cfg(any(test, not(target_arch = "x86_64")))]
pub fn number(window: &[u8], len: usize) -> Option<u64> {
    let append = |value: u64, &byte: &u8| {
        value.checked_mul(10)?.checked_add((byte as char).to_digit(10)? as u64)
    };
    (1..=24).contains(&len).then(|| window[32 - len..].iter().try_fold(0, append))?
}

/// The value of the last `len` of 32 bytes without their point, and how many digits follow that
/// point. They must be 1 to 15 digits and at most one point.
#[cfg(any(test, not(target_arch = "x86_64")))]
pub fn decimal(window: &[u8], len: usize) -> Option<(u64, usize)> {
    let text = &window[32usize.checked_sub(len)?..];
    let point = text.iter().rposition(|&byte| byte == b'.');
    let (whole, fraction) = point.map_or((text, &[][..]), |at| (&text[..at], &text[at + 1..]));
    if !(1..=15).contains(&(whole.len() + fraction.len())) {
        return None;
    }
    let append = |value: u64, &byte: &u8| Some(value * 10 + (byte as char).to_digit(10)? as u64);
    Some((whole.iter().chain(fraction).try_fold(0, append)?, fraction.len()))
}
