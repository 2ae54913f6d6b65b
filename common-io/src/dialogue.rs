//! Ties a scanner to an output, so that what was written is sent before any wait.

use super::output::Outbox;
use super::{Output, Scanner};
use std::io::{self, Read, Write};

/// A scanner of standard input, and an output that it sends before each read.
pub fn open() -> (Scanner<'static>, Output) {
    let outbox = Outbox::default();
    let input = Scanner::new(SendFirst(outbox.clone()));
    (input, Output { outbox: Some(outbox), ..Output::default() })
}

/// Sends what is still unsent.
pub fn close(output: &Output) -> io::Result<()> {
    output.outbox.as_ref().map_or(Ok(()), send)
}

struct SendFirst(Outbox);

impl Read for SendFirst {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        send(&self.0)?;
        io::stdin().read(buffer)
    }
}

fn send(outbox: &Outbox) -> io::Result<()> {
    let unsent = outbox.lock().map(|mut text| std::mem::take(&mut *text));
    write_now(&unsent.unwrap_or_default())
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
