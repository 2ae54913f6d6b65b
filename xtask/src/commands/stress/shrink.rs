//! Looks for a smaller input that fails in the same way. Only a generator knows what a
//! valid input is, so every candidate comes from it, and the text is never cut.
//!
//! First come other seeds at smaller sizes. Then, for a kit's generator, `simplify`
//! works on the choices that it made.

use super::attempt::{Attempt, Choices};
use super::setup::Conditions;
use super::simplify::{self, Subject};
use super::tester::Tester;
use crate::error::Result;
use crate::files::digest;
use crate::judging::testkit::{Generated, Recipe};
use crate::judging::{Mode, Verdict};
use crate::process::Limits;
use crate::{os, terminal};
use std::collections::HashSet;
use std::time::{Duration, Instant};

/// How long shrinking goes on. A run that has begun is still finished.
const TIME: Duration = Duration::from_secs(15);
/// How many seeds a size gets: a few while bisecting, and more just below the best size.
const FEW_SEEDS: u64 = 12;
const MANY_SEEDS: u64 = 80;
/// Nobody reads an input of this size, so making it somewhat smaller is of little use.
const LARGE_SIZE: usize = 1000;

/// The failure to show and to save, starting from the `first` that the search has found.
pub fn clearest<'a>(first: Attempt<'a>, tester: &mut Tester<'a>) -> Result<Attempt<'a>> {
    if first.outcome.verdict() == Verdict::JudgeError {
        return Ok(first);
    }
    if first.has_broken_a_limit() && first.recipe.size >= LARGE_SIZE {
        return Ok(largest(first, tester));
    }

    // At the very edge of a limit, the failure would come and go.
    let usual = tester.setup.submission.limits;
    let limits = if first.has_broken_a_limit() { doubled(usual) } else { usual };
    let mut best = smallest(first, tester, Conditions { limits, mode: Mode::QuickStrict });

    // What the judge's build does is to be reported, unless it fails only now and then.
    if !os::is_interrupted() {
        let as_on_judge = Conditions { limits: usual, mode: Mode::Strict };
        let outcome = tester.run_solution(tester.lay_out(&best)?, as_on_judge)?;
        if outcome.result.is_err() && !os::is_interrupted() {
            best.outcome = outcome;
        }
    }
    Ok(best)
}

fn doubled(limits: Limits) -> Limits {
    Limits {
        time: limits.time * 2,
        memory_bytes: limits.memory_bytes * 2,
        stack_bytes: limits.stack_bytes * 2,
        ..limits
    }
}

/// The same failure at the largest size. The first size that breaks a limit may barely do so, so
/// that makes a surer case.
fn largest<'a>(first: Attempt<'a>, tester: &mut Tester<'a>) -> Attempt<'a> {
    let recipe = Recipe { size: tester.setup.plan.max_size(), ..first.recipe };
    if first.recipe.size == recipe.size {
        return first;
    }
    match tester.attempt(recipe, Choices::Extreme, tester.setup.conditions()) {
        Ok(attempt) if attempt.has_broken_a_limit() && !os::is_interrupted() => attempt,
        _ => first,
    }
}

/// The smallest failure like the `first` that we can find in time.
fn smallest<'a>(
    first: Attempt<'a>,
    tester: &mut Tester<'a>,
    conditions: Conditions,
) -> Attempt<'a> {
    let replayed = tester.replay(first.recipe, first.choices.script());
    let can_replay = replayed.is_some_and(|again| again.input == first.input);

    // Simplifying gains more than other seeds do, so it gets most of the time.
    let start = Instant::now();
    let deadline = start + if can_replay { TIME / 4 } else { TIME };
    let mut shrinker =
        Shrinker { tester, conditions, best: first, passed: HashSet::new(), deadline };
    shrinker.lower_size();

    let Attempt { recipe, choices, .. } = shrinker.best;
    let script = with_size(recipe.size, choices.script());
    if can_replay && let Some(replayed) = shrinker.replay(&script) {
        // A failure that needs a large size stays large.
        shrinker.deadline = start + if recipe.size >= LARGE_SIZE { TIME / 3 } else { TIME };
        simplify::simplify(replayed, &mut shrinker);
    }
    if shrinker.is_stopped() {
        terminal::note("shrinking was cut short, so a smaller input may fail too");
    }
    shrinker.best
}

