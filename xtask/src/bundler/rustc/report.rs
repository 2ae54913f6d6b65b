//! Reads rustc's errors about a bundle, and puts them at the user's own places: one at
//! `solution.rs:212` is reported at `src/solve.rs:9`.

use crate::bundler::syntax::print::Printed;
use crate::bundler::syntax::tree::Place;
use crate::bundler::syntax::words_in;
use crate::error::Error;
use crate::json::Json;
use std::collections::BTreeSet;
use std::process::Output;

/// What a bundle is called in rustc's messages and in panics.
pub const SOURCE_NAME: &str = "solution.rs";
const ERRORS_SHOWN: usize = 5;
const MAX_ERRORS: usize = 200;

#[derive(Default)]
pub struct Message {
    /// The place and the cause, then rustc's snippet and help.
    pub text: String,
    /// The lint, if it is only a warning.
    pub lint: Option<String>,
    /// Where in the bundle it is about.
    pub offset: Option<usize>,
    /// The words that it quotes, or else those of its line.
    pub names: BTreeSet<String>,
}

/// What rustc has said about a bundle: its errors if it has failed, and otherwise its warnings.
pub fn messages(output: &Output, printed: &Printed) -> Vec<Message> {
    let reader = Reader { printed, origins: printed.line_origins() };
    let stderr = String::from_utf8_lossy(&output.stderr);
    let all = stderr.lines().filter_map(Json::parse);
    if output.status.success() {
        let warnings = all.filter(|json| json["code"] != Json::Null);
        return warnings.map(|json| reader.message(&json)).collect();
    }
    let errors = all.filter(|json| {
        json["level"].text() == "error" && !json["message"].text().starts_with("aborting due to")
    });
    let mut errors = Vec::from_iter(errors.take(MAX_ERRORS).map(|json| reader.message(&json)));
    if errors.is_empty() {
        let text = format!("rustc failed ({}): {}", output.status, stderr.trim_end());
        errors.push(Message { text, ..Message::default() });
    }
    errors
}

/// A `headline`, then the first of the `errors`.
pub fn refusal<'a>(headline: &str, errors: impl Iterator<Item = &'a Message>) -> Error {
    let shown = Vec::from_iter(errors.take(ERRORS_SHOWN).map(|error| &*error.text));
    Error::Failed(format!("{headline}\n{}", shown.join("\n\n")))
}

struct Reader<'a> {
    printed: &'a Printed,
    origins: Vec<Option<Place>>,
}

impl Reader<'_> {
    fn message(&self, json: &Json) -> Message {
        let primary = json["spans"].items().iter().find(|span| span["is_primary"].is_true());
        let (cause, offset) = (json["message"].text(), primary.and_then(|span| self.offset(span)));
        let place = offset.and_then(|offset| self.printed.place_at(offset));
        let mut text = place.map(|place| format!("{place}:{}: ", place.column)).unwrap_or_default();
        text += cause;
        let label = primary.and_then(|span| span["label"].as_str());
        text.extend(label.map(|label| format!(": {label}")));
        let snippet = json["rendered"].text().trim_end().lines().skip(cause.lines().count());
        for (_, line) in snippet.enumerate().filter(|(at, line)| *at > 0 || !line.contains("--> "))
        {
            text += &format!("\n{}", self.renumber(line));
        }
        // Only these notes are about what is missing. The others list what exists.
        let notes = json["children"].items().iter().map(|note| note["message"].text());
        let notes = notes
            .filter(|note| note.contains("is not implemented") || note.contains("not satisfied"));
        let quotes = notes.chain([cause]).flat_map(|text| text.split('`').skip(1).step_by(2));
        let lint =
            if json["level"].text() == "warning" { json["code"]["code"].string() } else { None };
        Message { text, lint, offset, names: quotes.flat_map(words_in).map(String::from).collect() }
    }

    /// A span inside one of std's macros is followed out to the call.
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
        let width =
            line.find(|c: char| !c.is_ascii_digit() && c != ' ').unwrap_or(0).saturating_sub(1);
        match origin(line[..width].trim()) {
            Some(place) => format!("{:>width$}{}", place.line, &line[width..]),
            None => line.into(),
        }
    }
}
