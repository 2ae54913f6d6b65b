//! Finds which test of a file fails, with no help from the solution.
//!
//! Most inputs start with T, the number of tests. With T lowered to k, a program does
//! just the first k tests. So we bisect on k for the first one that fails. Then we
//! bisect on how many lines the program needs for k - 1 tests and for k, and the lines
//! between are the test. Whenever a run does not fit that picture, we say nothing.

use super::compare::Comparison;
use std::ops::{Range, RangeInclusive};

/// How many later tests are run to find where the failing one's answer ends.
const LATER_TESTS: usize = 40;
/// How many tokens of their output must then match the answer.
const CONVINCING_TOKENS: usize = 8;
/// How far from the expected line that end is looked for.
const MAX_SHIFT: usize = 1000;
/// A longer answer could not be searched in time.
const MAX_ANSWER_LINES: usize = 2_000_000;

/// What a run printed, and how it failed if it did.
#[derive(Default, PartialEq)]
pub struct Attempt {
    pub output: Vec<u8>,
    pub crash: Option<String>,
}

pub struct Culprit {
    /// Two tests if output is missing between them, and either could be to blame.
    pub numbers: RangeInclusive<usize>,
    pub count: usize,
    pub input: Vec<u8>,
    pub answer: Answer,
    pub output: Vec<u8>,
    pub passes_alone: Option<bool>,
}

#[derive(Debug, PartialEq)]
pub enum Answer {
    Exact(Vec<u8>),
    /// We know only where it starts.
    Onward(Vec<u8>),
    Unknown,
}

/// `output` is that of the run that failed. `run` gives `None` when time is up. Without a
/// `comparison`, only a crash can be placed.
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
    let answer_lines = count_lines(answer);
    if count < 2 || count > count_lines(input).min(answer_lines) || answer_lines > MAX_ANSWER_LINES
    {
        return None;
    }
    let answer = &lines(answer);
    Search { count, input, answer, label: label_in(answer, count), comparison, run }.culprit(output)
}

struct Search<'a> {
    count: usize,
    /// All after the first line. It may be huge, so a line is known by the byte where it starts.
    input: &'a [u8],
    answer: &'a [&'a [u8]],
    /// What comes before a test's number in the output, such as `Case #`.
    label: Option<&'a [u8]>,
    comparison: Option<Comparison>,
    run: &'a dyn Fn(&[u8]) -> Option<Attempt>,
}

