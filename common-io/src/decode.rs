//! Turns text as editors, shells and browsers save it into UTF-8 whose only blanks are space, tab,
//! CR and LF.

use super::vector::vectorised;
use std::collections::VecDeque;
use std::io::{self, Read};

const CTRL_Z: u8 = 0x1a;
/// The longest run, from a Ctrl-Z on, that may yet prove to end the input.
const MAX_TRAILER: usize = 16;

/// The decoded text of a reader. It does not depend on where the reader's pieces are cut.
pub struct Decoded<R>(pub R, pub Decoder);

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Decoded(reader, decoder) = self;
        while decoder.ready.is_empty() {
            let len = reader.read(buffer)?;
            if decoder.lets_pass(&buffer[..len]) {
                return Ok(len);
            }
            decoder.decode(&buffer[..len], len == 0);
            if len == 0 {
                break;
            }
        }
        decoder.ready.read(buffer)
    }
}

/// What must be remembered from one piece to the next.
#[derive(Default)]
pub struct Decoder {
    /// The last byte of the decoded text. With one, it is too late for a UTF-16 byte order mark.
    previous: Option<u8>,
    /// How to read a code unit, if the input is UTF-16.
    utf16: Option<fn([u8; 2]) -> u16>,
    /// Half a byte order mark, or half a UTF-16 character.
    raw: Vec<u8>,
    /// Text whose meaning depends on what follows it.
    pending: Vec<u8>,
    /// Decoded text that has not been read yet.
    ready: VecDeque<u8>,
}

impl Decoder {
    /// Takes `piece` as decoded if it would not change. A Ctrl-Z matters only near its end.
    fn lets_pass(&mut self, piece: &[u8]) -> bool {
        let is_busy = self.utf16.is_some() || !self.raw.is_empty() || !self.pending.is_empty();
        let tail = &piece[piece.len().saturating_sub(MAX_TRAILER)..];
        if is_busy || tail.contains(&CTRL_Z) || !vectorised(|| is_plain(piece)) {
            return false;
        }
        self.previous = piece.last().copied();
        true
    }

    /// Decodes the next piece.
    fn decode(&mut self, piece: &[u8], is_last: bool) {
        self.raw.extend(piece);
        match self.raw[..] {
            _ if self.previous.is_some() => {}
            [] | [0xfe..=0xff] if !is_last => return,
            [0xff, 0xfe, ..] => self.utf16 = Some(u16::from_le_bytes),
            [0xfe, 0xff, ..] => self.utf16 = Some(u16::from_be_bytes),
            _ => {}
        }
        if let Some(unit) = self.utf16 {
            let pairs = self.raw.chunks_exact(2);
            let mut units: Vec<_> = pairs.map(|pair| unit([pair[0], pair[1]])).collect();
            let ends_halfway = matches!(units.last(), Some(0xd800..=0xdbff));
            if ends_halfway && !is_last {
                units.pop();
            }
            self.raw.drain(..2 * units.len());
            self.pending.extend(String::from_utf16_lossy(&units).bytes());
        }
        if is_last || self.utf16.is_none() {
            self.pending.append(&mut self.raw);
        }
        self.tidy(is_last);
    }

    /// Takes from `pending` all that can be decided.
    ///
    /// A space replaces a vertical tab, a form feed and a no-break space:
    /// Latin-1's, or one of Unicode's three. It replaces a byte order mark too,
    /// unless that opens a line. A Ctrl-Z that only a few blanks follow is held
    /// back, for good if nothing else comes.
    ///
    /// Each round of the loop takes one character from `rest`, and gives the byte that stands for
    /// it.
    fn tidy(&mut self, is_last: bool) {
        let mut previous = self.previous.unwrap_or(b'\n');
        let mut rest = &self.pending[..];
        let trails = |byte: &u8| byte.is_ascii_whitespace() || *byte == CTRL_Z;
        loop {
            (previous, rest) = match rest {
                [] => break,
                [0xc2 | 0xe2 | 0xef] | [0xe2, 0x80] | [0xef, 0xbb] if !is_last => break,
                [CTRL_Z, ..] if rest.len() <= MAX_TRAILER && rest.iter().all(trails) => break,
                [0xef, 0xbb, 0xbf, after @ ..] if matches!(previous, b'\n' | b'\r') => {
                    rest = after;
                    continue;
                }
                [0xa0, after @ ..] if previous.is_ascii() => (b' ', after),
                [0x0b | 0x0c, after @ ..]
                | [0xc2, 0xa0, after @ ..]
                | [0xe2, 0x80, 0x87 | 0xaf, after @ ..]
                | [0xef, 0xbb, 0xbf, after @ ..] => (b' ', after),
                [byte, after @ ..] => (*byte, after),
            };
            self.ready.push_back(previous);
        }
        self.pending = rest.to_vec();
        self.previous = Some(previous);
    }
}

/// Whether `piece` is ASCII without a vertical tab or a form feed, which are 0x0b and 0x0c. It looks
/// at every byte, so that the compiler can use vectors.
fn is_plain(piece: &[u8]) -> bool {
    let mut all_bits = 0;
    let mut nearest = u8::MAX;
    for byte in piece {
        all_bits |= byte;
        nearest = nearest.min(byte.wrapping_sub(0x0b));
    }
    all_bits < 0x80 && nearest > 1
}
