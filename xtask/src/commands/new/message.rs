//! A message of the Competitive Companion browser extension: one problem.
//! It is whatever a web page held, so none of its text is taken as a path or as code.

use crate::files;
use crate::json::Json;
use crate::project::settings::NamedFiles;
use crate::terminal::printable;

/// A longer title or address is cut to this many characters.
const MAX_TEXT: usize = 500;
const MAX_SAMPLES: usize = 1000;

/// What the extension has found on the page of one problem.
pub struct Message {
    pub title: String,
    pub url: String,
    pub time_limit_ms: Option<u32>,
    pub memory_limit_mb: Option<u32>,
    pub is_interactive: bool,
    /// What it reads and writes in place of the standard streams.
    pub files: NamedFiles,
    /// Some file has no fixed name that is safe to use.
    pub has_odd_files: bool,
    pub samples: Vec<Sample>,
    /// The problems of one click share this id.
    pub batch: String,
    /// How many of them there are.
    pub batch_size: usize,
}

/// An example from the statement.
#[derive(PartialEq, Eq, Hash)]
pub struct Sample {
    pub input: String,
    pub answer: String,
}

impl Message {
    /// Reads the `body` of a request. An error says what is wrong with it.
    pub fn parse(body: &[u8]) -> Result<Message, &'static str> {
        let json =
            str::from_utf8(body).ok().and_then(Json::parse).ok_or("the message is not JSON")?;
        let title = one_line(&json["name"]);
        if title.is_empty() {
            return Err("the message has no `name`");
        }
        let samples = samples(&json["tests"])
            .ok_or("expected `tests`: up to 1000, each with an `input` and an `output`")?;
        Ok(Message {
            title,
            url: one_line(&json["url"]),
            time_limit_ms: limit(&json["timeLimit"]),
            memory_limit_mb: limit(&json["memoryLimit"]),
            is_interactive: json["interactive"].is_true(),
            files: NamedFiles {
                input: file_name(&json["input"]),
                output: file_name(&json["output"]),
            },
            has_odd_files: is_odd_file(&json["input"]) || is_odd_file(&json["output"]),
            samples,
            batch: json["batch"]["id"].text().into(),
            batch_size: json["batch"]["size"].as_count().unwrap_or(1),
        })
    }

    /// The limits that it gives, under the keys of a judge table.
    pub fn limits(&self) -> impl Iterator<Item = (&'static str, u32)> {
        [("time-limit-ms", self.time_limit_ms), ("memory-limit-mb", self.memory_limit_mb)]
            .into_iter()
            .filter_map(|(key, limit)| Some((key, limit?)))
    }

    /// The problem's keys for the manifest, each with its value as TOML.
    pub fn settings(&self) -> Vec<(&'static str, String)> {
        let mut settings = vec![("url", quoted(&self.url))];
        settings.extend(self.limits().map(|(key, limit)| (key, limit.to_string())));
        settings.push(("title", quoted(&self.title)));
        if self.is_interactive {
            settings.push(("interactive", "true".into()));
        }
        settings.extend(self.files.input.as_deref().map(|name| ("input-file", quoted(name))));
        settings.extend(self.files.output.as_deref().map(|name| ("output-file", quoted(name))));
        settings
    }
}

/// A text as one short line, which is safe in a comment and on a terminal.
fn one_line(text: &Json) -> String {
    let start: String = text.text().trim().chars().take(MAX_TEXT).collect();
    printable(&start)
}

/// A time or memory limit, if `value` is a sensible one.
fn limit(value: &Json) -> Option<u32> {
    let number = value.as_number()?;
    (1.0..=u32::MAX.into()).contains(&number).then_some(number as u32)
}

fn samples(tests: &Json) -> Option<Vec<Sample>> {
    let sample = |test: &Json| {
        Some(Sample { input: test["input"].string()?, answer: test["output"].string()? })
    };
    match tests {
        Json::Array(tests) if tests.len() <= MAX_SAMPLES => tests.iter().map(sample).collect(),
        _ => None,
    }
}

/// The name of the file that a `stream` is, if it is one and that name is safe to use.
fn file_name(stream: &Json) -> Option<String> {
    let name = stream["fileName"].string()?;
    (stream["type"].text() == "file" && files::is_plain_name(&name)).then_some(name)
}

/// Whether a `stream` is neither a standard one nor a file that we can use.
fn is_odd_file(stream: &Json) -> bool {
    let is_standard = ["", "stdin", "stdout"].contains(&stream["type"].text());
    !is_standard && file_name(stream).is_none()
}

/// A TOML string for a `text` without control characters.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
