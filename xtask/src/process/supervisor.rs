//! The hidden command that watches one program and stops it at a limit, and our
//! end of it.
//!
//! The program inherits the supervisor's streams. So the other side of a dialogue
//! sees them close only after the report has been written.

use super::streams::{Capture, Tap};
use super::{End, Limits, OUTPUT_LIMIT, Program, Run};
use crate::error::{Context, Error, Result, fail};
use crate::{files, os};
use std::ffi::OsString;
use std::io::{self, PipeReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant, UNIX_EPOCH};

pub const COMMAND: &str = "__supervise";

pub struct Supervised {
    supervisor: Child,
    report: PathBuf,
    stderr: (Capture, Tap),
}

impl Supervised {
    /// Starts `program`, and returns its standard output too.
    pub fn start(
        program: &Program,
        stdin: Stdio,
        limits: Limits,
        report: PathBuf,
    ) -> Result<(Supervised, PipeReader)> {
        let pipe = || io::pipe().context("cannot make a pipe");
        let ((stdout, stdout_end), (stderr, stderr_end)) = (pipe()?, pipe()?);
        let Limits { time, memory_bytes, stack_bytes } = limits;
        let numbers =
            [std::process::id().into(), time.as_millis() as u64, memory_bytes, stack_bytes];
        let path = std::env::current_exe().context("cannot find xtask itself")?;
        let mut command =
            Program { folder: program.folder.clone(), ..Program::new(path) }.command();
        command.arg(COMMAND).args(numbers.map(|number| number.to_string()));
        command.args([&report, &program.path]).args(&program.args);
        command.env("RUST_BACKTRACE", if program.shows_backtraces { "1" } else { "0" });
        // So that it outlives a Ctrl-C, and still stops the program.
        os::detach(command.stdin(stdin).stdout(stdout_end).stderr(stderr_end));
        let supervisor = command.spawn().context("cannot run xtask itself")?;
        let capture = Capture::default();
        let tap = Tap::start(stderr, OUTPUT_LIMIT, supervisor.id(), capture.sink());
        Ok((Supervised { supervisor, report, stderr: (capture, tap) }, stdout))
    }

    pub fn tap(
        &self,
        stdout: PipeReader,
        limit: u64,
        sink: impl FnMut(&[u8]) -> Result<()> + Send + 'static,
    ) -> Tap {
        Tap::start(stdout, limit, self.supervisor.id(), sink)
    }

    /// Waits for the program's end. The run has no standard output.
    pub fn finish(mut self, stdout: Tap) -> Result<Run> {
        let status = self.supervisor.wait().context("cannot wait for the program")?;
        let (capture, tap) = self.stderr;
        let flood = stdout.finish()?.or(tap.finish()?);
        let stderr = capture.take();
        let said = String::from_utf8_lossy(&stderr);
        if !status.success() {
            let last_words = said.rsplit("xtask: ").next().unwrap_or_default();
            return fail(format_args!("{} ({status})", last_words.trim_end()));
        }
        let Some(mut run) = read_report(&files::read_text(&self.report)?) else {
            return fail(format_args!("cannot understand {}", files::shown(&self.report)));
        };
        let has_crashed =
            matches!(run.end, End::Killed(_)) || matches!(run.end, End::Exit(code) if code != 0);
        if let Some(limit) = flood {
            run.end = End::Flood(limit);
        } else if has_crashed && said.contains("memory allocation of ") {
            run.end = End::OutOfMemory;
        }
        Ok(Run { stderr, ..run })
    }
}

pub fn supervise(words: &[OsString]) -> Result<()> {
    let misuse = || Error::Usage(format!("{COMMAND} is for xtask's own use"));
    let [parent, millis, memory_limit, stack, report, program, args @ ..] = words else {
        return Err(misuse());
    };
    let number = |word: &OsString| word.to_string_lossy().parse::<u64>().map_err(|_| misuse());
    let (parent, memory_limit) = (number(parent)? as u32, number(memory_limit)?);
    let time_limit = Duration::from_millis(number(millis)?);

    os::catch_interrupts();
    let start = Instant::now();
    let mut child = os::Watched::spawn(Command::new(program).args(args), number(stack)?)
        .context(format_args!("cannot run {}", program.display()))?;
    let broken_limit = |memory: Option<u64>| {
        let limits =
            [(memory > Some(memory_limit), "memory"), (start.elapsed() > time_limit, "time")];
        limits.into_iter().find_map(|(is_broken, name)| is_broken.then_some(name))
    };
    let mut stopped_for = None;
    let reaped = loop {
        if let Some(reaped) = child.try_reap().context("cannot wait for the program")? {
            break reaped;
        }
        stopped_for = stopped_for.or_else(|| broken_limit(child.memory()));
        if stopped_for.is_some() || os::is_interrupted() || os::is_orphan(parent) {
            child.kill();
        }
        sleep((start.elapsed() / 20).min(Duration::from_millis(1)));
    };
    let time = start.elapsed();
    // It may have left children behind.
    child.kill();
    if os::is_orphan(parent) {
        return Ok(());
    }

    let end = match (stopped_for.or(broken_limit(reaped.peak_bytes)), reaped.status.code()) {
        (Some(limit), _) => limit.to_string(),
        (None, Some(code)) => code.to_string(),
        (None, None) => reaped.status.to_string(),
    };
    let times = [Some(time), reaped.cpu_time, UNIX_EPOCH.elapsed().ok()];
    let numbers = times.map(|time| time.map(|time| time.as_micros() as u64));
    let numbers = numbers.into_iter().chain([reaped.peak_bytes]);
    let lines = numbers.map(|number| number.map_or("\n".into(), |number| format!("{number}\n")));
    let text = String::from_iter(lines) + &end;
    std::fs::write(report, text)
        .context(format_args!("cannot write {}", files::shown(Path::new(report))))
}

fn read_report(report: &str) -> Option<Run> {
    let [time, cpu_time, ended_at, peak_bytes, end] = Vec::from_iter(report.lines())[..] else {
        return None;
    };
    let duration = |micros: &str| micros.parse().ok().map(Duration::from_micros);
    Some(Run {
        end: match end {
            "time" => End::OutOfTime,
            "memory" => End::OutOfMemory,
            status => status.parse().map_or(End::Killed(status.into()), End::Exit),
        },
        time: duration(time)?,
        cpu_time: duration(cpu_time),
        peak_bytes: peak_bytes.parse().ok(),
        ended_at: duration(ended_at)?,
        stdout: Vec::new(),
        stderr: Vec::new(),
    })
}
