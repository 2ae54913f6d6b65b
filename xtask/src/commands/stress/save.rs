//! Keeps a failing input among the problem's cases.

use super::attempt::Attempt;
use crate::error::Result;
use crate::judging::cases::{ANY_OUTPUT, Case, STRESS_PREFIX};
use crate::judging::{Task, Verdict};
use crate::{files, terminal};
use std::path::{Path, PathBuf};

const NO_ANSWER_NEEDED: &str =
    "This case needs no answer. It passes without a TLE, an MLE, a crash or an overflow.\n";

/// Saves a `failure` as a case, and replaces no file.
pub fn save(task: &Task, failure: &Attempt) -> Result<()> {
    let Attempt { input, answer, outcome, .. } = failure;
    // Unless the answers differ, the brute force may have overflowed in the same way.
    let may_be_wrong = outcome.has_overflowed() && outcome.verdict() != Verdict::WrongAnswer;
    let answer = if may_be_wrong { None } else { answer.as_ref() };

    let folder = task.folder_for_new_cases();
    let path = path_for(failure, &folder);
    match (answer, Case::beside(&path, &folder).answer) {
        (None, _) => files::write(&path.with_extension(ANY_OUTPUT), NO_ANSWER_NEEDED)?,
        (Some(answer), None) => files::write(&path.with_extension("ans"), answer)?,
        (Some(answer), Some(kept)) => {
            if files::read(&kept)? != *answer {
                let kept = files::shown(&kept);
                terminal::say(format_args!("kept {kept}, which is not the brute force's answer"));
            }
        }
    }
    files::write(&path, input)?;
    terminal::say(format_args!("saved as {}", files::shown(&path)));
    Ok(())
}

/// A path in `folder` for the input of a `failure`. It is free, or holds that input already.
fn path_for(failure: &Attempt, folder: &Path) -> PathBuf {
    let recipe = failure.recipe;
    let generator = recipe.generator.replace(|c: char| !c.is_alphanumeric(), "-");
    let mut name = format!("{STRESS_PREFIX}{generator}-{}-{}", recipe.size, recipe.seed);
    loop {
        let path = folder.join(format!("{name}.in"));
        // An older case of that name may hold another input, if the generator has changed.
        let is_usable = match files::read(&path) {
            Ok(old_input) => old_input == failure.input,
            Err(_) => Case::beside(&path, folder).answer.is_none(),
        };
        if is_usable {
            return path;
        }
        name += "-b";
    }
}
