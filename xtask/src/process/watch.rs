//! Waits for a program, and stops it at a limit.

use super::{End, Limits, Run};
use crate::error::{Context, Result};
use crate::os::{self, Reaped, Watched};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// How often the limits are checked. More often would take processor time from the program.
const TICK: Duration = Duration::from_millis(5);

/// Waits for `child`, which began at `start`. It is stopped at one of the `limits`, or as soon as
/// it `must_stop`. The run has no output.
pub fn watch(
    child: &Watched,
    start: Instant,
    limits: Limits,
    must_stop: impl Fn() -> bool + Send,
) -> Result<Run> {
    // Nothing is ever sent. Dropping `running` wakes the watchdog at once.
    let (running, ended) = mpsc::channel::<()>();
    let watchdog = move || {
        while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            let end = broken_limit(limits, child.memory(), start.elapsed());
            if end.is_some() || must_stop() || os::is_interrupted() {
                child.kill();
                return end;
            }
        }
        None
    };
    let (reaped, time, stopped_for) = thread::scope(|scope| {
        let watchdog = scope.spawn(watchdog);
        let reaped = child.wait();
        let time = start.elapsed();
        drop(running);
        (reaped, time, watchdog.join().ok().flatten())
    });
    // It may have left children behind.
    child.kill();

    let Reaped { status, peak_bytes, cpu_time } = reaped.context("cannot wait for the program")?;
    let own_end = status.code().map_or_else(|| End::Killed(status.to_string()), End::Exit);
    let end = stopped_for.or(broken_limit(limits, peak_bytes, time)).unwrap_or(own_end);
    Ok(Run { end, time, cpu_time, peak_bytes, stdout: Vec::new(), stderr: Vec::new() })
}

/// The end for a program that has used this much, if that is too much.
fn broken_limit(limits: Limits, memory: Option<u64>, time: Duration) -> Option<End> {
    if memory > Some(limits.memory_bytes) {
        Some(End::OutOfMemory)
    } else if time > limits.time {
        Some(End::OutOfTime)
    } else {
        None
    }
}
