//! Waits for a program, and stops it at a limit.

use super::{End, Limits, Run};
use crate::error::{Context, Result};
use crate::os::{self, Watched};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// How often the limits are checked. More often would take processor time from the program.
const TICK: Duration = Duration::from_millis(5);

/// The program began at `start`. It is also stopped once it `must_stop`. The run has no output.
pub fn watch(
    child: &Watched,
    start: Instant,
    limits: Limits,
    must_stop: impl Fn() -> bool + Send,
) -> Result<Run> {
    let broken_limit = |memory: Option<u64>, time: Duration| {
        if memory > Some(limits.memory_bytes) {
            Some(End::OutOfMemory)
        } else {
            (time > limits.time).then_some(End::OutOfTime)
        }
    };
    let (running, ended) = mpsc::channel::<()>();
    let watchdog = move || {
        while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            let end = broken_limit(child.memory(), start.elapsed());
            if end.is_some() || must_stop() || os::is_interrupted() {
                child.kill();
                return end;
            }
        }
        None
    };
    let (reaped, time, stopped_for) = thread::scope(|scope| {
        let watchdog = scope.spawn(watchdog);
        let (reaped, time) = (child.wait(), start.elapsed());
        drop(running);
        (reaped, time, watchdog.join().ok().flatten())
    });
    // It may have left children behind.
    child.kill();
    let reaped = reaped.context("cannot wait for the program")?;
    let own_end =
        reaped.status.code().map_or_else(|| End::Killed(reaped.status.to_string()), End::Exit);
    Ok(Run {
        end: stopped_for.or(broken_limit(reaped.peak_bytes, time)).unwrap_or(own_end),
        time,
        cpu_time: reaped.cpu_time,
        peak_bytes: reaped.peak_bytes,

        stdout: Vec::new(),
        stderr: Vec::new(),
    })
}
