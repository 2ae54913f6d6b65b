//! What std cannot do portably: measuring a program, stopping it with its
//! children, setting its stack, catching Ctrl-C and locking a folder. All of
//! xtask's `unsafe` is here. Each system has a file with the same functions.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;

pub use platform::*;

use std::process::ExitStatus;
use std::time::Duration;

/// How a program ended, and what it used where the platform tells.
pub struct Reaped {
    pub status: ExitStatus,
    pub peak_bytes: Option<u64>,
    pub cpu_time: Option<Duration>,
}

/// What [`lock`] does if someone else has the lock.
#[derive(Clone, Copy, PartialEq)]
pub enum IfLocked {
    Wait,
    Fail,
}
