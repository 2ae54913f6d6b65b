//! The hidden command that watches one program and stops it at a limit, and our
//! end of it.

use super::streams::{Capture, Sink, Tap};
use super::watch::watch;
use super::{End, Limits, OUTPUT_LIMIT, Program, Run, pipe};
use crate::error::{Context, Error, Result, fail};
use crate::files;
use crate::os::{self, Watched};
use std::ffi::OsString;
use std::fs;
use std::io::PipeReader;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub const COMMAND: &str = "__supervise";
/// A file beside the report with this extension asks the supervisor to stop the program.
const STOP: &str = "stop";
/// One with this extension holds the program's process group while that runs.
const GROUP: &str = "group";

pub struct Supervised {
    supervisor: Watched,
    report: PathBuf,
    stdout: Option<Tap>,
    stderr: (Capture, Tap),
}

impl Supervised {
    pub fn start(
        program: &Program,
        [stdin, stdout]: [Stdio; 2],
        limits: Limits,
        report: PathBuf,
    ) -> Result<Supervised> {
        let (stderr, stderr_end) = pipe()?;
        let Limits { time, memory_bytes, stack_bytes, .. } = limits;
        let numbers =
            [std::process::id().into(), time.as_millis() as u64, memory_bytes, stack_bytes];
        let path = std::env::current_exe().context("cannot find xtask itself")?;
        let mut command = Program { path, args: Vec::new(), ..program.clone() }.command();
        command.arg(COMMAND).args(numbers.map(|number| number.to_string()));
        command.args([&report, &program.path]).args(&program.args);
        let _ = fs::remove_file(report.with_extension(STOP));
        let supervisor = Watched::spawn(command.stdin(stdin).stdout(stdout).stderr(stderr_end))
            .context("cannot run xtask itself")?;
        let capture = Capture::default();
        let tap = Tap::start(stderr, OUTPUT_LIMIT, stopper(&report), capture.sink());
        Ok(Supervised { supervisor, report, stdout: None, stderr: (capture, tap) })
    }

    /// Calling this ends the program.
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
        if let Ok(leader) = fs::read_to_string(self.report.with_extension(GROUP)) {
            let _ = fs::remove_file(self.report.with_extension(GROUP));
            leader.parse().into_iter().for_each(os::kill_group);
        }
        let (capture, tap) = self.stderr;
        let flood = self.stdout.map_or(Ok(None), Tap::finish)?.or(tap.finish()?);
        let stderr = capture.take();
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

fn stopper(report: &Path) -> impl Fn() + Clone + Send + use<> {
    let request = report.with_extension(STOP);
    move || drop(fs::write(&request, ""))
}

pub fn supervise(words: &[OsString]) -> Result<()> {
    let misuse = || Error::Usage(format!("{COMMAND} is for xtask's own use"));
    let [parent, millis, memory_limit, stack, report, program, args @ ..] = words else {
        return Err(misuse());
    };
    let number = |word: &OsString| word.to_string_lossy().parse::<u64>().map_err(|_| misuse());
    let (parent, memory_limit) = (number(parent)? as u32, number(memory_limit)?);
    let limits = Limits {
        time: Duration::from_millis(number(millis)?),
        memory_bytes: memory_limit,
        stack_bytes: number(stack)?,
        ..Limits::GENEROUS
    };

    os::catch_interrupts();
    let mut command = Command::new(program);
    // If the program closes its output, whoever reads that must see the end.
    os::set_stack(command.args(args).stdout(os::give_away_stdout()), limits.stack_bytes);
    os::end_with_us(&mut command);
    let start = Instant::now();
    let child =
        Watched::spawn(&mut command).context(format_args!("cannot run {}", program.display()))?;
    drop(command);
    let [stop, group] = [STOP, GROUP].map(|extension| Path::new(report).with_extension(extension));
    let _ = fs::write(&group, child.id().to_string());
    let run = watch(&child, start, limits, || os::is_orphan(parent) || stop.exists())?;
    let _ = fs::remove_file(group);
    if os::is_orphan(parent) {
        return Ok(());
    }

    let end = match run.end {
        End::Exit(code) => code.to_string(),
        End::Killed(signal) => signal,
        End::OutOfMemory => "memory".into(),
        End::OutOfTime | End::Flood(_) => "time".into(),
    };
    let times = [Some(run.time), run.cpu_time];
    let numbers = times.map(|time| time.map(|time| time.as_micros() as u64));
    let numbers = numbers.into_iter().chain([run.peak_bytes]);
    let lines = numbers.map(|number| number.map_or("\n".into(), |number| format!("{number}\n")));
    let text = String::from_iter(lines) + &end;
    files::replace(report.as_ref(), text)
}

fn read_report(report: &str) -> Option<Run> {
    let [time, cpu_time, peak_bytes, end] = Vec::from_iter(report.lines())[..] else {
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
        stdout: Vec::new(),
        stderr: Vec::new(),
    })
}
