//! Finds the cases in a folder.

use crate::error::{Context, Result, fail};
use crate::files::shown;
use crate::terminal;
use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

pub struct Case {
    /// Its path within the folder, without the extension.
    pub name: String,
    pub input: PathBuf,
    pub answer: PathBuf,
}

/// The cases in `folder` and below it, by name. Never none.
pub fn find(folder: &Path) -> Result<Vec<Case>> {
    let mut inputs = Vec::new();
    collect(folder, &mut HashSet::new(), &mut inputs)
        .context(format_args!("no cases: cannot read {}", shown(folder)))?;
    if inputs.is_empty() {
        return fail(format_args!("no cases: {} has no file that ends in .in", shown(folder)));
    }
    inputs.sort();
    let pair = |input: PathBuf| {
        let answers = ["ans", "out", "ANS", "OUT"].map(|extension| input.with_extension(extension));
        let Some(answer) = answers.into_iter().find(|answer| answer.is_file()) else {
            return fail(format_args!(
                "{} has no answer: expected a .ans or .out file beside it",
                shown(&input)
            ));
        };
        let name = input.strip_prefix(folder).unwrap_or(&input).with_extension("");
        Ok(Case { name: terminal::printable(&name.to_string_lossy()), input, answer })
    };
    inputs.into_iter().map(pair).collect()
}

fn collect(
    folder: &Path,
    seen: &mut HashSet<PathBuf>,
    inputs: &mut Vec<PathBuf>,
) -> io::Result<()> {
    // Links can lead in a circle.
    if !seen.insert(folder.canonicalize()?) {
        return Ok(());
    }
    for entry in folder.read_dir()? {
        let entry = entry?;
        let path = entry.path();
        // macOS leaves a `._NAME.in` beside each file that it zips.
        if entry.file_name().as_encoded_bytes().starts_with(b"._") {
            continue;
        } else if path.is_dir() {
            collect(&path, seen, inputs)?;
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("in")) {
            inputs.push(path);
        }
    }
    Ok(())
}
