//! Outcomes in words: a row for each, and the whole story of a failure.

use super::cases::Trial;
use super::culprit::{Answer, Culprit};
use super::verdict::{Outcome, Verdict};
use crate::error::Result;
use crate::files::saved;
use crate::process::End;
use crate::process::dialogue::{Exchange, Side};
use crate::terminal::{indent, megabytes, paint, printable};
use std::path::Path;
use std::time::Duration;

/// With the case's row and the closing lines, a failure's story fits in 40 rows.
const STORY_ROWS: usize = 35;
const MAX_SECTION_ROWS: usize = 20;
const LAST_LINES_SHOWN: usize = 8;
const WIDTH: usize = 120;

/// How much of a program's output is shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Excerpts,
    Everything,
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

struct Section {
    title: String,
    text: Vec<u8>,
    part: Part,
}

pub fn row(verdict: Verdict, time: Duration, peak_bytes: Option<u64>, name: &str) -> String {
    let verdict = paint(format_args!("{verdict:<3}"), verdict == Verdict::Accepted);
    format!("{verdict} {:>7.1} ms {:>9}  {name}", time.as_secs_f64() * 1e3, megabytes(peak_bytes))
}

/// The cause of a failure in one line.
pub fn headline(outcome: &Outcome) -> Option<String> {
    let cause = outcome.result.as_ref().err()?.details.lines().next().unwrap_or_default();
    let last_words = ending(&outcome.run.stderr).lines().last().map(String::from);
    Some(match (&outcome.panic, last_words) {
        (Some(panic), _) => panic.clone(),
        (None, Some(said)) if outcome.verdict() == Verdict::RuntimeError => {
            format!("{cause}; {said}")
        }
        _ => cause.into(),
    })
}

/// The cause of a failure, then the input and all that came of it. With a
/// `culprit`, those are the failing test's own.
pub fn story(
    outcome: &Outcome,
    trial: Trial,
    culprit: Option<Culprit>,
    answer_title: &str,
    extent: Extent,
) -> Result<String> {
    let mut rows = causes(outcome);
    let mut sections = Vec::new();
    let mut add = |title: &str, text: Vec<u8>, part| {
        sections.push(Section { title: title.into(), text, part })
    };
    let shown = |usual| if extent == Extent::Everything { Part::All } else { usual };
    let shows_file = culprit.is_none() || extent == Extent::Everything;
    if let Some(culprit) = culprit {
        rows.push(blame(&culprit));
        add("its input", culprit.input.trim_ascii().into(), shown(Part::Start));
        match culprit.answer {
            Answer::Exact(text) => add("its answer", text, shown(Part::Start)),
            Answer::Onward(text) => add("the answer from there on", text, Part::Start),
            Answer::Unknown => {}
        }
        add("its output", culprit.output, shown(Part::Start));
    }
    if shows_file {
        add("input", saved::read(trial.input)?, Part::Start);
        if let Some(exchange) = &outcome.exchange {
            add("exchange (> from the solution, < to it)", transcript(exchange), shown(Part::End));
        } else if outcome.is_dialogue {
            add("exchange", b"(too long to record)".into(), Part::Start);
        } else {
            if let Some(answer) = trial.answer {
                add(answer_title, saved::read(answer)?, Part::Start);
            }
            add("output", outcome.run.stdout.clone(), shown(Part::Start));
        }
    }
    if let Some(prints) = &outcome.debug_prints {
        add("stderr with debug assertions", prints.clone(), shown(Part::BothEnds));
    }
    // Unless the run crashed, the debug prints include all that the judge's build printed.
    let is_covered = outcome.debug_prints.is_some() && outcome.run.end == End::Exit(0);
    if !outcome.run.stderr.is_empty() && !is_covered {
        add("stderr", outcome.run.stderr.clone(), shown(Part::BothEnds));
    }
    let height = height_for(&sections, STORY_ROWS.saturating_sub(rows.len() + sections.len()));
    for Section { title, text, part } in sections {
        rows.push(format!("{title}:\n{}", indent(&excerpt(&text, part, height))));
    }
    Ok(rows.join("\n"))
}

fn causes(outcome: &Outcome) -> Vec<String> {
    let details = outcome.result.as_ref().err().map_or("", |fault| &fault.details);
    let mut rows = Vec::from_iter(details.lines().map(String::from));
    if let Some(panic) = &outcome.panic {
        let cause = panic.rsplit_once(" at ").map_or(&**panic, |(cause, _)| cause);
        if String::from_utf8_lossy(&outcome.run.stderr).contains(cause) {
            rows.push(format!("it panics: {panic}"));
        } else {
            rows.push(format!("with overflow checks and debug assertions it panics: {panic}"));
        }
    }
    rows
}

/// The first line may count tests, or the items of one test. Each sentence is true of both.
fn blame(Culprit { numbers, count, passes_alone, .. }: &Culprit) -> String {
    let (first, last) = (numbers.start(), numbers.end());
    let subject = format!("test or item {last} of {count}");
    match passes_alone {
        _ if first != last => {
            format!("test or item {first} or {last} of {count}: output is missing between them")
        }
        Some(true) => format!(
            "{subject} gives its answer when run alone, so the failure involves an earlier one"
        ),
        Some(false) => {
            format!("{subject} fails, and does not give its answer when run alone either")
        }
        None => format!("{subject} fails"),
    }
}

