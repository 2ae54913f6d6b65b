//! Short decimal fractions to floats, by one division.
//!
//! A whole number of up to 15 digits is exact as an `f64`, and so is a power of
//! ten of that size. Their quotient is rounded once, to what `str::parse` gives.

use super::super::vector::number;
use std::ops::Range;

const MAX_DIGITS: usize = 15;

const POWERS_OF_TEN: [f64; MAX_DIGITS + 1] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

/// The value of `text[token]` if that is an optional minus, then a few digits
/// with a point between them. `None` means "ask `str::parse`".
#[inline]
pub fn parse_usual(text: &[u8], token: Range<usize>) -> Option<f64> {
    let is_negative = text[token.start] == b'-';
    let start = token.start + is_negative as usize;
    let whole_len = text[start..token.end].iter().position(|&byte| byte == b'.')?;
    let decimals = token.end - start - whole_len - 1;
    if whole_len + decimals > MAX_DIGITS {
        return None;
    }
    let part = |end: usize, len| Some(number(&text[end.checked_sub(32)?..end], len)? as f64);
    let scale = POWERS_OF_TEN[decimals];
    let digits = part(start + whole_len, whole_len)? * scale + part(token.end, decimals)?;
    Some(if is_negative { -digits } else { digits } / scale)
}
