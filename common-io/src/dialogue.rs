//! Ties a scanner to an output, so that what was written is sent before any wait.
//!
//! Each write goes straight into std's buffer for standard output. So it keeps its
//! order with `println!`, and `process::exit` sends it.

use super::output::write_now;
use super::Output;
use std::io::{self, Read, Write};

/// An output that passes each write on at once.
pub fn output() -> Output {
    Output { after_write: Some(pass_on), ..Output::default() }
}

/// Hands `text` to std. What cannot be sent stays, so that the program's last write
/// reports the failure.
fn pass_on(text: &mut Vec<u8>) {
    if io::stdout().write_all(text).is_ok() {
        text.clear();
    }
}

/// Standard input, which flushes standard output before each read.
pub struct SendFirst;

impl Read for SendFirst {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        write_now(&[]).map_err(|error| io::Error::new(io::ErrorKind::Other, error))?;
        io::stdin().read(buffer)
    }
}