/// The most rows that a section may have, if all together are to fit in `rows`.
fn height_for(sections: &[Section], rows: usize) -> usize {
    let length =
        |text: &[u8]| text.split_inclusive(|&byte| byte == b'\n').take(MAX_SECTION_ROWS).count();
    let lengths = Vec::from_iter(sections.iter().map(|section| length(&section.text).max(1)));
    let fits =
        |height: &usize| lengths.iter().map(|length| length.min(height)).sum::<usize>() <= rows;
    (3..=MAX_SECTION_ROWS).rfind(fits).unwrap_or(3)
}

pub fn input(text: &[u8]) -> String {
    format!("input:\n{}", indent(&excerpt(text, Part::Start, MAX_SECTION_ROWS)))
}

pub fn stderr(text: &[u8]) -> String {
    excerpt(text, Part::BothEnds, MAX_SECTION_ROWS)
}

/// At most `height` rows, unless all are wanted.
fn excerpt(text: &[u8], part: Part, height: usize) -> String {
    let text = String::from_utf8_lossy(text);
    let (count, room) = (text.lines().count(), height - 1);
    let (first, last) = match part {
        _ if count == 0 => return "(nothing)".into(),
        Part::All => return Vec::from_iter(text.lines().map(printable)).join("\n"),
        _ if count <= height => (count, 0),
        Part::Start => (room, 0),
        Part::End => (0, room),
        Part::BothEnds => (room / 2, room - room / 2),
    };
    let gap = (first + last < count).then_some("...");
    let rows = text.lines().take(first).chain(gap).chain(text.lines().skip(count - last));
    Vec::from_iter(rows.map(|row| cut(row, WIDTH))).join("\n")
}

fn cut(line: &str, width: usize) -> String {
    match line.char_indices().nth(width) {
        Some((end, _)) => printable(&line[..end]) + "...",
        None => printable(line),
    }
}

/// The last lines that a program said.
pub fn ending(text: &[u8]) -> String {
    let text = String::from_utf8_lossy(text);
    let lines = text.lines().rev().filter(|line| !line.trim().is_empty()).take(LAST_LINES_SHOWN);
    Vec::from_iter(Vec::from_iter(lines).into_iter().rev().map(|line| cut(line, WIDTH))).join("\n")
}

fn transcript(exchange: &Exchange) -> Vec<u8> {
    let mut text = Vec::new();
    for (side, turn) in exchange {
        let arrow: &[u8] = if *side == Side::Solution { b"> " } else { b"< " };
        for line in turn.split_inclusive(|&byte| byte == b'\n') {
            text.extend([arrow, line.trim_ascii_end(), b"\n"].concat());
        }
    }
    text
}

/// What a program has printed to `stderr` before any panic or stack overflow.
pub fn own_prints(stderr: &[u8]) -> Vec<u8> {
    let lines = stderr.split_inclusive(|&byte| byte == b'\n');
    let prints = Vec::from_iter(lines.take_while(|line| !line.starts_with(b"thread '"))).concat();
    prints.trim_ascii_end().into()
}

/// "CAUSE at FILE:LINE" for the panic in `stderr`. If that is outside the
/// workspace at `root`, the place is the nearest one inside that a backtrace has.
pub fn panic_in(stderr: &[u8], root: &Path) -> Option<String> {
    let stderr = String::from_utf8_lossy(stderr);
    let (_, rest) = stderr.split_once(" panicked at ")?;
    let (first, below) = rest.split_once('\n').unwrap_or((rest, ""));
    // Before Rust 1.73 the cause came first, in quotes.
    let (cause, place) = match first.strip_prefix('\'').and_then(|rest| rest.rsplit_once("', ")) {
        Some(both) => both,
        None => (below.lines().next().unwrap_or_default(), first.trim_end_matches(':')),
    };
    let frames = below.lines().filter_map(|line| line.trim_start().strip_prefix("at "));
    let own = [place].into_iter().chain(frames).find_map(|place| {
        let mut parts = place.trim_start_matches("./").split(':');
        let (file, line) = (root.join(parts.next()?), parts.next()?);
        let shown = file.strip_prefix(root).ok()?.display();
        file.is_file().then(|| format!("{shown}:{line}"))
    });
    Some(format!("{} at {}", cut(cause, WIDTH), own.as_deref().unwrap_or(place)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_placed_in_the_users_own_file() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        for stderr in [
            "debug\nthread 'main' panicked at src/main.rs:8:\nno\n",
            "thread 'main' panicked at 'no', src/main.rs:8:5\n",
            "thread 'main' panicked at /rustc/a.rs:1:2:\nno\n  0: f\n   at /rustc/b.rs:3:4\n  1: g\n   at ./src/main.rs:8:5\n",
        ] {
            assert_eq!(panic_in(stderr.as_bytes(), root).as_deref(), Some("no at src/main.rs:8"));
        }
        assert_eq!(panic_in(b"all is well", root), None);
    }
}
