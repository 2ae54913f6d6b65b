//! `run --save`: keeps an input as a case. Its answer is left to the user, since the program's
//! output may be just what is wrong.

use crate::error::{Context, Error, Result, fail};
use crate::files::{self, shown};
use crate::judging::Task;
use crate::judging::cases::{self, Case, TRANSCRIPT, TRANSCRIPT_NOTE};
use crate::terminal;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

const END_OF_INPUT: &str = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };

/// A case that is not saved yet.
pub struct NewCase {
    /// Where its input is to go.
    path: PathBuf,
    /// What the solution reads is one side of a dialogue, and no input for an interactor.
    is_transcript: bool,
}

impl NewCase {
    /// The case with this `name`. Fails if the problem has such a case already.
    pub fn named(name: &str, task: &Task) -> Result<NewCase> {
        let name = name.strip_suffix(".in").unwrap_or(name);
        if !files::is_plain_name(name) || name.starts_with(['.', '-']) {
            let name = terminal::printable(name);
            return Err(Error::Usage(format!(
                "--save needs a name without a folder, such as `mine`, found `{name}`"
            )));
        }
        let path = task.path_for_new_case(name);
        check_free(&path)?;
        if let Ok(case) = cases::named(&task.cases().unwrap_or_default(), name) {
            check_free(&case.input)?;
        }
        Ok(NewCase { path, is_transcript: task.is_interactive() })
    }

    /// Saves the `file`, or else all of standard input, and returns the path of the copy. That is
    /// done before the program runs, so a crash or an endless loop loses nothing.
    pub fn save(self, file: Option<&Path>) -> Result<PathBuf> {
        let NewCase { path, is_transcript } = self;
        let input = match file {
            Some(file) => files::read(file)?,
            None => read_standard_input()?,
        };
        if input.is_empty() {
            return fail("the input is empty, so no case is saved");
        }
        // Typing may have taken a while.
        check_free(&path)?;
        if is_transcript {
            files::write(&path.with_extension(TRANSCRIPT), TRANSCRIPT_NOTE)?;
        }
        files::write(&path, input)?;

        let answer = match Case::beside(&path, Path::new("")).answer {
            Some(answer) => format!("{} is its answer already", shown(&answer)),
            None => format!("write its answer in {}", shown(&path.with_extension("ans"))),
        };
        terminal::note(format_args!("saved {}; {answer}", shown(&path)));
        Ok(path)
    }
}

fn check_free(path: &Path) -> Result<()> {
    if path.symlink_metadata().is_ok() {
        return fail(format_args!("{} exists already; give --save another name", shown(path)));
    }
    Ok(())
}

fn read_standard_input() -> Result<Vec<u8>> {
    if io::stdin().is_terminal() {
        terminal::note(format_args!("type the input, and then {END_OF_INPUT} on an empty line"));
    }
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input).context("cannot read standard input")?;
    Ok(input)
}
