//! Ties a scanner to an output, so that what was written is sent before any wait.

use super::{Output, Scanner};
use std::io::{self, Read, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// What has been written and not yet sent. Like standard output, it is the whole program's.
static UNSENT: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// A scanner of standard input, and an output that it sends before each read.
pub fn open() -> (Scanner<'static>, Output) {
    let output = Output { after_write: Some(|text| unsent().append(text)), ..Output::default() };
    (Scanner::new(SendFirst), output)
}

/// Sends what is still unsent.
pub fn send() -> io::Result<()> {
    write_now(&std::mem::take(&mut *unsent()))
}

fn unsent() -> MutexGuard<'static, Vec<u8>> {
    UNSENT.lock().unwrap_or_else(PoisonError::into_inner)
}

struct SendFirst;

impl Read for SendFirst {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        send()?;
        io::stdin().read(buffer)
    }
}

/// Writes to standard output and flushes. A closed pipe is no fault: the other
/// side has heard enough, and may have had a last word.
pub fn write_now(text: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout();
    match stdout.write_all(text).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
