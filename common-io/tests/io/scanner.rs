//! The scanner against a naive parser, however the input is cut into reads.

use crate::support::{message, saved_forms, seeded, trickle};
use common_io::{Integer, Scanner};
use proptest::prelude::*;
use std::fmt::Debug;
use std::io::{self, Read};

#[derive(Clone, Copy, Debug)]
enum Step {
    Int,
    Word,
    Line,
    RawLine,
    HasMore,
    Skip(usize),
}

/// What a step read and the line it was on, or the line of its error.
type Outcome = std::result::Result<(String, u64), u64>;

fn scanned(input: &mut Scanner, step: Step) -> Outcome {
    let text = |bytes: &[u8]| String::from_utf8(bytes.to_vec()).unwrap();
    let read = match step {
        Step::Int => input.int::<i64>("x", ..).map(|value| value.to_string()),
        Step::Word => input.word("x", 12).map(text),
        Step::Line => input.line("x", 40).map(text),
        Step::RawLine => input.raw_line(),
        Step::HasMore => input.has_more().map(|more| more.to_string()),
        Step::Skip(count) => input.skip_numbers("x", count).map(|()| String::new()),
    };
    let line_of = |error: String| error[5..error.find(':').unwrap()].parse().unwrap();
    read.map(|read| (read, input.line_number())).map_err(|error| line_of(error.to_string()))
}

/// The same step on clean text, of which `at` bytes have been read. The text
/// opens with the end of a line 0.
fn naive(text: &str, at: &mut usize, step: Step) -> Outcome {
    let line_at = |at: usize| (text[..at].matches('\n').count() as u64).max(1);
    let start = match (step, text[*at..].split_once('\n')) {
        (Step::HasMore, _) => return Ok(((text[*at..].trim() != "").to_string(), line_at(*at))),
        (Step::RawLine, Some((rest, _))) if rest.trim().is_empty() => *at + rest.len() + 1,
        (Step::RawLine, _) if !text[*at..].trim().is_empty() => *at + 1,
        _ => text.len() - text[*at..].trim_start().len(),
    };
    let line = line_at(start);
    if let Step::RawLine = step {
        let raw = text[start..].lines().next().ok_or(line)?;
        *at = start + raw.len();
        return Ok((raw.to_string(), line));
    }
    let word = text[start..].split_whitespace().next().ok_or(line)?;
    let rest_of_line = text[start..].lines().next().unwrap().trim_end();
    let (read, len) = match step {
        Step::Int => (word.parse::<i64>().or(Err(line))?.to_string(), word.len()),
        Step::Word if word.len() <= 12 => (word.to_string(), word.len()),
        Step::Line if rest_of_line.len() <= 40 => (rest_of_line.to_string(), rest_of_line.len()),
        Step::Skip(_) if word.bytes().all(|b| b.is_ascii_digit()) => (String::new(), word.len()),
        _ => return Err(line),
    };
    *at = start + len;
    match step {
        Step::Skip(count @ 2..) => naive(text, at, Step::Skip(count - 1)),
        _ => Ok((read, line)),
    }
}

fn texts() -> impl Strategy<Value = String> {
    prop_oneof![
        "([0-9x][ \n]|[0-9]{2} |  ){0,60}[0-9]?",
        "([0-9]{1,6}[ \t\n]{1,3}){0,60}[0-9]?",
        "(([-+]?[0-9]{1,22}|[0-9]{1,3}|[0-9a:/à😀\0-]{1,9})[ \t\n]{1,3}){0,20}[0-9]?",
    ]
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let skip = (1..30usize).prop_map(Step::Skip);
    let step = prop::sample::select(
        &[Step::Int, Step::Word, Step::Line, Step::RawLine, Step::HasMore][..],
    );
    let step = prop_oneof![5 => step, 1 => skip];
    prop::collection::vec(step, 1..25)
}

fn assert_reads_like_naive(clean: &str, mut input: Scanner, steps: &[Step]) {
    let (clean, mut at) = (format!("\n{clean}"), 0);
    for &step in steps {
        assert_eq!(scanned(&mut input, step), naive(&clean, &mut at, step), "{step:?}");
    }
}

fn assert_parses_like_std<T: Integer + Debug>(token: &str) {
    // The first token fills the buffer. The second, far enough in, takes the fast path.
    let text = format!("{token:<40} {token}\n");
    let mut input = Scanner::new(text.as_bytes());
    let expected = token.parse::<T>().ok();
    for _ in 0..2 {
        assert_eq!(input.int::<T>("x", ..).ok(), expected, "{token}");
    }
}

