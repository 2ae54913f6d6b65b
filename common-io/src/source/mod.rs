//! Holds the input: a buffer of decoded text, with an index of its blanks.

mod buffer;
mod decode;
mod index;

pub use self::buffer::{Buffer, PIECE};
pub use self::index::token_ends;
