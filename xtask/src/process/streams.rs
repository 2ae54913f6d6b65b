//! Reads what a program prints while it runs, up to a limit.

use crate::error::Result;
use std::io::{PipeReader, Read};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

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
    /// If the stream passes `limit` or the sink fails, it calls `stop`.
    pub fn start(
        mut stream: PipeReader,
        limit: u64,
        stop: impl FnOnce() + Send + 'static,
        sink: impl Sink,
    ) -> Tap {
        // Boxed, so that std's thread code is compiled once and not for each closure.
        let (stop, mut sink): (Box<dyn FnOnce() + Send>, Box<dyn Sink>) =
            (Box::new(stop), Box::new(sink));
        let (sender, is_flooded) = mpsc::channel();
        thread::spawn(move || {
            let (mut piece, mut total, mut outcome) = (vec![0; PIECE], 0, Ok(false));
            while outcome == Ok(false)
                && let Ok(len @ 1..) = stream.read(&mut piece)
            {
                total += len as u64;
                outcome = sink(&piece[..len]).map(|()| total > limit);
            }
            if outcome != Ok(false) {
                stop();
            }
            let _ = sender.send(outcome);
        });
        Tap { limit, is_flooded }
    }

    /// Waits for the stream's end, and gives its limit if that was passed.
    pub fn finish(self) -> Result<Option<u64>> {
        Ok(self.is_flooded.recv_timeout(LINGER).unwrap_or(Ok(false))?.then_some(self.limit))
    }
}

/// A stream's bytes, kept in memory.
#[derive(Default)]
pub struct Capture(Arc<Mutex<Vec<u8>>>);

impl Capture {
    pub fn sink(&self) -> impl Sink + use<> {
        let (bytes, mut pieces) = (self.0.clone(), 0);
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

    pub fn take(&self) -> Vec<u8> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
