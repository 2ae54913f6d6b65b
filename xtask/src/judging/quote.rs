//! Cuts what a program has said down to what a message can quote.

use crate::terminal::printable;

const WIDTH: usize = 120;
const LAST_LINES_SHOWN: usize = 8;

/// One `line`, safe to print and cut to the width of a report.
pub fn shortened(line: &str) -> String {
    match line.char_indices().nth(WIDTH) {
        Some((end, _)) => printable(&line[..end]) + "...",
        None => printable(line),
    }
}

/// The last few lines that a program has said.
pub fn ending(text: &[u8]) -> String {
    let text = String::from_utf8_lossy(text);
    let backwards = text.lines().rev().filter(|line| !line.trim().is_empty());
    let mut lines: Vec<String> = backwards.take(LAST_LINES_SHOWN).map(shortened).collect();
    lines.reverse();
    lines.join("\n")
}

/// The last line that a program has said.
pub fn last_line(text: &[u8]) -> Option<String> {
    ending(text).lines().last().map(String::from)
}
