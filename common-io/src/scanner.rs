//! The checked reads that solutions call.

use super::buffer::{Buffer, PIECE};
use super::cursor::Cursor;
use super::error::{quote, Error, Result};
use super::index::is_blank;
use super::integer::{self, Integer};
use std::fmt::Display;
use std::io::Read;
use std::ops::{Range, RangeBounds};

/// More blanks in a row than this are taken to be endless.
const MAX_GAP: usize = 64 << 20;

/// Reads integers, words and lines from a stream, and checks them.
///
/// Every method first passes over blanks, blank lines included. `what` names
/// the thing expected, for the error message. A read that finds the wrong thing
/// leaves it unread. Time is linear in the input, and memory is about 80 KiB
/// plus the longest word or line.
///
/// Line ends of any system, no-break spaces, a byte order mark, UTF-16 with
/// such a mark and a final Ctrl-Z all read as the clean text would.
pub struct Scanner<'a> {
    buffer: Buffer<'a>,
    cursor: Cursor,
}

impl<'a> Scanner<'a> {
    /// A scanner over `reader`, which needs no buffering of its own.
    pub fn new(reader: impl Read + 'a) -> Self {
        Scanner { buffer: Buffer::new(Box::new(reader)), cursor: Cursor::EMPTY }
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
        match self.cursor.peek_int(&self.buffer) {
            Some(value) if range.contains(&value) => {
                self.cursor.consume();
                Ok(value)
            }
            _ => self.unusual_int(what, range),
        }
    }

    #[cold]
    fn unusual_int<T: Integer>(&mut self, what: &str, range: impl RangeBounds<T>) -> Result<T> {
        let value = self.peek(is_blank, PIECE)?;
        match value.and_then(|span| integer::parse(&self.buffer.bytes[span])) {
            Some(value) if range.contains(&value) => {
                self.cursor.consume();
                Ok(value)
            }
            _ => Err(self.expected(format_args!("{what} ({})", integer::describe(&range)))),
        }
    }

    /// Reads a run of at most `max_len` bytes that are not blank.
    ///
    /// ```
    /// let mut input = common_io::Scanner::new(" #..#\n".as_bytes());
    /// assert_eq!(input.word("a row", 1_000_000).unwrap(), b"#..#");
    /// ```
    pub fn word(&mut self, what: &str, max_len: usize) -> Result<&[u8]> {
        match self.peek(is_blank, max_len)? {
            Some(span) => {
                self.cursor.consume();
                Ok(&self.buffer.bytes[span])
            }
            None => Err(self.expected(format_args!("{what} (at most {max_len} bytes)"))),
        }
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
        if let Some(span) = self.peek(|b| b == b'\n', max_len.saturating_add(PIECE))? {
            let padded = self.buffer.bytes[span.clone()].iter().rev();
            let len = span.len() - padded.take_while(|&&b| is_blank(b)).count();
            if len <= max_len {
                self.cursor.move_to(&self.buffer, span.end);
                return Ok(&self.buffer.bytes[span][..len]);
            }
        }
        Err(self.expected(format_args!("{what} (at most {max_len} bytes)")))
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
            if self.seek()? && !self.buffer.index.has_others {
                let index = &self.buffer.index;
                let read = self.cursor.tokens_read(index);
                let jump = count.min(index.blocks[index.blocks.len() - 1].tokens - read);
                self.cursor.move_to(&self.buffer, index.locate(read + jump - 1));
                count -= jump;
            } else {
                match self.peek(is_blank, PIECE)? {
                    Some(span)
                        if self.buffer.bytes[span.clone()].iter().all(u8::is_ascii_digit) => {}
                    _ => return Err(self.expected(format_args!("{what} (a number)"))),
                }
                count -= 1;
            }
            self.cursor.consume();
        }
        Ok(())
    }

    /// Succeeds if only blanks remain. Otherwise the error shows what does.
    pub fn end(&mut self) -> Result<()> {
        if self.seek()? {
            return Err(self.expected("the end of the input"));
        }
        Ok(())
    }

    /// The line of what was just read, counted from 1. It costs a pass over the
    /// buffer, so keep it out of hot loops.
    pub fn line_number(&self) -> u64 {
        let index = &self.buffer.index;
        let last = self.cursor.tokens_read(index).checked_sub(1);
        self.buffer.line_at(last.map_or(0, |last| index.locate(last)))
    }

    /// An error at the line of what was just read, for a rule that the caller
    /// checks itself.
    #[cold]
    pub fn error(&self, cause: impl Display) -> Error {
        Error::new(self.line_number(), cause)
    }

    /// An error that shows the next token, after a `seek`.
    #[cold]
    fn expected(&mut self, what: impl Display) -> Error {
        let (mut at, mut found) = (self.buffer.len - 1, "the end of the input".to_string());
        if self.cursor.advance(&self.buffer) {
            at = self.cursor.position();
            let rest = &self.buffer.bytes[at..self.buffer.len];
            found = quote(rest.split(|&b| is_blank(b)).next().unwrap_or(rest));
        }
        let line = self.buffer.line_at(at);
        Error::new(line, format_args!("expected {what}, found {found}"))
    }

    /// Moves to the next token of the input, if there is one.
    fn seek(&mut self) -> Result<bool> {
        let mut gap = 0;
        while !self.cursor.advance(&self.buffer) {
            if self.buffer.ended {
                return Ok(false);
            } else if gap > MAX_GAP {
                return Err(self.error("expected more input, found over 64 MiB of blanks"));
            }
            self.refill(self.buffer.indexed, is_blank, PIECE)?;
            gap += self.buffer.indexed;
        }
        Ok(true)
    }

    /// The bytes from the next token up to the first that `ends` them, or
    /// `None` if the input is over or they are more than `limit`.
    #[inline]
    fn peek(&mut self, ends: fn(u8) -> bool, limit: usize) -> Result<Option<Range<usize>>> {
        while self.seek()? {
            let start = self.cursor.position();
            let rest = &self.buffer.bytes[start..self.buffer.len];
            match rest.iter().position(|&b| ends(b)) {
                Some(len) if len <= limit => return Ok(Some(start..start + len)),
                None if rest.len() <= limit => self.refill(start, ends, limit)?,
                _ => break,
            }
        }
        Ok(None)
    }

    fn refill(&mut self, keep: usize, ends: fn(u8) -> bool, limit: usize) -> Result<()> {
        self.cursor = Cursor::EMPTY;
        if let Err(error) = self.buffer.refill(keep, ends, limit) {
            self.buffer.index.blocks.clear();
            return Err(self.error(format_args!("cannot read the input: {error}")));
        }
        self.cursor.move_to(&self.buffer, 0);
        Ok(())
    }
}
