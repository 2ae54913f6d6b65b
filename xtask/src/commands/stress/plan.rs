//! Chooses the inputs that `stress` tries. Each *step* is one input, with a seed and a size. The
//! first steps climb to the largest size, and the later ones are spread over all sizes.

use super::attempt::Choices;
use std::time::Instant;

/// The first steps climb from size 1 to the largest.
const CLIMB: u64 = 20;

/// The sequence of inputs for one run.
#[derive(Clone, Copy)]
pub struct Plan {
    /// How many steps there are.
    pub count: u64,
    pub first_seed: u64,
    /// The problem's `stress-size`, up to which its brute force is expected to work.
    pub usual_size: usize,
    /// From `--size`. Such a run tries one input at a time, and measures each.
    pub full_size: Option<usize>,
    /// After this, no input is begun once the largest size has been tried.
    pub deadline: Option<Instant>,
}

impl Plan {
    /// The largest size that it tries.
    pub fn max_size(self) -> usize {
        self.full_size.unwrap_or(self.usual_size)
    }

    /// Whether it is too late to begin this `step`.
    pub fn is_late(self, step: u64) -> bool {
        self.has_climbed(step) && self.deadline.is_some_and(|deadline| Instant::now() > deadline)
    }

    /// The size of the input at this `step`.
    pub fn size(self, step: u64) -> usize {
        let size =
            if self.has_climbed(step) { self.later_size(step) } else { self.climbing_size(step) };
        size.clamp(1, self.max_size() as u64) as usize
    }

    /// The generator's choices at this `step`. Some inputs of full size get extreme ones, since
    /// `rng.range(1..=size)` would hardly ever give the full size.
    pub fn choices(self, step: u64) -> Choices {
        let is_full = self.full_size == Some(self.size(step));
        let is_due = !self.has_climbed(step) || step % 3 == 1;
        if is_full && is_due { Choices::Extreme } else { Choices::Seeded }
    }

    fn has_climbed(self, step: u64) -> bool {
        step >= CLIMB.min(self.count)
    }

    fn climbing_size(self, step: u64) -> u64 {
        let max = self.max_size() as u64;
        let last_step = CLIMB.min(self.count) - 1;
        if step == last_step {
            max
        } else if self.full_size.is_some() {
            // Sizes grow geometrically, so we learn cheaply where the brute force becomes too slow.
            (max as f64).powf(step as f64 / last_step as f64) as u64
        } else {
            max - (max - 1) * (last_step - step) / last_step
        }
    }

    fn later_size(self, step: u64) -> u64 {
        let max = self.max_size() as u64;
        // Multiples of the golden ratio spread evenly, and fall in step with no cycle of
        // generators.
        let fraction = (step as f64 * 0.618_033_988_749_895).fract();
        if step.is_multiple_of(3) {
            // These are spread evenly by their logarithm, so that small sizes keep coming.
            (max as f64 + 1.0).powf(fraction) as u64
        } else if self.full_size.is_some() {
            max
        } else {
            1 + (max as f64 * fraction) as u64
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    fn plan(count: u64) -> Plan {
        Plan { count, first_seed: 1, usual_size: 50, full_size: None, deadline: None }
    }

    #[test]
    fn the_largest_size_comes_early_and_every_size_comes_soon() {
        assert_eq!([plan(1).size(0), plan(2).size(1), plan(1_000_000).size(CLIMB - 1)], [50; 3]);
        let sizes: BTreeSet<usize> = (0..200).map(|step| plan(1_000_000).size(step)).collect();
        assert_eq!(sizes, (1..=50).collect());
    }

    #[test]
    fn a_full_size_is_reached_by_small_factors_and_then_tried_most() {
        let plan = Plan { full_size: Some(200_000), ..plan(500) };
        let sizes: Vec<usize> = (0..50).map(|step| plan.size(step)).collect();
        assert!(sizes[0] == 1 && sizes[..20].windows(2).all(|pair| pair[1] <= 3 * pair[0]));
        assert_eq!(sizes.iter().filter(|&&size| size == 200_000).count(), 21);
        assert_eq!(
            [18, 19, 20].map(|step| plan.choices(step) == Choices::Extreme),
            [false, true, false]
        );
    }
}
