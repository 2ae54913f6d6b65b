//! Decimal text to integers, eight digits a step.

use super::index::{is_blank, word_at};
use std::convert::TryFrom;
use std::fmt::Display;
use std::ops::{Bound, RangeBounds};
use std::str::FromStr;

/// How many bytes [`parse_short`] looks at.
pub const WINDOW: usize = 32;

/// A primitive integer type, from `u8` and `i8` to `u128` and `i128`.
pub trait Integer: Primitive {}

/// Other crates cannot name this trait, so it is free to change.
pub trait Primitive: Copy + Ord + Display + FromStr + TryFrom<i128> {
    const MIN: Self;
    const MAX: Self;
    fn previous(self) -> Self;
}

macro_rules! integers {
    ($($int:ty)*) => {$(
        impl Integer for $int {}
        impl Primitive for $int {
            const MIN: Self = <$int>::MIN;
            const MAX: Self = <$int>::MAX;
            fn previous(self) -> Self {
                self.saturating_sub(1)
            }
        }
    )*};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

/// Parses the token that starts `window` if it is the usual kind: an optional
/// minus and digits that fit 64 bits. `None` means "ask [`parse`]".
#[inline(always)]
pub fn parse_short<T: Integer>(window: &[u8]) -> Option<T> {
    const POWERS: [u64; 9] = [
        1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000,
    ];
    if is_blank(window[1]) && window[0].is_ascii_digit() {
        return T::try_from((window[0] - b'0') as i128).ok();
    }
    let negative = T::try_from(-1).is_ok() && window[0] == b'-';
    let digits = &window[negative as usize..];
    let (mut value, mut len) = leading_digits(word_at(digits, 0));
    for at in [8, 16] {
        if len == at {
            let (low, more) = leading_digits(word_at(digits, at));
            value = value.checked_mul(POWERS[more])?.checked_add(low)?;
            len += more;
        }
    }
    if len == 0 || !is_blank(digits[len]) {
        return None;
    }
    T::try_from(value as i128 * (1 - 2 * negative as i128)).ok()
}

/// The value and the count of the digits that `word` starts with.
///
/// The digits are shifted to the top, behind zeros. Three multiplications then
/// join neighbours into pairs, pairs into fours and fours into the whole.
#[inline(always)]
fn leading_digits(word: u64) -> (u64, usize) {
    let word = word ^ 0x3030_3030_3030_3030;
    let above_nine = (word.wrapping_add(0x7676_7676_7676_7676) | word) & 0x8080_8080_8080_8080;
    let len = above_nine.trailing_zeros() / 8;
    let ones = word.checked_shl(64 - 8 * len).unwrap_or(0);
    let twos = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(10000 << 32 | 1) >> 32, len as usize)
}

/// Parses any token: an optional sign, then digits.
pub fn parse<T: Integer>(token: &[u8]) -> Option<T> {
    let text = std::str::from_utf8(token).ok()?;
    // Through i128, so that "-0" is zero for unsigned types too.
    let signed = || T::try_from(text.parse().ok()?).ok();
    text.parse().ok().or_else(signed)
}

/// Words for the values in `range`, such as "1 to 100".
pub fn describe<T: Integer>(range: &impl RangeBounds<T>) -> String {
    let low = match range.start_bound() {
        Bound::Included(&low) | Bound::Excluded(&low) => low,
        Bound::Unbounded => T::MIN,
    };
    let high = match range.end_bound() {
        Bound::Included(&high) => high,
        Bound::Excluded(&end) => end.previous(),
        Bound::Unbounded => T::MAX,
    };
    if low == high {
        return low.to_string();
    }
    let link = if low == high.previous() { "or" } else { "to" };
    format!("{low} {link} {high}")
}
