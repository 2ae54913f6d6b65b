//! The back end for any processor: eight bytes a step, in an ordinary word.

use super::{Classes, Contents, BLOCK};

/// A one in each byte, so that `byte * ONES` repeats the byte.
const ONES: u64 = u64::MAX / 0xff;

pub fn classify<T>(
    text: &[u8],
    results: &mut [T],
    mut summarise: impl FnMut(Classes) -> T,
) -> Contents {
    for (result, block) in results.iter_mut().zip(text.chunks_exact(BLOCK)) {
        let mut classes = Classes::default();
        for at in (0..BLOCK).step_by(8) {
            let word = u64::from_le_bytes(std::array::from_fn(|i| block[at + i]));
            classes.blanks |= (places_of(b' ', word) | places_of(b'\t', word)) << at;
            classes.feeds |= places_of(b'\n', word) << at;
            classes.returns |= places_of(b'\r', word) << at;
        }
        classes.blanks |= classes.feeds | classes.returns;
        *result = summarise(classes);
    }
    let mut contents = Contents { others: false, unusual: false };
    for &byte in text {
        let is_other = !matches!(byte, b'0'..=b'9' | b' ' | b'\t' | b'\n' | b'\r');
        contents.others |= is_other;
        contents.unusual |= is_other && (byte < b' ' || !byte.is_ascii());
    }
    contents
}

/// Bit `i` of the result is set if byte `i` of `word` is `byte`.
fn places_of(byte: u8, word: u64) -> u64 {
    /// Multiplying by this moves the top bit of byte `i` to bit `56 + i`.
    const GATHER: u64 = 0x0002_0408_1020_4081;
    let (low_bits, differences) = (0x7f * ONES, word ^ (byte as u64 * ONES));
    // The sum carries into the top bit of each byte that differs below it.
    let equal = !(((differences & low_bits) + low_bits) | differences | low_bits);
    equal.wrapping_mul(GATHER) >> 56
}

/// The value of the last `len` of 16 bytes, if those are all digits.
#[cfg(any(test, not(target_arch = "x86_64")))]
pub fn short_number(window: &[u8], len: usize) -> Option<u64> {
    let mut bytes = window[16 - len..16].iter();
    bytes.try_fold(0, |value, &byte| Some(value * 10 + (byte as char).to_digit(10)? as u64))
}

/// The value of the last `len` of 32 bytes, 17 to 24, if those are all digits and it fits.
#[cfg(any(test, not(target_arch = "x86_64")))]
pub fn long_number(window: &[u8], len: usize) -> Option<u64> {
    let high = short_number(window, len - 16)?.checked_mul(10u64.pow(16))?;
    high.checked_add(short_number(&window[16..], 16)?)
}
