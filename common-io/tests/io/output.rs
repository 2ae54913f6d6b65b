//! What is written, against `format!`.

use crate::support::seeded;
use common_io::testkit::run_on;
use common_io::{Fixed, Text, Writable};
use proptest::prelude::*;

fn printed(value: impl Writable) -> String {
    let text = run_on(
        |_, output| {
            output.print(value);
            Ok(())
        },
        "",
    );
    text.unwrap()
}

fn assert_every_width_prints(bits: u128) {
    macro_rules! check {
        ($($int:ty)*) => { $(assert_eq!(printed(bits as $int), (bits as $int).to_string());)* };
    }
    check!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
}

#[test]
fn integers_at_the_edge_of_every_width_and_length() {
    for edge in (0..128).map(|n| 1u128 << n).chain((0..39).map(|n| 10u128.pow(n))) {
        for value in [edge - 1, edge, edge + 1] {
            assert_every_width_prints(value);
            assert_every_width_prints(value.wrapping_neg());
        }
    }
}

#[test]
fn every_group_of_four_digits() {
    let numbers: Vec<_> = (0..10_000u64).map(|four| four * 1_0001_0001).collect();
    assert_eq!(printed(&numbers), numbers.iter().map(u64::to_string).collect::<Vec<_>>().join(" "));
}

#[test]
fn fixed_at_ties_carries_and_signed_zeros() {
    let odd =
        [0.0, 0.001, 0.9999999, 99.996, 5e-324, 4503599627370495.5, 1e16, f64::INFINITY, f64::NAN];
    for value in (0..=200).map(|n| f64::from(n) / 64.0).chain(odd).flat_map(|value| [value, -value])
    {
        for decimals in 0..8 {
            assert_eq!(printed(Fixed(value, decimals)), format!("{value:.decimals$}"));
        }
    }
    assert_eq!(printed(Fixed(-0.001, 2)), "-0.00");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn integers(bits: u128, shift in 0..128) {
        assert_every_width_prints(bits >> shift);
    }

    #[test]
    fn floats(wide: f64, narrow: f32, decimals in 0..20usize) {
        prop_assert_eq!(printed((wide, narrow)), format!("{wide} {narrow}"));
        prop_assert_eq!(printed(Fixed(wide, decimals)), format!("{wide:.decimals$}"));
    }

    /// A small numerator over a power of two is often a tie, or just beside one.
    #[test]
    fn fixed_rounds_as_std_does(bits in -(1i64 << 53)..1 << 53, drop in 0..54, shift in 0..140, nudge in 0..3u64) {
        let near = (bits >> drop) as f64 / 2f64.powi(shift % (1 + 3 * drop));
        let value = f64::from_bits((near.to_bits() + nudge).saturating_sub(1));
        for decimals in 0..=20 {
            prop_assert_eq!(printed(Fixed(value, decimals)), format!("{value:.decimals$}"));
        }
    }

    #[test]
    fn text_and_compounds(text: String, letter: char, rows: Vec<(i32, [u8; 2])>) {
        let all = (&text, text.as_str(), letter, Text(text.as_bytes()), &rows[..]);
        let rows = rows.iter().map(|(a, [b, c])| format!("{a} {b} {c}")).collect::<Vec<_>>().join(" ");
        prop_assert_eq!(printed(all), format!("{text} {text} {letter} {text} {rows}"));
    }
}

#[test]
fn exit_ends_only_the_solution_that_runs_in_memory() {
    let text = run_on(
        |_, output| {
            output.println(1);
            output.exit()
        },
        "",
    );
    assert_eq!(text.unwrap(), "1\n");
}
