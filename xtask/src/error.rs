//! Why a command stopped.

use std::fmt::Display;

/// The result of anything that can stop a command.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What stops a command. Each kind has its own exit code.
#[derive(Clone, Debug, PartialEq)]
pub enum Error {
    /// The command line is wrong. Exit code 2.
    Usage(String),
    /// Anything else. Exit code 1.
    Failed(String),
    /// The cause has been told already, by a report or by the user's program. This is the code.
    Told(i32),
}

impl From<String> for Error {
    fn from(message: String) -> Self {
        Error::Failed(message)
    }
}

/// Fails with this `message`, and so with exit code 1.
pub fn fail<T>(message: impl Display) -> Result<T> {
    Err(Error::Failed(message.to_string()))
}

/// Turns an error of std's into one of ours.
pub trait Context<T> {
    /// Puts what was being done in front of an error.
    fn context(self, doing: impl Display) -> Result<T>;
}

impl<T, E: std::error::Error> Context<T> for std::result::Result<T, E> {
    fn context(self, doing: impl Display) -> Result<T> {
        self.or_else(|cause| fail(format_args!("{doing}: {cause}")))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Error::Usage(message) | Error::Failed(message) => f.write_str(message),
            Error::Told(code) => write!(f, "exit status: {code}"),
        }
    }
}
