//! Text as editors, shells and browsers save it, back to plain text with line feeds.

use crate::error::{Context, Result};
use crate::files;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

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

/// The input at `path` as a solution is to get it: that very file if it needs no decoding, and
/// otherwise a decoded `copy`. Its line ends stay, since a judge's files may have them too.
pub fn as_input(path: &Path, copy: PathBuf) -> Result<PathBuf> {
    // Reading a pipe would use it up.
    if files::is_stream(path) {
        return Ok(path.into());
    }
    let doing = format!("cannot decode {}", files::shown(path));
    let mut is_clean = true;
    let compare = |piece: &[u8], text: &[u8]| {
        is_clean &= piece == text;
        Ok(())
    };
    decode(files::open(path)?, compare).context(&doing)?;
    if is_clean {
        return Ok(path.into());
    }
    let mut file = files::create(&copy)?;
    decode(files::open(path)?, |_, text| file.write_all(text)).context(&doing)?;
    Ok(copy)
}

/// `saved` decoded, and with line feeds for all its line ends.
pub fn plain(saved: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(saved.len());
    decode(saved, |_, piece| text.write_all(piece)).expect("memory can be read and written");
    let mut previous = b'\n';
    text.retain_mut(|byte| {
        let ends_crlf = previous == b'\r' && *byte == b'\n';
        previous = *byte;
        if *byte == b'\r' {
            *byte = b'\n';
        }
        !ends_crlf
    });
    text
}

/// Decodes `saved` to UTF-8 without a byte order mark, and with plain spaces for no-break ones.
/// Hands each piece to `take`, with the text that it has given.
fn decode(
    mut saved: impl Read,
    mut take: impl FnMut(&[u8], &[u8]) -> io::Result<()>,
) -> io::Result<()> {
    let mut decoder = decode::Decoder::default();
    let mut previous = b'\n';
    let mut piece = vec![0; PIECE];
    loop {
        let len = saved.read(&mut piece)?;
        let text = decoder.decode(&[previous], &piece[..len], len == 0);
        take(&piece[..len], &text)?;
        if len == 0 {
            return Ok(());
        }
        previous = *text.last().unwrap_or(&previous);
    }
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
