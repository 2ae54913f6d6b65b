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
    fn agrees_with_the_brute_force(size in 1..=14usize, seed: u64) {
        for &(_, generator) in generate::GENERATORS {
            let input = generate(generator, size, seed);
            prop_assert_eq!(run_on(crate::answer, &input), Ok(brute::answer(&input)), "{}", input);
        }
    }

    #[test]
    fn agrees_on_any_sizes_and_deadlines(
        cages in prop::collection::vec((1..=3usize, 0..=6u32), 1..=8),
    ) {
        let input = with_cages(&cages);
        prop_assert_eq!(run_on(crate::answer, &input), Ok(brute::answer(&input)));
    }
}

/// An input whose cages are these (size, K).
fn with_cages(cages: &[(usize, u32)]) -> String {
    let (mut names, mut deadlines) = (String::new(), String::new());
    for (size, deadline) in cages {
        names += &("A Princess B\n".repeat(*size) + "Jake\n");
        deadlines += &format!("{deadline}\n");
    }
    format!("{}\n{names}{deadlines}", names.lines().count())
}

#[test]
fn agrees_on_every_input_of_four_small_cages() {
    for code in 0..10u32.pow(4) {
        let digits = [1, 10, 100, 1000].map(|place| code / place % 10);
        let input = with_cages(&digits.map(|digit| (digit as usize % 2 + 1, digit / 2)));
        assert_eq!(run_on(crate::answer, &input), Ok(brute::answer(&input)), "{input}");
    }
}

#[test]
fn the_count_of_k_values_picks_the_reading() {
    let answer = |input: &str| run_on(crate::answer, input).unwrap();
    // One cage of three, or under the strict reading two cages of one.
    let names = "3\nA Princess B\nSlime Princess\nC Princess D\n";
    assert_eq!(answer(&format!("{names}2\n")), "1\n");
    assert_eq!(answer(&format!("{names}2\n2\n")), "1\n2\n");
    assert_eq!(answer(&format!("{names}2\n2\n2\n")), "1\n");
    // Two cages, or under the strict reading none.
    assert_eq!(answer("3\nPrincess A\nJake\nB Princess\n"), "");
}

#[test]
fn takes_the_largest_inputs() {
    let cages = vec![(1, u32::MAX); 10_000];
    let in_order = (1..=10_000).map(|cage| cage.to_string() + "\n").collect();
    assert_eq!(run_on(crate::answer, with_cages(&cages)), Ok(in_order));
    let name = "Princess ".to_string() + &"x".repeat(65_536 - 9);
    assert_eq!(run_on(crate::answer, format!("1\r\n{name} \r\n1")).unwrap(), "1\n");
    let error = run_on(crate::answer, format!("1\n{name}x\n1")).unwrap_err().to_string();
    assert!(error.starts_with("line 2: expected a name (at most 65536 bytes)"), "{error}");
}

#[test]
fn refuses_bad_input() {
    let error = |input: &str| run_on(crate::answer, input).unwrap_err().to_string();
    assert_eq!(
        error("20001"),
        r#"line 1: expected the number of prisoners (1 to 20000), found "20001""#
    );
    assert_eq!(error("1 Jake\n"), "line 1: expected only the number of prisoners, found more");
    assert_eq!(
        error("1\nSlime Princess\n-1\n"),
        r#"line 3: expected a cage's K (0 to 4294967295), found "-1""#
    );
    assert_eq!(
        error("1\nA Princess B\n"),
        "line 3: expected a cage's K (0 to 4294967295), found the end of the input"
    );
}