/// Holds the smallest failure so far, and tries others.
struct Shrinker<'t, 'a> {
    tester: &'t mut Tester<'a>,
    conditions: Conditions,
    best: Attempt<'a>,
    /// Digests of the inputs that were of no use.
    passed: HashSet<u64>,
    deadline: Instant,
}

impl<'a> Shrinker<'_, 'a> {
    /// Bisects for the smallest size at which some seed fails.
    fn lower_size(&mut self) {
        // The largest size at which no failure has been found.
        let mut clean = 0;
        while clean + 1 < self.best.recipe.size {
            let size = clean.midpoint(self.best.recipe.size);
            if !self.fails_at(size, FEW_SEEDS) {
                clean = size;
            }
        }
        // Small inputs fail more rarely, so bisecting may have stopped too high.
        loop {
            let mut next_two = (1..self.best.recipe.size).rev().take(2);
            if !next_two.any(|size| self.fails_at(size, MANY_SEEDS)) {
                return;
            }
        }
    }

    /// Tries so many `seeds` at one `size`. Returns whether one of them is the new best.
    fn fails_at(&mut self, size: usize, seeds: u64) -> bool {
        for step in 0..seeds {
            if self.is_stopped() {
                break;
            }
            let recipe = self.tester.setup.recipe(size, self.best.recipe.seed.wrapping_add(step));
            let attempt = self.tester.attempt(recipe, self.best.choices, self.conditions);
            if attempt.is_ok_and(|attempt| self.adopt(attempt)) {
                return true;
            }
        }
        false
    }

    /// Makes `attempt` the best if it fails in the same way, and returns whether it does.
    fn adopt(&mut self, attempt: Attempt<'a>) -> bool {
        if kind_of(&attempt) != kind_of(&self.best) || os::is_interrupted() {
            return false;
        }
        let bytes = attempt.input.len();
        terminal::progress(format_args!("shrinking: {bytes} bytes so far; Ctrl-C keeps that"));
        self.best = attempt;
        true
    }

    /// The recipe for a `script` that [`with_size`] has made.
    fn recipe_of(&self, script: &[u128]) -> Recipe<'a> {
        let size = script[0].saturating_add(1).min(self.best.recipe.size as u128) as usize;
        Recipe { size, ..self.best.recipe }
    }
}

/// The generator's `choices` with the `size`, less one, before them. So the size shrinks like any
/// other length.
fn with_size(size: usize, choices: &[u128]) -> Vec<u128> {
    [&[size as u128 - 1], choices].concat()
}

/// Where it panics, or else the verdict. Shrinking keeps this the same, so it keeps the bug.
fn kind_of(attempt: &Attempt) -> String {
    match &attempt.outcome.panic {
        Some(panic) => panic.place.clone(),
        None => attempt.outcome.verdict().to_string(),
    }
}

impl Subject for Shrinker<'_, '_> {
    fn replay(&mut self, script: &[u128]) -> Option<Generated> {
        let recipe = self.recipe_of(script);
        let Generated { input, choices } = self.tester.replay(recipe, &script[1..])?;
        Some(Generated { input, choices: with_size(recipe.size, &choices) })
    }

    fn fails(&mut self, candidate: &Generated) -> bool {
        let Generated { input, choices } = candidate;
        if *input == self.best.input {
            return true;
        }
        if self.passed.contains(&digest(input)) {
            return false;
        }
        let recipe = self.recipe_of(choices);
        let attempt = self.tester.judge(recipe, Choices::Shrunk, input.clone(), self.conditions);
        let fails = attempt.is_ok_and(|attempt| self.adopt(attempt));
        if !fails {
            self.passed.insert(digest(input));
        }
        fails
    }

    fn is_stopped(&self) -> bool {
        Instant::now() > self.deadline || os::is_interrupted()
    }
}
