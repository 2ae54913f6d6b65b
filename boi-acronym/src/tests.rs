#[path = "../testkit/brute.rs"]
mod brute;
#[path = "../testkit/generate.rs"]
mod generate;

use common_io::testkit::{generate, run_on};
use proptest::prelude::*;

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn agrees_with_the_brute_force(size in 1..=12usize, seed: u64) {
        for &(_, generator) in generate::GENERATORS {
            let input = generate(generator, size, seed);
            prop_assert_eq!(run_on(crate::answer, &input), Ok(brute::answer(&input)), "{}", input);
        }
    }

    #[test]
    fn recovers_long_acronyms(n in 1..=150usize, seed: u64) {
        let mut rng = common_io::testkit::Rng::new(seed);
        for shape in [generate::random, generate::first_b_late, generate::changing_lead] {
            let acronym = shape(&mut rng, n);
            prop_assert_eq!(run_on(crate::answer, hints(&acronym)), Ok(positions(&acronym, b'B')));
        }
    }

    #[test]
    fn a_wrong_cell_never_panics(n in 1..=9usize, seed: u64, at: prop::sample::Index) {
        let input = generate(generate::GENERATORS[0].1, n, seed);
        for value in ["0", "1", "2", "3", "4", "9", "65535"] {
            let mut cells: Vec<&str> = input.split_whitespace().collect();
            *at.get_mut(&mut cells[1..]) = value;
            if let Ok(answer) = run_on(crate::answer, cells.join(" ")) {
                prop_assert!(answer.split_whitespace().all(|i| (1..=n).contains(&i.parse().unwrap())));
            }
        }
    }
}

fn hints(acronym: &[u8]) -> String {
    let mut input = Vec::new();
    generate::write_hints(acronym, &mut input).unwrap();
    String::from_utf8(input).unwrap()
}

fn positions(acronym: &[u8], wanted: u8) -> String {
    let found = (1..).zip(acronym).filter(|(_, &letter)| letter == wanted);
    found.map(|(i, _)| format!("{i}")).collect::<Vec<_>>().join(" ") + "\n"
}

/// Every string of B, O and I up to this length, with its three counts.
fn strings(max_len: u32) -> impl Iterator<Item = (Vec<u8>, [usize; 3])> {
    (1..=max_len).flat_map(|len| {
        (0..3usize.pow(len)).map(move |code| {
            let text: Vec<u8> = (0..len).map(|i| b"BOI"[code / 3usize.pow(i) % 3]).collect();
            let counts = b"BOI".map(|letter| text.iter().filter(|&&c| c == letter).count());
            (text, counts)
        })
    })
}

#[test]
fn recovers_every_acronym_up_to_length_ten() {
    for (acronym, _) in strings(10).filter(|(_, [b, o, i])| b > o && b > i) {
        assert_eq!(run_on(crate::answer, hints(&acronym)), Ok(positions(&acronym, b'B')));
    }
}

#[test]
fn refuses_a_tie_unless_one_letter_lies_within_the_others() {
    for (tie, [b, _, i]) in strings(9).filter(|(_, [b, o, i])| b == o && o >= i) {
        let tied: &[u8] = if i == b { b"BOI" } else { b"BO" };
        let first = tie.iter().find(|letter| tied.contains(letter));
        let last = tie.iter().rfind(|letter| tied.contains(letter));
        let inner = tied.iter().filter(|&letter| Some(letter) != first && Some(letter) != last);
        // Often these are a valid acronym's hints too, as OBBO's are OBBI's.
        let allowed: Vec<String> = inner.map(|&letter| positions(&tie, letter)).collect();
        if let Ok(answer) = run_on(crate::answer, hints(&tie)) {
            assert!(allowed.contains(&answer), "{}: {}", tie.escape_ascii(), answer);
        }
    }
}

#[test]
fn refuses_bad_input() {
    let error = |input: &str| run_on(crate::answer, input).unwrap_err().to_string();
    assert_eq!(error("50001"), r#"line 1: expected the length (1 to 50000), found "50001""#);
    assert_eq!(error("2\n1 3\n1"), r#"line 2: expected a hint (1 or 2), found "3""#);
    assert_eq!(error("2\n1 1\n1"), format!("line 3: {}", crate::input::NO_WINNER));
    assert_eq!(error("3\n1 2 3\n1 1\n1"), "line 3: expected M(2,3) to be 3 or one less, found 1");
    let all_b = |row_3| format!("6\n1 2 3 4 5 6\n1 2 3 4 5\n{row_3}\n1 2 3\n1 2\n1\n");
    assert_eq!(error(&all_b("2 2 3 4")), r#"line 4: expected a diagonal hint (1), found "2""#);
    assert_eq!(error(&all_b("1 x 3 4")), r#"line 4: expected a hint (a number), found "x""#);
}
