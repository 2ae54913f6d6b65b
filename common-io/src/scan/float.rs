//! Short decimal fractions to floats, by one division.
//!
//! A whole number of up to 15 digits is exact as an `f64`, and so is a power of
//! ten of that size. Their quotient is rounded once, to what `str::parse` gives.

use super::super::vector::decimal;
use std::ops::Range;

const POWERS_OF_TEN: [f64; 16] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

/// The value of `text[token]` if that is an optional minus, then a few digits with
/// perhaps a point among them. `None` means "ask `str::parse`".
#[inline(always)]
pub fn parse_usual(text: &[u8], token: Range<usize>) -> Option<f64> {
    let window = text.get(token.end.checked_sub(32)?..token.end)?;
    let len = token.end - token.start;
    // The token's first byte is at `32 - len`. In this form it needs no bounds check.
    let is_negative = window[len.wrapping_neg() % 32] == b'-';
    let (digits, decimals) = decimal(window, len - is_negative as usize)?;
    // A signed number converts in one instruction. The sign comes last, so that "-0" keeps it.
    let value = digits as i64 as f64 / POWERS_OF_TEN[decimals];
    Some(f64::from_bits(value.to_bits() | (is_negative as u64) << 63))
}
