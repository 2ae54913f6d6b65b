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
    let numbers = Vec::from_iter((0..10_000u64).map(|four| four * 1_0001_0001));
    assert_eq!(printed(&numbers), Vec::from_iter(numbers.iter().map(u64::to_string)).join(" "));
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

    #[test]
    fn text_and_compounds(text: String, letter: char, rows: Vec<(i32, [u8; 2])>) {
        let all = (&text, text.as_str(), letter, Text(text.as_bytes()), &rows[..]);
        let rows = Vec::from_iter(rows.iter().map(|(a, [b, c])| format!("{a} {b} {c}"))).join(" ");
        prop_assert_eq!(printed(all), format!("{text} {text} {letter} {text} {rows}"));
    }
}
