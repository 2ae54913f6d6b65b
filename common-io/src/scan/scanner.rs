//! The scanner, and its reads of single tokens.

use super::super::source::{Buffer, PIECE};
use super::super::{Error, Result};
use super::cursor::Cursor;
use super::integer::{describe, parse_usual, Integer};
use super::stream::{Stream, END, MAX_GAP};
use std::fmt::Display;
use std::io::Read;
use std::ops::{Range, RangeBounds};
use std::str::FromStr;

/// The longest number, leading zeros included.
pub const MAX_NUMBER: usize = PIECE;

/// Reads numbers, words and lines from a stream, and checks them.
///
/// [`read`](Self::read) and [`vec`](Self::vec) go by the type alone.
/// [`int`](Self::int), [`word`](Self::word) and [`line`](Self::line) also take
/// a limit, and `what` to call the thing in an error.
///
/// Every read but [`raw_line`](Self::raw_line) first passes over blanks, blank
/// lines included. A wrong token stays unread. Time is linear in the input, and
/// memory is about 80 KiB plus a few times the longest word or line.
///
/// Line ends of any system, no-break spaces, a byte order mark, UTF-16 with
/// such a mark and a final Ctrl-Z all read as the clean text would.
pub struct Scanner<'a> {
    pub(super) stream: Stream<'a>,
}

impl<'a> Scanner<'a> {
    /// A scanner over `reader`, which needs no buffering of its own.
    pub fn new(reader: impl Read + 'a) -> Self {
        let reader = Box::new(reader);
        Scanner { stream: Stream { reader, buffer: Buffer::new(), cursor: Cursor::START } }
    }

