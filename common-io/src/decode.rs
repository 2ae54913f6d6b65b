//! The cold path: turns text as editors, shells and browsers save it into text
//! whose only blanks are space, tab and line feed.

const CTRL_Z: u8 = 0x1a;

/// How many blank bytes may follow a final Ctrl-Z.
const MAX_TAIL: usize = 16;

/// Whether `byte` may need decoding: a control byte other than tab and line
/// feed, or anything outside ASCII.
#[inline]
pub fn is_unusual(byte: u8) -> bool {
    ((byte as i8) < 0x20) & (byte.wrapping_sub(b'\t') > 1)
}

/// Decodes a stream piece by piece. The result does not depend on where the
/// pieces are cut.
#[derive(Default)]
pub struct Decoder {
    /// No byte has been decoded, so a byte order mark may come.
    at_start: bool,
    /// How to read a code unit, if the input is UTF-16.
    utf16: Option<fn([u8; 2]) -> u16>,
    /// Half a byte order mark, or half a UTF-16 character.
    raw: Vec<u8>,
    /// Text whose meaning depends on what follows it.
    pending: Vec<u8>,
    /// The last byte given out.
    last: u8,
}

impl Decoder {
    pub fn new(at_start: bool) -> Self {
        Decoder { at_start, ..Decoder::default() }
    }

    /// Decodes the next piece. An empty one ends the stream.
    pub fn decode(&mut self, piece: &[u8]) -> Vec<u8> {
        self.raw.extend(piece);
        self.transcode(piece.is_empty());
        self.tidy(piece.is_empty())
    }

    /// Moves whole characters from `raw` to `pending`.
    fn transcode(&mut self, ended: bool) {
        if self.at_start {
            match self.raw[..] {
                [0xef | 0xfe | 0xff] | [0xef, 0xbb] if !ended => return,
                [0xef, 0xbb, 0xbf, ..] => drop(self.raw.drain(..3)),
                [0xff, 0xfe, ..] => self.utf16 = Some(u16::from_le_bytes),
                [0xfe, 0xff, ..] => self.utf16 = Some(u16::from_be_bytes),
                _ => {}
            }
            self.raw.drain(..self.utf16.map_or(0, |_| 2));
            self.at_start = false;
        }
        if let Some(unit) = self.utf16 {
            let pairs = self.raw.chunks_exact(2);
            let mut units: Vec<u16> = pairs.map(|p| unit([p[0], p[1]])).collect();
            if !ended && matches!(units.last(), Some(0xd800..=0xdbff)) {
                units.pop();
            }
            self.raw.drain(..2 * units.len());
            self.pending.extend(String::from_utf16_lossy(&units).bytes());
            if !ended {
                return;
            }
        }
        self.pending.append(&mut self.raw);
    }

    /// Takes from `pending` all that can be decided.
    fn tidy(&mut self, ended: bool) -> Vec<u8> {
        let mut text = Vec::with_capacity(self.pending.len());
        let mut rest = &self.pending[..];
        let trails = |b: &u8| b.is_ascii_whitespace() || *b == CTRL_Z;
        loop {
            let (len, clean): (usize, &[u8]) = match rest {
                [] => break,
                [b'\r' | 0xc2 | 0xe2] | [0xe2, 0x80] if !ended => break,
                [b'\r', b'\n', ..] => (2, b"\n"),
                [b'\r', ..] => (1, b"\n"),
                [0x0b | 0x0c, ..] => (1, b" "),
                // No-break spaces: in Latin-1, then the three in UTF-8.
                [0xa0, ..] if self.last.is_ascii() => (1, b" "),
                [0xc2, 0xa0, ..] => (2, b" "),
                [0xe2, 0x80, 0x87 | 0xaf, ..] => (3, b" "),
                [CTRL_Z, tail @ ..] if tail.len() <= MAX_TAIL && tail.iter().all(trails) => break,
                _ => {
                    let len = 1 + rest[1..].iter().take_while(|&&b| !is_unusual(b)).count();
                    (len, &rest[..len])
                }
            };
            text.extend(clean);
            self.last = clean[clean.len() - 1];
            rest = &rest[len..];
        }
        self.pending = rest.to_vec();
        text
    }
}
