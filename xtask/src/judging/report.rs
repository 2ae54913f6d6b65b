//! Puts outcomes into words: a row for each, and the whole story of a failure.

use super::cases::Trial;
use super::culprit::{Alone, Answer, Culprit};
use super::diagnosis::Diagnosis;
use super::quote::{last_line, shortened};
use super::stderr::with_short_backtraces;
use super::verdict::{Outcome, Verdict};
use crate::error::Result;
use crate::files::saved;
use crate::process::End;
use crate::process::relay::{Exchange, Side};
use crate::terminal::{Colour, indent, megabytes, paint, printable};
use std::time::Duration;

/// With the case's row and the closing lines, a failure's story fits in 40 rows.
const STORY_ROWS: usize = 35;
const MIN_SECTION_ROWS: usize = 3;
const MAX_SECTION_ROWS: usize = 20;
const WARNINGS_SHOWN: usize = 4;
/// A program that has printed more than this when it is stopped would have gone on without end.
const ENDLESS_BYTES: usize = 64 << 10;
const STACK_HINT: &str = "the stack ran out, so the recursion is too deep, and may be endless";

/// How much of a program's output is shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Excerpts,
    Everything,
}

/// All that is told about one run.
pub struct Story<'a> {
    pub outcome: &'a Outcome,
    pub diagnosis: &'a Diagnosis,
    pub trial: Trial<'a>,
    /// The failing test of the file. It is shown in place of the whole input.
    pub culprit: Option<Culprit>,
    /// What the right answer is called, such as "brute force".
    pub answer_title: &'a str,
    pub extent: Extent,
}

/// Which lines of a long text are shown.
#[derive(Clone, Copy)]
enum Part {
    Start,
    End,
    /// Debug prints come first, and a panic last.
    BothEnds,
    All,
}

/// One text of a story, such as the input.
struct Section<'a> {
    title: &'a str,
    text: Vec<u8>,
    part: Part,
}

/// The row for a case or a group with this `name`.
pub fn row(verdict: Verdict, time: Duration, peak_bytes: Option<u64>, name: &str) -> String {
    let colour = if verdict == Verdict::Accepted { Colour::Green } else { Colour::Red };
    let verdict = paint(format_args!("{verdict:<3}"), colour);
    format!("{verdict} {:>7.1} ms {:>9}  {name}", time.as_secs_f64() * 1e3, megabytes(peak_bytes))
}

/// The cause of a failure in one line. AC has none.
pub fn headline(outcome: &Outcome, diagnosis: &Diagnosis) -> Option<String> {
    let cause = outcome.result.as_ref().err()?.details.lines().next().unwrap_or_default();
    if let Some(panic) = &diagnosis.panic {
        return Some(panic.to_string());
    }
    let mut parts = vec![cause.to_string()];
    parts.extend(diagnosis.stall_causes.first().cloned());
    if diagnosis.is_stack_exhausted {
        parts.push(STACK_HINT.into());
    } else if outcome.verdict() == Verdict::RuntimeError {
        parts.extend(last_line(&outcome.run.stderr));
    }
    parts.extend(diagnosis.failed_read.as_ref().map(|place| format!("read at {place}")));
    Some(parts.join("; "))
}

impl<'a> Story<'a> {
    /// The cause of the failure, then the input and all that came of it.
    pub fn tell(&self) -> Result<String> {
        let mut rows = self.causes();
        let warnings = self.diagnosis.warnings.iter().take(WARNINGS_SHOWN);
        rows.extend(warnings.map(|warning| format!("cargo warns: {}", shortened(warning))));

        let mut sections = Vec::new();
        if let Some(culprit) = &self.culprit {
            rows.push(blame(culprit));
            sections.extend(self.sections_of_test(culprit));
        }
        if self.culprit.is_none() || self.extent == Extent::Everything {
            sections.extend(self.sections_of_file()?);
        }
        sections.extend(self.sections_of_stderr());

        let height = height_for(&sections, STORY_ROWS.saturating_sub(rows.len() + sections.len()));
        for Section { title, text, part } in sections {
            rows.push(format!("{title}:\n{}", indent(&excerpt(&text, part, height))));
        }
        Ok(rows.join("\n"))
    }

    /// The rows that say why the run has failed.
    fn causes(&self) -> Vec<String> {
        let details = self.outcome.result.as_ref().err().map_or("", |fault| &fault.details);
        let mut rows: Vec<String> = details.lines().map(String::from).collect();
        rows.extend_from_slice(&self.diagnosis.stall_causes);
        if self.diagnosis.is_stack_exhausted {
            rows.push(STACK_HINT.into());
        }
        if let Some(place) = &self.diagnosis.failed_read {
            rows.push(format!("the read that failed is at {place}"));
        }
        if let Some(panic) = &self.diagnosis.panic {
            let build =
                if panic.needs_checks { "with overflow checks and debug assertions " } else { "" };
            rows.push(format!("{build}it panics: {panic}"));
        }
        rows
    }

