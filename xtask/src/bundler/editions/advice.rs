//! What rustc's migration lints say about a crate: the fixes that `cargo fix --edition`
//! would apply.

use crate::bundler::syntax::lexer::{self, Kind};
use crate::json::Json;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// This lint's fix would also change what `stringify!(gen)` shows, so we leave `gen` to `respell`.
const KEYWORD_LINT: &str = "keyword_idents_2024";

/// All paths in it are canonical.
#[derive(Default)]
pub struct Advice {
    /// A set, because rustc repeats a fix for each call of a macro and for each build.
    fixes: BTreeSet<Vec<Edit>>,
}

/// A file, and a line of it.
pub type Line = (PathBuf, usize);
/// A line and a column, both from 1.
type Position = (usize, usize);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Edit {
    file: PathBuf,
    start: Position,
    end: Position,
    text: String,
}

impl Advice {
    /// Takes in the JSON `messages` of a rustc that ran in `folder`.
    pub fn add(&mut self, messages: &str, folder: &Path) {
        for message in messages.lines().filter_map(Json::parse) {
            let lint = message["code"]["code"].text();
            let mut suggestions = message["children"].items().iter();
            let primary = message["spans"].items().iter().find(|span| span["is_primary"].is_true());
            let Some(place) = primary.and_then(|span| Edit::read(span, folder)) else { continue };
            match suggestions.find_map(|suggestion| sure_edits(suggestion, lint, folder)) {
                Some(_) if lint == KEYWORD_LINT => {}
                Some(edits) => _ = self.fixes.insert(edits),
                // Within a macro, rustc finds these but offers no fix.
                None if lint == "bare_trait_objects" => {
                    self.fixes.insert(vec![Edit {
                        end: place.start,
                        text: "dyn ".into(),
                        ..place
                    }]);
                }
                None => {}
            }
        }
    }

    pub fn fixed_lines(&self) -> BTreeSet<Line> {
        self.fixes.iter().flatten().map(|edit| (edit.file.clone(), edit.start.0)).collect()
    }

    /// The `text` of `file` with its fixes. All of its code stays on the same lines.
    pub fn apply(&self, file: &Path, text: &str) -> String {
        let lines = Vec::from_iter(text.split('\n'));
        let offset = |(line, column): Position| {
            let above: usize = lines.iter().take(line - 1).map(|line| line.len() + 1).sum();
            let before = lines.get(line - 1)?.chars().take(column - 1);
            Some(above + before.map(char::len_utf8).sum::<usize>())
        };
        let mut changes = Vec::new();
        for edit in self.fixes.iter().flatten().filter(|edit| edit.file == file) {
            let (Some(start), Some(end)) = (offset(edit.start), offset(edit.end)) else { continue };
            // Rustc writes `::a::B<Trait>` out again to put `crate` before it. As a mere
            // insertion, that leaves room for the fix of `Trait`.
            changes.push(match edit.text.strip_suffix(&text[start..end]) {
                Some(prefix) => (start, start, prefix),
                None => (start, end, &*edit.text),
            });
        }
        changes.sort_by_key(|&(start, end, _)| (start, end));
        let (mut fixed, mut copied) = (String::new(), 0);
        for (start, end, new) in changes {
            if start >= copied {
                fixed += &text[copied..start];
                fixed += &on_one_line(new);
                fixed.extend(text[start..end].matches('\n'));
                copied = end;
            }
        }
        fixed + &text[copied..]
    }
}

impl Edit {
    fn read(span: &Json, folder: &Path) -> Option<Edit> {
        let number = |key: &str| span[key].as_count().filter(|&number| number > 0);
        Some(Edit {
            file: folder.join(span["file_name"].text()).canonicalize().ok()?,
            start: (number("line_start")?, number("column_start")?),
            end: (number("line_end")?, number("column_end")?),
            text: span["suggested_replacement"].text().into(),
        })
    }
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

fn on_one_line(code: &str) -> String {
    let is_gap = |kind| matches!(kind, Kind::Blank | Kind::Comment);
    lexer::tokens(code).map(|(kind, token)| if is_gap(kind) { " " } else { token }).collect()
}