fn assert_every_width_parses(token: &str) {
    macro_rules! check {
        ($($int:ty)*) => { $(assert_parses_like_std::<$int>(token);)* };
    }
    check!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn reads_of_every_size(text in texts(), steps in steps()) {
        for size in 1..=text.len() + 1 {
            assert_reads_like_naive(&text, trickle(text.as_bytes(), size), &steps);
        }
    }

    #[test]
    fn saved_forms_read_as_the_clean_text(text in texts(), steps in steps()) {
        for form in saved_forms(&text) {
            for size in [1, 2, 3, 5, 64, usize::MAX] {
                assert_reads_like_naive(&text, trickle(&form, size), &steps);
            }
        }
    }

    #[test]
    fn any_bytes_read_the_same_however_they_are_cut(
        bytes in prop::collection::vec(
            prop::sample::select(&b"1 \r\n\0\x1a\xa0\xc2\xe2\x80\xaf\xef\xbb\xbf\xfe\xff\xd8\xdc"[..]),
            0..40,
        ),
    ) {
        let lines = |size| {
            let mut input = trickle(&bytes, size);
            std::iter::from_fn(|| input.line("x", 999).ok().map(<[u8]>::to_vec)).collect::<Vec<_>>()
        };
        for size in 1..8 {
            prop_assert_eq!(lines(size), lines(usize::MAX));
        }
    }

    #[test]
    fn integers_of_every_width(token in "[-+]?0{0,3}[0-9]{0,41}[-x:/]?[0-9]") {
        assert_every_width_parses(&token);
    }
}

#[test]
fn integers_at_the_edge_of_every_width_and_length() {
    let powers = (0..128).map(|n| 1u128 << n).chain((0..39).map(|n| 10u128.pow(n)));
    for edge in powers.chain([u128::MAX - 1]) {
        for value in [edge - 1, edge, edge + 1] {
            assert_every_width_parses(&format!("{value}"));
            assert_every_width_parses(&format!("-{value}"));
        }
    }
}

#[test]
fn inputs_of_many_buffers() {
    let text: String = (0..60_000).map(|n| format!("{n} {n}\n")).collect();
    for form in saved_forms(&text) {
        let mut input = Scanner::new(&form[..]);
        input.skip_numbers("x", 100_001).unwrap();
        assert_eq!(input.int("x", ..), Ok(50_000));
        assert_eq!(input.line_number(), 50_001);
        for n in 50_001..60_000 {
            assert_eq!((input.int("x", ..), input.int("x", ..)), (Ok(n), Ok(n)));
        }
        assert_eq!(input.end(), Ok(()));
    }
}

#[test]
fn skips_of_every_length_at_the_highest_density() {
    let text: String = (0..400).map(|n| format!("{} ", n % 7)).collect();
    for count in 0..399 {
        let mut input = Scanner::new(text.as_bytes());
        assert_eq!(input.int("x", ..), Ok(0));
        input.skip_numbers("x", count).unwrap();
        assert_eq!(input.int("x", ..), Ok((count + 1) % 7));
    }
}

#[test]
fn words_and_lines_outgrow_the_buffer() {
    let long = "x".repeat(1_000_000);
    let text = format!("{long} {long} {long}\n");
    for form in saved_forms(&text) {
        let mut input = trickle(&form, 4099);
        assert!(input.end().is_err());
        assert!(input.word("x", 999_999).is_err());
        assert_eq!(input.word("x", 1_000_000).unwrap(), long.as_bytes());
        assert_eq!(input.line("x", usize::MAX).unwrap().len(), 2_000_001);
    }
}

#[test]
fn a_long_row_may_have_only_no_break_spaces() {
    let text = "12\u{a0}".repeat(100_000) + "7";
    let mut input = Scanner::new(text.as_bytes());
    input.skip_numbers("x", 100_000).unwrap();
    assert_eq!(input.int("x", ..), Ok(7));
}

#[test]
fn bytes_that_are_not_utf8_come_through() {
    let mut input = Scanner::new(&b"G\xfcnter\xa0\xa0voil\xc3\xa0\n"[..]);
    assert_eq!(input.line("x", 99).unwrap(), b"G\xfcnter  voil\xc3\xa0");
}

