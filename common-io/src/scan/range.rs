//! Reads an integer that must lie in a range, and has the words for that range in an error.

use super::integer::signed;
use super::*;
use std::ops::{Add, Bound, RangeBounds, Sub};

/// A primitive integer type, from `u8` and `i8` to `u128` and `i128`.
pub trait Integer:
    Copy
    + Ord
    + Display
    + FromStr
    + TryFrom<i128>
    + From<bool>
    + Add<Output = Self>
    + Sub<Output = Self>
{
    #[doc(hidden)]
    fn limits() -> Limits<Self>;
    #[doc(hidden)]
    fn read_usual(input: &mut Scanner) -> Option<Self>;
}

/// A type's smallest and largest value. Other crates cannot name this, so they cannot implement
/// [`Integer`].
pub struct Limits<T>(T, T);

macro_rules! integers {
    ($parse:ident: $($int:ty)*) => {$(
        impl Integer for $int {
            fn limits() -> Limits<Self> {
                Limits(Self::MIN, Self::MAX)
            }
            #[inline(always)]
            fn read_usual(input: &mut Scanner) -> Option<Self> {
                input.usual_integer($parse)
            }
        }
    )*};
}
integers!(number: u8 u16 u32 u64 u128 usize);
integers!(signed: i8 i16 i32 i64 i128 isize);

impl Scanner<'_> {
    /// Reads a decimal integer, with an optional sign, that lies in `range`. One outside it stays
    /// unread.
    ///
    /// ```
    /// let mut input = common_io::Scanner::new("7 -9000000000 256".as_bytes());
    /// assert_eq!(input.int("a digit", 0..10), Ok(7));
    /// assert_eq!(input.int::<i64>("a sum", ..), Ok(-9_000_000_000));
    /// assert_eq!(
    ///     input.int::<u8>("a byte", ..).unwrap_err().to_string(),
    ///     r#"line 1: expected a byte (0 to 255), found "256""#
    /// );
    /// ```
    #[inline(always)]
    pub fn int<T: Integer>(&mut self, what: &str, range: impl RangeBounds<T>) -> Result<T> {
        let position = self.position;
        if let Some(value) = T::read_usual(self).filter(|value| range.contains(value)) {
            return Ok(value);
        }
        (self.position, self.ends) = (position, 0);
        self.unusual_int(what, range)
    }

    /// The slow way of [`Scanner::int`], for a token that is far away, long or wrong.
    #[cold]
    fn unusual_int<T: Integer>(&mut self, what: &str, range: impl RangeBounds<T>) -> Result<T> {
        let token = self.peek(blanks, MAX_NUMBER)?;
        let text = std::str::from_utf8(&self.bytes[token.clone()]).unwrap_or("");
        match text.parse() {
            Ok(value) if text.len() <= MAX_NUMBER && range.contains(&value) => {
                self.advance(token.end);
                Ok(value)
            }
            _ => Err(self.expected(&format!("{what} ({})", describe(&range)), token)),
        }
    }
}

/// Words for the values in `range`, such as "1 to 100".
fn describe<T: Integer>(range: &impl RangeBounds<T>) -> String {
    let Limits(min, max) = T::limits();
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
        Some((low, high)) if low == high => low.to_string(),
        Some((low, high)) if low < high => {
            format!("{low} {} {high}", if low + one == high { "or" } else { "to" })
        }
        _ => "no value is allowed".into(),
    }
}
