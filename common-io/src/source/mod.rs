//! Bytes in: a buffer of decoded text, with an index of its blanks.

mod buffer;
mod decode;
mod index;

pub use self::buffer::{Buffer, PIECE};
pub use self::index::token_ends;

/// Whether `byte` separates tokens in decoded text.
pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r')
}
