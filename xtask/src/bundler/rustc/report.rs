//! Reads rustc's errors about a bundle, and puts them at the user's own places: one at
//! `solution.rs:212` is reported at `src/solve.rs:9`.

use crate::bundler::syntax::place::Place;
use crate::bundler::syntax::print::Printed;
use crate::bundler::syntax::words_in;
use crate::json::Json;
use crate::project::diagnostic;
use std::collections::BTreeSet;
use std::process::Output;

/// What a bundle is called in rustc's messages and in panics.
pub const SOURCE_NAME: &str = "solution.rs";
const MAX_ERRORS: usize = 200;

/// One error or warning about a bundle.
#[derive(Default)]
pub struct Message {
    /// The place and the cause, then rustc's snippet and help.
    pub text: String,
    /// Where in the user's sources it is about.
    pub place: Option<Place>,
    /// Where in the bundle it is about.
    pub offset: Option<usize>,
    /// The words that it quotes, or else those of its line.
    pub names: BTreeSet<String>,
}

impl Message {
    /// Its first line, without the place.
    pub fn headline(&self) -> &str {
        let line = self.text.lines().next().unwrap_or_default();
        line.split_once(": ").filter(|_| self.place.is_some()).map_or(line, |(_, rest)| rest)
    }
}

/// The errors of a rustc that has failed on a bundle. There is at least one.
pub fn errors(output: &Output, printed: &Printed) -> Vec<Message> {
    let reader = Reader { printed, origins: printed.line_origins() };
    let stderr = String::from_utf8_lossy(&output.stderr);
    let all = stderr.lines().filter_map(Json::parse);
    let errors = all.filter(|json| {
        json["level"].text() == "error" && !json["message"].text().starts_with("aborting due to")
    });
    let mut errors: Vec<Message> =
        errors.take(MAX_ERRORS).map(|json| reader.message(&json)).collect();
    if errors.is_empty() {
        let text = format!("rustc failed ({}): {}", output.status, stderr.trim_end());
        errors.push(Message { text, ..Message::default() });
    }
    errors
}

/// The warnings of one `lint` about a bundle, unless the compiler has failed.
pub fn lints(output: &Output, lint: &str, printed: &Printed) -> Option<Vec<Message>> {
    if !output.status.success() {
        return None;
    }
    let reader = Reader { printed, origins: printed.line_origins() };
    let stderr = String::from_utf8_lossy(&output.stderr);
    let warnings =
        stderr.lines().filter_map(Json::parse).filter(|json| json["code"]["code"].text() == lint);
    Some(warnings.map(|json| reader.message(&json)).collect())
}

/// The text of the first few `errors`.
pub fn summary(errors: &[&Message]) -> String {
    let texts: Vec<&str> = errors.iter().map(|error| error.text.as_str()).collect();
    diagnostic::first_few(&texts)
}

/// Reads the messages about one bundle.
struct Reader<'a> {
    printed: &'a Printed,
    /// For each of its lines, where that came from.
    origins: Vec<Option<Place>>,
}

impl Reader<'_> {
    /// Reads one of rustc's JSON messages.
    fn message(&self, json: &Json) -> Message {
        let primary = diagnostic::primary_span(json);
        let offset = primary.and_then(|span| self.offset(span));
        let place = offset.and_then(|offset| self.printed.place_at(offset));

        let mut text = place.map(|place| format!("{place}:{}: ", place.column)).unwrap_or_default();
        text += json["message"].text();
        if let Some(label) = primary.and_then(|span| span["label"].as_str()) {
            text += &format!(": {label}");
        }
        for line in diagnostic::snippet(json) {
            text += &format!("\n{}", self.renumber(line));
        }
        Message { text, place: place.cloned(), offset, names: quoted_names(json) }
    }

    /// Where a `span` is in the bundle. One inside a macro of std's is followed out to the call.
    fn offset(&self, mut span: &Json) -> Option<usize> {
        while !span["file_name"].as_str()?.ends_with(SOURCE_NAME) {
            span = &span["expansion"]["span"];
        }
        span["byte_start"].as_count()
    }

    /// A line of a snippet, with the user's line number in place of the bundle's.
    fn renumber(&self, line: &str) -> String {
        let origin = |number: &str| {
            self.origins.get(number.parse::<usize>().ok()?.checked_sub(1)?)?.as_ref()
        };
        if let Some((arrow, rest)) = line.split_once(&format!(" {SOURCE_NAME}:"))
            && let Some(place) = rest.split(':').next().and_then(origin)
        {
            return format!("{arrow} {place}");
        }
        // A line of code starts with its number, a space and a `|`.
        let width =
            line.find(|c: char| !c.is_ascii_digit() && c != ' ').unwrap_or(0).saturating_sub(1);
        match origin(line[..width].trim()) {
            Some(place) => format!("{:>width$}{}", place.line, &line[width..]),
            None => line.into(),
        }
    }
}

/// The words that a message puts in backticks, which may name what the bundle lacks.
fn quoted_names(json: &Json) -> BTreeSet<String> {
    // Only these notes are about what is missing. The others list what exists.
    let notes = json["children"].items().iter().map(|note| note["message"].text());
    let notes =
        notes.filter(|note| note.contains("is not implemented") || note.contains("not satisfied"));
    let texts = notes.chain([json["message"].text()]);
    let quotes = texts.flat_map(|text| text.split('`').skip(1).step_by(2));
    quotes.flat_map(words_in).map(String::from).collect()
}
