//! Tries many inputs, on all cores unless they are measured. The lowest step that
//! fails is the result, so it does not depend on which thread was faster.

use super::attempt::Attempt;
use super::setup::Setup;
use super::tester::Tester;
use crate::error::Result;
use crate::files::{digest, interrupts};
use crate::judging::Pass;
use crate::{parallel, terminal};
use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;

/// If each input comes up this often on average, the generators earn a warning.
const TOO_MANY_REPEATS: u64 = 10;
/// Only so many inputs are looked at for that warning.
const SAMPLE: u64 = 1000;

/// What a search has found.
pub enum Finding<'a> {
    Failure(Attempt<'a>),
    AllPassed(Passes<'a>),
}

/// A summary of the inputs that have passed.
#[derive(Default)]
pub struct Passes<'a> {
    /// How many had their output checked.
    pub compared: u64,
    /// How many had no answer to check it with.
    pub uncompared: u64,
    pub largest_size: usize,
    /// The length of the longest input.
    pub most_bytes: usize,
    pub slowest: Option<Attempt<'a>>,
    /// Digests of the first inputs, to count how many differ.
    digests: HashSet<u64>,
}

/// What the threads of a search share.
struct Progress<'a> {
    /// The next step that no thread has taken.
    next: AtomicU64,
    /// No step from this one on is needed.
    end: AtomicU64,
    passes: Mutex<Passes<'a>>,
}

/// Tries the inputs of the setup's plan, up to the first that fails.
pub fn search<'a>(setup: &'a Setup<'a>) -> Result<Finding<'a>> {
    let plan = setup.plan;
    let cores = thread::available_parallelism().map_or(1, |cores| cores.get() as u64);
    let threads = if plan.full_size.is_some() { 1 } else { cores.min(plan.count) };
    let mut testers: Vec<Tester> =
        (0..threads).map(|_| Tester::new(setup)).collect::<Result<_>>()?;

    let progress = Progress { next: 0.into(), end: plan.count.into(), passes: Mutex::default() };
    let failures = parallel::map(&mut testers, |tester| take_steps(tester, &progress));
    // A run that Ctrl-C has killed looks like a failure, and must not be reported as one.
    interrupts::obey();
    if let Some((_, failure)) = failures.into_iter().flatten().min_by_key(|(step, _)| *step) {
        return failure.map(Finding::Failure);
    }

    let passes = progress.passes.into_inner().unwrap_or_default();
    passes.warn_of_repeats();
    Ok(Finding::AllPassed(passes))
}

/// One thread's work. If one of its steps fails, it gives that step with its attempt or its error.
fn take_steps<'a>(
    tester: &mut Tester<'a>,
    progress: &Progress<'a>,
) -> Option<(u64, Result<Attempt<'a>>)> {
    let setup = tester.setup;
    let plan = setup.plan;
    loop {
        let step = progress.next.fetch_add(1, Ordering::Relaxed);
        if plan.is_late(step) || step >= progress.end.load(Ordering::Relaxed) {
            return None;
        }
        let recipe = setup.recipe(plan.size(step), plan.first_seed.wrapping_add(step));
        if step.is_multiple_of(16) || plan.full_size.is_some() {
            terminal::progress(format_args!("input {}: {recipe}", step + 1));
        }
        match tester.attempt(recipe, plan.choices(step), setup.conditions()) {
            Ok(attempt) if !attempt.has_failed() => {
                progress.passes.lock().unwrap_or_else(PoisonError::into_inner).add(attempt, step);
            }
            failure => {
                progress.end.fetch_min(step, Ordering::Relaxed);
                return Some((step, failure));
            }
        }
    }
}

impl<'a> Passes<'a> {
    fn add(&mut self, attempt: Attempt<'a>, step: u64) {
        match attempt.outcome.result {
            Ok(Pass::Unchecked) => self.uncompared += 1,
            _ => self.compared += 1,
        }
        self.largest_size = self.largest_size.max(attempt.recipe.size);
        self.most_bytes = self.most_bytes.max(attempt.input.len());
        if step < SAMPLE {
            self.digests.insert(digest(&attempt.input));
        }
        let time = attempt.outcome.run.time;
        if self.slowest.as_ref().is_none_or(|slowest| slowest.outcome.run.time < time) {
            self.slowest = Some(attempt);
        }
    }

    fn warn_of_repeats(&self) {
        let distinct = self.digests.len() as u64;
        let all = self.compared + self.uncompared;
        let sample = all.min(SAMPLE);
        if distinct * TOO_MANY_REPEATS <= sample {
            let first = if sample < all { "first " } else { "" };
            terminal::warn(format_args!(
                "only {distinct} of the {first}{sample} inputs differ; do the generators use \
                 `rng`, and is `stress-size` large enough?"
            ));
        }
    }
}
