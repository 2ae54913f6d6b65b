//! The reads that go by type, against `str::parse`.

use crate::support::{message, saved_forms, seeded, trickle};
use common_io::{Readable, Scanner, Usize1};
use proptest::prelude::*;
use std::fmt::Debug;
use std::str::FromStr;

/// `Debug` tells every two floats apart, NaN and the zeros too.
fn assert_reads_as_parsed<T: Readable + FromStr + Debug>(token: &str) {
    let text = format!("{token:<40} {token}\n");
    let expected = format!("{:?}", token.parse::<T>().ok());
    for size in (1..=token.len() + 1).chain([usize::MAX]) {
        let mut input = trickle(text.as_bytes(), size);
        for _ in 0..2 {
            assert_eq!(format!("{:?}", input.read::<T>().ok()), expected, "{token}");
        }
    }
}

type Row = (u8, [i64; 2], String, Usize1, Vec<u8>, Vec<char>, (i128,), char);

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn single_tokens(
        token in "[-+]?[0-9]{1,25}([.,][0-9]{0,25})?([eE][-+]?[0-9]{0,3})?|-?(inf|NaN|\\.5)|[a-cé😀7]{1,2}",
    ) {
        macro_rules! check {
            ($($type:ty)*) => { $(assert_reads_as_parsed::<$type>(&token);)* };
        }
        check!(f32 f64 char String u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
    }

    #[test]
    fn short_fractions(token in "-?[0-9]{0,10}\\.[0-9]{0,10}|[-.0x]{1,5}") {
        assert_reads_as_parsed::<f64>(&token);
    }

    #[test]
    fn vectors_of_tuples(
        values in prop::collection::vec((any::<(u8, [i64; 2], i128)>(), 1..99usize, "[a-zé]{1,9}"), 0..3),
    ) {
        let (mut text, mut rows) = (String::new(), Vec::<Row>::new());
        for ((byte, [x, y], wide), index, word) in values {
            text += &format!("{byte} {x} {y} {word}\n{index} {word} {word} {wide} #\n");
            let (bytes, chars) = (word.clone().into_bytes(), word.chars().collect());
            rows.push((byte, [x, y], word, Usize1(index - 1), bytes, chars, (wide,), '#'));
        }
        for size in 1..=text.len() + 1 {
            prop_assert_eq!(&trickle(text.as_bytes(), size).vec::<Row>(rows.len()).unwrap(), &rows);
        }
    }

    #[test]
    fn grids(text in "([#.]{3}\n){0,5}([#.]{1,5}\n)?") {
        let rows: Vec<_> = text.lines().map(|row| row.as_bytes().to_vec()).collect();
        let expected = rows.iter().all(|row| row.len() == 3).then_some(&rows);
        for form in saved_forms(&text) {
            for size in 1..=form.len() {
                let grid = trickle(&form, size).grid(rows.len(), 3).ok();
                prop_assert_eq!(grid.as_ref(), expected);
            }
        }
    }
}

#[test]
fn errors_name_the_line_the_type_and_the_token() {
    let input = |text: &'static [u8]| Scanner::new(text);
    let errors = [
        message(input(b"\n1,5").read::<f64>()),
        message(input(b"ab").read::<char>()),
        message(input(b"G\xfcnter").read::<String>()),
        message(input(b"1 G\xfc").raw_line()),
        message(input(b"").read::<Vec<u8>>()),
        message(input(b"0").index(5)),
        message(input(b"1 2\n3").vec::<u8>(usize::MAX / 8)),
        message(input(b"..\n").grid(usize::MAX, 2)),
    ];
    let expected = [
        r#"line 2: expected a real number, found "1,5""#,
        r#"line 1: expected one character, found "ab""#,
        r#"line 1: expected a word in UTF-8, found "G\xfcnter""#,
        r#"line 1: expected a line in UTF-8, found "1 G\xfc""#,
        "line 1: expected a word, found the end of the input",
        r#"line 1: expected an index (1 to 5), found "0""#,
        "line 2: expected an integer (0 to 255), found the end of the input",
        "line 2: expected row 2 of a grid (width 2), found the end of the input",
    ];
    assert_eq!(errors, expected);
}

#[test]
fn more_remains_before_each_line_of_a_long_blank_run() {
    for ending in ["x", "x\n", "x\n\n\n"] {
        let text = "\n".repeat(300_000) + ending;
        let (mut input, mut lines) = (Scanner::new(text.as_bytes()), 0);
        while input.has_more().unwrap() {
            input.raw_line().unwrap();
            lines += 1;
        }
        assert_eq!(lines, 300_001);
    }
}

#[test]
fn a_long_vector_has_no_spare_room_and_a_false_count_claims_none() {
    let count = 2_500_000;
    let text = "7 ".repeat(count);
    let values: Vec<u64> = Scanner::new(text.as_bytes()).vec(count).unwrap();
    assert_eq!((values.len(), values.capacity()), (count, count));
    assert!(Scanner::new(text.as_bytes()).vec::<u64>(usize::MAX).is_err());
}
