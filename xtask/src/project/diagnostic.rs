//! Rustc's errors and warnings, as cargo passes them on in JSON.

use super::{Workspace, missing_crate};
use crate::json::Json;
use std::borrow::Borrow;
use std::path::Path;

/// More errors than this would push the first one off the screen.
const SHOWN: usize = 3;
/// The start of rustc's advice to `cargo add` a crate, whose name follows.
const ADD_ADVICE: &str = "= help: if you wanted to use a crate named `";

/// One error or warning.
pub struct Diagnostic {
    /// The package whose code it is about.
    pub package_id: String,
    pub is_error: bool,
    /// The error's code or the lint's name, such as `unused_imports`.
    pub code: String,
    /// Its place and its message on one line, then rustc's snippet and help.
    pub text: String,
}

impl Diagnostic {
    /// Reads a `compiler-message` of cargo's. Those that only count the others give `None`.
    pub fn read(cargos_message: &Json) -> Option<Diagnostic> {
        let json = &cargos_message["message"];
        let message = json["message"].text();
        let level = json["level"].text();
        if !["error", "warning"].contains(&level) || message.starts_with("aborting due to") {
            return None;
        }

        let span = primary_span(json).map(outermost_call);
        let place = span.map(|span| {
            let number = |key: &str| span[key].as_count().unwrap_or(0);
            format!(
                "{}:{}:{}: ",
                span["file_name"].text(),
                number("line_start"),
                number("column_start")
            )
        });
        let mut text = format!("{}{message}", place.unwrap_or_default());
        for line in snippet(json) {
            text.push('\n');
            text.push_str(line);
        }
        let package_id = cargos_message["package_id"].text().into();
        let code = json["code"]["code"].text().into();
        Some(Diagnostic { package_id, is_error: level == "error", code, text })
    }

    /// Its text, with our advice in place of rustc's if a member lacks a crate.
    pub fn text_for(&self, workspace: &Workspace) -> String {
        let member = workspace.packages.iter().find(|member| member.id == self.package_id);
        let mut lines = Vec::new();
        for line in self.text.lines() {
            if let Some(member) = member
                && let Some((indent, rest)) = line.split_once(ADD_ADVICE)
                && let Some((name, _)) = rest.split_once('`')
            {
                let cure = missing_crate::cure(name, member, workspace);
                lines.push(format!("{indent}{ADD_ADVICE}{name}`, {cure}"));
            } else {
                lines.push(line.into());
            }
        }
        lines.join("\n")
    }

    /// Its place and its message.
    pub fn headline(&self) -> &str {
        self.text.lines().next().unwrap_or_default()
    }
}

/// The span that a message is about.
pub fn primary_span(json: &Json) -> Option<&Json> {
    json["spans"].items().iter().find(|span| span["is_primary"].is_true())
}

/// For a span in a macro from outside the workspace, such as `println!`, the call of that macro.
fn outermost_call(mut span: &Json) -> &Json {
    while Path::new(span["file_name"].text()).has_root() && span["expansion"] != Json::Null {
        span = &span["expansion"]["span"];
    }
    span
}

/// The lines that rustc shows below a message and its place.
pub fn snippet(json: &Json) -> impl Iterator<Item = &str> {
    let message_lines = json["message"].text().lines().count();
    let mut lines = json["rendered"].text().trim_end().lines().skip(message_lines).peekable();
    lines.next_if(|line| line.contains("--> "));
    lines
}

/// The first few `errors`, and how many more there are.
pub fn first_few(errors: &[impl Borrow<str>]) -> String {
    let mut text = errors[..errors.len().min(SHOWN)].join("\n\n");
    match errors.len().saturating_sub(SHOWN) {
        0 => {}
        1 => text += "\n\nand 1 more error",
        more => text += &format!("\n\nand {more} more errors"),
    }
    text
}
