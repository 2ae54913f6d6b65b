//! Output for people. Colour and progress appear only on a terminal, and a
//! closed pipe is never a panic.

use std::collections::BTreeSet;
use std::env;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;

/// Prints a line of results.
pub fn say(line: impl Display) {
    clear_progress();
    let _ = writeln!(io::stdout(), "{line}");
}

/// Prints a line about the work, on standard error.
pub fn note(line: impl Display) {
    clear_progress();
    let _ = writeln!(io::stderr(), "{line}");
}

/// Prints a line about the work, unless this run has printed it already.
pub fn note_once(line: impl Display) {
    static PRINTED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if PRINTED.lock().is_ok_and(|mut printed| printed.insert(line.to_string())) {
        note(line);
    }
}

/// Prints a warning, unless this run has given it already.
pub fn warn(cause: impl Display) {
    note_once(format_args!("warning: {cause}"));
}

/// Shows what is going on, until the next line of any kind replaces it.
pub fn progress(doing: impl Display) {
    if is_capable(&io::stderr()) {
        // A line that wraps could not be erased.
        let _ = write!(io::stderr(), "\r\x1b[K{:.60}", doing.to_string());
    }
}

/// Erases what [`progress`] has shown.
pub fn clear_progress() {
    progress("");
}

/// The colours of good and bad news, with their ANSI codes.
#[derive(Clone, Copy)]
pub enum Colour {
    Red = 31,
    Green = 32,
}

/// `text` in a `colour`, if standard output can show that.
pub fn paint(text: impl Display, colour: Colour) -> String {
    let refused = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    if refused || !is_capable(&io::stdout()) {
        return text.to_string();
    }
    format!("\x1b[{}m{text}\x1b[0m", colour as u8)
}

/// Whether `stream` is a terminal that understands escape sequences. The old
/// Windows console does not, and sets neither variable.
fn is_capable(stream: &impl IsTerminal) -> bool {
    let term = env::var_os("TERM");
    let is_old_console = cfg!(windows) && term.is_none() && env::var_os("WT_SESSION").is_none();
    stream.is_terminal() && !is_old_console && term.is_none_or(|term| term != "dumb")
}

/// Every line of `text`, moved to the right.
pub fn indent(text: &str) -> String {
    let lines: Vec<String> = text.lines().map(|line| format!("    {line}")).collect();
    lines.join("\n")
}

/// One line with its control characters escaped.
pub fn printable(line: &str) -> String {
    // These two ranges reorder the text around them.
    let is_hidden =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    line.chars()
        .map(|c| if is_hidden(c) { c.escape_debug().to_string() } else { c.into() })
        .collect()
}

/// An amount of memory for a table, such as "2.5 MB".
pub fn megabytes(bytes: Option<u64>) -> String {
    bytes.map_or("unavailable".into(), |bytes| {
        format!("{:.1} MB", bytes as f64 / f64::from(1 << 20))
    })
}
