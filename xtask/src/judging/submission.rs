//! A problem as a judge sees it: its bundle, compiled, and a verdict on each run.

use super::builder::{Builder, Built};
use super::cases::Trial;
use super::culprit::{self, Attempt, Culprit};
use super::referee::Referee;
use super::report;
use super::verdict::{Fault, Outcome, Verdict};
use crate::bundler::Bundle;
use crate::error::Result;
use crate::files::{self, Scratch, saved};
use crate::process::dialogue::Recording;
use crate::process::{End, Limits, Program, Run};
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

/// A run that is this short is quick enough without optimisation too.
const SHORT_RUN: Duration = Duration::from_millis(30);
/// How long the search for the failing test of a file may take.
const SEARCH_TIME: Duration = Duration::from_secs(5);
/// That search needs at least this many runs.
const LEAST_SEARCH_RUNS: u32 = 10;

pub struct Submission<'a> {
    builder: Builder<'a>,
    pub program: Program,
    pub limits: Limits,
    /// `None` for cargo's own build.
    pub bundle: Option<Built>,
    /// Cargo's builds with backtraces, unoptimised and optimised. Each is made when first needed.
    checked: [OnceLock<Option<Program>>; 2],
    with_overflow_checks: OnceLock<Result<Program>>,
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

impl<'a> Submission<'a> {
    /// Also saves the bundle where `bundle` does, so that what is submitted is what was tried.
    pub fn of_bundle(
        builder: Builder<'a>,
        limits: Limits,
        on_load: Option<Sender<Vec<PathBuf>>>,
    ) -> Result<Self> {
        let bundle = builder.bundle(on_load)?;
        builder.problem.save_bundle(&bundle.bundle.text)?;
        Ok(Submission::new(builder, bundle.program.clone(), limits, Some(bundle)))
    }

    pub fn of_debug_build(builder: Builder<'a>, limits: Limits) -> Result<Self> {
        Ok(Submission::new(builder, builder.debug()?, for_slow_build(limits), None))
    }

    fn new(builder: Builder<'a>, program: Program, limits: Limits, bundle: Option<Built>) -> Self {
        let (checked, with_overflow_checks) = Default::default();
        Submission { builder, program, limits, bundle, checked, with_overflow_checks }
    }

    /// The bundle that it was compiled from, unless it is cargo's own build.
    pub fn bundle(&self) -> Option<&Bundle> {
        self.bundle.as_ref().map(|built| &built.bundle)
    }

    pub fn judge(&self, referee: &Referee, trial: Trial) -> Result<Outcome> {
        let setup = RunSetup { referee, trial, limits: self.limits, scratch: self.builder.scratch };
        if trial.needs_no_answer {
            self.judge_strictly(setup)
        } else {
            self.judge_as(&self.program, setup)
        }
    }

    /// An overflow fails too, even if the judge's build passes.
    pub fn judge_strictly(&self, setup: RunSetup) -> Result<Outcome> {
        let mut outcome = self.judge_as(&self.program, setup)?;
        if outcome.result.is_ok() {
            let setup = RunSetup { limits: for_slow_build(setup.limits), ..setup };
            let checked = self.judge_as(&self.with_overflow_checks()?, setup)?;
            if checked.has_overflowed() {
                let details = "an overflow, which wraps silently on the judge";
                outcome.result = Err(Fault::new(Verdict::RuntimeError, details));
                outcome.panic = checked.panic;
            }
        }
        Ok(outcome)
    }

    /// Like [`Submission::judge_strictly`] in one run and without measuring, for many small cases.
    pub fn screen(&self, setup: RunSetup) -> Result<Outcome> {
        let outcome = self.judge_as(&self.with_overflow_checks()?, setup)?;
        match outcome.run.end {
            End::Exit(_) | End::Flood(_) => Ok(outcome),
            // The checks themselves cost time and stack.
            End::OutOfTime | End::OutOfMemory | End::Killed(_) => self.judge_strictly(setup),
        }
    }

