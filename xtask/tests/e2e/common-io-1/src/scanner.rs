//! The checked reads that solutions call.

use super::buffer::{Buffer, PIECE};
use super::cursor::Cursor;
use super::index::is_blank;
use super::{integer, Error, Integer, Result};
use std::fmt::Display;
use std::io::Read;
use std::ops::{Range, RangeBounds};

/// More blanks in a row than this are taken to be endless.
const MAX_GAP: usize = 64 << 20;
const END: &str = "the end of the input";

/// Reads integers, words and lines from a stream, and checks them.
///
/// Every method first passes over blanks, blank lines included. `what` names
/// the thing expected, for the error message. A read that finds the wrong thing
/// leaves it unread. Time is linear in the input, and memory is about 90 KiB
/// plus a few times the longest word or line.
///
/// Line ends of any system, no-break spaces, a byte order mark, UTF-16 with
/// such a mark and a final Ctrl-Z all read as the clean text would.
pub struct Scanner<'a> {
    reader: Box<dyn Read + 'a>,
    buffer: Buffer,
    cursor: Cursor,
}

impl<'a> Scanner<'a> {
    /// A scanner over `reader`, which needs no buffering of its own.
    pub fn new(reader: impl Read + 'a) -> Self {
        Scanner { reader: Box::new(reader), buffer: Buffer::new(), cursor: Cursor::START }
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
        let value = match self.cursor.peek_int(&self.buffer) {
            Some(value) if range.contains(&value) => value,
            _ => self.peek_any_int(what, range)?,
        };
        self.cursor.consume();
        Ok(value)
    }

    #[cold]
    fn peek_any_int<T: Integer>(&mut self, what: &str, range: impl RangeBounds<T>) -> Result<T> {
        let span = self.peek(is_blank, PIECE)?;
        match String::from_utf8_lossy(&self.buffer.bytes[span.clone()]).parse() {
            Ok(value) if range.contains(&value) && span.len() <= PIECE => Ok(value),
            _ => Err(self.expected(&format!("{what} ({})", integer::describe(&range)), span)),
        }
    }

    /// Reads a run of at most `max_len` bytes that are not blank.
    ///
    /// ```
    /// let mut input = common_io::Scanner::new(" #..#\n".as_bytes());
    /// assert_eq!(input.word("a row", 1_000_000).unwrap(), b"#..#");
    /// ```
    pub fn word(&mut self, what: &str, max_len: usize) -> Result<&[u8]> {
        let span = self.peek(is_blank, max_len)?;
        self.take(what, span, max_len)
    }

    /// Reads from the next token to the last one on its line: at most
    /// `max_len` bytes, never none.
    ///
    /// ```
    /// let mut input = common_io::Scanner::new("1\r\n\r\n Ada  Lovelace \r\n".as_bytes());
    /// assert_eq!(input.int("a count", 1..), Ok(1));
    /// assert_eq!(input.line("a name", 80).unwrap(), b"Ada  Lovelace");
    /// ```
    pub fn line(&mut self, what: &str, max_len: usize) -> Result<&[u8]> {
        // The blanks that end a line do not count towards its length.
        let limit = max_len.saturating_add(PIECE);
        let mut span = self.peek(|b| b == b'\n', limit)?;
        while (1..=limit).contains(&span.len()) && is_blank(self.buffer.bytes[span.end - 1]) {
            span.end -= 1;
        }
        self.take(what, span, max_len)
    }

    fn take(&mut self, what: &str, span: Range<usize>, max_len: usize) -> Result<&[u8]> {
        if span.is_empty() || span.len() > max_len {
            return Err(self.expected(&format!("{what} (at most {max_len} bytes)"), span));
        }
        self.cursor.move_to(&self.buffer, span.end);
        Ok(&self.buffer.bytes[span])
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
        loop {
            count -= self.cursor.jump(&self.buffer, count);
            if count == 0 {
                return Ok(());
            }
            let span = self.peek(is_blank, PIECE)?;
            let is_number = self.buffer.bytes[span.clone()].iter().all(u8::is_ascii_digit);
            if !is_number || span.is_empty() || span.len() > PIECE {
                return Err(self.expected(&format!("{what} (a number)"), span));
            }
            self.cursor.consume();
            count -= 1;
        }
    }

    /// Succeeds if only blanks remain. Otherwise the error shows what does.
    pub fn end(&mut self) -> Result<()> {
        let span = self.peek(is_blank, PIECE)?;
        span.is_empty().then_some(()).ok_or_else(|| self.expected(END, span))
    }

    /// The line of what was just read, counted from 1. It costs a pass over the
    /// buffer, so keep it out of hot loops.
    pub fn line_number(&self) -> u64 {
        let read = &self.buffer.bytes[..self.cursor.position().min(self.buffer.len)];
        self.buffer.line_at(read.iter().rposition(|&b| !is_blank(b)).unwrap_or(0))
    }

    /// An error at the line of what was just read, for a rule that the caller
    /// checks itself.
    pub fn error(&self, cause: impl Display) -> Error {
        Error(format!("line {}: {cause}", self.line_number()))
    }

    /// An error that shows `span` in a form that is short and safe for a terminal.
    fn expected(&self, what: &str, span: Range<usize>) -> Error {
        let (line, text) = (self.buffer.line_at(span.start), &self.buffer.bytes[span]);
        let found = match text.len() {
            0 => END.into(),
            1..=24 => format!("\"{}\"", text.escape_ascii()),
            _ => format!("\"{}...\"", text[..24].escape_ascii()),
        };
        Error(format!("line {line}: expected {what}, found {found}"))
    }

    /// The bytes from the next token up to the first that `ends` them. They are
    /// none at the end of the input, and may be cut short once past `limit`.
    #[inline]
    fn peek(&mut self, ends: fn(u8) -> bool, limit: usize) -> Result<Range<usize>> {
        let mut gap = 0;
        while gap <= MAX_GAP {
            self.cursor.advance(&self.buffer);
            let start = self.cursor.position().min(self.buffer.len);
            let rest = &self.buffer.bytes[start..self.buffer.len];
            let len = rest.iter().position(|&b| ends(b));
            if len.is_some() || rest.len() > limit || self.buffer.ended {
                return Ok(start..start + len.unwrap_or(rest.len()));
            }
            gap += start;
            let result = self.buffer.refill(start, &mut self.reader);
            self.cursor.move_to(&self.buffer, 0);
            result.map_err(|error| self.error(format!("cannot read the input: {error}")))?;
        }
        Err(self.error("expected more input, found over 64 MiB of blanks"))
    }
}
