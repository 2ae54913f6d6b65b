//! A cursor over the token starts of the buffer.

use super::buffer::{Buffer, PIECE};
use super::error::{quote, Error, Result};
use super::index::{is_blank, BLOCK};
use super::integer::{self, Integer, WINDOW};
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
    /// The block of the index that the cursor is in.
    block: usize,
    /// The token starts of that block that are still unread.
    starts: u64,
}

impl<'a> Scanner<'a> {
    /// A scanner over `reader`, which needs no buffering of its own.
    pub fn new(reader: impl Read + 'a) -> Self {
        Scanner {
            buffer: Buffer::new(Box::new(reader)),
            block: 0,
            starts: 0,
        }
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
        if self.starts != 0 || self.next_block() {
            let at = self.position();
            let value = integer::parse_short(&self.buffer.bytes[at..at + WINDOW]);
            if let Some(value) = value.filter(|value| range.contains(value)) {
                self.consume();
                return Ok(value);
            }
        }
        self.unusual_int(what, range)
    }

    #[cold]
    fn unusual_int<T: Integer>(&mut self, what: &str, range: impl RangeBounds<T>) -> Result<T> {
        let value = self.peek(is_blank, PIECE)?;
        match value.and_then(|span| integer::parse(&self.buffer.bytes[span])) {
            Some(value) if range.contains(&value) => {
                self.consume();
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
                self.consume();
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
                self.block = span.end / BLOCK;
                self.starts = self.buffer.index.blocks[self.block].starts;
                self.starts &= u64::MAX << (span.end % BLOCK);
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
                let blocks = &self.buffer.index.blocks;
                let read = self.tokens_read();
                let jump = count.min(blocks[blocks.len() - 1].tokens - read);
                (self.block, self.starts) = self.locate(read + jump - 1);
                count -= jump;
            } else {
                match self.peek(is_blank, PIECE)? {
                    Some(span)
                        if self.buffer.bytes[span.clone()]
                            .iter()
                            .all(u8::is_ascii_digit) => {}
                    _ => return Err(self.expected(format_args!("{what} (a number)"))),
                }
                count -= 1;
            }
            self.consume();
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
        let last = self.tokens_read().checked_sub(1).map(|n| self.locate(n));
        let at = last.map_or(0, |(block, starts)| offset(block, starts));
        self.buffer.line_at(at)
    }

    /// An error at the line of what was just read, for a rule that the caller
    /// checks itself.
    #[cold]
    pub fn error(&self, cause: impl Display) -> Error {
        Error::new(self.line_number(), cause)
    }

    /// An error that shows the next token, after a `seek`.
    #[cold]
    fn expected(&self, what: impl Display) -> Error {
        let (at, found) = if self.starts == 0 {
            (self.buffer.len - 1, "the end of the input".to_string())
        } else {
            let rest = &self.buffer.bytes[self.position()..self.buffer.len];
            let len = rest.iter().take_while(|&&b| !is_blank(b)).count();
            (self.position(), quote(&rest[..len]))
        };
        let line = self.buffer.line_at(at);
        Error::new(line, format_args!("expected {what}, found {found}"))
    }

    /// Where the next token starts, if `starts` is not zero.
    #[inline]
    fn position(&self) -> usize {
        offset(self.block, self.starts)
    }

    #[inline]
    fn consume(&mut self) {
        self.starts &= self.starts - 1;
    }

    /// How many of the buffer's tokens are behind the cursor.
    fn tokens_read(&self) -> usize {
        let block = self.buffer.index.blocks.get(self.block);
        block.map_or(0, |block| block.tokens - self.starts.count_ones() as usize)
    }

    /// The cursor that has `before` of the buffer's tokens behind it.
    fn locate(&self, before: usize) -> (usize, u64) {
        let blocks = &self.buffer.index.blocks;
        let block = blocks.partition_point(|block| block.tokens <= before);
        let mut starts = blocks[block].starts;
        for _ in blocks[block].tokens - starts.count_ones() as usize..before {
            starts &= starts - 1;
        }
        (block, starts)
    }

    /// Moves to the buffer's next block that starts a token, if there is one.
    #[inline]
    fn next_block(&mut self) -> bool {
        while let Some(block) = self.buffer.index.blocks.get(self.block + 1) {
            (self.block, self.starts) = (self.block + 1, block.starts);
            if self.starts != 0 {
                return true;
            }
        }
        false
    }

    /// Moves to the next token of the input, if there is one.
    fn seek(&mut self) -> Result<bool> {
        let mut gap = 0;
        while self.starts == 0 && !self.next_block() {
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
            let start = self.position();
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
        (self.block, self.starts) = (0, 0);
        if let Err(error) = self.buffer.refill(keep, ends, limit) {
            self.buffer.index.blocks.clear();
            return Err(self.error(format_args!("cannot read the input: {error}")));
        }
        self.starts = self.buffer.index.blocks[0].starts;
        Ok(())
    }
}

/// The byte of the buffer that the lowest of a block's `starts` stands for.
#[inline]
fn offset(block: usize, starts: u64) -> usize {
    block * BLOCK + starts.trailing_zeros() as usize
}
