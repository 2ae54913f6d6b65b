//! Finds which test of a file fails, with no help from the solution.
//!
//! Most inputs start with T, the number of tests. With T lowered to k, a program does
//! just the first k tests. So we bisect on k for the first one that fails. Then we
//! bisect on how many lines the program needs for k - 1 tests and for k, and the lines
//! between are the test. Whenever a run does not fit that picture, we give up: see [`GaveUp`].

mod answer_key;
#[cfg(test)]
mod tests;
mod text;

use super::compare::Comparison;
use answer_key::{AnswerKey, LaterOutput};
use std::ops::{Range, RangeFrom, RangeInclusive};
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

impl Attempt {
    /// What it has printed after all that a `shorter` run has.
    fn output_beyond(&self, shorter: &Attempt) -> Found<&[u8]> {
        self.output.strip_prefix(&shorter.output[..]).ok_or(GaveUp::NotTestByTest)
    }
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
    pub alone: Alone,
}

/// What we know of one test's answer.
#[derive(Debug, PartialEq)]
pub enum Answer {
    Exact(Vec<u8>),
    /// We know only where it starts.
    Onward(Vec<u8>),
    Unknown,
}

/// How a test does in a file of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alone {
    Passes,
    Fails,
    Unknown,
}

/// Why no test is blamed.
#[derive(Debug, PartialEq)]
pub enum GaveUp {
    /// The search would take too long.
    OutOfTime,
    /// The input does not start with a number that could count its tests.
    NoCount,
    /// The failure does not come again, or the output varies between runs.
    NotRepeatable,
    /// The runs do not look like those of a program that does one test after another.
    NotTestByTest,
}

type Found<T> = Result<T, GaveUp>;

/// Finds the failing test of `input`, on which the program has printed `output`. `run` runs the
/// program. Without a `comparison`, only a crash can be placed.
pub fn find(
    input: &[u8],
    answer: &[u8],
    output: &[u8],
    comparison: Option<Comparison>,
    run: &dyn Fn(&[u8]) -> Found<Attempt>,
) -> Found<Culprit> {
    let input = input.trim_ascii_start();
    let (header, input) = input.split_at(line_around(input, 0).end);
    let count = String::from_utf8_lossy(header).trim().parse().or(Err(GaveUp::NoCount))?;

    // Each test has at least one line of input, and one of answer.
    let answer_lines = count_lines(answer);
    require((2..=count_lines(input).min(answer_lines)).contains(&count), GaveUp::NoCount)?;
    require(answer_lines <= MAX_ANSWER_LINES, GaveUp::OutOfTime)?;
    Search { count, input, key: AnswerKey::new(answer, count, comparison), run }.culprit(output)
}

fn require(holds: bool, otherwise: GaveUp) -> Found<()> {
    if holds { Ok(()) } else { Err(otherwise) }
}

/// Some tests in a row.
#[derive(Clone, Copy)]
struct Tests {
    count: usize,
    /// The byte of the input at which the first one starts.
    start: usize,
}

impl Tests {
    fn first(count: usize) -> Tests {
        Tests { count, start: 0 }
    }
}

