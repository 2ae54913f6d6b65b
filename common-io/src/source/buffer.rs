//! Holds the part of the input that is being read. Each refill drops what has been read, fetches
//! another piece, decodes that if it is not plain text, and indexes its blanks.

use super::super::vector::{is_blank, BLOCK};
use super::decode::Decoder;
use super::index::Index;
use std::io::{self, Read};

/// How many bytes one read asks for.
pub const PIECE: usize = 64 << 10;

/// Enough that the index has a whole block after the one in which the text ends.
const PADDING: usize = 2 * BLOCK;

/// The part of the input that is in hand.
pub struct Buffer {
    /// The text, then a padding of `0`s. So the last token, which may be empty,
    /// always looks unfinished, as it may well be.
    pub bytes: Vec<u8>,
    /// The length of the text.
    pub len: usize,
    pub index: Index,
    /// The input has nothing after the text.
    pub ended: bool,
    /// The number of the line in which the text starts.
    first_line: u64,
    decoder: Decoder,
}

impl Buffer {
    /// A buffer with only a sentinel newline, so that line 1 is no special case.
    /// It has spare room for a cut token, since untouched zeros cost no memory.
    pub fn new() -> Self {
        let mut buffer = Buffer {
            bytes: vec![0; PIECE + 1024],
            len: 1,
            index: Index::default(),
            ended: false,
            first_line: 0,
            decoder: Decoder::default(),
        };
        buffer.bytes[0] = b'\n';
        buffer.reindex(0);
        buffer
    }

    /// The number of the line that holds byte `at`.
    pub fn line_at(&self, at: usize) -> u64 {
        self.first_line + self.index.lines_before(&self.bytes, at)
    }

    /// The first byte from `at` on that is not blank, or else the text's end.
    pub fn next_token(&self, at: usize) -> usize {
        self.index.find(at, |blanks| !blanks).unwrap_or(self.len)
    }

    /// Whether any byte from `at` on is not blank. Searching for it before each line
    /// of a long blank run would take quadratic time.
    pub fn has_token_after(&self, at: usize) -> bool {
        let ends_in_token = at < self.len && !is_blank(self.bytes[self.len - 1]);
        ends_in_token || self.index.has_token_after(at)
    }

    /// The first blank from `at` on, or else the text's end.
    pub fn next_blank(&self, at: usize) -> usize {
        self.index.find(at, |blanks| blanks).unwrap_or(self.len)
    }

    /// The first CR or LF from `at` on, or else the text's end.
    pub fn next_line_end(&self, at: usize) -> usize {
        let rest = &self.bytes[at..self.len];
        at + rest.iter().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(rest.len())
    }

    /// Drops the text before `keep`, and reads once. The buffer stays usable if
    /// that fails. Plain text never pays for the decoder.
    pub fn refill(&mut self, keep: usize, reader: &mut dyn Read) -> io::Result<()> {
        let mut same = self.len;
        if keep > 0 {
            let splits_line_end = self.bytes[keep - 1..].starts_with(b"\r\n");
            self.first_line = self.line_at(keep) - splits_line_end as u64;
            self.bytes.copy_within(keep..self.len, 0);
            self.len -= keep;
            same = 0;
        }

        let fresh = self.len;
        let result = loop {
            match reader.read(self.room(PIECE)) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result,
            }
        };
        if let Ok(count) = result {
            self.len += count;
            self.ended = count == 0;
        }
        self.reindex(same);

        if self.index.met_unusual || self.decoder.is_busy() {
            let (old, piece) = self.bytes[..self.len].split_at(fresh);
            let text = self.decoder.decode(old, piece, self.ended);
            self.len = fresh;
            self.room(text.len()).copy_from_slice(&text);
            self.len += text.len();
            self.reindex(same);
        } else if self.len > fresh {
            self.decoder.begun = true;
        }
        result.map(drop)
    }

    /// Pads the text and updates its index. Its first `same` bytes have not changed.
    fn reindex(&mut self, same: usize) {
        self.room(PADDING).fill(b'0');
        self.index.update(&self.bytes[..(self.len + PADDING) / BLOCK * BLOCK], same);
    }

    /// The `size` bytes after the text.
    fn room(&mut self, size: usize) -> &mut [u8] {
        self.bytes.resize(self.bytes.len().max(self.len + size), 0);
        &mut self.bytes[self.len..][..size]
    }
}
