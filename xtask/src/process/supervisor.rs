//! Measures a program exactly, through a fresh copy of xtask that does nothing but watch it.
//!
//! A child inherits its parent's peak memory, so the main xtask cannot do that itself.
//!
//! [`Supervised`] is our end, and [`supervise`] is the hidden command at the other. All three of
//! the supervisor's standard streams belong to the program. So the limits go there as arguments,
//! and the result comes back in a small file, the *report*.

use super::streams::{Capture, Sink, Tap};
use super::watch::watch;
use super::{End, Limits, OUTPUT_LIMIT, Run, pipe};
use crate::error::{Context, Error, Result, fail};
use crate::files;
use crate::os::{self, Watched};
use std::ffi::OsString;
use std::fs;
use std::io::PipeReader;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// The hidden command's name.
pub const COMMAND: &str = "__supervise";
/// A file beside the report with this extension asks the supervisor to stop the program.
const STOP: &str = "stop";
/// One with this extension holds the program's process group while that runs.
const GROUP: &str = "group";

/// A program that is running under a supervisor.
pub struct Supervised {
    supervisor: Watched,
    report: PathBuf,
    stdout: Option<Tap>,
    stderr: Tap,
    /// What has come through `stderr`.
    errors: Capture,
}

impl Supervised {
    /// Starts `program` on these streams. The `report` is a path that no other run uses.
    pub fn start(
        program: &Command,
        [stdin, stdout]: [Stdio; 2],
        limits: Limits,
        report: PathBuf,
    ) -> Result<Supervised> {
        // The supervisor passes its folder and its variables on to the program.
        let xtask = std::env::current_exe().context("cannot find xtask itself")?;
        let mut command = Command::new(xtask);
        for (name, value) in program.get_envs() {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        if let Some(folder) = program.get_current_dir() {
            command.current_dir(folder);
        }
        let Limits { time, memory_bytes, stack_bytes, .. } = limits;
        let numbers =
            [std::process::id().into(), time.as_millis() as u64, memory_bytes, stack_bytes];
        command.arg(COMMAND).args(numbers.map(|number| number.to_string()));
        command.arg(&report).arg(program.get_program()).args(program.get_args());

        let _ = fs::remove_file(report.with_extension(STOP));
        let (stderr, stderr_end) = pipe()?;
        let supervisor = Watched::spawn(command.stdin(stdin).stdout(stdout).stderr(stderr_end))
            .context("cannot run xtask itself")?;
        let errors = Capture::default();
        let stderr = Tap::start(stderr, OUTPUT_LIMIT, stopper(&report), errors.sink());
        Ok(Supervised { supervisor, report, stdout: None, stderr, errors })
    }

    /// A function that ends the program.
    pub fn stopper(&self) -> impl Fn() + Clone + Send + use<> {
        stopper(&self.report)
    }

    /// Passes the program's `stdout` to `sink`, and stops the program if that exceeds `limit`.
    pub fn tapped(self, stdout: PipeReader, limit: u64, sink: impl Sink) -> Supervised {
        Supervised { stdout: Some(Tap::start(stdout, limit, self.stopper(), sink)), ..self }
    }

    /// Waits for the program's end. The run has no standard output.
    pub fn finish(self) -> Result<Run> {
        let status = self.supervisor.wait().context("cannot wait for the program")?.status;
        // A supervisor that was killed has left its program running.
        let group = self.report.with_extension(GROUP);
        if let Ok(Ok(leader)) = fs::read_to_string(&group).map(|text| text.parse()) {
            os::kill_group(leader);
        }
        let _ = fs::remove_file(group);

        let stdout_flood = self.stdout.map_or(Ok(None), Tap::finish)?;
        let flood = stdout_flood.or(self.stderr.finish()?);
        let stderr = self.errors.take();
        if !status.success() {
            let said = String::from_utf8_lossy(&stderr);
            let last_words = said.rsplit_once("xtask: ").map(|(_, words)| words);
            let last_words = last_words.unwrap_or("the supervisor of the program failed");
            return fail(format_args!("{} ({status})", last_words.trim_end()));
        }
        let Some(run) = read_report(&files::read_text(&self.report)?) else {
            return fail(format_args!("cannot understand {}", files::shown(&self.report)));
        };
        Ok(run.with_streams(flood, stderr))
    }
}

/// A function that asks the supervisor with this `report` to stop its program.
fn stopper(report: &Path) -> impl Fn() + Clone + Send + use<> {
    let request = report.with_extension(STOP);
    move || drop(fs::write(&request, ""))
}

/// The supervisor's own work. `words` are the arguments that [`Supervised::start`] has given it.
pub fn supervise(words: &[OsString]) -> Result<()> {
    let misuse = || Error::Usage(format!("{COMMAND} is for xtask's own use"));
    let [parent, millis, memory, stack, report, program, args @ ..] = words else {
        return Err(misuse());
    };
    let number = |word: &OsString| word.to_string_lossy().parse::<u64>().map_err(|_| misuse());
    let parent = number(parent)? as u32;
    let limits = Limits {
        time: Duration::from_millis(number(millis)?),
        memory_bytes: number(memory)?,
        stack_bytes: number(stack)?,
        ..Limits::GENEROUS
    };
    let report = Path::new(report);

    os::catch_interrupts();
    let mut command = Command::new(program);
    // If the program closes its output, whoever reads that must see the end. So we keep no copy.
    command.args(args).stdout(os::give_away_stdout());
    os::set_stack(&mut command, limits.stack_bytes);
    os::end_with_us(&mut command);
    let start = Instant::now();
    let child =
        Watched::spawn(&mut command).context(format_args!("cannot run {}", program.display()))?;
    drop(command);

    let stop = report.with_extension(STOP);
    let group = report.with_extension(GROUP);
    let _ = fs::write(&group, child.id().to_string());
    let run = watch(&child, start, limits, || os::is_orphan(parent) || stop.exists())?;
    let _ = fs::remove_file(group);
    if os::is_orphan(parent) {
        return Ok(());
    }
    files::replace(report, write_report(&run))
}

/// A report has four lines: the time and the processor time in microseconds, the peak memory in
/// bytes, and the end. A figure that is unknown leaves its line empty.
fn write_report(run: &Run) -> String {
    let time = run.time.as_micros();
    let cpu_time = run.cpu_time.map(|time| time.as_micros().to_string()).unwrap_or_default();
    let peak_bytes = run.peak_bytes.map(|bytes| bytes.to_string()).unwrap_or_default();
    let end = match &run.end {
        End::Exit(code) => code.to_string(),
        End::Killed(signal) => signal.clone(),
        End::OutOfMemory => "memory".into(),
        End::OutOfTime | End::Flood(_) => "time".into(),
    };
    format!("{time}\n{cpu_time}\n{peak_bytes}\n{end}")
}

fn read_report(report: &str) -> Option<Run> {
    let lines: Vec<&str> = report.lines().collect();
    let [time, cpu_time, peak_bytes, end] = lines[..] else { return None };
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
        stdout: Vec::new(),
        stderr: Vec::new(),
    })
}
