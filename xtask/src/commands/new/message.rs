//! A message of the Competitive Companion browser extension: one problem.
//! It is whatever a web page held, so none of its text is taken as a path or as code.

use crate::files;
use crate::json::Json;
use crate::project::settings::NamedFiles;
use crate::terminal::printable;

const MAX_TEXT: usize = 500;
const MAX_SAMPLES: usize = 1000;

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
    /// Inputs, with their answers.
    pub samples: Vec<(String, String)>,
    pub batch: String,
    pub batch_size: usize,
}

impl Message {
    pub fn parse(body: &[u8]) -> Result<Message, &'static str> {
        let json =
            str::from_utf8(body).ok().and_then(Json::parse).ok_or("the message is not JSON")?;
        let line = |text: &str| printable(&String::from_iter(text.trim().chars().take(MAX_TEXT)));
        let limit = |key| {
            json[key]
                .as_number()
                .filter(|limit| (1.0..=u32::MAX.into()).contains(limit))
                .map(|limit| limit as u32)
        };
        let sample =
            |test: &Json| Some((test["input"].as_str()?.into(), test["output"].as_str()?.into()));
        let samples = match &json["tests"] {
            Json::Array(tests) if tests.len() <= MAX_SAMPLES => tests.iter().map(sample).collect(),
            _ => None,
        };
        let file = |key: &str| {
            json[key]["fileName"]
                .string()
                .filter(|name| json[key]["type"].text() == "file" && files::is_plain_name(name))
        };
        let is_odd = |key: &str| {
            !["", "stdin", "stdout"].contains(&json[key]["type"].text()) && file(key).is_none()
        };
        Ok(Message {
            title: json["name"]
                .as_str()
                .map(line)
                .filter(|title| !title.is_empty())
                .ok_or("the message has no `name`")?,
            url: line(json["url"].text()),
            time_limit_ms: limit("timeLimit"),
            memory_limit_mb: limit("memoryLimit"),
            is_interactive: json["interactive"].is_true(),
            files: NamedFiles { input: file("input"), output: file("output") },
            has_odd_files: is_odd("input") || is_odd("output"),
            samples: samples
                .ok_or("expected `tests`: up to 1000, each with an `input` and an `output`")?,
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

/// A TOML string for a `text` without control characters.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
