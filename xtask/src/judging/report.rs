//! Outcomes in words: a row for each, and the whole story of a failure.

use super::cases::Trial;
use super::saved;
use super::verdict::{Outcome, Verdict};
use crate::error::Result;
use crate::files;
use crate::process::dialogue::{Exchange, Side};
use crate::terminal::{indent, megabytes, paint, printable};
use std::path::Path;
use std::time::Duration;

const LINES_SHOWN: usize = 20;
const LAST_LINES_SHOWN: usize = 10;
const WIDTH: usize = 200;

/// How much of a program's output is shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Excerpts,
    Everything,
}

impl Extent {
    /// How many lines, and how many characters of each.
    fn bounds(self) -> (usize, usize) {
        match self {
            Extent::Excerpts => (LINES_SHOWN, WIDTH),
            Extent::Everything => (usize::MAX, usize::MAX),
        }
    }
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

/// The cause of a failure, then the input and all that came of it.
pub fn story(
    outcome: &Outcome,
    trial: Trial,
    answer_title: &str,
    extent: Extent,
) -> Result<String> {
    let mut parts =
        Vec::from_iter(outcome.result.as_ref().err().map(|fault| fault.details.clone()));
    let is_hidden = |panic: &String| {
        let cause = panic.rsplit_once(" at ").map_or(&**panic, |(cause, _)| cause);
        !String::from_utf8_lossy(&outcome.run.stderr).contains(cause)
    };
    parts.extend(outcome.panic.iter().map(|panic| match is_hidden(panic) {
        true => format!("with overflow checks and debug assertions it panics: {panic}"),
        false => format!("it panics: {panic}"),
    }));
    let mut add = |title: &str, text: String| parts.push(format!("{title}:\n{}", indent(&text)));
    let saved_text =
        |path| files::read(path).map(|text| excerpt(&saved::plain(&text), Extent::Excerpts));
    add("input", saved_text(trial.input)?);
    if let Some(exchange) = &outcome.exchange {
        add("exchange (> from the solution, < to it)", transcript(exchange, extent));
    } else {
        trial
            .answer
            .map(saved_text)
            .transpose()?
            .into_iter()
            .for_each(|answer| add(answer_title, answer));
        add("output", excerpt(&outcome.run.stdout, extent));
    }
    if !outcome.run.stderr.is_empty() {
        add("stderr", stderr(&outcome.run.stderr, extent));
    }
    Ok(parts.join("\n"))
}

/// Debug prints come first and a panic last, so an excerpt has both ends.
pub fn stderr(text: &[u8], extent: Extent) -> String {
    let is_long = text.split(|&byte| byte == b'\n').count() > LINES_SHOWN + LAST_LINES_SHOWN + 1;
    match extent {
        Extent::Excerpts if is_long => format!("{}\n{}", excerpt(text, extent), ending(text)),
        Extent::Excerpts => shown_lines(text, usize::MAX, WIDTH),
        Extent::Everything => excerpt(text, extent),
    }
}

fn excerpt(text: &[u8], extent: Extent) -> String {
    let (count, width) = extent.bounds();
    if text.is_empty() { "(nothing)".into() } else { shown_lines(text, count, width) }
}

fn shown_lines(text: &[u8], count: usize, width: usize) -> String {
    let text = String::from_utf8_lossy(text);
    let mut lines = Vec::from_iter(text.lines().take(count).map(|line| cut(line, width)));
    lines.extend(text.lines().nth(count).map(|_| "...".into()));
    lines.join("\n")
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

fn transcript(exchange: &Exchange, extent: Extent) -> String {
    let (count, width) = extent.bounds();
    let mut backwards = exchange.iter().rev().flat_map(|(side, turn)| {
        let arrow = if *side == Side::Solution { '>' } else { '<' };
        let lines = turn.strip_suffix(b"\n").unwrap_or(turn).rsplit(|&byte| byte == b'\n');
        lines.map(move |line| {
            format!("{arrow} {}", cut(String::from_utf8_lossy(line).trim_end(), width))
        })
    });
    let mut lines = Vec::from_iter(backwards.by_ref().take(count));
    lines.extend(backwards.next().map(|_| "...".into()));
    lines.reverse();
    if lines.is_empty() { "(nothing)".into() } else { lines.join("\n") }
}

/// "CAUSE at FILE:LINE" for the panic in `stderr`. If that is outside the
/// workspace at `root`, the place is the nearest one inside that a backtrace has.
pub fn panic_in(stderr: &[u8], root: &Path) -> Option<String> {
    let stderr = String::from_utf8_lossy(stderr);
    let (_, rest) = stderr.split_once(" panicked at ")?;
    let (first, below) = rest.split_once('\n').unwrap_or((rest, ""));
    // Before Rust 1.73 the cause came first, in quotes.
    let (cause, place) = match first.strip_prefix('\'').and_then(|it| it.rsplit_once("', ")) {
        Some(both) => both,
        None => (below.lines().next().unwrap_or_default(), first.trim_end_matches(':')),
    };
    let frames = below.lines().filter_map(|line| line.trim_start().strip_prefix("at "));
    let own = [place].into_iter().chain(frames).find_map(|place| {
        let mut parts = place.trim_start_matches("./").split(':');
        let (file, line) = (root.join(parts.next()?), parts.next()?);
        let file = file.strip_prefix(root).ok().filter(|_| file.is_file())?;
        Some(format!("{}:{line}", file.display()))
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
