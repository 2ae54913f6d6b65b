//! Where each line of a bundle came from, so that `panicked at solution.rs:212:9`
//! can be shown as `panicked at src/solve.rs:8`.

use crate::bundler::rustc::SOURCE_NAME;
use crate::bundler::syntax::print::Printed;

/// The origins of a bundle's lines. For each it has a line with `file:line`, or an empty one.
#[derive(Clone, Default)]
pub struct SourceMap(pub String);

impl SourceMap {
    /// The map of a `printed` bundle.
    pub fn of(printed: &Printed) -> SourceMap {
        let mut text = String::new();
        for origin in printed.line_origins() {
            text.extend(origin.map(|place| place.to_string()));
            text.push('\n');
        }
        SourceMap(text)
    }

    /// `text` with each place in the bundle replaced by its origin.
    pub fn translate(&self, text: &str) -> String {
        let marker = format!("{SOURCE_NAME}:");
        let mut parts = text.split(&marker);
        let mut translated = parts.next().unwrap_or_default().to_string();
        for part in parts {
            let (line, rest) = split_digits(part);
            let Some(origin) = self.origin_of(line) else {
                translated += &marker;
                translated += part;
                continue;
            };
            // A backtrace puts the current folder before the name.
            if let Some(before) = translated.strip_suffix("./") {
                translated.truncate(before.len());
            }
            translated += origin;
            translated += without_column(rest);
        }
        translated
    }

    /// Where the bundle's line with this `number` came from.
    fn origin_of(&self, number: &str) -> Option<&str> {
        let index = number.parse::<usize>().ok()?.checked_sub(1)?;
        self.0.lines().nth(index).filter(|origin| !origin.is_empty())
    }
}

/// The digits that start `text`, and the rest.
fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()))
}

/// `text` without the `:9` that it may start with.
fn without_column(text: &str) -> &str {
    match text.strip_prefix(':').map(split_digits) {
        Some((column, rest)) if !column.is_empty() => rest,
        _ => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replaces_the_places_that_it_knows() {
        let map = SourceMap("\nsrc/a.rs:8\n".into());
        assert_eq!(
            map.translate(
                "at solution.rs:2:5: x [./solution.rs:2] solution.rs:1:1 solution.rs:9 solution.rs:"
            ),
            "at src/a.rs:8: x [src/a.rs:8] solution.rs:1:1 solution.rs:9 solution.rs:"
        );
    }
}
