//! The cold path: turns text as editors, shells and browsers save it into text
//! whose only blanks are space, tab and line feed.

const CTRL_Z: u8 = 0x1a;

/// Whether `text` may need decoding: it has a control byte other than tab and
/// line feed, or anything outside ASCII. With no early exit, this is vectorised.
#[inline(always)]
pub fn has_unusual(text: &[u8]) -> bool {
    text.iter().fold(false, |any, &b| any | ((b as i8) < 0x20) & (b.wrapping_sub(b'\t') > 1))
}

/// Decodes a stream piece by piece. The result does not depend on where the
/// pieces are cut.
#[derive(Default)]
pub struct Decoder {
    /// Some input has gone by, so it is too late for a UTF-16 byte order mark.
    pub begun: bool,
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
    /// Decodes the next piece, which is the last if `ended`.
    pub fn decode(&mut self, piece: &[u8], ended: bool) -> Vec<u8> {
        self.raw.extend(piece);
        match self.raw[..] {
            _ if self.begun => {}
            [] | [0xfe..=0xff] if !ended => return Vec::new(),
            [0xff, 0xfe, ..] => self.utf16 = Some(u16::from_le_bytes),
            [0xfe, 0xff, ..] => self.utf16 = Some(u16::from_be_bytes),
            _ => {}
        }
        self.begun = true;
        if let Some(unit) = self.utf16 {
            let mut units: Vec<_> = self.raw.chunks_exact(2).map(|p| unit([p[0], p[1]])).collect();
            if !ended && matches!(units.last(), Some(0xd800..=0xdbff)) {
                units.pop();
            }
            self.raw.drain(..2 * units.len());
            self.pending.extend(String::from_utf16_lossy(&units).bytes());
        }
        if ended || self.utf16.is_none() {
            self.pending.append(&mut self.raw);
        }
        self.tidy(ended)
    }

    /// Takes from `pending` all that can be decided.
    ///
    /// A space replaces a vertical tab, a form feed, a byte order mark, and a
    /// no-break space: Latin-1's, or one of Unicode's three. A Ctrl-Z that only
    /// a few blanks follow is held back, for good if nothing else comes.
    fn tidy(&mut self, ended: bool) -> Vec<u8> {
        let (mut text, mut rest) = (Vec::new(), &self.pending[..]);
        let trails = |b: &u8| b.is_ascii_whitespace() || *b == CTRL_Z;
        loop {
            (self.last, rest) = match rest {
                [] => break,
                [b' '..=b'~', ..] => {
                    let last = rest.iter().take_while(|&&b| b as i8 >= 0x20).count() - 1;
                    text.extend(&rest[..last]);
                    (rest[last], &rest[last + 1..])
                }
                [b'\r' | 0x80..=0xff] | [0xe2 | 0xef, 0x80..=0xff] if !ended => break,
                [CTRL_Z, ..] if rest.len() <= 16 && rest.iter().all(trails) => break,
                [b'\r', b'\n', rest @ ..] | [b'\r', rest @ ..] => (b'\n', rest),
                [0xa0, rest @ ..] if self.last.is_ascii() => (b' ', rest),
                [0x0b | 0x0c, rest @ ..]
                | [0xc2, 0xa0, rest @ ..]
                | [0xe2, 0x80, 0x87 | 0xaf, rest @ ..]
                | [0xef, 0xbb, 0xbf, rest @ ..] => (b' ', rest),
                [byte, rest @ ..] => (*byte, rest),
            };
            text.push(self.last);
        }
        self.pending = rest.to_vec();
        text
    }
}
