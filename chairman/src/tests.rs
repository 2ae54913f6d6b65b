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
    fn agrees_with_the_brute_force(size in 1..=7usize, seed: u64) {
        for &(_, generator) in generate::GENERATORS {
            let input = generate(generator, size, seed);
            prop_assert_eq!(run_on(crate::answer, &input), Ok(brute::answer(&input)), "{}", input);
        }
    }

    #[test]
    fn agrees_with_a_fresh_search_for_every_candidate(size in 8..=40usize, seed: u64) {
        for &(_, generator) in generate::GENERATORS {
            let input = generate(generator, size, seed);
            prop_assert_eq!(run_on(crate::answer, &input), Ok(plain_greedy(&input)), "{}", input);
        }
    }
}

/// The greedy with no bitsets and no memory, for sizes past the brute force.
fn plain_greedy(input: &str) -> String {
    let numbers: Vec<usize> = input.split_whitespace().map(|n| n.parse().unwrap()).collect();
    let (tasks, favourite) = (numbers[0], numbers[numbers.len() - 1]);
    let beats = |a: usize, b: usize| numbers[(a - 1) * tasks + b] == 1;
    let can_win = |sent: &[usize]| {
        let best = sent.iter().copied().reduce(|a, b| if beats(a, b) { a } else { b }).unwrap();
        let mut lost: Vec<usize> = (1..=tasks).filter(|t| !sent.contains(t)).collect();
        let mut stack =
            Vec::from_iter(lost.iter().position(|&t| t == favourite).map(|at| lost.remove(at)));
        let mut best_falls = best == favourite;
        while let Some(task) = stack.pop() {
            best_falls |= beats(task, best);
            stack.extend(lost.iter().filter(|&&other| beats(task, other)));
            lost.retain(|&other| !beats(task, other));
        }
        best_falls && lost.iter().all(|&task| beats(best, task))
    };
    let mut order = Vec::new();
    for _ in 0..tasks {
        let fits =
            |task: &usize| !order.contains(task) && can_win(&[&order[..], &[*task]].concat());
        match (1..=tasks).find(fits) {
            Some(task) => order.push(task),
            None => return "-1\n".to_string(),
        }
    }
    Vec::from_iter(order.iter().map(usize::to_string)).join(" ") + "\n"
}

#[test]
fn agrees_on_every_contest_of_five_tasks() {
    for favourite in 0..5 {
        for results in 0..1 << 10 {
            let labels = Vec::from_iter((0..5).map(|place| (favourite + place) % 5));
            let mut input = Vec::new();
            generate::write(&labels, &mut input, |a, b| results >> (b * (b - 1) / 2 + a) & 1 == 1)
                .unwrap();
            let input = String::from_utf8(input).unwrap();
            assert_eq!(run_on(crate::answer, &input), Ok(brute::answer(&input)), "{input}");
        }
    }
}

#[test]
fn every_bitset_width_works_to_its_last_bit() {
    for &(_, generator) in generate::GENERATORS {
        for size in [128, 129] {
            let input = generate(generator, size, 1);
            assert_eq!(run_on(crate::answer, &input), Ok(plain_greedy(&input)));
        }
    }
    for size in [1024, 1025, 2000] {
        let (input, expected) = contest_among_losers(size);
        assert_eq!(run_on(crate::answer, input), Ok(expected));
    }
}

/// A hard contest of 40 tasks with the highest labels, which all beat the other
/// tasks, and its answer: those others first, then the small contest's order.
fn contest_among_losers(size: usize) -> (Vec<u8>, String) {
    let losers = size - 40;
    let mut labels = Vec::from_iter(0..40);
    common_io::testkit::Rng::new(1).shuffle(&mut labels);
    let (mut small, mut large) = (Vec::new(), Vec::new());
    generate::write(&labels, &mut small, |a, b| b == a + 1).unwrap();
    let labels = Vec::from_iter(labels.iter().map(|label| losers + label).chain(0..losers));
    generate::write(&labels, &mut large, |a, b| b == a + 1 || b >= 40).unwrap();

    let answer = plain_greedy(&String::from_utf8(small).unwrap());
    let order = Vec::from_iter(answer.split_whitespace().map(|n| n.parse::<usize>().unwrap()));
    assert!(order.windows(2).any(|pair| pair[0] > pair[1]), "the order is too easy");
    let order = (1..=losers).chain(order.iter().map(|task| losers + task));
    (large, Vec::from_iter(order.map(|task| task.to_string())).join(" ") + "\n")
}

#[test]
fn refuses_bad_input() {
    let error = |input: &str| run_on(crate::answer, input).unwrap_err().to_string();
    assert_eq!(error("2001"), r#"line 1: expected the number of tasks (1 to 2000), found "2001""#);
    assert_eq!(error("2\n0 1\nx"), r#"line 3: expected a preference (0 or 1), found "x""#);
    assert_eq!(error("2\n0 1\n0 1"), "line 3: expected 0 for task 2 against itself, found 1");
    assert_eq!(
        error("2\n0 1\n1 0"),
        "line 3: expected one of tasks 1 and 2 to be preferred, found both"
    );
    assert_eq!(
        error("2\n0 0\n0 0"),
        "line 3: expected one of tasks 1 and 2 to be preferred, found neither"
    );
    assert_eq!(error("1\n0\n2"), r#"line 3: expected the favourite task (1), found "2""#);
}