impl Search<'_> {
    fn culprit(&self, failed_output: &[u8]) -> Option<Culprit> {
        let input_end = self.input.len();
        let whole = self.run(self.count, 0..input_end)?;
        let has_crashed = whole.crash.is_some();
        if !has_crashed && (self.comparison.is_none() || whole.output != failed_output) {
            return None;
        }
        let fails = |tests| {
            let attempt = self.run(tests, 0..input_end)?;
            if has_crashed || attempt.crash.is_some() {
                return Some(attempt.crash.is_some());
            }
            // If the output varies from run to run, as a `HashMap`'s order does, no test is to blame.
            let is_repeatable = whole.output.starts_with(&attempt.output);
            is_repeatable.then(|| self.right_lines(&attempt.output).is_none())
        };
        let number = first(1..=self.count, |tests| tests..tests + 1, fails)?;
        let (before, after) =
            (self.run(number - 1, 0..input_end)?, self.run(number, 0..input_end)?);
        let output = if has_crashed {
            after.output.strip_prefix(&before.output[..]).unwrap_or_default()
        } else {
            let rest = whole.output.strip_prefix(&after.output[..])?;
            if rest.is_empty() != (number == self.count) {
                return None;
            }
            after.output.strip_prefix(&before.output[..])?
        };
        if after.crash != whole.crash || count_lines(&before.output) < number - 1 {
            return None;
        }

        let start = self.end_of(number - 1, 0, 0, &before)?;
        let mut end = self.end_of(number, 0, start, &after)?;
        let alone = self.run(1, start..input_end)?;
        if alone.crash.is_none() {
            // A crash may have come before the test was read to its end.
            let end_alone = self.end_of(1, start, start, &alone)?;
            end = Some(end_alone).filter(|&end_alone| has_crashed || end_alone == end)?;
        }
        if !has_crashed && (end == start || alone.crash.is_some())
            || count_lines(&self.input[end..]) < self.count - number
        {
            return None;
        }

        let answer_start = self.right_lines(&before.output);
        let answer_end =
            answer_start.and_then(|line| self.end_of_answer(number, end, line, output));
        let mut culprit = Culprit {
            numbers: number..=number,
            count: self.count,
            input: self.input[start..end].into(),
            answer: match (answer_start, answer_end) {
                (Some(first), Some(last)) => Answer::Exact(self.answer[first..last].concat()),
                (Some(first), None) => Answer::Onward(self.answer[first..].concat()),
                _ => Answer::Unknown,
            },
            output: output.into(),
            passes_alone: None,
        };
        if let Answer::Exact(answer) = &culprit.answer
            && number > 1
            && !has_crashed
            && self.ends_alike(answer, output)
        {
            return self.with_previous(culprit, start, &before);
        }
        culprit.passes_alone = self.passes(&alone, &culprit, has_crashed);
        Some(culprit)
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
        first(least..=self.input.len(), |at| line_around(self.input, at), is_enough)
    }

    /// How many lines of the answer `output` is, if it is right as far as it goes.
    fn right_lines(&self, output: &[u8]) -> Option<usize> {
        let (mut missing, mut count) = (tokens(output).count(), 0);
        while missing > 0 {
            missing = missing.checked_sub(tokens(self.answer.get(count)?).count())?;
            count += 1;
        }
        let difference = self.comparison?.difference(&self.answer[..count].concat(), output);
        difference.is_none().then_some(count)
    }

    /// A wrong output may have the wrong number of lines. But the later tests'
    /// output shows where their answers start, unless they are wrong too.
    fn end_of_answer(
        &self,
        number: usize,
        input_end: usize,
        start: usize,
        output: &[u8],
    ) -> Option<usize> {
        if number == self.count {
            return Some(self.answer.len());
        } else if self.answer.len() == self.count && start + 1 == number {
            return Some(number);
        }
        let later =
            self.run(LATER_TESTS.min(self.count - number), input_end..self.input.len())?.output;
        let later = self.words(&later);
        let matching = |end: usize| {
            self.matching(self.answer[end..].iter().flat_map(|line| self.words(line)), &later)
        };
        let usual = start + count_lines(output);
        let ends = (start + 1).max(usual.saturating_sub(MAX_SHIFT))
            ..self.answer.len().min(usual + MAX_SHIFT);
        // The later tests may be all that is left, and then they end with the answer.
        let is_all = self.count - number <= LATER_TESTS;
        let fits =
            |end: usize| is_all && tokens(&self.answer[end..].concat()).count() == later.len();
        let best = ends.max_by_key(|&end| {
            (matching(end), fits(end), std::cmp::Reverse(end.abs_diff(usual)))
        })?;
        (matching(best) >= CONVINCING_TOKENS || fits(best) && matching(best) == later.len())
            .then_some(best)
    }

    /// How many tokens agree, from the first on.
    fn matching<'t>(&self, wanted: impl IntoIterator<Item = &'t [u8]>, given: &[&[u8]]) -> usize {
        let comparison = self.comparison.unwrap_or_default();
        let pairs = wanted.into_iter().zip(given);
        pairs.take_while(|(wanted, given)| comparison.accepts(wanted, given)).count()
    }

    /// Whether `answer` is `output` after some more lines.
    fn ends_alike(&self, answer: &[u8], output: &[u8]) -> bool {
        let (answer, output) = (lines(answer.trim_ascii()), lines(output.trim_ascii()));
        answer.len() > output.len()
            && self.words(&answer[answer.len() - output.len()..].concat())
                == self.words(&output.concat())
    }

    /// The missing lines may as well have belonged to the test before.
    fn with_previous(&self, culprit: Culprit, start: usize, before: &Attempt) -> Option<Culprit> {
        let (number, Answer::Exact(answer)) = (*culprit.numbers.end(), &culprit.answer) else {
            return None;
        };
        let earlier = self.run(number - 2, 0..self.input.len())?;
        let previous = before.output.strip_prefix(&earlier.output[..])?;
        let previous_start = self.end_of(number - 2, 0, 0, &earlier)?;
        Some(Culprit {
            numbers: number - 1..=number,
            input: [self.input.get(previous_start..start)?, &culprit.input].concat(),
            answer: Answer::Exact([previous, answer].concat()),
            output: [previous, &culprit.output].concat(),
            ..culprit
        })
    }

    fn passes(&self, alone: &Attempt, culprit: &Culprit, has_crashed: bool) -> Option<bool> {
        let given = self.words(&alone.output);
        if alone.crash.is_some() || !has_crashed && given == self.words(&culprit.output) {
            return Some(false);
        }
        match &culprit.answer {
            Answer::Exact(answer) => Some(
                tokens(answer).count() == given.len()
                    && self.matching(self.words(answer), &given) == given.len(),
            ),
            Answer::Onward(answer) => {
                Some(self.matching(self.words(answer), &given) == given.len())
            }
            Answer::Unknown => None,
        }
    }

    /// The tokens without the number in each label, which changes when a test runs alone.
    fn words<'t>(&self, text: &'t [u8]) -> Vec<&'t [u8]> {
        let mut words = Vec::new();
        for line in text.split(|&byte| byte == b'\n') {
            let start = words.len();
            words.extend(tokens(line));
            if self.label.is_some_and(|label| line.starts_with(label))
                && let Some(number) =
                    words[start..].iter_mut().find(|word| word.iter().any(u8::is_ascii_digit))
            {
                *number = b"#";
            }
        }
        words
    }
}

/// The text before the 1 in the answer's first line, if a later line has it before the last
/// test's number.
fn label_in<'a>(answer: &[&'a [u8]], count: usize) -> Option<&'a [u8]> {
    let line = answer.iter().find(|line| !line.trim_ascii().is_empty())?;
    let (label, rest) = line.split_at(line.iter().position(u8::is_ascii_digit)?);
    let last = [label, count.to_string().as_bytes()].concat();
    let is_numbered = rest.starts_with(b"1") && answer.iter().any(|line| line.starts_with(&last));
    let is_set_apart =
        !label.trim_ascii().is_empty() || rest.starts_with(b"1:") || rest.starts_with(b"1. ");
    (is_numbered && is_set_apart).then_some(label)
}

/// Binary search for the first place in `range` that passes `test`, assuming that the last does.
/// Only the start of the `unit` around a place is tried. It gallops from the low end, since
/// early places are likelier and quicker to try.
fn first(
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

/// With its line feed.
fn line_around(text: &[u8], at: usize) -> Range<usize> {
    let start = text[..at].iter().rposition(|&byte| byte == b'\n').map_or(0, |feed| feed + 1);
    let feed = text[at..].iter().position(|&byte| byte == b'\n');
    start..feed.map_or(text.len(), |feed| at + feed + 1)
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').collect()
}

fn count_lines(text: &[u8]) -> usize {
    text.split_inclusive(|&byte| byte == b'\n').count()
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}

#[cfg(test)]
mod tests;
