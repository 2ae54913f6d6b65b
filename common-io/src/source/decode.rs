//! Turns text as editors, shells and browsers save it into UTF-8 whose only blanks are space, tab,
//! CR and LF. Plain ASCII never comes here.

const CTRL_Z: u8 = 0x1a;
/// The longest run, from a Ctrl-Z on, that may yet prove to end the input.
const MAX_TRAILER: usize = 16;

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
}

impl Decoder {
    /// Whether the next piece must come here even if it is plain.
    pub fn is_busy(&self) -> bool {
        self.utf16.is_some() || !self.raw.is_empty() || !self.pending.is_empty()
    }

    /// Decodes the piece that follows the decoded text `before`.
    pub fn decode(&mut self, before: &[u8], piece: &[u8], is_last: bool) -> Vec<u8> {
        self.raw.extend(piece);
        match self.raw[..] {
            _ if self.begun => {}
            [] | [0xfe..=0xff] if !is_last => return Vec::new(),
            [0xff, 0xfe, ..] => self.utf16 = Some(u16::from_le_bytes),
            [0xfe, 0xff, ..] => self.utf16 = Some(u16::from_be_bytes),
            _ => {}
        }
        self.begun = true;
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
        self.tidy(*before.last().unwrap_or(&b' '), is_last)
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
    fn tidy(&mut self, mut previous: u8, is_last: bool) -> Vec<u8> {
        let mut text = Vec::new();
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
            text.push(previous);
        }
        self.pending = rest.to_vec();
        text
    }
}
