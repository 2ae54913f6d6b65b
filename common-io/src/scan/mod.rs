//! The scanner, and how it finds the next token. The other files here read values with that.
//!
//! The quick way looks at a *window* of 64 bytes, with a bit for each:
//!
//! ```text
//! text     12 345 6
//! starts   1..1...1
//! ends     ..1...1.      the last token may go on beyond the window
//! ```
//!
//! The lowest bits of `starts` and `ends` give the next token, and clearing them moves past it. So
//! finding a token never waits for parsing the last.
//!
//! A token that is far away or long needs the slow way, [`Scanner::span`]. That also fetches more
//! of the input, but never more than it needs, since a dialogue would wait for ever.

mod float;
mod integer;
mod lines;
mod range;
mod readable;
mod skip;
mod tokens;

pub use self::range::Integer;
pub use self::readable::Usize1;

use super::decode::{Decoded, Decoder};
use super::vector::{blanks, number, BLOCK};
use super::{Error, Result};
use std::cell::Cell;
use std::convert::TryFrom;
use std::fmt::Display;
use std::io::{ErrorKind, Read};
use std::ops::Range;
use std::str::FromStr;

/// How many bytes one read asks for.
const PIECE: usize = 64 << 10;
/// The longest number, leading zeros included.
const MAX_NUMBER: usize = PIECE;
/// More blanks in a row than this are taken to be endless.
const MAX_GAP: usize = 64 << 20;
/// How much of a wrong token an error shows.
const MAX_SHOWN: usize = 24;

/// Reads numbers, words and lines from a stream, and checks them.
///
/// [`read`](Self::read) and [`vec`](Self::vec) go by the type alone.
/// [`int`](Self::int), [`word`](Self::word) and [`line`](Self::line) also take
/// a limit, and `what` to call the thing in an error.
///
/// Every read but [`raw_line`](Self::raw_line) first passes over blanks, blank
/// lines included. A wrong token stays unread. Time is linear in the input, and
/// memory is about 64 KiB plus a few times the longest word, line or run of blanks.
pub struct Scanner<'a> {
    reader: Box<dyn Read + 'a>,
    /// The text in hand, then a block of padding. No token ends in that, so the last one always
    /// looks unfinished, as it may well be.
    bytes: Vec<u8>,
    /// The length of that text.
    len: usize,
    /// The input has nothing after the text.
    has_ended: bool,
    /// Where the last thing read ends.
    position: usize,
    /// A place that is not past `position`, and the number of its line.
    counted: Cell<(usize, u64)>,
    /// Up to here, the text after `position` is known to be blank.
    blank_until: usize,
    /// Where the window starts in the text. In each mask, bit `i` stands for byte `base + i`.
    base: usize,
    /// Where its unread tokens start.
    starts: u64,
    /// Where its unread tokens end. One that runs out of the window has no bit.
    ends: u64,
}

/// A type that [`Scanner::read`] can read.
///
/// | Type | Reads |
/// |---|---|
/// | Any integer, `f32`, `f64`, `char` | A token, as `str::parse` does |
/// | `String`, `Vec<u8>`, `Vec<char>` | A word |
/// | [`Usize1`] | An index that counts from 1 |
/// | Tuples of up to eight, arrays | Each part in turn |
///
/// ```
/// use common_io::{Readable, Result, Scanner};
///
/// struct Point { x: f64, y: f64 }
///
/// impl Readable for Point {
///     fn read(input: &mut Scanner) -> Result<Self> {
///         Ok(Point { x: input.read()?, y: input.read()? })
///     }
/// }
///
/// let points: Vec<Point> = Scanner::new("0 0\n3 4e0".as_bytes()).vec(2)?;
/// assert_eq!(points[1].x.hypot(points[1].y), 5.0);
/// # Ok::<(), common_io::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not `Readable`; if it has `FromStr`, write `input.parsed()`"
)]
pub trait Readable: Sized {
    /// Reads one value.
    fn read(input: &mut Scanner) -> Result<Self>;
}

impl<'a> Scanner<'a> {
    /// A scanner over `reader`, which needs no buffering of its own.
    ///
    /// Line ends of any system, no-break spaces, a byte order mark, UTF-16 with
    /// such a mark and a final Ctrl-Z all read as the clean text would.
    pub fn new(reader: impl Read + 'a) -> Self {
        Scanner::plain(Box::new(Decoded(reader, Decoder::default())))
    }

    /// A scanner without the decoder. Its text opens with the end of a line 0, so that line 1 is
    /// no special case. It has spare room for a token that a piece cuts in two.
    pub(super) fn plain(reader: Box<dyn Read + 'a>) -> Self {
        Scanner {
            reader,
            bytes: vec![b'\n'; PIECE + 1024],
            len: 1,
            has_ended: false,
            position: 0,
            counted: Cell::default(),
            blank_until: 0,
            base: 0,
            starts: 0,
            ends: 0,
        }
    }

    /// Reads a value of any [`Readable`] type.
    ///
    /// ```
    /// let mut input = common_io::Scanner::new("3 + 0.5".as_bytes());
    /// assert_eq!(input.read(), Ok((3, '+', 0.5)));
    /// ```
    pub fn read<T: Readable>(&mut self) -> Result<T> {
        T::read(self)
    }

    /// The next token, if it is finished and near.
    #[inline(always)]
    fn near_token(&mut self) -> Option<Range<usize>> {
        if self.ends == 0 {
            let blanks = blanks(&self.bytes[self.position..]);
            let follows_blank = blanks << 1 | 1;
            self.base = self.position;
            self.starts = !blanks & follows_blank;
            self.ends = blanks & !follows_blank;
        }
        let first = |bits: u64| self.base + bits.trailing_zeros() as usize;
        (self.ends != 0).then(|| first(self.starts)..first(self.ends))
    }