    /// Reads a decimal integer, with an optional sign, that lies in `range`.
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
        let Stream { buffer, cursor, .. } = &mut self.stream;
        let value = match cursor.peek_digit() {
            Some(digit) => T::try_from(digit as i128).ok(),
            None => cursor.peek(buffer).and_then(|token| parse_usual(&buffer.bytes, token)),
        };
        match value {
            Some(value) if range.contains(&value) => {
                cursor.advance();
                Ok(value)
            }
            _ => self.unusual_int(what, range),
        }
    }

    /// The slow way of [`Scanner::int`], for a token that is far away, long or wrong.
    #[cold]
    fn unusual_int<T: Integer>(&mut self, what: &str, range: impl RangeBounds<T>) -> Result<T> {
        let token = self.stream.peek(Buffer::next_blank, MAX_NUMBER)?;
        match self.parse(token.clone(), MAX_NUMBER) {
            Some(value) if range.contains(&value) => {
                self.stream.take(token);
                Ok(value)
            }
            _ => Err(self.stream.expected(&format!("{what} ({})", describe(&range)), token)),
        }
    }

    /// Reads a token of at most `max_len` bytes as `str::parse` does.
    #[inline]
    pub(super) fn parsed<T: FromStr>(&mut self, what: &str, max_len: usize) -> Result<T> {
        let near = self.stream.cursor.peek(&self.stream.buffer);
        if let Some(value) = near.and_then(|token| self.parse(token, max_len)) {
            self.stream.cursor.advance();
            return Ok(value);
        }
        let token = self.stream.peek(Buffer::next_blank, max_len)?;
        let value = self.parse(token.clone(), max_len);
        let value = value.ok_or_else(|| self.stream.expected(what, token.clone()))?;
        self.stream.take(token);
        Ok(value)
    }

    /// The value of a `token` in the buffer, if it has one and is not too long.
    fn parse<T: FromStr>(&self, token: Range<usize>, max_len: usize) -> Option<T> {
        if token.is_empty() || token.len() > max_len {
            return None;
        }
        std::str::from_utf8(&self.stream.buffer.bytes[token]).ok()?.parse().ok()
    }

    /// Reads a run of at most `max_len` bytes that are not blank.
    ///
    /// ```
    /// let mut input = common_io::Scanner::new(" #..#\n".as_bytes());
    /// assert_eq!(input.word("a row", 1_000_000).unwrap(), b"#..#");
    /// ```
    #[inline(always)]
    pub fn word(&mut self, what: &str, max_len: usize) -> Result<&[u8]> {
        match self.stream.cursor.peek(&self.stream.buffer) {
            Some(token) if token.len() <= max_len => {
                self.stream.cursor.advance();
                Ok(&self.stream.buffer.bytes[token])
            }
            _ => self.far_word(what, max_len),
        }
    }

    /// The slow way of [`Scanner::word`], for a token that is far away or too long.
    #[cold]
    fn far_word(&mut self, what: &str, max_len: usize) -> Result<&[u8]> {
        let token = self.stream.peek(Buffer::next_blank, max_len)?;
        self.take_text(what, token, max_len)
    }

    /// Moves past a word or a line, unless it is missing or too long.
    pub(super) fn take_text(
        &mut self,
        what: &str,
        span: Range<usize>,
        max_len: usize,
    ) -> Result<&[u8]> {
        if (1..=max_len).contains(&span.len()) {
            Ok(self.stream.take(span))
        } else if max_len == usize::MAX {
            Err(self.stream.expected(what, span))
        } else {
            Err(self.stream.expected(&format!("{what} (at most {max_len} bytes)"), span))
        }
    }

    /// Passes over `count` numbers without working out their values. They must
    /// be all digits: a sign is an error, like any other byte.
    ///
    /// ```
    /// let mut input = common_io::Scanner::new("10 20\n30 40".as_bytes());
    /// input.skip_numbers("a cell", 3).unwrap();
    /// assert_eq!(input.int("a cell", 0..), Ok(40));
    /// ```
    pub fn skip_numbers(&mut self, what: &str, mut count: usize) -> Result<()> {
        while count > 0 {
            let Stream { buffer, cursor, .. } = &mut self.stream;
            // The index vouches for digits, and a short text for their lengths.
            if !buffer.index.has_others && buffer.len - cursor.position() <= MAX_NUMBER {
                let (passed, end) = buffer.index.pass_tokens(cursor.position(), count);
                cursor.move_to(end);
                count -= passed;
            }
            if count > 0 {
                self.skip_number(what)?;
                count -= 1;
            }
        }
        Ok(())
    }

    /// The slow way of [`Scanner::skip_numbers`], for one number.
    fn skip_number(&mut self, what: &str) -> Result<()> {
        let token = self.stream.peek(Buffer::next_blank, MAX_NUMBER)?;
        let bytes = &self.stream.buffer.bytes[token.clone()];
        if !(1..=MAX_NUMBER).contains(&bytes.len()) || !bytes.iter().all(u8::is_ascii_digit) {
            return Err(self.stream.expected(&format!("{what} (a number)"), token));
        }
        self.stream.take(token);
        Ok(())
    }

    /// Whether anything but blanks remains. It reads nothing, not even those.
    ///
    /// ```
    /// let mut input = common_io::Scanner::new("1 2\n3\n\n".as_bytes());
    /// let mut sum = 0;
    /// while input.has_more()? {
    ///     sum += input.read::<i32>()?;
    /// }
    /// assert_eq!(sum, 6);
    /// # Ok::<(), common_io::Error>(())
    /// ```
    #[inline]
    pub fn has_more(&mut self) -> Result<bool> {
        let Stream { buffer, cursor, .. } = &mut self.stream;
        if cursor.peek(buffer).is_some() || buffer.has_token_after(cursor.position()) {
            return Ok(true);
        }
        let gap = self.stream.gap(MAX_GAP)?;
        Ok(self.stream.cursor.position() + gap < self.stream.buffer.len)
    }

    /// Succeeds if only blanks remain. Otherwise the error shows what does.
    pub fn end(&mut self) -> Result<()> {
        match self.stream.peek(Buffer::next_blank, PIECE)? {
            token if token.is_empty() => Ok(()),
            token => Err(self.stream.expected(END, token)),
        }
    }

    /// The line of what was just read, counted from 1.
    pub fn line_number(&self) -> u64 {
        self.stream.buffer.line_at(self.stream.cursor.position()).max(1)
    }

    /// An error at the line of what was just read, for a rule that the caller
    /// checks itself.
    pub fn error(&self, cause: impl Display) -> Error {
        self.stream.error_at(self.stream.cursor.position(), &cause.to_string())
    }
}