#[test]
fn errors_say_where_what_was_expected_and_what_was_found() {
    let bit = |text: &str| message(Scanner::new(text.as_bytes()).int("a bit", 0..2));
    assert_eq!(bit(""), "line 1: expected a bit (0 or 1), found the end of the input");
    assert_eq!(bit("\r\n\r2"), r#"line 3: expected a bit (0 or 1), found "2""#);
    assert_eq!(bit("\x1b[1m"), r#"line 1: expected a bit (0 or 1), found "\x1b[1m""#);
    assert_eq!(bit("\x1a 1"), r#"line 1: expected a bit (0 or 1), found "\x1a""#);
}

#[test]
fn endless_input_is_refused() {
    for byte in [b'0', b'x', 0, 0xc2] {
        let endless = || Scanner::new(io::repeat(byte));
        assert!(message(endless().int::<u8>("x", ..)).ends_with("...\""));
        assert!(message(endless().skip_numbers("x", 1)).ends_with("...\""));
        assert!(message(endless().word("x", 9)).contains("at most 9 bytes"));
        assert!(message(endless().line("x", 9)).contains("at most 9 bytes"));
    }
    assert!(message(Scanner::new(io::repeat(b' ')).end()).contains("64 MiB of blanks"));
}

#[test]
fn a_failed_read_is_an_error() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::new(io::ErrorKind::Other, "unplugged"))
        }
    }
    let mut input = Scanner::new("1\n2".as_bytes().chain(Broken));
    assert_eq!(input.int("x", ..), Ok(1));
    for _ in 0..2 {
        assert_eq!(message(input.int::<u8>("x", ..)), "line 2: cannot read the input: unplugged");
    }
}

#[test]
fn ranges_are_described_by_the_values_that_they_allow() {
    use std::ops::Bound::{Excluded, Included, Unbounded};
    for (range, values) in [
        ((Excluded(0), Included(5)), "1 to 5"),
        ((Excluded(0), Excluded(3)), "1 or 2"),
        ((Excluded(254), Unbounded), "255"),
        ((Excluded(255), Unbounded), "no value is allowed"),
        ((Included(0), Excluded(0)), "no value is allowed"),
        ((Included(5), Included(4)), "no value is allowed"),
    ] {
        assert_eq!(
            message(Scanner::new("0".as_bytes()).int::<u8>("x", range)),
            format!(r#"line 1: expected x ({values}), found "0""#)
        );
    }
}

#[test]
fn a_number_past_the_limit_is_never_skipped() {
    for before in [0, 1, 1000, 32_767, 40_000] {
        for (len, is_allowed) in [(64 << 10, true), ((64 << 10) + 1, false)] {
            let text = format!("{}{} 1 1", "1 ".repeat(before), "0".repeat(len));
            for size in [4099, usize::MAX] {
                let skipped = trickle(text.as_bytes(), size).skip_numbers("x", before + 2);
                assert_eq!(skipped.is_ok(), is_allowed, "{len} digits after {before} numbers");
            }
        }
    }
}

#[test]
fn lines_are_counted_through_long_runs_of_blanks() {
    for form in saved_forms(&format!("1 {}2", "\n".repeat(200_000))) {
        for size in [4099, usize::MAX] {
            let mut input = trickle(&form, size);
            assert_eq!((input.read(), input.line_number()), (Ok((1, 2)), 200_001));
            let mut input = trickle(&form, size);
            assert_eq!((input.read(), input.has_more()), (Ok(1), Ok(true)));
            assert_eq!((input.raw_line(), input.line_number()), (Ok(String::new()), 2));
        }
    }
}

/// A dialogue's other side says no more until it hears back.
#[test]
fn no_read_asks_for_more_than_it_needs() {
    struct Silence;
    impl Read for Silence {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("this read would wait for ever");
        }
    }
    for end in ["\n", "\r", "\r\n"] {
        let said = format!("123456789 é{end} a b{end}");
        for cut in 0..said.len() {
            let (first, second) = said.as_bytes().split_at(cut);
            let mut input = Scanner::new(first.chain(second).chain(Silence));
            assert_eq!(input.read(), Ok((123456789, 'é')));
            assert_eq!(input.raw_line().unwrap(), " a b");
        }
    }
    let mut input = Scanner::new("12".as_bytes().chain("3 ".as_bytes()).chain(Silence));
    assert_eq!(input.read(), Ok(123));
}