    /// Moves past the next token, which has this `end`. If that was not near, the window is empty.
    fn advance(&mut self, end: usize) {
        self.position = end;
        self.starts &= self.starts.wrapping_sub(1);
        self.ends &= self.ends.wrapping_sub(1);
    }

    /// Reads a token of at most `max_len` bytes as `str::parse` does.
    #[cold]
    fn parse_token<T: FromStr>(&mut self, what: &dyn Display, max_len: usize) -> Result<T> {
        let token = match self.near_token() {
            Some(token) => token,
            None => self.peek(blanks, max_len)?,
        };
        let text = std::str::from_utf8(&self.bytes[token.clone()]).unwrap_or("");
        match text.parse() {
            Ok(value) if (1..=max_len).contains(&text.len()) => {
                self.advance(token.end);
                Ok(value)
            }
            _ => Err(self.expected(what, token)),
        }
    }

    /// The bytes from the next token up to the first of the `stops`, as for [`Scanner::span`]. They
    /// are none at the end of the input.
    fn peek(&mut self, stops: impl Fn(&[u8]) -> u64, limit: usize) -> Result<Range<usize>> {
        let gap = self.span(0, |text| !blanks(text), MAX_GAP)?;
        if gap.len() > MAX_GAP {
            return Err(self.error_at(gap.end, "found over 64 MiB of blanks"));
        }
        self.span(gap.len(), stops, limit)
    }

    /// The bytes from `offset` past the position up to the first of the `stops`, which gives a
    /// block's bits for those. They may be cut short once past `limit`.
    fn span(
        &mut self,
        offset: usize,
        stops: impl Fn(&[u8]) -> u64,
        limit: usize,
    ) -> Result<Range<usize>> {
        let mut len = 0;
        loop {
            let start = self.position + offset;
            let mut end = start + len;
            while end < self.len {
                let found = stops(&self.bytes[end..]);
                if found != 0 {
                    end += found.trailing_zeros() as usize;
                    break;
                }
                end += BLOCK;
            }
            end = end.min(self.len);
            len = end - start;
            if end < self.len || self.has_ended || len > limit {
                return Ok(start..end);
            }
            self.refill()?;
        }
    }

    /// Drops what has been read, and reads once. The scanner stays usable if that fails.
    ///
    /// At the start of the input, it drops the byte order mark of UTF-8 and refuses that of UTF-16.
    fn refill(&mut self) -> Result<()> {
        let line = self.line_at(self.position);
        self.counted.set((0, line));
        self.bytes.copy_within(self.position..self.len, 0);
        self.len -= self.position;
        (self.position, self.blank_until, self.ends) = (0, 0, 0);

        self.bytes.resize(self.len + PIECE + BLOCK, 0);
        let result = self.reader.read(&mut self.bytes[self.len..][..PIECE]);
        self.len += result.as_ref().unwrap_or(&0);
        self.bytes[self.len..][..BLOCK].fill(b'0');
        self.has_ended = matches!(result, Ok(0));
        match (result, &self.bytes[1..self.len]) {
            (Err(cause), _) if cause.kind() != ErrorKind::Interrupted => {
                Err(self.error_at(self.len, &format!("cannot read the input: {cause}")))
            }
            _ if line > 0 => Ok(()),
            (Ok(1..), [0xef] | [0xef, 0xbb]) => self.refill(),
            (_, [0xef, 0xbb, 0xbf, ..]) => {
                self.bytes.drain(1..4);
                self.len -= 3;
                Ok(())
            }
            (_, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) => {
                Err(self.error_at(0, "expected UTF-8, found UTF-16"))
            }
            _ => Ok(()),
        }
    }

    /// The number of the line that holds byte `at`. CR, LF and CRLF each end a line, and CRLF counts
    /// at its LF. The sum for a short part fits in a byte, so the compiler can add 16 at once.
    fn line_at(&self, at: usize) -> u64 {
        let (counted, mut line) = self.counted.get();
        let text = &self.bytes[counted..=at];
        let is_end = |(&byte, &next)| (byte == b'\n') | (byte == b'\r') & (next != b'\n');
        for (part, nexts) in text.chunks(224).zip(text[1..].chunks(224)) {
            line += part.iter().zip(nexts).map(is_end).map(u8::from).sum::<u8>() as u64;
        }
        line
    }

    /// An error that shows `span` in a form that is short and safe for a terminal.
    fn expected(&self, what: &dyn Display, span: Range<usize>) -> Error {
        let text = &self.bytes[span.clone()];
        let found = match text.len() {
            0 => "the end of the input".into(),
            1..=MAX_SHOWN => format!("\"{}\"", text.escape_ascii()),
            _ => format!("\"{}...\"", text[..MAX_SHOWN].escape_ascii()),
        };
        self.error_at(span.start, &format!("expected {what}, found {found}"))
    }

    /// An error at the line that holds byte `at`.
    fn error_at(&self, at: usize, cause: &str) -> Error {
        // `judge` sets this `cfg` when it runs a failed case again, to find the line that read.
        // No bundle holds such code.
        #[cfg(xtask_diagnosis)]
        let cause =
            format!("{cause}\nthe read failed at:\n{}", std::backtrace::Backtrace::capture());
        Error(format!("line {}: {cause}", self.line_at(at).max(1)))
    }
}
