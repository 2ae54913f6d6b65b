//! The one reused buffer: a window on the input that holds decoded, indexed
//! text and never ends inside a token of ordinary length.

use super::decode::{is_unusual, Decoder};
use super::index::{is_blank, Index, BLOCK};
use super::vector::reindex;
use std::io::{self, Read};

/// How many bytes one read asks for.
pub const PIECE: usize = 64 << 10;

pub struct Buffer<'a> {
    reader: Box<dyn Read + 'a>,
    /// Absent until the first byte that needs it, so plain text never pays.
    decoder: Option<Decoder>,
    /// Always has a block to spare after `len`.
    pub bytes: Vec<u8>,
    /// `bytes[..indexed]` is what `index` describes. The rest, up to `len`, is
    /// a token that the next read goes on with.
    pub indexed: usize,
    pub len: usize,
    pub index: Index,
    lines_dropped: u64,
    /// The input is over, and a line feed has been added to close its last line.
    pub ended: bool,
}

impl<'a> Buffer<'a> {
    pub fn new(reader: Box<dyn Read + 'a>) -> Self {
        Buffer {
            reader,
            decoder: None,
            bytes: vec![0; PIECE + 1024],
            indexed: 0,
            len: 0,
            index: Index::default(),
            lines_dropped: 0,
            ended: false,
        }
    }

    /// The number of the line that holds byte `at`.
    pub fn line_at(&self, at: usize) -> u64 {
        let newlines = self.bytes[..at].iter().filter(|&&b| b == b'\n');
        self.lines_dropped + newlines.count() as u64 + 1
    }

    /// Drops the text before `keep`, which must include every line feed, then
    /// reads until a byte `ends` what was kept or that outgrows `limit`.
    pub fn refill(&mut self, keep: usize, ends: fn(u8) -> bool, limit: usize) -> io::Result<()> {
        self.bytes.copy_within(keep..self.len, 0);
        self.len -= keep;
        self.lines_dropped += self.index.newlines;
        let mut at_start = self.index.blocks.is_empty();
        loop {
            (self.indexed, self.index.newlines) = (0, 0);
            let old = self.len;
            self.read()?;
            let mut done = self.settle(old, ends, limit);
            let mut unindexed = self.bytes[self.indexed.max(old)..self.len].iter();
            if self.decoder.is_none()
                && (self.index.has_unusual || unindexed.any(|&b| is_unusual(b)))
            {
                self.decoder = Some(Decoder::new(at_start));
                done = self.settle(old, ends, limit);
            }
            if done {
                return Ok(());
            }
            at_start = false;
        }
    }

    /// Takes in the bytes read after `old`. If they are enough for `refill`,
    /// indexes the buffer and says so.
    fn settle(&mut self, old: usize, ends: fn(u8) -> bool, limit: usize) -> bool {
        if let Some(decoder) = &mut self.decoder {
            let text = decoder.decode(&self.bytes[old..self.len]);
            self.len = old;
            self.reserve(text.len());
            self.len += text.len();
            self.bytes[old..self.len].copy_from_slice(&text);
        }
        if self.ended {
            self.bytes[self.len] = b'\n';
            self.len += 1;
        }
        let text = &self.bytes[..self.len];
        if !text[old..].iter().any(|&b| ends(b)) && text.len() <= limit.max(PIECE) {
            return false;
        }
        let last_blank = text.iter().rposition(|&b| is_blank(b));
        self.indexed = last_blank.map_or(self.len, |at| at + 1);
        reindex(&mut self.index, &text[..self.indexed]);
        // An unfinished token is not known to be a number.
        self.index.has_others |= last_blank.is_none();
        true
    }

    fn read(&mut self) -> io::Result<()> {
        self.reserve(PIECE);
        let count = loop {
            match self.reader.read(&mut self.bytes[self.len..][..PIECE]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.len += count;
        self.ended = count == 0;
        Ok(())
    }

    fn reserve(&mut self, more: usize) {
        let needed = self.len + more + 1 + BLOCK;
        self.bytes.resize(needed.max(self.bytes.len()), 0);
    }
}
