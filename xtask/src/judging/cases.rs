//! Finds the cases in a folder.
//!
//! | Layout | Input | Answer |
//! |---|---|---|
//! | Most judges | `NAME.in` | `NAME.ans` or `NAME.out` |
//! | Polygon | `tests/01` | `tests/01.a` |
//! | CMS | `input/input0.txt` | `output/output0.txt` |
//! | Library Checker | `in/NAME.in` | `out/NAME.out` |
//! | AtCoder | `in/NAME.txt` | `out/NAME.txt` |

use crate::error::{Context, Result, fail};
use crate::files::{self, shown};
use crate::project::{CaseFolder, LAYOUT_FOLDERS, library_checker};
use crate::terminal;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// A file with this extension beside an input says that the case needs no answer. It
/// passes if the solution keeps the limits, does not crash, and does not overflow.
pub const ANY_OUTPUT: &str = "any";
/// A file with this extension says that the case shows a dialogue, so no interactor gets it.
pub const TRANSCRIPT: &str = "transcript";

#[derive(Clone)]
pub struct Case {
    /// Its path within the folder, without the extension.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// For a Kattis validator.
    pub flags: Vec<String>,
}

/// What a referee needs to know of a case.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub input: &'a Path,
    pub answer: Option<&'a Path>,
    /// For a Kattis validator.
    pub flags: &'a [String],
    /// Even a long dialogue is to be recorded, though that slows it.
    pub records_all: bool,
    /// See [`ANY_OUTPUT`].
    pub needs_no_answer: bool,
}

impl Case {
    /// The case whose input is `path`, if it is one, named from `folder` on.
    pub fn at(path: &Path, folder: &Path) -> Option<Case> {
        let (name, parent) = (files::name(path), path.parent()?);
        let is_number =
            |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let has_extension =
            |wanted| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted));
        let with_endings =
            |path: &Path| ["ans", "out", "ANS", "OUT"].map(|ending| path.with_extension(ending));
        let mut answers = Vec::new();
        if has_extension("in") {
            answers.extend(with_endings(path));
        } else if is_number(name)
            && (parent.ends_with("tests") || path.with_extension("a").is_file())
        {
            answers.push(path.with_extension("a"));
        }
        if let Some(rest) =
            files::name(parent).strip_prefix("in").filter(|rest| ["", "put"].contains(rest))
        {
            let outputs = parent.with_file_name(format!("out{rest}"));
            let twins = [outputs.join(name), outputs.join(name.replacen("input", "output", 1))];
            let cms_number = name.strip_prefix("input").and_then(|rest| rest.strip_suffix(".txt"));
            if has_extension("in")
                || has_extension("txt") && rest.is_empty()
                || cms_number.is_some_and(is_number)
                || twins.iter().any(|twin| twin.is_file()) && !name.starts_with('.')
            {
                answers.extend(with_endings(&twins[0]).into_iter().chain(twins));
            }
        }
        answers.first()?;
        let name = name_within(&path.with_extension(""), folder);
        let answer = answers.into_iter().find(|answer| answer.symlink_metadata().is_ok());
        Some(Case { name, input: path.into(), answer, flags: Vec::new() })
    }

    pub fn is_transcript(&self) -> bool {
        self.input.with_extension(TRANSCRIPT).is_file()
    }

    pub fn trial(&self) -> Trial<'_> {
        let (input, answer, flags) = (&self.input, self.answer.as_deref(), &self.flags);
        let needs_no_answer = input.with_extension(ANY_OUTPUT).is_file();
        Trial { input, answer, flags, records_all: false, needs_no_answer }
    }
}

/// `path` relative to `folder`, with `/` on every system, and safe to print.
pub fn name_within(path: &Path, folder: &Path) -> String {
    let parts = path.strip_prefix(folder).unwrap_or(path).iter();
    terminal::printable(&Vec::from_iter(parts.map(|part| part.to_string_lossy())).join("/"))
}

/// The cases in a folder and below it, with 2 before 10. There is at least one.
pub fn find(CaseFolder { path: folder, is_shared }: &CaseFolder) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    if let Err(cause) = collect(folder, folder, &mut HashSet::new(), &mut cases) {
        return fail(format_args!("no cases: {cause}"));
    }
    let top_of = |case: &Case| case.name.split_once('/').map(|(top, _)| top.to_string());
    if *is_shared {
        cases.retain(|case| top_of(case).is_none_or(|top| LAYOUT_FOLDERS.contains(&&*top)));
    }
    if folder.join("problem.xml").is_file() {
        terminal::warn(format_args!(
            "{} is not read, so set its checker and its limits in Cargo.toml",
            shown(&folder.join("problem.xml"))
        ));
        // Polygon keeps the tests of its own checker in the same layout.
        cases.retain(|case| {
            top_of(case)
                .is_none_or(|top| !["files", "statements", "statement-sections"].contains(&&*top))
        });
    }
    if cases.is_empty() {
        let missing = if library_checker::is_problem(folder) {
            "in/ yet; the repository's generate.py makes it"
        } else if *is_shared {
            "file that ends in .in outside the folders of other problems"
        } else {
            "file that ends in .in"
        };
        return fail(format_args!("no cases: {} has no {missing}", shown(folder)));
    }
    cases.sort_by_cached_key(|case| natural_key(&case.name));
    Ok(cases)
}

fn collect(
    folder: &Path,
    top: &Path,
    seen: &mut HashSet<PathBuf>,
    cases: &mut Vec<Case>,
) -> Result<()> {
    // Links can lead in a circle.
    if seen.insert(folder.canonicalize().context(format_args!("cannot read {}", shown(folder)))?) {
        for path in files::list(folder)? {
            if path.ends_with("gen") && library_checker::is_problem(folder) {
                // These are the sources of inputs, though some end in `.in`.
            } else if path.is_dir() {
                collect(&path, top, seen, cases)?;
            } else {
                cases.extend(Case::at(&path, top));
            }
        }
    }
    Ok(())
}

/// Sorts runs of digits by their value, and a folder's contents together.
fn natural_key(name: &str) -> Vec<Vec<u8>> {
    const LONGEST_NUMBER: usize = 40;
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    let key_of = |run: &[u8]| match run {
        b"/" => Vec::new(),
        [b'0'..=b'9', ..] => [&vec![b'0'; LONGEST_NUMBER.saturating_sub(run.len())], run].concat(),
        _ => run.into(),
    };
    runs.map(key_of).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_sort_by_their_value() {
        let sorted = ["1", "2", "010", "11", "a", "a/9", "a/10", "a-2", "a-10", "a1"];
        assert!(sorted.is_sorted_by_key(|name| super::natural_key(name)));
    }
}
