//! Finds the next token or line however far away it is, reading no more of the
//! input than that takes.

use super::super::source::{Buffer, PIECE};
use super::super::{Error, Result};
use super::cursor::Cursor;
use std::io::Read;
use std::ops::Range;

/// More blanks in a row than this are taken to be endless.
pub const MAX_GAP: usize = 64 << 20;
/// How much of a wrong token an error shows.
const MAX_SHOWN: usize = 24;
/// What an error calls the place after the last token.
pub const END: &str = "the end of the input";

/// Gives the next place of some kind in the buffer, or else the text's end.
pub type Finder = fn(&Buffer, usize) -> usize;

/// The input: where it comes from, the part in hand, and how far that has been read.
pub struct Stream<'a> {
    pub reader: Box<dyn Read + 'a>,
    pub buffer: Buffer,
    pub cursor: Cursor,
}

impl Stream<'_> {
    /// The bytes from the next token up to what `find_end` finds. They are none
    /// at the end of the input, and may be cut short once past `limit`.
    pub fn peek(&mut self, find_end: Finder, limit: usize) -> Result<Range<usize>> {
        let gap = self.gap(PIECE)?;
        self.span(gap, find_end, limit)
    }

    /// How many blanks lie ahead. To bound memory, a run of more than `max_kept`
    /// is passed over for good, but for its last blank, which may be the CR of a CRLF.
    pub fn gap(&mut self, max_kept: usize) -> Result<usize> {
        let mut passed = 0;
        loop {
            let blanks = self.span(0, Buffer::next_token, max_kept)?;
            passed += blanks.len();
            if passed > MAX_GAP {
                let cause = "expected more input, found over 64 MiB of blanks";
                return Err(self.error_at(blanks.end, cause));
            }
            if blanks.len() <= max_kept {
                return Ok(blanks.len());
            }
            self.cursor.move_to(blanks.end - 1);
        }
    }

    /// The bytes from `offset` past the cursor up to what `find_end` finds. They
    /// may be cut short once past `limit`.
    pub fn span(&mut self, offset: usize, find_end: Finder, limit: usize) -> Result<Range<usize>> {
        let mut len = 0;
        loop {
            let position = self.cursor.position();
            let start = position + offset;
            let end = find_end(&self.buffer, start + len);
            len = end - start;
            if end < self.buffer.len || self.buffer.ended || len > limit {
                return Ok(start..end);
            }
            self.cursor.move_to(0);
            if let Err(cause) = self.buffer.refill(position, &mut self.reader) {
                let cause = format!("cannot read the input: {cause}");
                return Err(self.error_at(self.buffer.len, &cause));
            }
        }
    }

    /// Moves past `span`, and gives its bytes.
    pub fn take(&mut self, span: Range<usize>) -> &[u8] {
        self.cursor.move_to(span.end);
        &self.buffer.bytes[span]
    }

    /// An error that shows `span` in a form that is short and safe for a terminal.
    pub fn expected(&self, what: &str, span: Range<usize>) -> Error {
        let text = &self.buffer.bytes[span.clone()];
        let found = match text.len() {
            0 => END.into(),
            1..=MAX_SHOWN => format!("\"{}\"", text.escape_ascii()),
            _ => format!("\"{}...\"", text[..MAX_SHOWN].escape_ascii()),
        };
        self.error_at(span.start, &format!("expected {what}, found {found}"))
    }

    /// An error at the line that holds byte `at` of the buffer.
    pub fn error_at(&self, at: usize, cause: &str) -> Error {
        // `judge` sets this `cfg` when it runs a failed case again, to find the line that read.
        // No bundle holds such code.
        #[cfg(xtask_diagnosis)]
        let cause =
            format!("{cause}\nthe read failed at:\n{}", std::backtrace::Backtrace::capture());
        Error(format!("line {}: {cause}", self.buffer.line_at(at).max(1)))
    }
}
