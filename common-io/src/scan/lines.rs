//! The scanner's methods that read a whole line, or the rows of a grid.

use super::super::vector::is_blank;
use super::tokens::rare_blanks;
use super::*;

impl Scanner<'_> {
    /// Reads from the next token to the last one on its line: at most
    /// `max_len` bytes, never none. The blanks that end the line do not count.
    ///
    /// ```
    /// let mut input = common_io::Scanner::new("1\r\n\r\n Ada  Lovelace \r\n".as_bytes());
    /// assert_eq!(input.int("a count", 1..), Ok(1));
    /// assert_eq!(input.line("a name", 80).unwrap(), b"Ada  Lovelace");
    /// ```
    pub fn line(&mut self, what: &str, max_len: usize) -> Result<&[u8]> {
        let limit = max_len.saturating_add(PIECE);
        let mut span = self.peek(line_ends, limit)?;
        while (1..=limit).contains(&span.len()) && self.bytes[span.end - 1].is_ascii_whitespace() {
            span.end -= 1;
        }
        self.take_text(what, span, max_len)
    }

    /// Reads the next line as it stands, empty or not, without its line end.
    ///
    /// If the line of the last read has more tokens, it reads the rest of that
    /// line instead, from after one blank.
    ///
    /// ```
    /// let mut input = common_io::Scanner::new("2\n  a b \n\nsay it all\n".as_bytes());
    /// assert_eq!(input.read(), Ok(2));
    /// assert_eq!(input.raw_line()?, "  a b ");
    /// assert_eq!(input.raw_line()?, "");
    /// assert_eq!(input.read::<String>()?, "say");
    /// assert_eq!(input.raw_line()?, "it all");
    /// # Ok::<(), common_io::Error>(())
    /// ```
    pub fn raw_line(&mut self) -> Result<String> {
        let offset = self.raw_line_offset()?;
        let span = self.span(offset, line_ends, usize::MAX)?;
        if span.start == self.len {
            return Err(self.expected(&"a line", span));
        }
        let text = std::str::from_utf8(&self.bytes[span.clone()]).map(String::from);
        let text = text.map_err(|_| self.expected(&"a line in UTF-8", span.clone()))?;
        self.take(span);
        Ok(text)
    }

    /// How far past the position the next raw line starts.
    fn raw_line_offset(&mut self) -> Result<usize> {
        let rest = self.span(0, line_ends, usize::MAX)?;
        let Scanner { bytes, len, .. } = self;
        let has_more_tokens = !bytes[rest.clone()].iter().all(|&byte| is_blank(byte));
        if has_more_tokens {
            return Ok(is_blank(bytes[rest.start]) as usize);
        }
        if rest.end == *len {
            return Ok(rest.len());
        }

        let is_return = bytes[rest.end] == b'\r';
        let offset = rest.len() + 1;
        // Only now may we wait to see whether an LF follows a CR.
        let next = self.span(offset, line_ends, 0)?.start;
        let is_crlf = is_return && self.bytes[next] == b'\n';
        Ok(offset + is_crlf as usize)
    }

    /// Reads `height` words of exactly `width` bytes each.
    ///
    /// ```
    /// let mut input = common_io::Scanner::new("#.#\n..#\n##\n".as_bytes());
    /// assert_eq!(input.grid(2, 3)?, [b"#.#", b"..#"]);
    /// assert_eq!(
    ///     input.grid(1, 3).unwrap_err().to_string(),
    ///     r###"line 3: expected row 1 of a grid (width 3), found "##""###
    /// );
    /// # Ok::<(), common_io::Error>(())
    /// ```
    pub fn grid(&mut self, height: usize, width: usize) -> Result<Vec<Vec<u8>>> {
        let mut rows = Vec::new();
        for number in 1..=height {
            let row = self.peek(rare_blanks, width.max(PIECE))?;
            if row.is_empty() || row.len() != width {
                let what = format!("row {number} of a grid (width {width})");
                return Err(self.expected(&what, row));
            }
            rows.push(self.take(row).to_vec());
        }
        Ok(rows)
    }
}

/// The bits of a block's blanks, from its first CR or LF on.
fn line_ends(text: &[u8]) -> u64 {
    let mut bits = blanks(text);
    while bits != 0 && !b"\r\n".contains(&text[bits.trailing_zeros() as usize]) {
        bits &= bits - 1;
    }
    bits
}
