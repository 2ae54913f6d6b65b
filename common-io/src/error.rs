//! What is wrong with an input, as one short line.

use std::fmt::{self, Display};

/// The result of reading input.
pub type Result<T> = std::result::Result<T, Error>;

/// A fault in the input: its line and its cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl Error {
    pub(super) fn new(line: u64, cause: impl Display) -> Self {
        Error(format!("line {line}: {cause}"))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// Shows a piece of input in a form that is short and safe for a terminal.
pub fn quote(text: &[u8]) -> String {
    let shown = &text[..text.len().min(24)];
    let more = if shown == text { "" } else { "..." };
    format!("\"{}{more}\"", shown.escape_ascii())
}
