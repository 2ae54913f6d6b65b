//! Text as editors, shells and browsers save it, back to plain text with line feeds.

use crate::error::{Context, Result};
use crate::files;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

/// Common-io's own decoder, so that a saved case may have every form that its programs read.
#[path = "../../../common-io/src/decode.rs"]
mod decode;

/// What the decoder needs of common-io. We can do without its speed.
mod vector {
    pub fn vectorised<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
}

/// How much is decoded at a time. An input may have 100 MB.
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
    if is_clean(path).context(&doing)? {
        return Ok(path.into());
    }
    io::copy(&mut decoded(files::open(path)?), &mut files::create(&copy)?).context(&doing)?;
    Ok(copy)
}

/// `saved` decoded, and with line feeds for all its line ends.
pub fn plain(saved: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(saved.len());
    io::copy(&mut decoded(saved), &mut text).expect("memory can be read and written");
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

/// Whether decoding leaves the file at `path` as it is.
fn is_clean(path: &Path) -> io::Result<bool> {
    let mut text = decoded(File::open(path)?);
    let mut original = BufReader::new(File::open(path)?);
    let mut piece = vec![0; PIECE];
    let mut original_piece = vec![0; PIECE];
    loop {
        let len = text.read(&mut piece)?;
        if len == 0 {
            return Ok(original.fill_buf()?.is_empty());
        }
        let is_there = original.read_exact(&mut original_piece[..len]).is_ok();
        if !is_there || piece[..len] != original_piece[..len] {
            return Ok(false);
        }
    }
}

/// `saved` as UTF-8 without a byte order mark, and with plain spaces for no-break ones.
fn decoded(saved: impl Read) -> impl Read {
    decode::Decoded(saved, decode::Decoder::default())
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