    fn with_overflow_checks(&self) -> Result<Program> {
        let Some(bundle) = &self.bundle else { return Ok(self.program.unmeasured()) };
        self.with_overflow_checks.get_or_init(|| self.builder.with_overflow_checks(bundle)).clone()
    }

    fn judge_as(&self, program: &Program, setup: RunSetup) -> Result<Outcome> {
        let mut outcome = setup.referee.judge(program, setup.limits, setup.trial, setup.scratch)?;
        if let Some(bundle) = &self.bundle {
            outcome.run.stderr = bundle
                .bundle
                .source_map
                .translate(&String::from_utf8_lossy(&outcome.run.stderr))
                .into();
        }
        if outcome.may_be_from_panic() {
            let root = &self.builder.problem.workspace.root;
            outcome.panic = report::panic_in(&outcome.run.stderr, root);
        }
        Ok(outcome)
    }

    /// Finds out where a failed run panics. A wrapped overflow or a failed debug
    /// assertion shows only in a build with checks, so the case runs again in one.
    pub fn diagnose(&self, outcome: &mut Outcome, referee: &Referee, trial: Trial) -> Result<()> {
        if !outcome.may_be_from_panic() {
            return Ok(());
        }
        let root = &self.builder.problem.workspace.root;
        let Some(bundle) = &self.bundle else { return Ok(()) };
        let is_long = outcome.run.time > SHORT_RUN;
        let build = || self.builder.checked(is_long, &bundle.bundle.unused_roots).ok();
        if let Some(checked) = self.checked[usize::from(is_long)].get_or_init(build) {
            let (limits, trial) =
                (for_slow_build(self.limits), Trial { recording: Recording::Always, ..trial });
            let again = referee.judge(checked, limits, trial, self.builder.scratch)?;
            if outcome.exchange.is_none() && again.verdict() == outcome.verdict() {
                outcome.exchange = again.exchange;
            }
            outcome.panic = report::panic_in(&again.run.stderr, root).or(outcome.panic.take());
            let prints = report::own_prints(&again.run.stderr);
            if prints.len() > report::own_prints(&outcome.run.stderr).len() {
                outcome.debug_prints = Some(prints);
            }
        }
        Ok(())
    }

    /// Which of a file's tests is behind a failure, if we can tell in time.
    pub fn culprit(&self, outcome: &Outcome, referee: &Referee, trial: Trial) -> Option<Culprit> {
        if !outcome.may_be_from_panic()
            || referee.is_interactive()
            || outcome.run.time * LEAST_SEARCH_RUNS > SEARCH_TIME
        {
            return None;
        }
        let (scratch, start) = (self.builder.scratch, Instant::now());
        let run = |input: &[u8]| {
            let time = SEARCH_TIME.checked_sub(start.elapsed())?.min(self.limits.time);
            let path = scratch.file("shortened");
            files::replace(&path, input).ok()?;
            let (program, limits) = (self.program.unmeasured(), Limits { time, ..self.limits });
            let run = referee.launcher.run(&program, &path, limits, scratch).ok()?;
            (start.elapsed() < SEARCH_TIME).then(|| self.attempt(run))
        };
        let (input, answer) = (saved::read(trial.input).ok()?, saved::read(trial.answer?).ok()?);
        let comparison =
            if referee.has_helper() { None } else { referee.comparison(trial.flags).ok() };
        culprit::find(&input, &answer, &outcome.run.stdout, comparison, &run)
    }

    fn attempt(&self, run: Run) -> Attempt {
        let root = &self.builder.problem.workspace.root;
        let crash = Fault::of(&run, self.limits).map(|fault| {
            let last_words = || report::ending(&run.stderr).lines().last().map(String::from);
            fault.details
                + &report::panic_in(&run.stderr, root).or_else(last_words).unwrap_or_default()
        });
        Attempt { output: run.stdout, crash }
    }
}

/// For a build with checks, or without optimisation.
fn for_slow_build(limits: Limits) -> Limits {
    Limits { time: limits.time * 10, ..limits }
}
