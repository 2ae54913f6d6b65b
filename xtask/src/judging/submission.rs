//! A problem as a judge sees it: its bundle, compiled, and a verdict on each run.

use super::compare;
use crate::bundler::{self, Options};
use crate::error::Result;
use crate::files::{self, Scratch};
use crate::process::supervisor::OUTPUT_LIMIT;
use crate::process::{self, End, Limits, MEGABYTE, Run};
use crate::project::toolchain;
use crate::project::{Problem, Workspace};
use crate::terminal;
use std::path::{Path, PathBuf};

const STDERR_LINES: usize = 6;
const STDERR_WIDTH: usize = 200;

pub struct Submission {
    pub program: PathBuf,
    pub limits: Limits,
    pub scratch: Scratch,
}

pub struct Fault {
    /// `WA`, `TLE`, `MLE` or `RE`.
    pub verdict: &'static str,
    pub details: String,
}

impl Submission {
    /// Writes the bundle where `bundle` does, so that what is submitted is
    /// what was tried.
    pub fn build(workspace: &Workspace, problem: Problem) -> Result<Submission> {
        let limits = Limits::of(problem.package)?;
        let bundle = bundler::bundle(workspace, problem, Options::default())?;
        files::write(&bundler::usual_path(workspace, problem), &bundle.text)?;
        terminal::progress(format_args!("compiling {}", problem.name));
        let scratch = Scratch::new(&workspace.target_dir)?;
        let program = toolchain::build_like_a_judge(
            &bundle.text,
            &bundle.edition,
            &scratch.file("solution.rs"),
        )?;
        Ok(Submission { program, limits, scratch })
    }

    /// Runs it on the file `input`. No fault means AC.
    pub fn judge(&self, input: &Path, expected: &[u8]) -> Result<(Run, Option<Fault>)> {
        let run = process::run(
            &self.program,
            &[],
            files::open(input)?.into(),
            self.limits,
            &self.scratch,
        )?;
        let wrong = || {
            compare::difference(expected, &run.stdout)
                .map(|details| Fault { verdict: "WA", details })
        };
        let fault = abnormal_end(&run, self.limits).or_else(wrong);
        Ok((run, fault))
    }
}

/// Why a run ended, unless it succeeded.
pub fn abnormal_end(run: &Run, limits: Limits) -> Option<Fault> {
    let (verdict, details) = match &run.end {
        End::OutOfTime => ("TLE", format!("ran past the limit of {} ms", limits.time.as_millis())),
        End::OutOfMemory => {
            ("MLE", format!("needed more than the limit of {} MB", limits.memory_bytes / MEGABYTE))
        }
        End::Flood => ("WA", format!("stopped after printing over {} MB", OUTPUT_LIMIT / MEGABYTE)),
        End::Crash(status) => ("RE", format!("{status}{}", last_lines(&run.stderr))),
        End::Success => return None,
    };
    Some(Fault { verdict, details })
}

/// The end of what a program said, each line after a line break.
fn last_lines(stderr: &[u8]) -> String {
    let text = String::from_utf8_lossy(stderr);
    let lines =
        Vec::from_iter(text.lines().rev().filter(|line| !line.is_empty()).take(STDERR_LINES));
    let end_of = |line: &str| {
        let start = line.char_indices().rev().nth(STDERR_WIDTH).map_or(0, |(at, _)| at);
        format!("\n{}{}", if start > 0 { "..." } else { "" }, terminal::printable(&line[start..]))
    };
    lines.into_iter().rev().map(end_of).collect()
}
