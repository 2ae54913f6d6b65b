//! Finds the cases in a folder.
//!
//! | Layout | Input | Answer |
//! |---|---|---|
//! | Most judges | `NAME.in` | `NAME.ans` or `NAME.out` |
//! | Polygon | `tests/01` | `tests/01.a` |
//! | CMS | `input/input0.txt` | `output/output0.txt` |

use crate::error::{Context, Result, fail};
use crate::files::{self, shown};
use crate::terminal;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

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
}

impl Case {
    /// The case whose input is `path`, if it is one, named from `folder` on.
    pub fn at(path: &Path, folder: &Path) -> Option<Case> {
        let (name, parent) = (files::name(path), path.parent()?);
        let is_number =
            |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let cms_number = name.strip_prefix("input").and_then(|rest| rest.strip_suffix(".txt"));
        let answers = if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("in")) {
            ["ans", "out", "ANS", "OUT"].map(|extension| path.with_extension(extension)).into()
        } else if is_number(name)
            && (parent.ends_with("tests") || path.with_extension("a").is_file())
        {
            vec![path.with_extension("a")]
        } else {
            let number = cms_number.filter(|it| is_number(it) && parent.ends_with("input"))?;
            vec![parent.with_file_name("output").join(format!("output{number}.txt"))]
        };
        let parts = path.strip_prefix(folder).unwrap_or(path).with_extension("");
        let name = Vec::from_iter(parts.iter().map(|part| part.to_string_lossy())).join("/");
        let answer = answers.into_iter().find(|answer| answer.symlink_metadata().is_ok());
        Some(Case {
            name: terminal::printable(&name),
            input: path.into(),
            answer,
            flags: Vec::new(),
        })
    }

    pub fn trial(&self) -> Trial<'_> {
        Trial { input: &self.input, answer: self.answer.as_deref(), flags: &self.flags }
    }
}

/// The cases in `folder` and below it, with 2 before 10. Never none.
pub fn find(folder: &Path) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    if let Err(cause) = collect(folder, folder, &mut HashSet::new(), &mut cases) {
        return fail(format_args!("no cases: {cause}"));
    } else if cases.is_empty() {
        return fail(format_args!("no cases: {} has no file that ends in .in", shown(folder)));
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
            if path.is_dir() {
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
