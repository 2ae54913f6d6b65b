//! A program, and the ways to run it to its end.

use super::janitor::GroupGuard;
use super::run::{Limits, Run};
use super::streams::{Capture, Sink, Tap, pipe};
use super::supervisor::Supervised;
use super::watch;
use crate::error::{Context, Result};
use crate::files::{self, Scratch};
use crate::os::{self, Watched};
use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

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
        let supervised =
            Supervised::start(&self.command(), [stdin, stdout_end.into()], limits, report)?;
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
