//! Finds one test's part of the answer to a whole file of tests.
//!
//! Nothing marks where one test's answer ends. So we match the answer against what the program
//! prints for the tests before the failing one, and for those after it.

use super::text::{count_lines, lines, tokens};
use crate::judging::compare::Comparison;
use std::cmp::Reverse;

/// How many tokens of the later tests' output must match, to show where their answers start.
const CONVINCING_TOKENS: usize = 8;
/// How far from the expected line that start is looked for.
const MAX_SHIFT: usize = 1000;

/// The right output for all tests of a file.
pub struct AnswerKey<'a> {
    pub lines: Vec<&'a [u8]>,
    /// What comes before a test's number in the output, such as `Case #`.
    label: Option<&'a [u8]>,
    /// How an output is compared with it. With a checker, we cannot do that.
    pub comparison: Option<Comparison>,
}

/// What the program has printed for the tests that follow the failing one.
pub struct LaterOutput<'a> {
    pub text: &'a [u8],
    /// Those tests are all that are left in the file.
    pub is_all_the_rest: bool,
}

impl<'a> AnswerKey<'a> {
    /// The key for a file of `count` tests.
    pub fn new(answer: &'a [u8], count: usize, comparison: Option<Comparison>) -> Self {
        let lines = lines(answer);
        AnswerKey { label: label_in(&lines, count), lines, comparison }
    }

    /// How many lines of the answer `output` is, if it is right as far as it goes.
    pub fn right_lines(&self, output: &[u8]) -> Option<usize> {
        let mut unmatched = tokens(output).count();
        let mut count = 0;
        while unmatched > 0 {
            unmatched = unmatched.checked_sub(tokens(self.lines.get(count)?).count())?;
            count += 1;
        }
        let difference = self.comparison?.difference(&self.lines[..count].concat(), output);
        difference.is_none().then_some(count)
    }

    /// The line at which the answers of the `later` tests start, unless they are wrong too. The
    /// failing test's answer starts at the line `start`, and the test has printed `output`.
    pub fn start_of_later(&self, later: LaterOutput, start: usize, output: &[u8]) -> Option<usize> {
        let later_words = self.words(later.text);
        let agreement = |line: usize| {
            let from_there = self.lines[line..].iter().flat_map(|line| self.words(line));
            self.matching(from_there, &later_words)
        };
        let ends_with_answer = |line: usize| {
            later.is_all_the_rest
                && tokens(&self.lines[line..].concat()).count() == later_words.len()
        };

        // A wrong output may have the wrong number of lines, but is probably near.
        let likeliest = start + count_lines(output);
        let first = (start + 1).max(likeliest.saturating_sub(MAX_SHIFT));
        let end = self.lines.len().min(likeliest + MAX_SHIFT);
        let best = (first..end).max_by_key(|&line| {
            (agreement(line), ends_with_answer(line), Reverse(line.abs_diff(likeliest)))
        })?;

        let agrees_to_the_end = ends_with_answer(best) && agreement(best) == later_words.len();
        (agreement(best) >= CONVINCING_TOKENS || agrees_to_the_end).then_some(best)
    }

    /// Whether `output` is right, and as long as the `answer`.
    pub fn is_all_of(&self, answer: &[u8], output: &[u8]) -> bool {
        tokens(answer).count() == tokens(output).count() && self.is_start_of(answer, output)
    }

    /// Whether `output` is right as far as it goes.
    pub fn is_start_of(&self, answer: &[u8], output: &[u8]) -> bool {
        let given = self.words(output);
        self.matching(self.words(answer), &given) == given.len()
    }

    /// Whether `output` is a test's `answer` without its first lines.
    pub fn lacks_first_lines(&self, answer: &[u8], output: &[u8]) -> bool {
        let answer = lines(answer.trim_ascii());
        let output = lines(output.trim_ascii());
        answer.len() > output.len()
            && self.is_same(&answer[answer.len() - output.len()..].concat(), &output.concat())
    }

    /// Whether two texts have the same tokens, but for the numbers in their labels.
    pub fn is_same(&self, first: &[u8], second: &[u8]) -> bool {
        self.words(first) == self.words(second)
    }

    /// How many tokens agree, from the first on.
    fn matching<'t>(&self, wanted: impl IntoIterator<Item = &'t [u8]>, given: &[&[u8]]) -> usize {
        let comparison = self.comparison.unwrap_or_default();
        let pairs = wanted.into_iter().zip(given);
        pairs.take_while(|(wanted, given)| comparison.accepts(wanted, given)).count()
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

/// The label of a numbered `answer`. That is the text before the 1 in its first line, if a later
/// line has the same text before the last test's number.
fn label_in<'a>(answer: &[&'a [u8]], count: usize) -> Option<&'a [u8]> {
    let line = answer.iter().find(|line| !line.trim_ascii().is_empty())?;
    let (label, rest) = line.split_at(line.iter().position(u8::is_ascii_digit)?);
    let last = [label, count.to_string().as_bytes()].concat();
    let is_numbered = rest.starts_with(b"1") && answer.iter().any(|line| line.starts_with(&last));
    let is_set_apart =
        !label.trim_ascii().is_empty() || rest.starts_with(b"1:") || rest.starts_with(b"1. ");
    (is_numbered && is_set_apart).then_some(label)
}
