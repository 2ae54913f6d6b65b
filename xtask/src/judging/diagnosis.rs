//! Finds out why a run has failed, or what puts a run at risk that has passed.
//!
//! The judge's build says little: it wraps on overflow, and has no backtraces. So the case runs
//! again, mostly in cargo's build with all checks on.

use super::builder::Optimisation;
use super::cases::Trial;
use super::culprit::{self, Attempt, Culprit, GaveUp};
use super::stderr::{self, Panic};
use super::submission::{RunSetup, Submission};
use super::verdict::{Fault, Outcome, Verdict};
use super::{quote, stall};
use crate::error::Result;
use crate::files::{self, saved};
use crate::process::dialogue::Recording;
use crate::process::relay::Exchange;
use crate::process::{End, Limits, Run};
use std::time::{Duration, Instant};

/// A run that is this short is quick enough without optimisation too.
const SHORT_RUN: Duration = Duration::from_millis(30);
/// How long the search for the failing test of a file may take.
const SEARCH_TIME: Duration = Duration::from_secs(5);
/// That search needs at least this many runs.
const LEAST_SEARCH_RUNS: u32 = 10;

/// What more is known about a failure than its verdict.
#[derive(Default)]
pub struct Diagnosis {
    pub panic: Option<Panic>,
    /// The `FILE:LINE` of a read that has failed.
    pub failed_read: Option<String>,
    /// The stack has overflowed, or is what took the memory.
    pub is_stack_exhausted: bool,
    /// What a build with debug assertions prints to stderr, if that is more.
    pub debug_prints: Option<Vec<u8>>,
    /// The whole of a dialogue that was too long to record the first time.
    pub exchange: Option<Exchange>,
    /// Why both sides of a dialogue may have waited.
    pub stall_causes: Vec<String>,
    /// Cargo's warnings about the problem's own code, in one line each.
    pub warnings: Vec<String>,
}

impl Diagnosis {
    /// What the `outcome` shows by itself.
    pub fn of(outcome: &Outcome) -> Diagnosis {
        Diagnosis {
            panic: outcome.panic.clone(),
            is_stack_exhausted: outcome.run.has_overflowed_its_stack(),
            ..Diagnosis::default()
        }
    }

    /// Whether the solution could not read its input, with common-io or with proconio.
    pub fn has_failed_to_read(&self) -> bool {
        let is_proconios = |panic: &Panic| {
            ["failed to get the next token", "failed to parse the input"]
                .iter()
                .any(|start| panic.cause.starts_with(start))
        };
        self.failed_read.is_some() || self.panic.as_ref().is_some_and(is_proconios)
    }
}

/// Explains the `outcome` of a run with this `setup`.
pub fn diagnose(submission: &Submission, setup: RunSetup, outcome: &Outcome) -> Result<Diagnosis> {
    let mut diagnosis = Diagnosis::of(outcome);
    if !outcome.verdict().blames_solution() {
        return Ok(diagnosis);
    }
    if outcome.verdict() == Verdict::MemoryLimit {
        diagnosis.is_stack_exhausted |= needs_most_memory_for_stack(submission, setup)?;
    }
    if let Some(exchange) = &outcome.exchange
        && outcome.has_stalled
        && outcome.verdict() == Verdict::TimeLimit
    {
        diagnosis.stall_causes = stall::causes(submission.builds.builder.problem, exchange);
    }

    let is_long = outcome.may_be_from_panic() && outcome.run.time > SHORT_RUN;
    let optimisation = if is_long { Optimisation::On } else { Optimisation::Off };
    let Some(build) = submission.builds.for_diagnosis(optimisation) else { return Ok(diagnosis) };
    diagnosis.warnings =
        build.own_warnings.iter().map(|warning| warning.headline().into()).collect();
    if outcome.may_be_from_panic() {
        let trial = Trial { recording: Recording::Always, ..setup.trial };
        let again = setup.referee.judge(
            &build.program,
            setup.limits.for_slow_build(),
            trial,
            setup.scratch,
        )?;
        compare_with_rerun(&mut diagnosis, outcome, again, submission);
    }
    Ok(diagnosis)
}

/// Whether the solution overflows a stack of half the memory limit. By default the stack may
/// take all of the memory, so endless recursion shows as MLE.
fn needs_most_memory_for_stack(submission: &Submission, setup: RunSetup) -> Result<bool> {
    let stack_bytes = setup.limits.stack_bytes.min(setup.limits.memory_bytes / 2);
    let limits = Limits { stack_bytes, ..setup.limits };
    let again =
        setup.referee.judge(&submission.builds.program, limits, setup.trial, setup.scratch)?;
    Ok(again.run.has_overflowed_its_stack())
}

