//! The hidden command that watches one program, stops it at a limit, and
//! reports on one line.

use super::{End, MEGABYTE, os};
use crate::error::{Context, Error, Result};
use crate::{files, terminal};
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

pub const COMMAND: &str = "__supervise";

/// The most that a program may print, on both streams together.
pub const OUTPUT_LIMIT: u64 = 64 * MEGABYTE;

pub fn supervise(words: &[OsString]) -> Result<()> {
    let misuse = || Error::Usage(format!("{COMMAND} is for xtask's own use"));
    let [millis, memory_limit, stdout, stderr, program, args @ ..] = words else {
        return Err(misuse());
    };
    let number = |word: &OsString| word.to_string_lossy().parse::<u64>().map_err(|_| misuse());
    let (time_limit, memory_limit) =
        (Duration::from_millis(number(millis)?), number(memory_limit)?);
    let outputs = [Path::new(stdout), Path::new(stderr)];

    let mut command = Command::new(program);
    // A backtrace would push the panic's message out of the end of stderr.
    command.args(args).env("RUST_BACKTRACE", "0");
    command.stdout(files::create(outputs[0])?).stderr(files::create(outputs[1])?);
    let start = Instant::now();
    let mut child = os::Watched::spawn(&mut command)
        .context(format_args!("cannot run {}", program.display()))?;
    let broken_limit = |memory: Option<u64>| {
        let printed: u64 =
            outputs.iter().filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum();
        let limits = [
            (memory > Some(memory_limit), "memory"),
            (printed > OUTPUT_LIMIT, "flood"),
            (start.elapsed() > time_limit, "time"),
        ];
        limits.into_iter().find_map(|(is_broken, name)| is_broken.then_some(name))
    };

    let mut stopped_for = None;
    let (status, memory) = loop {
        if let Some(end) = child.try_reap().context("cannot wait for the program")? {
            break end;
        }
        stopped_for = stopped_for.or_else(|| broken_limit(child.memory()));
        if stopped_for.is_some() {
            child.kill();
        }
        sleep((start.elapsed() / 20).min(Duration::from_millis(1)));
    };
    let micros = start.elapsed().as_micros();
    // It may have left children behind.
    child.kill();
    let end = stopped_for.or(broken_limit(memory)).or(status.success().then_some("success"));
    terminal::say(format_args!(
        "{micros} {} {}",
        memory.unwrap_or(0),
        end.unwrap_or(&status.to_string())
    ));
    Ok(())
}

/// How the program ended, its time, and its peak memory.
pub fn read_report(report: &str) -> Option<(End, Duration, Option<u64>)> {
    let mut fields = report.trim_end().splitn(3, ' ');
    let time = Duration::from_micros(fields.next()?.parse().ok()?);
    let memory = fields.next()?.parse().ok().filter(|&bytes| bytes > 0);
    let end = match fields.next()? {
        "success" => End::Success,
        "time" => End::OutOfTime,
        "memory" => End::OutOfMemory,
        "flood" => End::Flood,
        status => End::Crash(status.into()),
    };
    Some((end, time, memory))
}
