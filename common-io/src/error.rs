//! What is wrong with an input, as one short line.

use std::fmt;

/// The result of reading input. With a second type it is std's, as in `Result<usize, usize>`.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A fault in the input: its line and its cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub(super) String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
