//! Looks for a smaller input that fails in the same way. Only a generator knows what a
//! valid input is, so every candidate comes from it, and the text is never cut.
//!
//! First come other seeds at smaller sizes. Then, for a kit's generator, `simplify`
//! works on the choices that it made.

use super::simplify::{self, Replayed, Subject};
use super::tester::{Attempt, Choices, Tester};
use crate::error::Result;
use crate::files::digest;
use crate::judging::Verdict;
use crate::judging::testkit::Recipe;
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

/// The failure to show and to save.
pub fn clearest<'a>(first: Attempt<'a>, tester: &mut Tester<'a>) -> Result<Attempt<'a>> {
    let limits = tester.limits;
    if first.outcome.verdict() == Verdict::JudgeError {
        return Ok(first);
    } else if has_broken_a_limit(&first) && first.recipe.size >= LARGE_SIZE {
        return Ok(largest(first, tester));
    } else if has_broken_a_limit(&first) {
        // At the very edge of a limit, the failure would come and go.
        tester.limits = Limits {
            time: limits.time * 2,
            memory_bytes: limits.memory_bytes * 2,
            stack_bytes: limits.stack_bytes * 2,
            ..limits
        };
    }
    tester.measures = false;
    let mut best = smallest(first, tester);
    (tester.limits, tester.measures) = (limits, true);
    // What the judge's build does is to be reported, unless it fails only now and then.
    if !os::is_interrupted() {
        let outcome = tester.run_solution(tester.lay_out(&best)?)?;
        if outcome.result.is_err() && !os::is_interrupted() {
            best.outcome = outcome;
        }
    }
    Ok(best)
}

fn has_broken_a_limit(Attempt { outcome, .. }: &Attempt) -> bool {
    matches!(outcome.verdict(), Verdict::TimeLimit | Verdict::MemoryLimit)
        || outcome.run.has_overflowed_its_stack()
}

/// The first size that breaks a limit may barely do so, so the largest makes a surer case.
fn largest<'a>(first: Attempt<'a>, tester: &mut Tester<'a>) -> Attempt<'a> {
    let recipe = Recipe { size: tester.setup.plan.max_size(), ..first.recipe };
    if first.recipe.size == recipe.size {
        return first;
    }
    match tester.attempt(recipe, true) {
        Ok(attempt) if has_broken_a_limit(&attempt) && !os::is_interrupted() => attempt,
        _ => first,
    }
}

fn smallest<'a>(first: Attempt<'a>, tester: &mut Tester<'a>) -> Attempt<'a> {
    let replayed = tester.replay(first.recipe, first.choices.script());
    let has_choices = replayed.is_some_and(|(input, _)| input == first.input);
    let start = Instant::now();
    let deadline = start + if has_choices { TIME / 4 } else { TIME };
    let mut shrinker = Shrinker { tester, best: first, passed: HashSet::new(), deadline };
    shrinker.lower_size();
    let script =
        [&[shrinker.best.recipe.size as u128 - 1], shrinker.best.choices.script()].concat();
    if has_choices && let Some(replayed) = shrinker.replay(&script) {
        // A failure that needs a large size stays large.
        let is_large = shrinker.best.recipe.size >= LARGE_SIZE;
        shrinker.deadline = start + if is_large { TIME / 3 } else { TIME };
        simplify::simplify(replayed, &mut shrinker);
    }
    if shrinker.is_stopped() {
        terminal::note("shrinking was cut short, so a smaller input may fail too");
    }
    shrinker.best
}

struct Shrinker<'t, 'a> {
    tester: &'t mut Tester<'a>,
    best: Attempt<'a>,
    /// Digests of the inputs that were of no use.
    passed: HashSet<u64>,
    deadline: Instant,
}

impl<'a> Shrinker<'_, 'a> {
    fn lower_size(&mut self) {
        let mut clean = 0;
        while clean + 1 < self.best.recipe.size {
            let size = clean.midpoint(self.best.recipe.size);
            if !self.fails_at(size, FEW_SEEDS) {
                clean = size;
            }
        }
        // Small inputs fail more rarely, so bisecting may have stopped too high.
        while (1..self.best.recipe.size).rev().take(2).any(|size| self.fails_at(size, MANY_SEEDS)) {
        }
    }

    fn fails_at(&mut self, size: usize, seeds: u64) -> bool {
        for step in 0..seeds {
            if self.is_stopped() {
                break;
            }
            let recipe = self.tester.setup.recipe(size, self.best.recipe.seed.wrapping_add(step));
            let is_extreme = self.best.choices == Choices::Extreme;
            if self.tester.attempt(recipe, is_extreme).is_ok_and(|attempt| self.adopt(attempt)) {
                return true;
            }
        }
        false
    }

    /// Makes it the best if it fails in the same way.
    fn adopt(&mut self, attempt: Attempt<'a>) -> bool {
        let is_adopted = kind_of(&attempt) == kind_of(&self.best) && !os::is_interrupted();
        if is_adopted {
            terminal::progress(format_args!(
                "shrinking: {} bytes so far; Ctrl-C keeps that",
                attempt.input.len()
            ));
            self.best = attempt;
        }
        is_adopted
    }

    /// We put the size, less one, before the generator's choices, so that it shrinks like any other length.
    fn recipe_of(&self, choices: &[u128]) -> Recipe<'a> {
        let size = choices[0].saturating_add(1).min(self.best.recipe.size as u128) as usize;
        Recipe { size, ..self.best.recipe }
    }
}

/// Where it panics, or else the verdict. Shrinking keeps this the same, so it keeps the bug.
fn kind_of(Attempt { outcome, .. }: &Attempt) -> String {
    match &outcome.panic {
        Some(panic) => panic.place.clone(),
        None => outcome.verdict().to_string(),
    }
}

impl Subject for Shrinker<'_, '_> {
    fn replay(&mut self, script: &[u128]) -> Option<Replayed> {
        let recipe = self.recipe_of(script);
        let (input, made) = self.tester.replay(recipe, &script[1..])?;
        Some(Replayed { input, choices: [&[recipe.size as u128 - 1], &made[..]].concat() })
    }

    fn fails(&mut self, Replayed { input, choices }: &Replayed) -> bool {
        if *input == self.best.input {
            return true;
        } else if self.passed.contains(&digest(input)) {
            return false;
        }
        let recipe = self.recipe_of(choices);
        let attempt = self.tester.judge(recipe, Choices::Shrunk, input.clone());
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
