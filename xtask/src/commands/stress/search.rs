//! Tries many inputs on all cores. The steps are numbered, and the lowest step that
//! fails is the result, so it does not depend on which thread was faster.

use super::tester::{Attempt, Setup, Tester};
use crate::error::Result;
use crate::files::{digest, interrupts};
use crate::{parallel, terminal};
use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;

/// The first steps climb from size 1 to the largest.
const CLIMB: u64 = 20;
/// If each input comes up this often on average, the generators earn a warning.
const TOO_MANY_REPEATS: u64 = 10;
/// Only so many inputs are looked at for that warning.
const SAMPLE: u64 = 1000;

#[derive(Clone, Copy)]
pub struct Plan {
    pub count: u64,
    pub first_seed: u64,
    pub max_size: usize,
}

impl Plan {
    fn size(self, step: u64) -> usize {
        let (climb, max) = (CLIMB.min(self.count), self.max_size as u64);
        if step < climb {
            return (max - (max - 1) * (climb - 1 - step) / (climb - 1).max(1)) as usize;
        }
        // Multiples of the golden ratio spread evenly, and fall in step with no cycle of generators.
        let fraction = (step as f64 * 0.618_033_988_749_895).fract();
        // Every third size is spread evenly by its logarithm, so that small ones keep coming.
        let size = if step.is_multiple_of(3) {
            (max as f64 + 1.0).powf(fraction)
        } else {
            1.0 + max as f64 * fraction
        };
        (size as usize).clamp(1, self.max_size)
    }
}

pub fn first_failure<'a>(setup: &'a Setup<'a>, plan: Plan) -> Result<Option<Attempt<'a>>> {
    let cores = thread::available_parallelism().map_or(1, |cores| cores.get() as u64);
    let mut testers: Vec<Tester> =
        (0..cores.min(plan.count)).map(|_| Tester::new(setup)).collect::<Result<_>>()?;
    let (next, end) = (AtomicU64::new(0), AtomicU64::new(plan.count));
    let distinct = Mutex::new(HashSet::new());
    let findings = parallel::map(&mut testers, |tester| {
        loop {
            let step = next.fetch_add(1, Ordering::Relaxed);
            if step >= end.load(Ordering::Relaxed) {
                return None;
            }
            if step.is_multiple_of(16) {
                terminal::progress(format_args!("input {} of {}", step + 1, plan.count));
            }
            match tester.attempt(setup.recipe(plan.size(step), plan.first_seed.wrapping_add(step)))
            {
                Ok(attempt) if !attempt.has_failed() => {
                    if step < SAMPLE {
                        distinct
                            .lock()
                            .unwrap_or_else(PoisonError::into_inner)
                            .insert(digest(attempt.input));
                    }
                }
                finding => {
                    end.fetch_min(step, Ordering::Relaxed);
                    return Some((step, finding));
                }
            }
        }
    });
    // What failed may only have been stopped by Ctrl-C.
    interrupts::obey();
    if let Some((_, finding)) = findings.into_iter().flatten().min_by_key(|(step, _)| *step) {
        return finding.map(Some);
    }
    let (distinct, count) =
        (distinct.into_inner().unwrap_or_default().len() as u64, plan.count.min(SAMPLE));
    if distinct * TOO_MANY_REPEATS <= count {
        let first = if count < plan.count { "first " } else { "" };
        terminal::warn(format_args!(
            "only {distinct} of the {first}{count} inputs differ; do the generators use `rng`, and is `stress-size` large enough?"
        ));
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn the_largest_size_comes_early_and_every_size_comes_soon() {
        let plan = |count| Plan { count, first_seed: 1, max_size: 50 };
        assert_eq!([plan(1).size(0), plan(2).size(1), plan(1_000_000).size(CLIMB - 1)], [50; 3]);
        assert_eq!(
            BTreeSet::from_iter((0..200).map(|step| plan(1_000_000).size(step))),
            (1..=50).collect()
        );
    }
}
