//! Each test of the problem is n, then n numbers on a line each. The answer is
//! each number doubled, on a line each. Test k holds k and the numbers after it.

use super::text::tokens;
use super::*;

/// Gets a test's numbers and how many tests came before. `None` is a crash.
type Solver = fn(&[usize], usize) -> Option<Vec<usize>>;

fn right(numbers: &[usize], _: usize) -> Option<Vec<usize>> {
    Some(numbers.iter().map(|number| 2 * number).collect())
}

fn text(numbers: impl IntoIterator<Item = usize>) -> Vec<u8> {
    numbers.into_iter().map(|number| format!("{number}\n")).collect::<String>().into()
}

fn run(solver: Solver, input: &[u8]) -> Attempt {
    let mut numbers =
        tokens(input).map(|token| str::from_utf8(token).unwrap().parse::<usize>().unwrap());
    let mut attempt = Attempt::default();
    for earlier in 0..numbers.next().unwrap() {
        let test = numbers
            .next()
            .and_then(|len| (0..len).map(|_| numbers.next()).collect::<Option<Vec<_>>>());
        match test.map(|test| solver(&test, earlier)) {
            Some(Some(answer)) => attempt.output.extend(text(answer)),
            Some(None) => return Attempt { crash: Some("panic".into()), ..attempt },
            None => return Attempt { crash: Some("end of input".into()), ..attempt },
        }
    }
    attempt
}

fn culprit_of(solver: Solver) -> Culprit {
    let tests = (1..=300).flat_map(|k| [1 + k % 3].into_iter().chain(k..=k + k % 3));
    let input = text([300].into_iter().chain(tests));
    search(&input, &run(right, &input).output, &|input| Ok(run(solver, input))).unwrap()
}

fn search(input: &[u8], answer: &[u8], run: &dyn Fn(&[u8]) -> Found<Attempt>) -> Found<Culprit> {
    find(input, answer, &run(input)?.output, Some(Comparison::default()), run)
}

#[test]
fn a_wrong_answer_of_another_length_is_placed_with_its_right_answer() {
    let culprit =
        culprit_of(|test, _| if test[0] == 37 { Some(vec![0; 5]) } else { right(test, 0) });
    assert_eq!((culprit.numbers, culprit.input), (37..=37, text([2, 37, 38])));
    assert_eq!((culprit.answer, culprit.output), (Answer::Exact(text([74, 76])), text([0; 5])));
    assert_eq!(culprit.alone, Alone::Fails);
}

#[test]
fn the_first_and_the_last_test_are_found() {
    assert_eq!(
        culprit_of(|test, _| if test[0] == 1 { Some(vec![0]) } else { right(test, 0) }).numbers,
        1..=1
    );
    assert_eq!(
        culprit_of(|test, _| if test[0] == 300 { Some(vec![0]) } else { right(test, 0) }).numbers,
        300..=300
    );
}

#[test]
fn a_crash_is_placed() {
    let culprit = culprit_of(|test, _| if test[0] == 200 { None } else { right(test, 0) });
    assert_eq!((culprit.numbers, culprit.input), (200..=200, text([3, 200, 201, 202])));
    assert_eq!(culprit.answer, Answer::Exact(text([400, 402, 404])));
}

#[test]
fn state_that_was_not_reset_passes_alone() {
    let culprit =
        culprit_of(|test, earlier| if earlier < 99 { right(test, 0) } else { Some(test.into()) });
    assert_eq!((culprit.numbers, culprit.alone), (100..=100, Alone::Passes));
}

#[test]
fn a_missing_last_line_blames_both_neighbours() {
    let culprit = culprit_of(|test, _| if test[0] == 37 { Some(vec![74]) } else { right(test, 0) });
    assert_eq!(
        (culprit.numbers, culprit.answer),
        (37..=38, Answer::Exact(text([74, 76, 76, 78, 80])))
    );
}

#[test]
fn a_first_number_that_counts_no_tests_gives_nothing() {
    let sorted_backwards = |input: &[u8]| {
        let words: Vec<&[u8]> = tokens(input).collect();
        let count: usize = str::from_utf8(words[0]).unwrap().parse().unwrap();
        let output =
            words[1..].iter().take(count).rev().flat_map(|word| [word, &b"\n"[..]].concat());
        Ok(Attempt { output: output.collect(), crash: None })
    };
    let found = search(&text([3, 5, 7, 6]), &text([7, 6, 5]), &sorted_backwards);
    assert_eq!(found.err(), Some(GaveUp::NotRepeatable));
}

/// Prints a line for each number after the first, given its place.
fn line_by_line(input: &[u8], line: impl Fn(usize, &str) -> String) -> Found<Attempt> {
    let mut words = str::from_utf8(input).unwrap().split_whitespace();
    let count = words.next().unwrap().parse().unwrap();
    let output: String =
        (1..).zip(words).take(count).map(|(place, word)| line(place, word)).collect();
    Ok(Attempt { output: output.into(), crash: None })
}

#[test]
fn a_tests_own_number_in_any_label_is_no_difference() {
    let input = text([50].into_iter().chain(101..=150));
    for label in ["Case #N: ", "Scenario #N:\n", "Data Set N\n", "#N ", "N: "] {
        let line = |place: usize, word: &str| {
            format!("{}{word}\n", label.replace('N', &place.to_string()))
        };
        let answer = line_by_line(&input, line).unwrap().output;
        let stale = |place, word: &str| line(place, if place == 37 { "0" } else { word });
        let culprit = search(&input, &answer, &|input| line_by_line(input, stale)).unwrap();
        assert_eq!((culprit.numbers, culprit.alone), (37..=37, Alone::Passes), "{label}");
    }
}

#[test]
fn no_test_is_blamed_if_the_output_varies_between_runs() {
    let input = text([50].into_iter().chain(1..=50));
    let runs = std::cell::Cell::new(0);
    let varying = |input: &[u8]| {
        runs.set(runs.get() + 1);
        let swapped = if runs.get() % 4 == 3 { 2 } else { 30 };
        line_by_line(
            input,
            |place, _| if place == swapped { "b a\n".into() } else { "a b\n".into() },
        )
    };
    let found = search(&input, "a b\n".repeat(50).as_bytes(), &varying);
    assert_eq!(found.err(), Some(GaveUp::NotRepeatable));
}