    /// The input, the answer and the output of the one test that fails.
    fn sections_of_test(&self, culprit: &Culprit) -> Vec<Section<'a>> {
        let mut sections = vec![self.section("its input", culprit.input.trim_ascii(), Part::Start)];
        match &culprit.answer {
            Answer::Exact(text) => sections.push(self.section("its answer", text, Part::Start)),
            Answer::Onward(text) => {
                sections.push(Section::start_of("the answer from there on", text.clone()))
            }
            Answer::Unknown => {}
        }
        sections.push(self.section("its output", &culprit.output, Part::Start));
        sections
    }

    /// The whole input, and then the answer and the output, or else the dialogue.
    fn sections_of_file(&self) -> Result<Vec<Section<'a>>> {
        let mut sections = vec![Section::start_of("input", saved::read(self.trial.input)?)];
        if let Some(exchange) = self.diagnosis.exchange.as_ref().or(self.outcome.exchange.as_ref())
        {
            let (title, part) = if exchange.is_cut_short {
                ("the first turns of a long exchange (> from the solution, < to it)", Part::Start)
            } else {
                ("exchange (> from the solution, < to it)", Part::End)
            };
            sections.push(self.section(title, &transcript(exchange), part));
        } else {
            if let Some(answer) = self.trial.answer {
                sections.push(Section::start_of(self.answer_title, saved::read(answer)?));
            }
            sections.push(self.section("output", &self.outcome.run.stdout, Part::Start));
        }
        Ok(sections)
    }

    fn sections_of_stderr(&self) -> Vec<Section<'a>> {
        let run = &self.outcome.run;
        let mut sections = Vec::new();
        if let Some(prints) = &self.diagnosis.debug_prints {
            sections.push(self.section("stderr with debug assertions", prints, Part::BothEnds));
        }
        // Unless the run crashed, the debug prints include all that the judge's build printed.
        let is_covered = !sections.is_empty() && run.end == End::Exit(0);
        if !run.stderr.is_empty() && !is_covered {
            let text = match self.extent {
                Extent::Excerpts => &with_short_backtraces(&run.stderr),
                Extent::Everything => &run.stderr,
            };
            sections.push(self.section("stderr", text, Part::BothEnds));
        }
        sections
    }

    /// A section that shows its `usual` part, unless everything is wanted and that has an end.
    fn section(&self, title: &'a str, text: &[u8], usual: Part) -> Section<'a> {
        let was_stopped =
            matches!(self.outcome.run.end, End::Flood(_) | End::OutOfTime | End::OutOfMemory);
        let is_endless = was_stopped && text.len() > ENDLESS_BYTES;
        let part = if self.extent == Extent::Everything && !is_endless { Part::All } else { usual };
        Section { title, text: text.into(), part }
    }
}

impl<'a> Section<'a> {
    /// A section for a text that the user has in a file, so that its start is always enough.
    fn start_of(title: &'a str, text: Vec<u8>) -> Self {
        Section { title, text, part: Part::Start }
    }
}

/// Says which test fails. The first line of the input may count tests, or the items of one test,
/// and each sentence here is true of both.
fn blame(culprit: &Culprit) -> String {
    let Culprit { numbers, count, alone, .. } = culprit;
    let first = numbers.start();
    let last = numbers.end();
    if first != last {
        return format!(
            "test or item {first} or {last} of {count}: output is missing between them"
        );
    }
    let predicate = match alone {
        Alone::Passes => "gives its answer when run alone, so the failure involves an earlier one",
        Alone::Fails => "fails, even when run alone",
        Alone::Unknown => "fails",
    };
    format!("test or item {last} of {count} {predicate}")
}

/// The most rows that a section may have, if all together are to fit in `rows`.
fn height_for(sections: &[Section], rows: usize) -> usize {
    let mut lengths = Vec::new();
    for section in sections {
        let lines = section.text.split_inclusive(|&byte| byte == b'\n');
        lengths.push(lines.take(MAX_SECTION_ROWS).count().max(1));
    }
    let fits =
        |height: &usize| lengths.iter().map(|length| length.min(height)).sum::<usize>() <= rows;
    (MIN_SECTION_ROWS..=MAX_SECTION_ROWS).rfind(fits).unwrap_or(MIN_SECTION_ROWS)
}

/// The start of an input, under a title.
pub fn input(text: &[u8]) -> String {
    format!("input:\n{}", indent(&excerpt(text, Part::Start, MAX_SECTION_ROWS)))
}

/// Both ends of what a program has printed to standard error.
pub fn stderr(text: &[u8]) -> String {
    excerpt(&with_short_backtraces(text), Part::BothEnds, MAX_SECTION_ROWS)
}

/// The `part` of `text` in at most `height` rows, unless all are wanted.
fn excerpt(text: &[u8], part: Part, height: usize) -> String {
    let text = String::from_utf8_lossy(text);
    let count = text.lines().count();
    let room = height - 1;
    let (from_start, from_end) = match part {
        _ if count == 0 => return "(nothing)".into(),
        Part::All => return text.lines().map(printable).collect::<Vec<_>>().join("\n"),
        _ if count <= height => (count, 0),
        Part::Start => (room, 0),
        Part::End => (0, room),
        Part::BothEnds => (room / 2, room - room / 2),
    };

    let mut rows: Vec<String> = text.lines().take(from_start).map(shortened).collect();
    if from_start + from_end < count {
        rows.push("...".into());
    }
    rows.extend(text.lines().skip(count - from_end).map(shortened));
    rows.join("\n")
}

/// A dialogue with an arrow before each line.
fn transcript(exchange: &Exchange) -> Vec<u8> {
    let mut text = Vec::new();
    for (side, turn) in &exchange.turns {
        let arrow: &[u8] = if *side == Side::Solution { b"> " } else { b"< " };
        for line in turn.split_inclusive(|&byte| byte == b'\n') {
            text.extend([arrow, line.trim_ascii_end(), b"\n"].concat());
        }
    }
    if exchange.ends_within_a_question() {
        text.pop();
        text.extend(b"   (no line end)");
    }
    text
}
