//! Text as editors, shells and browsers save it, back to plain UTF-8 with line
//! feeds. These are the forms that common-io's scanner reads.

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const CTRL_Z: u8 = 0x1a;

pub fn plain(saved: &[u8]) -> Vec<u8> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&Vec::from_iter(
            rest.chunks_exact(2).map(|it| unit([it[0], it[1]])),
        ))
        .into_bytes()
    };
    let decoded = match saved {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => saved.strip_prefix(BYTE_ORDER_MARK).unwrap_or(saved).to_vec(),
    };
    let mut rest = decoded.trim_ascii_end().strip_suffix(&[CTRL_Z]).unwrap_or(&decoded);
    let mut text = Vec::with_capacity(rest.len());
    while !rest.is_empty() {
        let (byte, len) = match rest {
            [b'\r', b'\n', ..] => (b'\n', 2),
            [b'\r', ..] => (b'\n', 1),
            // No-break spaces: Latin-1's, then Unicode's three.
            [0xa0, ..] if text.last().is_none_or(u8::is_ascii) => (b' ', 1),
            [0xc2, 0xa0, ..] => (b' ', 2),
            [0xe2, 0x80, 0x87 | 0xaf, ..] => (b' ', 3),
            _ => (rest[0], 1),
        };
        text.push(byte);
        rest = &rest[len..];
    }
    text
}

#[cfg(test)]
mod tests {
    use super::plain;

    #[test]
    fn every_saved_form_gives_the_clean_text() {
        let clean = "1 à\n2\n";
        let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        for saved in [
            clean.replace('\n', "\r").into(),
            clean.replace(' ', "\u{a0}").into(),
            clean.replace(' ', "\u{202f}").into(),
            format!("{clean}\x1a\r\n").into(),
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            windows.into_bytes(),
        ] {
            assert_eq!(plain(&saved), clean.as_bytes());
        }
    }
}
