//! The one reused buffer: a window on the input, decoded and indexed.

use super::decode::Decoder;
use super::index::{Index, BLOCK};
use super::vector::reindex;
use std::io::{self, Read};

/// How many bytes one read asks for.
pub const PIECE: usize = 64 << 10;

#[derive(Default)]
pub struct Buffer {
    /// The text, then `0`s up to the end of a block. So the last token, which
    /// may be empty, always looks unfinished, as it may well be.
    pub bytes: Vec<u8>,
    pub len: usize,
    pub index: Index,
    pub ended: bool,
    lines_dropped: u64,
    /// Off until the first byte that needs it, so plain text never pays.
    decoding: bool,
    decoder: Decoder,
}

impl Buffer {
    /// Untouched zeros cost no memory, so a short input stays cheap.
    pub fn new() -> Self {
        Buffer { bytes: vec![0; PIECE + 1024], ..Buffer::default() }
    }

    /// The number of the line that holds byte `at`.
    pub fn line_at(&self, at: usize) -> u64 {
        self.lines_dropped + self.bytes[..at].split(|&b| b == b'\n').count() as u64
    }

    /// Drops the text before `keep`, which must include every line feed, and
    /// reads more. The buffer stays usable if that fails.
    pub fn refill(&mut self, keep: usize, reader: &mut dyn Read) -> io::Result<()> {
        let kept = self.len - keep;
        self.bytes.copy_within(keep..self.len, 0);
        self.len = kept;
        self.lines_dropped += self.index.newlines;
        let result = self.read(reader);
        self.reindex();
        self.decoding |= self.index.has_unusual;
        self.decoder.begun |= !self.decoding;
        if self.decoding {
            let text = self.decoder.decode(&self.bytes[kept..self.len], self.ended);
            self.len = kept;
            self.room(text.len()).copy_from_slice(&text);
            self.len += text.len();
            self.reindex();
        }
        result
    }

    /// Doubles the text, so that a long token costs linear time however it
    /// arrives, but never waits once a line is complete.
    fn read(&mut self, reader: &mut dyn Read) -> io::Result<()> {
        let kept = self.len;
        loop {
            match reader.read(self.room(PIECE)) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Ok(0) => self.ended = true,
                count => self.len += count?,
            }
            if self.ended || self.len > 2 * kept || self.bytes[self.len - 1] == b'\n' {
                return Ok(());
            }
        }
    }

    fn reindex(&mut self) {
        self.room(BLOCK).fill(b'0');
        reindex(&mut self.index, &self.bytes[..self.len + BLOCK]);
    }

    /// The `size` bytes after the text.
    fn room(&mut self, size: usize) -> &mut [u8] {
        self.bytes.resize(self.bytes.len().max(self.len + size), 0);
        &mut self.bytes[self.len..][..size]
    }
}
