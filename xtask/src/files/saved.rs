//! Text as editors, shells and browsers save it, back to plain text with line feeds.

use crate::error::Result;
use crate::files;
use std::path::Path;

/// Common-io's own decoder, so that an answer may have every form that an input may.
#[allow(dead_code, reason = "only a stream needs all of it")]
#[path = "../../../common-io/src/source/decode.rs"]
mod decode;

/// The decoder copies what it gets, and an input may have 100 MB.
const PIECE: usize = 64 << 10;

/// The plain text of the file at `path`. Bytes that are not UTF-8 become U+FFFD.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&read(path)?).into_owned())
}

/// The plain bytes of the file at `path`.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    Ok(plain(&files::read(path)?))
}

/// `saved` as UTF-8 with line feeds, and with plain spaces for no-break ones.
pub fn plain(saved: &[u8]) -> Vec<u8> {
    let mut decoder = decode::Decoder::default();
    let mut text = Vec::with_capacity(saved.len());
    let mut previous = b'\n';
    // An empty piece tells the decoder that the text has ended.
    for piece in saved.chunks(PIECE).chain([&[][..]]) {
        for byte in decoder.decode(&[previous], piece, piece.is_empty()) {
            match (previous, byte) {
                (b'\r', b'\n') => {}
                (_, b'\r') => text.push(b'\n'),
                _ => text.push(byte),
            }
            previous = byte;
        }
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
