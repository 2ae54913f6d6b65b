//! The fixes that rustc's migration lints suggest for a crate, as `cargo fix --edition` applies
//! them.

use crate::bundler::syntax::lexer::{self, Kind};
use crate::json::Json;
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// This lint's fix would also change what `stringify!(gen)` shows, so we leave `gen` to `respell`.
const KEYWORD_LINT: &str = "keyword_idents_2024";

/// The fixes for one crate, each made of some edits. They are a set, because rustc repeats a fix
/// for each call of a macro and for each build.
#[derive(Default)]
pub struct Fixes(BTreeSet<Vec<Edit>>);

/// New text for a span of a file.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Edit {
    /// A canonical path.
    file: PathBuf,
    start: Position,
    end: Position,
    text: String,
}

/// A place in a file. Both numbers start at 1, and a column counts characters.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    line: usize,
    column: usize,
}

impl Fixes {
    /// Takes in the JSON `messages` of a rustc that ran in `folder`.
    pub fn add(&mut self, messages: &str, folder: &Path) {
        let all = messages.lines().filter_map(Json::parse);
        self.0.extend(all.filter_map(|message| fix_for(&message, folder)));
    }

    /// Whether the crate needs no fix.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The file and the line at which each edit starts.
    pub fn changed_lines(&self) -> impl Iterator<Item = (&Path, usize)> {
        self.0.iter().flatten().map(|edit| (edit.file.as_path(), edit.start.line))
    }

    /// The `text` of `file` with its fixes. All of its code stays on the same lines.
    pub fn apply(&self, file: &Path, text: &str) -> String {
        let mut fixed = String::new();
        let mut copied = 0;
        for (span, new) in self.changes_in(file, text) {
            fixed += &text[copied..span.start];
            fixed += &on_one_line(new);
            copied = span.end;
            fixed.extend(text[span].matches('\n'));
        }
        fixed + &text[copied..]
    }

    /// The edits of one `file` as spans of its `text` with their new text, in order. A fix that
    /// overlaps an earlier one is left out whole, since half of it would not compile.
    fn changes_in(&self, file: &Path, text: &str) -> Vec<(Range<usize>, &str)> {
        let lines: Vec<&str> = text.split('\n').collect();
        let mut changes: Vec<(Range<usize>, &str)> = Vec::new();
        for fix in &self.0 {
            let edits = fix.iter().filter(|edit| edit.file == file);
            let own: Vec<_> = edits.filter_map(|edit| edit.change_in(text, &lines)).collect();
            let overlaps = |(span, _): &(Range<usize>, &str)| {
                changes.iter().any(|(other, _)| span.start < other.end && other.start < span.end)
            };
            if !own.iter().any(overlaps) {
                changes.extend(own);
            }
        }
        changes.sort_by_key(|(span, _)| (span.start, span.end));
        changes
    }
}

impl Position {
    /// The offset in bytes, in the text that has these `lines`.
    fn offset_in(self, lines: &[&str]) -> Option<usize> {
        let above: usize = lines.iter().take(self.line - 1).map(|line| line.len() + 1).sum();
        let before = lines.get(self.line - 1)?.chars().take(self.column - 1);
        Some(above + before.map(char::len_utf8).sum::<usize>())
    }
}

impl Edit {
    /// The span of `text` that it replaces, with the new text. `lines` are those of `text`.
    fn change_in(&self, text: &str, lines: &[&str]) -> Option<(Range<usize>, &str)> {
        let start = self.start.offset_in(lines)?;
        let end = self.end.offset_in(lines)?;
        // Rustc writes `::a::B<Trait>` out again to put `crate` before it. As a mere insertion,
        // that leaves room for the fix of `Trait`.
        Some(match self.text.strip_suffix(&text[start..end]) {
            Some(prefix) => (start..start, prefix),
            None => (start..end, &self.text),
        })
    }

    /// Reads a `span` of one of rustc's messages.
    fn read(span: &Json, folder: &Path) -> Option<Edit> {
        let number = |key: &str| span[key].as_count().filter(|&number| number > 0);
        Some(Edit {
            file: folder.join(span["file_name"].text()).canonicalize().ok()?,
            start: Position { line: number("line_start")?, column: number("column_start")? },
            end: Position { line: number("line_end")?, column: number("column_end")? },
            text: span["suggested_replacement"].text().into(),
        })
    }
}

/// The edits that answer one of rustc's messages, if we can rely on any.
fn fix_for(message: &Json, folder: &Path) -> Option<Vec<Edit>> {
    let lint = message["code"]["code"].text();
    if lint == KEYWORD_LINT {
        return None;
    }
    let primary = message["spans"].items().iter().find(|span| span["is_primary"].is_true())?;
    let span = Edit::read(primary, folder)?;

    let mut suggestions = message["children"].items().iter();
    let suggested = suggestions.find_map(|suggestion| sure_edits(suggestion, lint, folder));
    // Within a macro, rustc finds these but offers no fix.
    if suggested.is_none() && lint == "bare_trait_objects" {
        return Some(vec![Edit { end: span.start, text: "dyn ".into(), ..span }]);
    }
    suggested
}

/// The edits of a suggestion, if rustc is sure of it.
fn sure_edits(suggestion: &Json, lint: &str, folder: &Path) -> Option<Vec<Edit>> {
    let spans = suggestion["spans"].items();
    let is_sure = spans.first()?["suggestion_applicability"].as_str()? == "MachineApplicable";
    // This one changes only lifetimes, so it is right if it compiles.
    if !is_sure && lint != "impl_trait_overcaptures" {
        return None;
    }
    spans.iter().map(|span| Edit::read(span, folder)).collect()
}

/// `code` with a space for each run of blanks and each comment.
fn on_one_line(code: &str) -> String {
    let is_gap = |kind| matches!(kind, Kind::Blank | Kind::Comment);
    lexer::tokens(code).map(|(kind, token)| if is_gap(kind) { " " } else { token }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fix_is_applied_whole_or_not_at_all() {
        let edit = |start, end, text: &str| {
            let [start, end] = [start, end].map(|column| Position { line: 1, column });
            Edit { file: "a.rs".into(), start, end, text: text.into() }
        };
        let overlapping = vec![edit(2, 4, "("), edit(5, 5, ")")];
        let fixes = Fixes([vec![edit(1, 3, "x")], overlapping].into());
        assert_eq!(fixes.apply("a.rs".as_ref(), "abcd"), "xcd");
    }
}
