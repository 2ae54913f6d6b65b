//! The quick way to read an integer of the usual kind: an optional minus, then digits that fit 64
//! bits. It gives `None` for all else, which means "ask `str::parse`".
//!
//! A number is converted as the last `len` of 32 bytes, so that no branch depends on its length.

use super::*;

impl Scanner<'_> {
    /// Reads the next token if it is near, `parse` knows it, and it fits a `T`.
    ///
    /// Before it moves the window, it looks for a single digit. So a matrix of those needs none.
    /// Every `T` can hold one.
    #[inline(always)]
    pub(super) fn usual_integer<T: TryFrom<i128>, Wide: Into<i128>>(
        &mut self,
        parse: fn(&[u8], usize) -> Option<Wide>,
    ) -> Option<T> {
        if self.ends == 0 && matches!(self.bytes[self.position + 2], b' ' | b'\n') {
            let digit = char::from(self.bytes[self.position + 1]).to_digit(10)?;
            self.position += 2;
            return T::try_from(digit.into()).ok();
        }
        let Range { start, end } = self.near_token()?;
        let wide = parse(self.bytes.get(end.checked_sub(32)?..end)?, end - start)?;
        let value = T::try_from(wide.into()).ok()?;
        self.advance(end);
        Some(value)
    }
}

/// Like [`number`], but a minus may come first.
///
/// The first byte is at `32 - len`. Written as `-len % 32`, that needs no bounds check, and a longer
/// token is declined in any case.
#[inline(always)]
pub fn signed(window: &[u8], len: usize) -> Option<i64> {
    let is_negative = window[len.wrapping_neg() % 32] == b'-';
    let value = i64::try_from(number(window, len - is_negative as usize)?).ok()?;
    Some(if is_negative { -value } else { value })
}

macro_rules! read_integers {
    ($parse:ident: $($int:ty)*) => {$(
        impl Readable for $int {
            #[inline(always)]
            fn read(input: &mut Scanner) -> Result<Self> {
                match input.usual_integer($parse) {
                    Some(value) => Ok(value),
                    None => input.parse_token(&format_args!("an integer ({} to {})", Self::MIN, Self::MAX), MAX_NUMBER),
                }
            }
        }
    )*};
}
read_integers!(number: u8 u16 u32 u64 u128 usize);
read_integers!(signed: i8 i16 i32 i64 i128 isize);
