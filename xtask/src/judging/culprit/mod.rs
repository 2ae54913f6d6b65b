//! Finds which test of a file fails, with no help from the solution.
//!
//! Most inputs start with T, the number of tests. With T lowered to k, a program does
//! just the first k tests. So we bisect on k for the first one that fails. Then we
//! bisect on how many lines the program needs for k - 1 tests and for k, and the lines
//! between are the test. Whenever a run does not fit that picture, we say nothing.

mod answer_key;
#[cfg(test)]
mod tests;
mod text;

pub use answer_key::Answer;

use super::compare::Comparison;
use answer_key::{AnswerKey, LaterOutput};
use std::ops::{Range, RangeInclusive};
use text::{count_lines, line_around};

/// How many later tests are run to find where the failing one's answer ends.
const LATER_TESTS: usize = 40;
/// A longer answer could not be searched in time.
const MAX_ANSWER_LINES: usize = 2_000_000;

/// What a run printed, and how it failed if it did.
#[derive(Default, PartialEq)]
pub struct Attempt {
    pub output: Vec<u8>,
    pub crash: Option<String>,
}

/// The test that fails, with its own part of each text.
pub struct Culprit {
    /// Its number from 1. There are two if output is missing between them, and either could be to
    /// blame.
    pub numbers: RangeInclusive<usize>,
    /// How many tests the file has.
    pub count: usize,
    pub input: Vec<u8>,
    pub answer: Answer,
    pub output: Vec<u8>,
    /// Whether it gets its answer in a file of its own, if we can tell.
    pub passes_alone: Option<bool>,
}

/// Finds the failing test of `input`, on which the program has printed `output`. `run` runs the
/// program, and gives `None` when time is up. Without a `comparison`, only a crash can be placed.
pub fn find(
    input: &[u8],
    answer: &[u8],
    output: &[u8],
    comparison: Option<Comparison>,
    run: &dyn Fn(&[u8]) -> Option<Attempt>,
) -> Option<Culprit> {
    let input = input.trim_ascii_start();
    let (header, input) = input.split_at(line_around(input, 0).end);
    let count = str::from_utf8(header).ok()?.trim().parse().ok()?;

    // Each test has at least one line of input, and one of answer.
    let answer_lines = count_lines(answer);
    let can_count_tests = (2..=count_lines(input).min(answer_lines)).contains(&count);
    if !can_count_tests || answer_lines > MAX_ANSWER_LINES {
        return None;
    }
    Search { count, input, key: AnswerKey::new(answer, count, comparison), run }.culprit(output)
}

/// A search in one file. Each method gives `None` if time is up, or a run does not fit our picture.
struct Search<'a> {
    /// How many tests the file has.
    count: usize,
    /// All after the first line. It may be huge, so a line is known by the byte where it starts.
    input: &'a [u8],
    key: AnswerKey<'a>,
    run: &'a dyn Fn(&[u8]) -> Option<Attempt>,
}

/// The first test that fails, and the runs that stop on either side of it.
struct Boundary {
    number: usize,
    before: Attempt,
    after: Attempt,
}

impl Boundary {
    fn has_crashed(&self) -> bool {
        self.after.crash.is_some()
    }
}

