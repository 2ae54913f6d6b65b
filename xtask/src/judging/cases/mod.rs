//! Finds the cases in a folder. `pairing` says which files are inputs, and which their answers.

mod pairing;

use crate::error::{Context, Error, Result, fail};
use crate::files::{self, shown};
use crate::process::dialogue::Recording;
use crate::project::{CaseFolder, library_checker};
use crate::{spelling, terminal};
use pairing::Role;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// How the name of a case starts that `stress` has saved.
pub const STRESS_PREFIX: &str = "stress-";
/// The folders of a Polygon package that hold the tests of its checker and the like.
const POLYGONS_OWN_FOLDERS: [&str; 3] = ["files/", "statements/", "statement-sections/"];

/// A file with this extension beside an input says that the case needs no answer. It
/// passes if the solution keeps the limits, does not crash, and does not overflow.
pub const ANY_OUTPUT: &str = "any";
/// A file with this extension says that the case shows a dialogue, so no interactor gets it.
pub const TRANSCRIPT: &str = "transcript";
/// What such a file says to whoever opens it.
pub const TRANSCRIPT_NOTE: &str =
    "This case shows a dialogue, so no interactor gets it as its input.\n";

/// A saved input, with its answer if it has one.
#[derive(Clone)]
pub struct Case {
    /// Its path within the folder, without the extension.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// For a Kattis validator.
    pub flags: Vec<String>,
}

/// What is needed to judge one run: the files and flags of a saved case, or of a generated input.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub input: &'a Path,
    pub answer: Option<&'a Path>,
    /// For a Kattis validator.
    pub flags: &'a [String],
    pub recording: Recording,
    /// It may pass without an answer, as with [`ANY_OUTPUT`].
    pub needs_no_answer: bool,
}

impl Case {
    /// The case of a `NAME.in` at `input`, with the `NAME.ans` or `NAME.out` beside it. It is
    /// named from `folder` on.
    pub fn beside(input: &Path, folder: &Path) -> Case {
        let answers = ["ans", "out", "ANS", "OUT"].map(|extension| input.with_extension(extension));
        Case {
            name: name_within(&input.with_extension(""), folder),
            input: input.into(),
            answer: answers.into_iter().find(|answer| answer.symlink_metadata().is_ok()),
            flags: Vec::new(),
        }
    }

    /// Whether it is marked as a [`TRANSCRIPT`].
    pub fn is_transcript(&self) -> bool {
        self.input.with_extension(TRANSCRIPT).is_file()
    }

    /// The case as a referee takes it.
    pub fn trial(&self) -> Trial<'_> {
        Trial {
            input: &self.input,
            answer: self.answer.as_deref(),
            flags: &self.flags,
            recording: Recording::IfShort,
            needs_no_answer: self.input.with_extension(ANY_OUTPUT).is_file(),
        }
    }
}

/// The one of `cases` that has this `name`, or whose input has this path.
pub fn named(cases: &[Case], name: &str) -> Result<Case> {
    let stem = name.strip_suffix(".in").unwrap_or(name);
    let path = Path::new(name).canonicalize().ok();
    let by_name = cases.iter().find(|case| case.name == name || case.name == stem);
    let by_path =
        || cases.iter().find(|case| path.is_some() && case.input.canonicalize().ok() == path);
    by_name.or_else(by_path).cloned().ok_or_else(|| {
        let hint = spelling::hint(name, cases.iter().map(|case| case.name.as_str()));
        Error::Usage(format!("no case `{name}`{hint}"))
    })
}

/// `path` relative to `folder`, with `/` on every system, and safe to print.
pub fn name_within(path: &Path, folder: &Path) -> String {
    let parts = path.strip_prefix(folder).unwrap_or(path).iter();
    let parts: Vec<_> = parts.map(|part| part.to_string_lossy()).collect();
    terminal::printable(&parts.join("/"))
}

/// The cases in a folder and below it, with 2 before 10. There is at least one.
pub fn find(folder: &CaseFolder) -> Result<Vec<Case>> {
    if folder.path.is_file() {
        return fail(format_args!(
            "no cases: {} is a file; if it is an archive, unpack it and name the folder",
            shown(&folder.path)
        ));
    }
    let mut paths = Vec::new();
    if let Err(cause) = collect_files(&folder.path, &mut HashSet::new(), &mut paths) {
        return fail(format_args!("no cases: {cause}"));
    }
    paths.retain(|path| folder.owns(&name_within(path, &folder.path)));
    let polygons_settings = folder.path.join("problem.xml");
    if polygons_settings.is_file() {
        terminal::warn(format_args!(
            "{} is not read, so set its checker and its limits in Cargo.toml",
            shown(&polygons_settings)
        ));
        paths.retain(|path| {
            !POLYGONS_OWN_FOLDERS.iter().any(|own| path.starts_with(folder.path.join(own)))
        });
    }

    let mut cases = pair_up(&paths, &folder.path);
    if cases.is_empty() {
        let missing = if library_checker::is_problem(&folder.path) {
            "in/ yet; the repository's generate.py makes it"
        } else if folder.is_shared {
            "input such as 1.in outside the folders of other problems"
        } else {
            "input such as 1.in"
        };
        return fail(format_args!("no cases: {} has no {missing}", shown(&folder.path)));
    }
    cases.sort_by_cached_key(|case| natural_key(&case.name));
    Ok(cases)
}

/// The cases among the files at `paths`. Warns of each half of one that is left over.
fn pair_up(paths: &[PathBuf], folder: &Path) -> Vec<Case> {
    let names: Vec<String> = paths.iter().map(|path| name_within(path, folder)).collect();
    let pairing = pairing::pair(&names);
    for &(file, role) in &pairing.left_over {
        match role {
            Role::Answer => warn_of_lone_answer(&paths[file]),
            Role::Input => terminal::warn(format_args!(
                "{} looks like an input, but is not run; name it and its answer like 1.in and 1.ans",
                shown(&paths[file])
            )),
        }
    }

    let mut cases = Vec::new();
    for (input, answers) in pairing.cases {
        if let [used, unused, ..] = answers[..] {
            terminal::warn(format_args!(
                "{} has two answers; {} is used, and {} is not",
                shown(&paths[input]),
                names[used],
                names[unused]
            ));
        }
        cases.push(Case {
            name: pairing::case_name(&names[input]).into(),
            input: paths[input].clone(),
            answer: answers.first().map(|&answer| paths[answer].clone()),
            flags: Vec::new(),
        });
    }
    cases
}

/// Says that the answer at `path` is part of no case.
pub fn warn_of_lone_answer(path: &Path) {
    terminal::warn(format_args!("{} looks like an answer, but has no input", shown(path)));
}

/// Adds the files in `folder` and below it to `paths`.
fn collect_files(
    folder: &Path,
    visited: &mut HashSet<PathBuf>,
    paths: &mut Vec<PathBuf>,
) -> Result<()> {
    // Links can lead in a circle.
    let real = folder.canonicalize().context(format_args!("cannot read {}", shown(folder)))?;
    if !visited.insert(real) {
        return Ok(());
    }
    for path in files::list(folder)? {
        // Library Checker keeps the sources of its inputs there, and some end in `.in`.
        let holds_sources = path.ends_with("gen") && library_checker::is_problem(folder);
        let is_hidden = files::name(&path).starts_with('.');
        if !path.is_dir() {
            paths.push(path);
        } else if !holds_sources && !is_hidden {
            collect_files(&path, visited, paths)?;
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
