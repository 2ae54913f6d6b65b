//! Random numbers that a seed brings back.

use std::ops::RangeInclusive;

/// Seeded random numbers (SplitMix64), the same on every platform.
///
/// ```
/// use common_io::testkit::Rng;
/// let rolls = |seed| Rng::new(seed).range(1..=6);
/// assert_eq!(rolls(7), rolls(7));
/// assert!((1..=6).all(|face| (0..100).any(|seed| rolls(seed) == face)));
/// ```
pub struct Rng(u64);

impl Rng {
    /// The sequence that belongs to `seed`.
    pub fn new(seed: u64) -> Self {
        Rng(seed)
    }

    /// A number in `range`. Panics if that is empty.
    pub fn range(&mut self, range: RangeInclusive<usize>) -> usize {
        assert!(!range.is_empty(), "no number lies in {:?}", range);
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.0;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^= bits >> 31;
        let choices = (range.end() - range.start()) as u128 + 1;
        range.start() + ((bits as u128 * choices) >> 64) as usize
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.range(0..=last));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Rng;

    /// Users keep seeds, so these values may never change. The first four are
    /// the top halves of SplitMix64's published outputs for this seed.
    #[test]
    fn a_seed_always_gives_the_same_values() {
        let mut rng = Rng::new(1234567);
        let published: [u64; 4] =
            [6457827717110365317, 3203168211198807973, 9817491932198370423, 4593380528125082431];
        for output in published {
            assert_eq!(rng.range(0..=u32::MAX as usize), (output >> 32) as usize);
        }
        assert_eq!([(); 6].map(|()| rng.range(1..=6)), [6, 3, 4, 2, 3, 5]);
        let mut items = [0, 1, 2, 3, 4, 5, 6, 7];
        rng.shuffle(&mut items);
        assert_eq!(items, [1, 6, 5, 0, 2, 7, 4, 3]);
    }
}
