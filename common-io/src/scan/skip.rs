//! Passes over numbers a block at a time, by counting where tokens end.

use super::super::vector::pass_numbers;
use super::*;

impl Scanner<'_> {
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
            // No number that ends within so few bytes is too long.
            let end = (self.len + BLOCK).min(self.position + MAX_NUMBER);
            let start = self.position;
            let passed = pass_numbers(&self.bytes[start..end], count);
            self.take(start..start + passed.unbroken_len.min(passed.len));
            self.position = start + passed.len;
            count -= passed.count;
            if count > 0 {
                self.skip_number(what)?;
                count -= 1;
            }
        }
        Ok(())
    }

    /// The slow way of [`Scanner::skip_numbers`], for a number that is cut off, long or wrong.
    fn skip_number(&mut self, what: &str) -> Result<()> {
        let token = self.peek(blanks, MAX_NUMBER)?;
        let bytes = &self.bytes[token.clone()];
        if !(1..=MAX_NUMBER).contains(&bytes.len()) || !bytes.iter().all(u8::is_ascii_digit) {
            return Err(self.expected(&format!("{what} (a number)"), token));
        }
        self.advance(token.end);
        Ok(())
    }
}
