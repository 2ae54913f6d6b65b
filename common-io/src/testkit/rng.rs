//! Random values that a seed brings back, and that `stress` can simplify.
//!
//! Every value is made of *choices*: whole numbers, where 0 gives the simplest value.
//! To shrink an input, `stress` runs its generator again on fewer or lower choices.

use std::collections::HashMap;
use std::ops::{Bound, RangeBounds, RangeInclusive};

/// Seeded random values (SplitMix64), the same on every platform. Each method says
/// what its value shrinks towards. A method panics if it has nothing to choose from.
///
/// ```
/// use common_io::testkit::Rng;
/// let rolls = |seed| Rng::new(seed).range(1..=6);
/// assert_eq!(rolls(7), rolls(7));
/// assert!((1..=6).all(|face| (0..100).any(|seed| rolls(seed) == face)));
/// ```
pub struct Rng {
    state: u64,
    /// The choices to make in place of the first random ones.
    script: Vec<u128>,
    /// The choices so far, if they are being recorded.
    pub(super) made: Option<Vec<u128>>,
}

/// A primitive integer type. Other crates cannot name this trait.
pub trait Whole: Copy {
    /// The key of 0.
    const KEY_OF_ZERO: u128;
    /// The key of the largest value.
    const LAST_KEY: u128;
    /// Its *key*: its place among all values of its type, counted from the smallest.
    fn key(self) -> u128;
    /// The value that has this place.
    fn from_key(key: u128) -> Self;
}

macro_rules! whole {
    ($($int:ident)*) => {$(
        impl Whole for $int {
            const KEY_OF_ZERO: u128 = 0u128.wrapping_sub($int::MIN as u128);
            const LAST_KEY: u128 = ($int::MAX as u128).wrapping_sub($int::MIN as u128);

            fn key(self) -> u128 {
                (self as u128).wrapping_add(Self::KEY_OF_ZERO)
            }

            fn from_key(key: u128) -> Self {
                key.wrapping_sub(Self::KEY_OF_ZERO) as $int
            }
        }
    )*};
}
whole!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

impl Rng {
    /// The sequence that belongs to `seed`.
    pub fn new(seed: u64) -> Self {
        Rng { state: seed, script: Vec::new(), made: None }
    }

    /// Follows `script` as far as it goes, and records every choice.
    pub(super) fn replaying(seed: u64, script: Vec<u128>) -> Self {
        Rng { state: seed, script, made: Some(Vec::new()) }
    }

    /// A count or an index in `range`. It shrinks towards the start.
    pub fn range(&mut self, range: RangeInclusive<usize>) -> usize {
        assert!(!range.is_empty(), "no number lies in {:?}", range);
        self.int(range)
    }

    /// An integer of any type in `range`. It shrinks towards 0.
    ///
    /// ```
    /// let value: i64 = common_io::testkit::Rng::new(1).int(-1_000_000_000..=1_000_000_000);
    /// assert!(value.abs() <= 1_000_000_000);
    /// ```
    pub fn int<T: Whole>(&mut self, range: impl RangeBounds<T>) -> T {
        let keys = keys_of(range);
        nth_simplest(&keys, self.up_to(keys.end() - keys.start()))
    }

    /// A float in `range`. It shrinks towards 0.
    pub fn float(&mut self, range: RangeInclusive<f64>) -> f64 {
        let (low, high) = range.into_inner();
        assert!(
            low <= high && low.is_finite() && high.is_finite(),
            "no float lies in {}..={}",
            low,
            high
        );
        // The values are the multiples of the smallest step that is exact throughout.
        let step = (low.abs().max(high.abs()) * f64::EPSILON).max(f64::MIN_POSITIVE);
        let steps = self.int((low / step).floor() as i64..=(high / step).ceil() as i64);
        (steps as f64 * step).clamp(low, high)
    }

    /// True with this `probability`, from 0 to 1. It shrinks towards false.
    pub fn chance(&mut self, probability: f64) -> bool {
        let is_true = ((self.bits() >> 11) as f64) < probability * (1u64 << 53) as f64;
        let is_certain = probability <= 0.0 || probability >= 1.0;
        if is_certain {
            is_true
        } else {
            self.choose(is_true as u128, 1) == 1
        }
    }

