//! Decimal text to integers, sixteen digits a step.

use super::vector::last_digits;
use std::convert::TryFrom;
use std::fmt::Display;
use std::ops::{Bound, RangeBounds, Sub};
use std::str::FromStr;

/// A primitive integer type, from `u8` and `i8` to `u128` and `i128`.
pub trait Integer: Copy + Ord + Display + FromStr + TryFrom<i128> + Sealed {}

/// Other crates cannot name this trait, so both are free to change.
pub trait Sealed: Sized + From<bool> + Sub<Output = Self> {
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

/// Parses the last `len` bytes of `text` if they are the usual kind of token:
/// an optional minus, then digits that fit 64 bits. `None` means "ask `str::parse`".
#[inline(always)]
pub fn parse_usual<T: Integer>(text: &[u8], len: usize) -> Option<T> {
    let window = &text[text.len().checked_sub(32)?..];
    let negative = T::try_from(-1).is_ok() && *window.get(32usize.wrapping_sub(len))? == b'-';
    let value = match len.wrapping_sub(negative as usize) {
        len @ 1..=16 => last_digits(&window[16..], len)?,
        len @ 17..=32 => last_digits(window, len - 16)?
            .checked_mul(10u64.pow(16))?
            .checked_add(last_digits(&window[16..], 16)?)?,
        _ => return None,
    } as i128;
    T::try_from(if negative { -value } else { value }).ok()
}

/// Words for the values in `range`, such as "1 to 100".
pub fn describe<T: Integer>(range: &impl RangeBounds<T>) -> String {
    let (min, max) = T::LIMITS;
    let previous = |value: T| value - T::from(value > min);
    let low = if let Bound::Included(&low) = range.start_bound() { low } else { min };
    let high = match range.end_bound() {
        Bound::Included(&high) => high,
        Bound::Excluded(&end) => previous(end),
        Bound::Unbounded => max,
    };
    if low == high {
        return low.to_string();
    }
    format!("{low} {} {high}", if low == previous(high) { "or" } else { "to" })
}
