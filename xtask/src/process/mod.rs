//! Runs programs under limits, and measures them. It knows nothing of Cargo.
//!
//! A program whose memory counts is watched by a fresh copy of xtask. A child inherits its
//! parent's peak memory, and this process may have grown large by bundling.

pub mod dialogue;
pub mod janitor;
mod streams;
pub mod supervisor;
mod watch;

use crate::error::{Context, Result};
use crate::files::{self, Scratch};
use crate::os::{self, Watched};
use janitor::GroupGuard;
use std::ffi::{OsStr, OsString};
use std::io::{self, PipeReader, PipeWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use streams::{Capture, Sink, Tap};
use supervisor::Supervised;

/// What judges mean by 1 MB.
pub const MEGABYTE: u64 = 1 << 20;

/// The most that a program may print on one stream, unless its [`Limits`] allow more.
pub const OUTPUT_LIMIT: u64 = 64 * MEGABYTE;

/// What a program may use before it is stopped.
#[derive(Clone, Copy)]
pub struct Limits {
    /// By the clock, so that sleeping counts.
    pub time: Duration,
    pub memory_bytes: u64,
    pub stack_bytes: u64,
    /// For standard output, or the output file.
    pub output_bytes: u64,
}

impl Limits {
    /// The limits for a program that is measured or trusted, not judged.
    pub const GENEROUS: Limits = Limits {
        time: Duration::from_secs(20),
        memory_bytes: 4096 * MEGABYTE,
        stack_bytes: 1024 * MEGABYTE,
        output_bytes: OUTPUT_LIMIT,
    };

    /// These limits for a build with checks, or without optimisation.
    pub fn for_slow_build(self) -> Limits {
        Limits { time: self.time * 10, ..self }
    }
}

/// An executable with all that it is started with.
#[derive(Clone)]
pub struct Program {
    pub path: PathBuf,
    pub args: Vec<OsString>,
    /// Environment variables to set for it.
    pub variables: &'static [(&'static str, &'static str)],
    pub shows_backtraces: bool,
    /// Where it runs, if not in the current folder.
    pub folder: Option<PathBuf>,
    /// Its time and memory must be exact, which takes a supervisor.
    pub is_measured: bool,
}

/// How a run has ended.
#[derive(Clone, Debug, PartialEq)]
pub enum End {
    Exit(i32),
    /// With the signal in words.
    Killed(String),
    OutOfTime,
    OutOfMemory,
    /// It printed more than this many bytes.
    Flood(u64),
}

/// What one run of a program has used and printed.
pub struct Run {
    pub end: End,
    pub time: Duration,
    /// These two are known only where the platform tells.
    pub cpu_time: Option<Duration>,
    pub peak_bytes: Option<u64>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Run {
    /// Whether Rust's runtime has reported a stack overflow.
    pub fn has_overflowed_its_stack(&self) -> bool {
        String::from_utf8_lossy(&self.stderr).contains("overflowed its stack")
    }

    /// Adds `stderr`, and corrects the end for a failed allocation or for too much output.
    /// `flood` is the limit that a stream passed, if one did.
    fn with_streams(mut self, flood: Option<u64>, stderr: Vec<u8>) -> Run {
        let has_crashed =
            matches!(self.end, End::Killed(_) | End::Exit(_)) && self.end != End::Exit(0);
        if let Some(limit) = flood {
            self.end = End::Flood(limit);
        } else if has_crashed && String::from_utf8_lossy(&stderr).contains("memory allocation of ")
        {
            self.end = End::OutOfMemory;
        }
        Run { stderr, ..self }
    }
}

/// A new pipe.
pub fn pipe() -> Result<(PipeReader, PipeWriter)> {
    io::pipe().context("cannot make a pipe")
}

/// A command for `program`, without cargo's library path. That slows every start, which would
/// inflate times and flatter ratios.
pub fn command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_remove("LD_LIBRARY_PATH").env_remove("DYLD_FALLBACK_LIBRARY_PATH");
    command
}

impl Program {
    /// The program at `path`, measured and without arguments.
    pub fn new(path: impl Into<PathBuf>) -> Program {
        Program {
            path: path.into(),
            args: Vec::new(),
            variables: &[],
            shows_backtraces: false,
            folder: None,
            is_measured: true,
        }
    }

    /// The same program with more arguments.
    pub fn with(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Program {
        let mut program = self.clone();
        program.args.extend(args.into_iter().map(|arg| arg.as_ref().into()));
        program
    }

    /// The same program, for runs whose time and memory need not be exact.
    pub fn unmeasured(&self) -> Program {
        Program { is_measured: false, ..self.clone() }
    }

    /// A command that runs in its folder.
    pub fn command(&self) -> Command {
        let mut command = command(&self.path);
        command
            .args(&self.args)
            .envs(self.variables.iter().copied())
            .env("RUST_BACKTRACE", if self.shows_backtraces { "1" } else { "0" });
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }

    /// Runs it to its end or to a limit. The output is kept in memory, so that a full disk is never
    /// blamed on the program.
    pub fn run(&self, stdin: Stdio, limits: Limits, scratch: &Scratch) -> Result<Run> {
        if !self.is_measured {
            return self.run_directly(stdin, limits);
        }
        let capture = Capture::default();
        let run = self.supervise(stdin, limits, scratch, capture.sink())?;
        Ok(Run { stdout: capture.take(), ..run })
    }

    /// Runs it under a supervisor, and passes its output to `sink`.
    fn supervise(
        &self,
        stdin: Stdio,
        limits: Limits,
        scratch: &Scratch,
        sink: impl Sink,
    ) -> Result<Run> {
        let (stdout, stdout_end) = pipe()?;
        let report = scratch.file("report");
        let supervised = Supervised::start(self, [stdin, stdout_end.into()], limits, report)?;
        supervised.tapped(stdout, limits.output_bytes, sink).finish()
    }

    /// [`Program::run`] in half the time, without a supervisor. Its peak memory may
    /// be too high, by as much as xtask's own.
    fn run_directly(&self, stdin: Stdio, limits: Limits) -> Result<Run> {
        let (stdout, stdout_end) = pipe()?;
        let (stderr, stderr_end) = pipe()?;
        let start = Instant::now();
        let child = self.spawn([stdin, stdout_end.into(), stderr_end.into()], limits)?;
        let _guard = GroupGuard::new(child.id());

        let is_flooded = Arc::new(AtomicBool::new(false));
        let stop = {
            let is_flooded = is_flooded.clone();
            move || is_flooded.store(true, Ordering::Relaxed)
        };
        let output = Capture::default();
        let errors = Capture::default();
        let stdout_tap = Tap::start(stdout, limits.output_bytes, stop.clone(), output.sink());
        let stderr_tap = Tap::start(stderr, limits.output_bytes, stop, errors.sink());

        let run = watch::watch(&child, start, limits, || is_flooded.load(Ordering::Relaxed))?;
        let flood = stdout_tap.finish()?.or(stderr_tap.finish()?);
        Ok(Run { stdout: output.take(), ..run.with_streams(flood, errors.take()) })
    }

    /// Starts it on these streams. Of the `limits`, only the stack is applied.
    pub fn spawn(&self, [stdin, stdout, stderr]: [Stdio; 3], limits: Limits) -> Result<Watched> {
        let mut command = self.command();
        command.stdin(stdin).stdout(stdout).stderr(stderr);
        os::with_stack(limits.stack_bytes, || Watched::spawn(&mut command))
            .context(format_args!("cannot run {}", self.path.display()))
    }

    /// Runs it on no input, and saves its output at `path`.
    pub fn run_into(&self, path: &Path, limits: Limits, scratch: &Scratch) -> Result<Run> {
        let mut file = files::create(path)?;
        let doing = format!("cannot write {}", files::shown(path));
        let sink = move |piece: &[u8]| file.write_all(piece).context(&doing);
        self.supervise(Stdio::null(), limits, scratch, sink)
    }
}