impl Search<'_> {
    /// Finds the failing test, and cuts out its input, its output and its answer.
    fn culprit(&self, failed_output: &[u8]) -> Option<Culprit> {
        let whole = self.repeat_failure(failed_output)?;
        let boundary = self.first_failure(&whole)?;
        let output = self.output_of_test(&boundary, &whole)?;
        let (span, alone) = self.input_of_test(&boundary)?;
        let answer = self.answer_of_test(&boundary, span.end, output);

        let culprit = Culprit {
            numbers: boundary.number..=boundary.number,
            count: self.count,
            input: self.input[span.clone()].into(),
            passes_alone: self.passes(&alone, &answer, &boundary, output),
            answer,
            output: output.into(),
        };
        if self.may_be_fault_of_previous(&culprit, &boundary) {
            return self.with_previous(culprit, span.start, &boundary);
        }
        Some(culprit)
    }

    /// Runs the whole file again. That must crash, or print the same wrong output as before.
    fn repeat_failure(&self, failed_output: &[u8]) -> Option<Attempt> {
        let whole = self.run_first(self.count)?;
        let is_same_wrong_output = self.key.comparison.is_some() && whole.output == failed_output;
        (whole.crash.is_some() || is_same_wrong_output).then_some(whole)
    }

    /// Bisects for the fewest tests that fail as the `whole` file does.
    fn first_failure(&self, whole: &Attempt) -> Option<Boundary> {
        let fails = |tests| {
            let attempt = self.run_first(tests)?;
            if whole.crash.is_some() || attempt.crash.is_some() {
                return Some(attempt.crash.is_some());
            }
            // If the output varies from run to run, as a `HashMap`'s order does, no test is to
            // blame.
            let is_repeatable = whole.output.starts_with(&attempt.output);
            is_repeatable.then(|| self.key.right_lines(&attempt.output).is_none())
        };
        let number = first_passing(1..=self.count, |tests| tests..tests + 1, fails)?;
        let before = self.run_first(number - 1)?;
        let after = self.run_first(number)?;

        let fails_alike = after.crash == whole.crash;
        let prints_for_each_test = count_lines(&before.output) >= number - 1;
        (fails_alike && prints_for_each_test).then_some(Boundary { number, before, after })
    }

    /// What the failing test adds to the output of those before it.
    fn output_of_test<'b>(&self, boundary: &'b Boundary, whole: &Attempt) -> Option<&'b [u8]> {
        let Boundary { number, before, after } = boundary;
        let added = after.output.strip_prefix(&before.output[..]);
        if boundary.has_crashed() {
            // The crash may have lost output that was still in a buffer.
            return Some(added.unwrap_or_default());
        }
        let later_output = whole.output.strip_prefix(&after.output[..])?;
        let is_last = *number == self.count;
        if later_output.is_empty() == is_last { added } else { None }
    }

    /// Where the failing test stands in the input, and how the program does on that test alone.
    fn input_of_test(&self, boundary: &Boundary) -> Option<(Range<usize>, Attempt)> {
        let Boundary { number, before, after } = boundary;
        let start = self.end_of(number - 1, 0, 0, before)?;
        let end_in_file = self.end_of(*number, 0, start, after)?;
        let alone = self.run(1, start..self.input.len())?;
        let end_alone = match alone.crash {
            None => Some(self.end_of(1, start, start, &alone)?),
            Some(_) => None,
        };

        let end = if boundary.has_crashed() {
            // The crash may have come before the test was read to its end.
            end_alone.unwrap_or(end_in_file)
        } else {
            end_alone.filter(|&end| end == end_in_file && end > start)?
        };
        let leaves_room_for_the_rest = count_lines(&self.input[end..]) >= self.count - number;
        leaves_room_for_the_rest.then_some((start..end, alone))
    }

    /// The answer of the failing test, whose input ends at `input_end` and which has printed
    /// `output`.
    fn answer_of_test(&self, boundary: &Boundary, input_end: usize, output: &[u8]) -> Answer {
        let Some(start) = self.key.right_lines(&boundary.before.output) else {
            return Answer::Unknown;
        };
        match self.end_of_answer(boundary.number, input_end, start, output) {
            Some(end) => Answer::Exact(self.key.lines[start..end].concat()),
            None => Answer::Onward(self.key.lines[start..].concat()),
        }
    }

    /// The line after the answer of test `number`, which starts at the line `start`.
    fn end_of_answer(
        &self,
        number: usize,
        input_end: usize,
        start: usize,
        output: &[u8],
    ) -> Option<usize> {
        let remaining = self.count - number;
        if remaining == 0 {
            return Some(self.key.lines.len());
        }
        let has_one_line_for_each = self.key.lines.len() == self.count && start + 1 == number;
        if has_one_line_for_each {
            return Some(number);
        }
        let later = self.run(LATER_TESTS.min(remaining), input_end..self.input.len())?;
        let later = LaterOutput { text: &later.output, is_all_the_rest: remaining <= LATER_TESTS };
        self.key.start_of_later(later, start, output)
    }

    /// Whether the test gets its `answer` when it runs `alone`. In the file it has printed
    /// `output`.
    fn passes(
        &self,
        alone: &Attempt,
        answer: &Answer,
        boundary: &Boundary,
        output: &[u8],
    ) -> Option<bool> {
        let is_as_wrong = !boundary.has_crashed() && self.key.is_same(&alone.output, output);
        if alone.crash.is_some() || is_as_wrong {
            return Some(false);
        }
        self.key.accepts(answer, &alone.output)
    }

    /// Whether the only fault is lines missing at the start. Those may as well have been the last
    /// lines of the test before.
    fn may_be_fault_of_previous(&self, culprit: &Culprit, boundary: &Boundary) -> bool {
        let Answer::Exact(answer) = &culprit.answer else { return false };
        boundary.number > 1
            && !boundary.has_crashed()
            && self.key.lacks_first_lines(answer, &culprit.output)
    }

    /// The `culprit`, whose input starts at `start`, together with the test before it.
    fn with_previous(
        &self,
        culprit: Culprit,
        start: usize,
        boundary: &Boundary,
    ) -> Option<Culprit> {
        let Answer::Exact(answer) = &culprit.answer else { return None };
        let number = boundary.number;
        let earlier = self.run_first(number - 2)?;
        let previous_output = boundary.before.output.strip_prefix(&earlier.output[..])?;
        let previous_start = self.end_of(number - 2, 0, 0, &earlier)?;
        Some(Culprit {
            numbers: number - 1..=number,
            count: self.count,
            input: [self.input.get(previous_start..start)?, &culprit.input].concat(),
            answer: Answer::Exact([previous_output, answer].concat()),
            output: [previous_output, &culprit.output].concat(),
            passes_alone: None,
        })
    }

    /// Runs so many `tests` from the start of the file.
    fn run_first(&self, tests: usize) -> Option<Attempt> {
        self.run(tests, 0..self.input.len())
    }

    /// Runs so many tests on this part of the input.
    fn run(&self, tests: usize, part: Range<usize>) -> Option<Attempt> {
        if tests == 0 {
            return Some(Attempt::default());
        }
        (self.run)(&[format!("{tests}\n").as_bytes(), &self.input[part]].concat())
    }

    /// Where the input of so many `tests` ends, if it begins at `start`: the shortest run of
    /// lines, reaching at least `least`, on which the program does what is `expected`.
    fn end_of(
        &self,
        tests: usize,
        start: usize,
        least: usize,
        expected: &Attempt,
    ) -> Option<usize> {
        let is_enough = |end| Some(self.run(tests, start..end)? == *expected);
        first_passing(least..=self.input.len(), |at| line_around(self.input, at), is_enough)
    }
}

/// Binary search for the first place in `range` that passes `test`, assuming that the last does.
/// Only the start of the `unit` around a place is tried. It gallops from the low end, since
/// early places are likelier and quicker to try.
fn first_passing(
    range: RangeInclusive<usize>,
    unit: impl Fn(usize) -> Range<usize>,
    test: impl Fn(usize) -> Option<bool>,
) -> Option<usize> {
    let (mut low, mut high) = range.into_inner();
    let mut step = 1;
    while low < high {
        let probe = unit(low + step.min((high - low) / 2));
        if test(probe.start)? {
            high = probe.start
        } else {
            low = probe.end
        }
        step = step.max(probe.len()).saturating_mul(8);
    }
    Some(low)
}
