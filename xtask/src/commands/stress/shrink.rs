//! Looks for a smaller input that fails in the same way. Only a generator knows what a
//! valid input is, so every candidate comes from it, and the text is never cut.
//!
//! First come other seeds at smaller sizes. Then, for a kit's generator, `simplify`
//! works on the choices that it made.

use super::simplify::{self, Replayed, Subject};
use super::tester::{Attempt, Tester};
use crate::files::digest;
use crate::judging::testkit::Recipe;
use crate::judging::{Verdict, report};
use crate::{os, terminal};
use std::collections::HashSet;
use std::time::{Duration, Instant};

/// A run that has begun may take longer.
const TIME: Duration = Duration::from_secs(15);
/// How many seeds a size gets: a few while bisecting, and more just below the best size.
const FEW_SEEDS: u64 = 12;
const MANY_SEEDS: u64 = 80;

pub fn smallest<'a>(first: Attempt<'a>, tester: &mut Tester<'a>) -> Attempt<'a> {
    if first.outcome.verdict() == Verdict::JudgeError {
        return first;
    }
    let has_choices =
        tester.replay(first.recipe, &[]).is_some_and(|(input, _)| input == first.input);
    let start = Instant::now();
    let deadline = start + if has_choices { TIME / 4 } else { TIME };
    let mut shrinker = Shrinker { tester, best: first, passed: HashSet::new(), deadline };
    shrinker.lower_size();
    if has_choices && let Some(replayed) = shrinker.replay(&[shrinker.best.recipe.size as u128 - 1])
    {
        shrinker.deadline = start + TIME;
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
            if self.tester.attempt(recipe).is_ok_and(|attempt| self.adopt(attempt)) {
                return true;
            }
        }
        false
    }

    /// Makes it the best if it fails in the same way.
    fn adopt(&mut self, attempt: Attempt<'a>) -> bool {
        let is_adopted =
            self.kind_of(&attempt) == self.kind_of(&self.best) && !os::is_interrupted();
        if is_adopted {
            terminal::progress(format_args!(
                "shrinking: {} bytes so far; Ctrl-C keeps that",
                attempt.input.len()
            ));
            self.best = attempt;
        }
        is_adopted
    }

    /// The verdict, and where it panics.
    fn kind_of(&self, Attempt { outcome, .. }: &Attempt) -> (Verdict, Option<String>) {
        let panic =
            report::panic_in(&outcome.run.stderr, &self.tester.setup.problem.workspace.root);
        (outcome.verdict(), panic.and_then(|panic| Some(panic.rsplit_once(" at ")?.1.into())))
    }

    /// The size, less one, is the first choice. So it shrinks like any other length.
    fn recipe_of(&self, choices: &[u128]) -> Recipe<'a> {
        let size = choices[0].saturating_add(1).min(self.best.recipe.size as u128) as usize;
        Recipe { size, ..self.best.recipe }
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
        let attempt = self.tester.judge(recipe, input.clone()).ok().filter(Attempt::has_failed);
        // As in the search, only a fresh brute force can condemn the solution.
        let confirmed = attempt.filter(|attempt| {
            self.tester.solve_afresh(recipe, input).is_ok_and(|answer| answer == attempt.answer)
        });
        let fails =
            confirmed.is_some_and(|attempt| self.adopt(Attempt { is_shrunk: true, ..attempt }));
        if !fails {
            self.passed.insert(digest(input));
        }
        fails
    }

    fn is_stopped(&self) -> bool {
        Instant::now() > self.deadline || os::is_interrupted()
    }
}
