//! Which inputs a run tries. The steps are numbered, and each has a seed and a size.

use std::time::Instant;

/// The first steps climb from size 1 to the largest.
const CLIMB: u64 = 20;

#[derive(Clone, Copy)]
pub struct Plan {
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
    pub fn max_size(self) -> usize {
        self.full_size.unwrap_or(self.usual_size)
    }

    pub fn is_late(self, step: u64) -> bool {
        self.has_climbed(step) && self.deadline.is_some_and(|deadline| Instant::now() > deadline)
    }

    fn has_climbed(self, step: u64) -> bool {
        step >= CLIMB.min(self.count)
    }

    pub fn size(self, step: u64) -> usize {
        let (climb, max) = (CLIMB.min(self.count), self.max_size() as u64);
        // Multiples of the golden ratio spread evenly, and fall in step with no cycle of generators.
        let fraction = (step as f64 * 0.618_033_988_749_895).fract();
        let size = match (self.has_climbed(step), self.full_size) {
            (false, _) if step + 1 == climb => max,
            (false, None) => max - (max - 1) * (climb - 1 - step) / (climb - 1),
            // Sizes grow geometrically, so we learn cheaply where the brute force becomes too slow.
            (false, Some(_)) => (max as f64).powf(step as f64 / (climb - 1) as f64) as u64,
            // Every third size is spread evenly by its logarithm, so that small ones keep coming.
            (true, _) if step.is_multiple_of(3) => (max as f64 + 1.0).powf(fraction) as u64,
            (true, None) => 1 + (max as f64 * fraction) as u64,
            (true, Some(_)) => max,
        };
        size.clamp(1, max) as usize
    }

    /// Whether the generator's first choices, which are usually lengths, are to be the
    /// highest. Otherwise `rng.range(1..=size)` would hardly ever give the full size.
    pub fn is_extreme(self, step: u64) -> bool {
        let is_full = self.full_size == Some(self.size(step));
        is_full && (!self.has_climbed(step) || step % 3 == 1)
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
        assert_eq!(
            BTreeSet::from_iter((0..200).map(|step| plan(1_000_000).size(step))),
            (1..=50).collect()
        );
    }

    #[test]
    fn a_full_size_is_reached_by_small_factors_and_then_tried_most() {
        let plan = Plan { full_size: Some(200_000), ..plan(500) };
        let sizes = Vec::from_iter((0..50).map(|step| plan.size(step)));
        assert!(sizes[0] == 1 && sizes[..20].windows(2).all(|pair| pair[1] <= 3 * pair[0]));
        assert_eq!(sizes.iter().filter(|&&size| size == 200_000).count(), 21);
        assert_eq!([18, 19, 20].map(|step| plan.is_extreme(step)), [false, true, false]);
    }
}
