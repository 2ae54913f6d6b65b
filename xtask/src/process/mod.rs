//! Runs a program under limits, and measures it.
//!
//! The work is done by a fresh copy of xtask. A child inherits its parent's
//! peak memory, and this process may have grown large by bundling.

mod os;
pub mod supervisor;

use crate::error::{Context, Result, fail};
use crate::files::{self, Scratch};
use crate::project::Package;
use crate::project::toolchain;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

pub const MEGABYTE: u64 = 1 << 20;

#[derive(Clone, Copy)]
pub struct Limits {
    /// By the clock, so that sleeping counts.
    pub time: Duration,
    pub memory_bytes: u64,
}

impl Limits {
    /// For a program that is measured or trusted, not judged.
    pub const GENEROUS: Limits =
        Limits { time: Duration::from_secs(20), memory_bytes: 4096 * MEGABYTE };

    /// From `[package.metadata.judge]`, or else the commonest limits.
    pub fn of(package: &Package) -> Result<Limits> {
        let millis = package.setting("judge", "time-limit-ms")?.unwrap_or(2000);
        let megabytes = package.setting("judge", "memory-limit-mb")?.unwrap_or(256);
        Ok(Limits {
            time: Duration::from_millis(millis as u64),
            memory_bytes: megabytes as u64 * MEGABYTE,
        })
    }
}

#[derive(Debug, PartialEq)]
pub enum End {
    Success,
    /// With the exit status in words.
    Crash(String),
    OutOfTime,
    OutOfMemory,
    Flood,
}

pub struct Run {
    pub end: End,
    pub time: Duration,
    /// Peak resident bytes, where the platform tells.
    pub memory: Option<u64>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

/// Leaves out cargo's library path, which slows every start: that would inflate
/// times and flatter ratios.
pub fn command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_remove("LD_LIBRARY_PATH").env_remove("DYLD_FALLBACK_LIBRARY_PATH");
    command
}

pub fn run(
    program: &Path,
    args: &[String],
    stdin: Stdio,
    limits: Limits,
    scratch: &Scratch,
) -> Result<Run> {
    let (stdout, stderr) = (scratch.file("stdout"), scratch.file("stderr"));
    let mut command = command(&std::env::current_exe().context("cannot find xtask itself")?);
    command
        .arg(supervisor::COMMAND)
        .args([limits.time.as_millis() as u64, limits.memory_bytes].map(|n| n.to_string()));
    command.args([&stdout, &stderr, program]).args(args).stdin(stdin);
    // So that it outlives a Ctrl-C, and still stops the program.
    os::detach(&mut command);
    let report = toolchain::stdout_of(&mut command)?;
    let Some((mut end, time, memory)) = supervisor::read_report(&report) else {
        return fail(format_args!("cannot understand the report on {}", files::shown(program)));
    };
    let (stdout, stderr) = (files::read(&stdout)?, files::read(&stderr)?);
    if matches!(end, End::Crash(_))
        && String::from_utf8_lossy(&stderr).contains("memory allocation of ")
    {
        end = End::OutOfMemory;
    }
    Ok(Run { end, time, memory, stdout, stderr })
}
