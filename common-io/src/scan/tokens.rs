//! The reads of one token as text, and the questions about what is left.

use super::*;

impl Scanner<'_> {
    /// Moves past a `span` that is known to have no line end, and so need not be searched for one.
    pub(super) fn take(&mut self, span: Range<usize>) -> &[u8] {
        self.counted.set((span.end, self.line_at(span.start)));
        self.position = span.end;
        self.ends = 0;
        &self.bytes[span]
    }

    /// Reads a token as `str::parse` does, for a type that has `FromStr` but is not [`Readable`].
    ///
    /// ```
    /// let mut input = common_io::Scanner::new("true".as_bytes());
    /// assert_eq!(input.parsed(), Ok(true));
    /// ```
    pub fn parsed<T: FromStr>(&mut self) -> Result<T> {
        self.parse_token(&"a value that its type can parse", usize::MAX)
    }

    /// Reads a run of at most `max_len` bytes that are not blank.
    ///
    /// ```
    /// let mut input = common_io::Scanner::new(" #..#\n".as_bytes());
    /// assert_eq!(input.word("a row", 1_000_000).unwrap(), b"#..#");
    /// ```
    #[inline(always)]
    pub fn word(&mut self, what: &str, max_len: usize) -> Result<&[u8]> {
        match self.near_token() {
            Some(token) if token.len() <= max_len => {
                self.advance(token.end);
                Ok(&self.bytes[token])
            }
            _ => self.far_word(what, max_len),
        }
    }

    /// The slow way of [`Scanner::word`], for a token that is far away or too long.
    #[cold]
    fn far_word(&mut self, what: &str, max_len: usize) -> Result<&[u8]> {
        let token = self.peek(rare_blanks, max_len)?;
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
            Ok(self.take(span))
        } else if max_len == usize::MAX {
            Err(self.expected(&what, span))
        } else {
            Err(self.expected(&format!("{what} (at most {max_len} bytes)"), span))
        }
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
        if self.near_token().is_some() {
            return Ok(true);
        }
        // Searching again before each line of a long blank run would take quadratic time.
        if self.blank_until <= self.position {
            let stop_at_once = |_: &[u8]| u64::MAX;
            self.blank_until = self.peek(stop_at_once, 0)?.start;
        }
        Ok(self.blank_until < self.len)
    }

    /// Succeeds if only blanks remain. Otherwise the error shows what does.
    pub fn end(&mut self) -> Result<()> {
        match self.peek(blanks, PIECE)? {
            token if token.is_empty() => Ok(()),
            token => Err(self.expected(&"the end of the input", token)),
        }
    }

    /// The line of what was just read, counted from 1.
    pub fn line_number(&self) -> u64 {
        let line = self.line_at(self.position);
        self.counted.set((self.position, line));
        line.max(1)
    }

    /// An error at the line of what was just read, for a rule that the caller
    /// checks itself.
    pub fn error(&self, cause: impl Display) -> Error {
        self.error_at(self.position, &cause.to_string())
    }
}

/// The bits of the blanks in a block. This is quicker than [`blanks`] where there are none.
#[inline(always)]
pub fn rare_blanks(text: &[u8]) -> u64 {
    let lowest = text[..BLOCK].iter().fold(u8::MAX, |lowest, &byte| lowest.min(byte));
    if lowest > b' ' {
        0
    } else {
        blanks(text)
    }
}