/// Adds what the run `again`, with all checks on, shows beyond the `first`.
fn compare_with_rerun(
    diagnosis: &mut Diagnosis,
    first: &Outcome,
    again: Outcome,
    submission: &Submission,
) {
    let stderr = &again.run.stderr;
    if let Some(panic) = Panic::find(stderr, submission.code()) {
        diagnosis.panic = match &first.panic {
            // Only the places are better, since the rerun has a backtrace.
            Some(own) if is_same_panic(own, &panic) => {
                Some(Panic { place: panic.place, caller: panic.caller, ..own.clone() })
            }
            _ => Some(Panic { needs_checks: true, ..panic }),
        };
    }
    if again.run.end != End::Exit(0) {
        diagnosis.failed_read = stderr::failed_read(stderr, submission.code());
    }
    let prints = stderr::own_prints(stderr);
    if prints.len() > stderr::own_prints(&first.run.stderr).len() {
        diagnosis.debug_prints = Some(prints);
    }
    let is_cut_short = first.exchange.as_ref().is_some_and(|exchange| exchange.is_cut_short);
    if is_cut_short && again.verdict() == first.verdict() {
        diagnosis.exchange = again.exchange;
    }
}

/// Whether the `rerun` has only repeated the panic of the `first` run, in the judge's build.
fn is_same_panic(first: &Panic, rerun: &Panic) -> bool {
    // An overflow panics only with checks on, even on the line of another panic.
    let is_at_same_place = first.place == rerun.place && !rerun.is_overflow();
    !first.needs_checks && (first.cause == rerun.cause || is_at_same_place)
}

/// Runs a case that is AC again with all checks on, for at most `time`. Returns the panic of that
/// run, if it has one.
pub fn hidden_panic(
    submission: &Submission,
    setup: RunSetup,
    outcome: &Outcome,
    time: Duration,
) -> Result<Option<Panic>> {
    if outcome.run.time > SHORT_RUN {
        return Ok(None);
    }
    let Some(build) = submission.builds.for_diagnosis(Optimisation::Off) else { return Ok(None) };
    let RunSetup { referee, trial, scratch, .. } = setup;
    let limits = Limits { time, ..setup.limits };
    let run = if referee.is_interactive() {
        referee.judge(&build.program, limits, trial, scratch)?.run
    } else {
        referee.launcher.run(&build.program, trial.input, limits, scratch)?
    };
    // A panic that the program catches is part of its work.
    Ok(Panic::find(&run.stderr, submission.code()).filter(|_| run.end != End::Exit(0)))
}

/// Finds the test behind a failure, in an input that holds many. Gives up after a few seconds.
pub fn failing_test(
    submission: &Submission,
    setup: RunSetup,
    outcome: &Outcome,
) -> Option<Culprit> {
    let RunSetup { referee, trial, limits, scratch } = setup;
    let is_too_slow = outcome.run.time * LEAST_SEARCH_RUNS > SEARCH_TIME;
    if !outcome.may_be_from_panic() || referee.is_interactive() || is_too_slow {
        return None;
    }

    let start = Instant::now();
    let program = submission.builds.program.unmeasured();
    let path = scratch.file("shortened");
    let run = |input: &[u8]| {
        let time = SEARCH_TIME.saturating_sub(start.elapsed()).min(limits.time);
        files::replace(&path, input).or(Err(GaveUp::NotRepeatable))?;
        let run = referee.launcher.run(&program, &path, Limits { time, ..limits }, scratch);
        if start.elapsed() >= SEARCH_TIME {
            return Err(GaveUp::OutOfTime);
        }
        Ok(attempt_of(run.or(Err(GaveUp::NotRepeatable))?, submission))
    };

    let input = saved::read(trial.input).ok()?;
    let answer = saved::read(trial.answer?).ok()?;
    let comparison = if referee.has_helper() { None } else { referee.comparison(trial.flags).ok() };
    culprit::find(&input, &answer, &outcome.run.stdout, comparison, &run).ok()
}

/// What the search needs of a `run`: its output, and a text that is equal for equal crashes.
fn attempt_of(run: Run, submission: &Submission) -> Attempt {
    let crash = Fault::of(&run, submission.limits).map(|fault| {
        match Panic::find(&run.stderr, submission.code()) {
            Some(panic) => format!("{}{panic}", fault.details),
            None => fault.details + &quote::last_line(&run.stderr).unwrap_or_default(),
        }
    });
    Attempt { output: run.stdout, crash }
}
