//! Where each line of a bundle came from, so that `panicked at solution.rs:212:9`
//! can be shown as `panicked at src/solve.rs:8`.

use crate::bundler::rustc::SOURCE_NAME;
use crate::bundler::syntax::print::Printed;

/// For each line of the bundle, a line with `file:line`, or an empty one.
#[derive(Clone, Default)]
pub struct SourceMap(pub String);

impl SourceMap {
    pub fn of(printed: &Printed) -> SourceMap {
        let lines = printed.line_origins().into_iter();
        SourceMap(
            lines.map(|place| place.map_or("\n".into(), |place| format!("{place}\n"))).collect(),
        )
    }

    /// `text` with each place in the bundle replaced by its origin.
    pub fn translate(&self, text: &str) -> String {
        let marker = format!("{SOURCE_NAME}:");
        let mut parts = text.split(&marker);
        let mut translated = parts.next().unwrap_or_default().to_string();
        for part in parts {
            let digits_len = |text: &str| {
                text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit()).len()
            };
            let (line, rest) = part.split_at(digits_len(part));
            let column = rest.strip_prefix(':').map(digits_len).filter(|&len| len > 0);
            match line
                .parse::<usize>()
                .ok()
                .and_then(|line| self.0.lines().nth(line.checked_sub(1)?))
            {
                Some(origin) if !origin.is_empty() => {
                    // A backtrace puts the current folder before the name.
                    translated
                        .truncate(translated.strip_suffix("./").map_or(translated.len(), str::len));
                    translated.extend([origin, &rest[column.map_or(0, |len| len + 1)..]]);
                }
                _ => translated.extend([&marker, part]),
            }
        }
        translated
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
