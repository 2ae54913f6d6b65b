//! Rustc's messages about a bundle, read from its JSON.

use super::compiler::SOURCE_NAME;
use crate::json::Json;
use std::ops::Range;

pub struct Diagnostic {
    pub is_error: bool,
    /// The name of its lint, or an error's number.
    pub code: String,
    pub message: String,
    /// The messages of the notes and hints below it.
    pub notes: Vec<String>,
    /// All of it, as rustc would print it.
    pub rendered: String,
    /// The bytes of the bundle that it is about.
    pub spans: Vec<Range<usize>>,
    /// What it says beside the first span.
    pub label: Option<String>,
    /// The replacements that rustc is sure of.
    pub fixes: Vec<(Range<usize>, String)>,
}

impl Diagnostic {
    pub fn all_in(stderr: &str) -> Vec<Diagnostic> {
        stderr.lines().filter_map(Json::parse).map(|json| Diagnostic::read(&json)).collect()
    }

    fn read(json: &Json) -> Diagnostic {
        let (message, children) = (json["message"].text(), json["children"].items());
        let primary = || json["spans"].items().iter().filter(|span| span["is_primary"].is_true());
        let suggestions = children.iter().flat_map(|child| child["spans"].items());
        let fixes = suggestions
            .filter(|span| span["suggestion_applicability"].text() == "MachineApplicable")
            .filter_map(|span| Some((bytes(span)?, span["suggested_replacement"].string()?)));
        Diagnostic {
            is_error: json["level"].text() == "error" && !message.starts_with("aborting due to"),
            code: json["code"]["code"].text().into(),
            message: message.into(),
            notes: children.iter().filter_map(|child| child["message"].string()).collect(),
            rendered: json["rendered"].text().into(),
            spans: primary().filter_map(bytes).collect(),
            label: primary().next().and_then(|span| span["label"].string()),
            fixes: fixes.collect(),
        }
    }
}

/// A span inside one of std's macros is followed out to the call.
fn bytes(mut span: &Json) -> Option<Range<usize>> {
    while !span["file_name"].as_str()?.ends_with(SOURCE_NAME) {
        span = &span["expansion"]["span"];
    }
    Some(span["byte_start"].as_count()?..span["byte_end"].as_count()?)
}
