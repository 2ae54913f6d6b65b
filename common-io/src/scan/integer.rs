//! The integer types that a scanner reads: their quick conversion from text, and the words for a
//! range of them in an error.

use super::super::vector::number;
use std::convert::TryFrom;
use std::fmt::Display;
use std::ops::{Add, Bound, Range, RangeBounds, Sub};
use std::str::FromStr;

/// A primitive integer type, from `u8` and `i8` to `u128` and `i128`.
pub trait Integer: Copy + Ord + Display + FromStr + TryFrom<i128> + Sealed {}

/// Other crates cannot name this trait, so they cannot implement [`Integer`].
pub trait Sealed: From<bool> + Add<Output = Self> + Sub<Output = Self> {
    /// Its smallest and its largest value.
    const LIMITS: (Self, Self);
}

macro_rules! integers {
    ($($int:ident)*) => {$(
        impl Integer for $int {}
        impl Sealed for $int {
            const LIMITS: (Self, Self) = ($int::MIN, $int::MAX);
        }
    )*};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

/// The value of `text[token]` if that is the usual kind of integer: an optional
/// minus, then digits that fit 64 bits. It is read as the end of a window of 32 bytes.
/// `None` means "ask `str::parse`".
///
/// The token's first byte is at `32 - len` in the window. Written as `-len % 32`, that needs no
/// bounds check, and a longer token is declined in any case.
#[inline(always)]
pub fn parse_usual<T: Integer>(text: &[u8], token: Range<usize>) -> Option<T> {
    let window = text.get(token.end.checked_sub(32)?..token.end)?;
    let len = token.end - token.start;
    let is_unsigned = T::try_from(-1).is_err();
    if is_unsigned {
        return T::try_from(number(window, len)? as i128).ok();
    }
    let is_negative = window[len.wrapping_neg() % 32] == b'-';
    let value = i64::try_from(number(window, len - is_negative as usize)?).ok()?;
    T::try_from(if is_negative { -value } else { value } as i128).ok()
}

/// Words for the values in `range`, such as "1 to 100".
pub fn describe<T: Integer>(range: &impl RangeBounds<T>) -> String {
    let (min, max) = T::LIMITS;
    let one = T::from(true);
    let low = match range.start_bound() {
        Bound::Included(&low) => Some(low),
        Bound::Excluded(&before) => (before < max).then(|| before + one),
        Bound::Unbounded => Some(min),
    };
    let high = match range.end_bound() {
        Bound::Included(&high) => Some(high),
        Bound::Excluded(&after) => (after > min).then(|| after - one),
        Bound::Unbounded => Some(max),
    };
    match low.zip(high) {
        Some((low, high)) if low == high => format!("{low}"),
        Some((low, high)) if low < high => {
            format!("{low} {} {high}", if low + one == high { "or" } else { "to" })
        }
        _ => "no value is allowed".into(),
    }
}