/// A search in one file.
struct Search<'a> {
    /// How many tests the file has.
    count: usize,
    /// All after the first line. It may be huge, so a line is known by the byte where it starts.
    input: &'a [u8],
    key: AnswerKey<'a>,
    run: &'a dyn Fn(&[u8]) -> Found<Attempt>,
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
    fn culprit(&self, failed_output: &[u8]) -> Found<Culprit> {
        let whole = self.repeat_failure(failed_output)?;
        let boundary = self.first_failure(&whole)?;
        let output = self.output_of_test(&boundary, &whole)?;
        let (span, alone) = self.input_of_test(&boundary)?;
        let answer = self.answer_of_test(&boundary, span.end, output);

        let culprit = Culprit {
            numbers: boundary.number..=boundary.number,
            count: self.count,
            input: self.input[span.clone()].into(),
            alone: self.verdict_on(&alone, &answer, &boundary, output),
            answer,
            output: output.into(),
        };
        if self.may_be_fault_of_previous(&culprit, &boundary) {
            return self.with_previous(culprit, span.start, &boundary);
        }
        Ok(culprit)
    }

    /// Runs the whole file again. That must crash, or print the same wrong output as before.
    fn repeat_failure(&self, failed_output: &[u8]) -> Found<Attempt> {
        let whole = self.run(Tests::first(self.count))?;
        let is_same_wrong_output = self.key.comparison.is_some() && whole.output == failed_output;
        require(whole.crash.is_some() || is_same_wrong_output, GaveUp::NotRepeatable)?;
        Ok(whole)
    }

    /// Bisects for the fewest tests that fail as the `whole` file does.
    fn first_failure(&self, whole: &Attempt) -> Found<Boundary> {
        let fails = |count| {
            let attempt = self.run(Tests::first(count))?;
            if whole.crash.is_some() || attempt.crash.is_some() {
                return Ok(attempt.crash.is_some());
            }
            // The output may vary from run to run, as the order of a `HashMap` does.
            require(whole.output.starts_with(&attempt.output), GaveUp::NotRepeatable)?;
            Ok(self.key.right_lines(&attempt.output).is_none())
        };
        let number = first_passing(1..=self.count, |count| count..count + 1, fails)?;
        let before = self.run(Tests::first(number - 1))?;
        let after = self.run(Tests::first(number))?;

        let fails_alike = after.crash == whole.crash;
        let prints_for_each_test = count_lines(&before.output) >= number - 1;
        require(fails_alike && prints_for_each_test, GaveUp::NotTestByTest)?;
        Ok(Boundary { number, before, after })
    }

    /// What the failing test adds to the output of those before it.
    fn output_of_test<'b>(&self, boundary: &'b Boundary, whole: &Attempt) -> Found<&'b [u8]> {
        let Boundary { number, before, after } = boundary;
        if boundary.has_crashed() {
            // The crash may have lost output that was still in a buffer.
            return Ok(after.output_beyond(before).unwrap_or_default());
        }
        let has_later_output = !whole.output_beyond(after)?.is_empty();
        let has_later_tests = *number < self.count;
        require(has_later_output == has_later_tests, GaveUp::NotTestByTest)?;
        after.output_beyond(before)
    }

    /// Where the failing test stands in the input, and how the program does on that test alone.
    fn input_of_test(&self, boundary: &Boundary) -> Found<(Range<usize>, Attempt)> {
        let Boundary { number, before, after } = boundary;
        let start = self.end_of(Tests::first(number - 1), before, 0..)?;
        let end_in_file = self.end_of(Tests::first(*number), after, start..)?;
        let test = Tests { count: 1, start };
        let alone = self.run(test)?;

        // A crash may come before the test is read to its end, so a run without one knows better.
        let end = match alone.crash {
            None => self.end_of(test, &alone, start..)?,
            Some(_) => end_in_file,
        };
        let ends_alike = alone.crash.is_none() && end == end_in_file && end > start;
        require(boundary.has_crashed() || ends_alike, GaveUp::NotTestByTest)?;
        let leaves_room_for_the_rest = count_lines(&self.input[end..]) >= self.count - number;
        require(leaves_room_for_the_rest, GaveUp::NotTestByTest)?;
        Ok((start..end, alone))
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

    /// The line after the answer of test `number`, which starts at the line `start`, if we can tell.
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
        let later = self.run(Tests { count: LATER_TESTS.min(remaining), start: input_end }).ok()?;
        let later = LaterOutput { text: &later.output, is_all_the_rest: remaining <= LATER_TESTS };
        self.key.start_of_later(later, start, output)
    }

    /// Whether the test gets its `answer` when it runs `alone`. In the file it has printed
    /// `output`.
    fn verdict_on(
        &self,
        alone: &Attempt,
        answer: &Answer,
        boundary: &Boundary,
        output: &[u8],
    ) -> Alone {
        let is_as_wrong = !boundary.has_crashed() && self.key.is_same(&alone.output, output);
        if alone.crash.is_some() || is_as_wrong {
            return Alone::Fails;
        }
        match answer {
            Answer::Exact(text) if self.key.is_all_of(text, &alone.output) => Alone::Passes,
            Answer::Onward(text) if self.key.is_start_of(text, &alone.output) => Alone::Passes,
            Answer::Exact(_) | Answer::Onward(_) => Alone::Fails,
            Answer::Unknown => Alone::Unknown,
        }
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
    fn with_previous(&self, culprit: Culprit, start: usize, boundary: &Boundary) -> Found<Culprit> {
        let Answer::Exact(answer) = &culprit.answer else { return Ok(culprit) };
        let number = boundary.number;
        let earlier_tests = Tests::first(number - 2);
        let earlier = self.run(earlier_tests)?;
        let previous_output = boundary.before.output_beyond(&earlier)?;
        let previous_start = self.end_of(earlier_tests, &earlier, 0..)?;
        require(previous_start <= start, GaveUp::NotTestByTest)?;
        Ok(Culprit {
            numbers: number - 1..=number,
            count: self.count,
            input: [&self.input[previous_start..start], &culprit.input].concat(),
            answer: Answer::Exact([previous_output, answer].concat()),
            output: [previous_output, &culprit.output].concat(),
            alone: Alone::Unknown,
        })
    }

    /// Runs the `tests`, with all the input from their start on.
    fn run(&self, tests: Tests) -> Found<Attempt> {
        self.run_up_to(tests, self.input.len())
    }

    /// Runs the `tests`, with their input cut off at the byte `end`.
    fn run_up_to(&self, Tests { count, start }: Tests, end: usize) -> Found<Attempt> {
        if count == 0 {
            return Ok(Attempt::default());
        }
        (self.run)(&[format!("{count}\n").as_bytes(), &self.input[start..end]].concat())
    }

    /// Where the input of the `tests` ends. That is the first line end `among` these bytes at which
    /// we can cut it off, with the program still doing what is `expected`.
    fn end_of(&self, tests: Tests, expected: &Attempt, among: RangeFrom<usize>) -> Found<usize> {
        let is_enough = |end| Ok(self.run_up_to(tests, end)? == *expected);
        first_passing(among.start..=self.input.len(), |at| line_around(self.input, at), is_enough)
    }
}

/// Binary search for the first place in `range` that passes `test`, assuming that the last does.
/// Only the start of the `unit` around a place is tried. It gallops from the low end, since
/// early places are likelier and quicker to try.
fn first_passing(
    range: RangeInclusive<usize>,
    unit: impl Fn(usize) -> Range<usize>,
    test: impl Fn(usize) -> Found<bool>,
) -> Found<usize> {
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
    Ok(low)
}