    /// One of `items`. It shrinks towards the first.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.int(0..items.len())]
    }

    /// `len` characters of `alphabet`. Each shrinks towards the first.
    pub fn string(&mut self, len: usize, alphabet: &str) -> String {
        let letters: Vec<char> = alphabet.chars().collect();
        (0..len).map(|_| *self.pick(&letters)).collect()
    }

    /// Puts `items` in a random order. It shrinks towards leaving them as they are.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            let distance = last as u128 - self.random_up_to(last as u128);
            items.swap(last, last - self.choose(distance, last as u128) as usize);
        }
    }

    /// The numbers of `range` in a random order. It shrinks towards ascending.
    pub fn permutation(&mut self, range: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut numbers: Vec<usize> = range.into_iter().collect();
        self.shuffle(&mut numbers);
        numbers
    }

    /// `count` different integers of `range`, in a random order. They shrink towards 0.
    pub fn distinct<T: Whole>(&mut self, count: usize, range: impl RangeBounds<T>) -> Vec<T> {
        let keys = keys_of(range);
        // A shuffle of the whole range, which stores only the places that it has changed.
        let mut moved = HashMap::new();
        let mut values = Vec::new();
        for place in 0..count as u128 {
            let room = (keys.end() - keys.start()).checked_sub(place);
            let other = place + self.up_to(room.expect("the range has too few values"));
            let displaced = moved.get(&place).copied().unwrap_or(place);
            let picked = moved.insert(other, displaced).unwrap_or(other);
            values.push(nth_simplest(&keys, picked));
        }
        values
    }

    /// Makes one choice from 0 to `max`.
    fn up_to(&mut self, max: u128) -> u128 {
        let random = self.random_up_to(max);
        self.choose(random, max)
    }

    /// The script's next choice if there is one, or else the `random` one.
    fn choose(&mut self, random: u128, max: u128) -> u128 {
        match &mut self.made {
            None => random,
            Some(made) => {
                let choice = self.script.get(made.len()).map_or(random, |&given| given.min(max));
                made.push(choice);
                choice
            }
        }
    }

    /// A number from 0 to `max`, whatever the script says.
    fn random_up_to(&mut self, max: u128) -> u128 {
        if max <= u64::MAX as u128 {
            return (self.bits() as u128 * (max + 1)) >> 64;
        }
        loop {
            let bits = ((self.bits() as u128) << 64 | self.bits() as u128) >> max.leading_zeros();
            if bits <= max {
                return bits;
            }
        }
    }

    /// The next output of SplitMix64.
    fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.state;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }
}

/// The keys of the values in `range`. It panics if there are none.
fn keys_of<T: Whole>(range: impl RangeBounds<T>) -> RangeInclusive<u128> {
    let first = match range.start_bound() {
        Bound::Included(start) => Some(start.key()),
        Bound::Excluded(before) => before.key().checked_add(1),
        Bound::Unbounded => Some(0),
    };
    let last = match range.end_bound() {
        Bound::Included(end) => Some(end.key()),
        Bound::Excluded(after) => after.key().checked_sub(1),
        Bound::Unbounded => Some(T::LAST_KEY),
    };
    let keys = first.zip(last).map(|(first, last)| first..=last);
    keys.filter(|keys| !keys.is_empty()).expect("no number lies in the range")
}

/// The value for the choice `n`. They count from the one nearest to 0 upwards, then downwards.
fn nth_simplest<T: Whole>(keys: &RangeInclusive<u128>, n: u128) -> T {
    let simplest = T::KEY_OF_ZERO.clamp(*keys.start(), *keys.end());
    T::from_key(if n <= keys.end() - simplest { simplest + n } else { keys.end() - n })
}

#[cfg(test)]
mod tests {
    use super::Rng;
    use std::collections::BTreeSet;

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

    #[test]
    fn each_kind_covers_exactly_its_range() {
        let mut rng = Rng::new(1);
        let mut all = |draw: fn(&mut Rng) -> i128| {
            let values: BTreeSet<i128> = (0..200).map(|_| draw(&mut rng)).collect();
            values.into_iter().collect::<Vec<_>>()
        };
        assert_eq!(all(|rng| rng.int(-2i8..2).into()), [-2, -1, 0, 1]);
        assert_eq!(all(|rng| rng.int(..=i128::MIN + 1)), [i128::MIN, i128::MIN + 1]);
        assert_eq!(all(|rng| rng.int::<i128>(..).signum()), [-1, 1]);
        assert_eq!(all(|rng| (rng.int::<u128>(..) >> 126) as i128), [0, 1, 2, 3]);
        assert_eq!(all(|rng| rng.float(-1.5..=0.5).floor() as i128), [-2, -1, 0]);
        assert_eq!(all(|rng| 2 * rng.chance(1.0) as i128 + rng.chance(0.0) as i128), [2]);
        assert_eq!(all(|rng| rng.distinct(4, -1..=2).iter().map(|n| 1 << (n + 1)).sum()), [15]);
    }

    #[test]
    fn the_lowest_choices_give_the_simplest_values() {
        let mut rng = Rng::replaying(1, vec![0; 100]);
        assert_eq!((rng.int(-9..9), rng.int(-9..-3), rng.int(3..9)), (0, -4, 3));
        assert_eq!((rng.float(-1.0..=1.0), rng.chance(0.9)), (0.0, false));
        assert_eq!(rng.string(2, "xy"), "xx");
        assert_eq!(rng.permutation(1..=3), [1, 2, 3]);
        assert_eq!(rng.distinct(3, 5..), [5, 6, 7]);
        assert_eq!(rng.tree(1..=3), [(1, 2), (1, 3)]);
        assert_eq!(rng.deep_tree(1..=3, 2), [(1, 2), (2, 3)]);
        assert_eq!(rng.graph(1..=9, 3), [(1, 2), (1, 3), (2, 3)]);
        assert_eq!(rng.connected_graph(1..=4, 4), [(1, 2), (1, 3), (1, 4), (2, 3)]);
    }
}
