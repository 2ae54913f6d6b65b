//! Reads what a program prints while it runs, up to a limit.

use crate::error::{Context, Result};
use std::io::{self, PipeReader, PipeWriter, Read};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

/// How many bytes one read asks for.
const PIECE: usize = 64 << 10;
/// So many small pieces are read without a pause.
const FREE_PIECES: usize = 20;

/// How long a stream may stay open after its program has ended. Only a child
/// that has left the process group can hold it.
const LINGER: Duration = Duration::from_secs(2);

/// Takes each piece of a stream.
pub trait Sink: FnMut(&[u8]) -> Result<()> + Send + 'static {}
impl<F: FnMut(&[u8]) -> Result<()> + Send + 'static> Sink for F {}

/// A thread that passes a stream on to a sink.
pub struct Tap {
    limit: u64,
    is_flooded: Receiver<Result<bool>>,
}

impl Tap {
    /// Starts to pass `stream` on to `sink`. If it passes `limit` or the sink fails, it calls
    /// `stop`.
    pub fn start(
        mut stream: PipeReader,
        limit: u64,
        stop: impl FnOnce() + Send + 'static,
        sink: impl Sink,
    ) -> Tap {
        // Boxed, so that std's thread code is compiled once and not for each closure.
        let stop: Box<dyn FnOnce() + Send> = Box::new(stop);
        let mut sink: Box<dyn Sink> = Box::new(sink);
        let (sender, is_flooded) = mpsc::channel();
        thread::spawn(move || {
            let outcome = pass_on(&mut stream, limit, &mut sink);
            if outcome != Ok(false) {
                stop();
            }
            let _ = sender.send(outcome);
        });
        Tap { limit, is_flooded }
    }

    /// Waits for the stream's end, and gives its limit if that was passed.
    pub fn finish(self) -> Result<Option<u64>> {
        let is_flooded = self.is_flooded.recv_timeout(LINGER).unwrap_or(Ok(false))?;
        Ok(is_flooded.then_some(self.limit))
    }
}

/// Gives `sink` all of `stream`, or enough to pass `limit`. Returns whether it has passed that.
fn pass_on(stream: &mut PipeReader, limit: u64, sink: &mut dyn Sink) -> Result<bool> {
    let mut piece = vec![0; PIECE];
    let mut total = 0;
    while let Ok(len @ 1..) = stream.read(&mut piece) {
        sink(&piece[..len])?;
        total += len as u64;
        if total > limit {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A stream's bytes, kept in memory.
#[derive(Default)]
pub struct Capture(Arc<Mutex<Vec<u8>>>);

impl Capture {
    /// A sink that adds to these bytes.
    pub fn sink(&self) -> impl Sink + use<> {
        let bytes = self.0.clone();
        let mut pieces = 0;
        move |piece| {
            bytes.lock().unwrap_or_else(PoisonError::into_inner).extend_from_slice(piece);
            // A program that prints line by line would pay for waking us each time.
            pieces += 1;
            if pieces > FREE_PIECES && piece.len() < PIECE / 16 {
                thread::sleep(Duration::from_micros(200));
            }
            Ok(())
        }
    }

    /// Takes out the bytes so far.
    pub fn take(&self) -> Vec<u8> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// A new pipe.
pub fn pipe() -> Result<(PipeReader, PipeWriter)> {
    io::pipe().context("cannot make a pipe")
}
