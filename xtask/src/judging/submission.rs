//! A solution as a judge sees it: its bundle, compiled, and a verdict on each run.

use super::builder::Builder;
use super::builds::Builds;
use super::cases::Trial;
use super::referee::Referee;
use super::stderr::{Panic, UsersCode};
use super::verdict::{Fault, Outcome, Verdict};
use crate::error::Result;
use crate::files::Scratch;
use crate::process::{End, Limits, Program};
use std::path::PathBuf;
use std::sync::mpsc::Sender;

/// A compiled solution, and the limits that it runs under.
pub struct Submission<'a> {
    pub builds: Builds<'a>,
    pub limits: Limits,
}

/// All that one run of a solution needs.
#[derive(Clone, Copy)]
pub struct RunSetup<'a> {
    pub referee: &'a Referee,
    pub trial: Trial<'a>,
    pub limits: Limits,
    /// Each thread has its own.
    pub scratch: &'a Scratch,
}

/// Which builds decide a verdict.
#[derive(Clone, Copy)]
pub enum Mode {
    /// The judge's build alone.
    AsJudge,
    /// The judge's build, and then one with overflow checks. An overflow fails too.
    Strict,
    /// As `Strict`, but mostly in one run and without measuring. It is for many small inputs.
    QuickStrict,
}

impl<'a> Submission<'a> {
    /// Builds the bundle, and saves it where `bundle` does, so that what is submitted is what was
    /// tried. `on_load` is as for [`Builder::bundle`].
    pub fn of_bundle(
        builder: Builder<'a>,
        limits: Limits,
        on_load: Option<Sender<Vec<PathBuf>>>,
    ) -> Result<Self> {
        let built = builder.bundle(on_load)?;
        builder.problem.save_bundle(&built.bundle.text)?;
        Ok(Submission { builds: Builds::of_bundle(builder, built), limits })
    }

    /// Takes cargo's debug build in place of the bundle.
    pub fn of_debug_build(builder: Builder<'a>, limits: Limits) -> Result<Self> {
        let builds = Builds::of_program(builder, builder.debug()?);
        Ok(Submission { builds, limits: limits.for_slow_build() })
    }

    /// The setup for a run on this thread, under the usual limits.
    pub fn setup<'r>(&'r self, referee: &'r Referee, trial: Trial<'r>) -> RunSetup<'r> {
        RunSetup { referee, trial, limits: self.limits, scratch: self.builds.builder.scratch }
    }

    /// Where its code is, for placing a panic.
    pub fn code(&self) -> UsersCode<'a> {
        UsersCode::of(self.builds.builder.problem)
    }

    /// Runs the solution on one input, and gives the verdict.
    pub fn judge(&self, setup: RunSetup, mode: Mode) -> Result<Outcome> {
        match mode {
            Mode::AsJudge => self.judge_program(&self.builds.program, setup),
            Mode::Strict => {
                let mut outcome = self.judge(setup, Mode::AsJudge)?;
                if outcome.result.is_ok()
                    && let Some(overflow) = self.find_overflow(setup)?
                {
                    let details = "an overflow, which wraps silently on the judge";
                    outcome.result = Err(Fault::new(Verdict::RuntimeError, details));
                    outcome.panic = Some(overflow);
                }
                Ok(outcome)
            }
            Mode::QuickStrict => {
                let outcome = self.judge_program(&self.builds.with_overflow_checks()?, setup)?;
                match outcome.run.end {
                    End::Exit(_) | End::Flood(_) => Ok(outcome),
                    // The checks themselves cost time and stack.
                    End::OutOfTime | End::OutOfMemory | End::Killed(_) => {
                        self.judge(setup, Mode::Strict)
                    }
                }
            }
        }
    }

    /// Runs the build with overflow checks, and returns its panic if that is from an overflow.
    fn find_overflow(&self, setup: RunSetup) -> Result<Option<Panic>> {
        let setup = RunSetup { limits: setup.limits.for_slow_build(), ..setup };
        let outcome = self.judge_program(&self.builds.with_overflow_checks()?, setup)?;
        let overflow = outcome.panic.filter(Panic::is_overflow);
        Ok(overflow.map(|panic| Panic { needs_checks: true, ..panic }))
    }

    /// Judges one of the builds, and puts the places in its messages into the user's files.
    fn judge_program(&self, program: &Program, setup: RunSetup) -> Result<Outcome> {
        let mut outcome = setup.referee.judge(program, setup.limits, setup.trial, setup.scratch)?;
        if let Some(bundle) = self.builds.bundle() {
            let stderr = String::from_utf8_lossy(&outcome.run.stderr);
            outcome.run.stderr = bundle.source_map.translate(&stderr).into();
        }
        outcome.note_panic(self.code());
        Ok(outcome)
    }
}
