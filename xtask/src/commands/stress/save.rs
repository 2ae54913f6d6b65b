//! Keeps a failing input among the problem's cases.

use super::tester::Attempt;
use crate::error::Result;
use crate::judging::cases::{ANY_OUTPUT, Case, STRESS_PREFIX};
use crate::judging::{Task, Verdict};
use crate::{files, terminal};

const NO_ANSWER_NEEDED: &str =
    "This case needs no answer. It passes without a TLE, an MLE, a crash or an overflow.\n";

/// Saves a failure as a case, and replaces no file.
pub fn save(task: &Task, Attempt { recipe, input, answer, outcome, .. }: &Attempt) -> Result<()> {
    // Unless the answers differ, the brute force may have overflowed in the same way.
    let is_doubtful = outcome.has_overflowed() && outcome.verdict() != Verdict::WrongAnswer;
    let answer = if is_doubtful { None } else { answer.as_ref() };
    let (folder, generator) = (
        task.folder_for_new_cases(),
        recipe.generator.replace(|c: char| !c.is_alphanumeric(), "-"),
    );
    let mut name = format!("{STRESS_PREFIX}{generator}-{}-{}", recipe.size, recipe.seed);
    let (path, old_answer) = loop {
        let path = folder.join(format!("{name}.in"));
        let old_answer = Case::beside(&path, &folder).answer;
        // An older case of that name may hold another input, if the generator has changed.
        match files::read(&path) {
            Ok(old_input) if old_input == *input => break (path, old_answer),
            Err(_) if old_answer.is_none() => break (path, None),
            _ => name += "-b",
        }
    };
    match (answer, old_answer) {
        (None, _) => files::write(&path.with_extension(ANY_OUTPUT), NO_ANSWER_NEEDED)?,
        (Some(answer), None) => files::write(&path.with_extension("ans"), answer)?,
        (Some(answer), Some(kept)) if files::read(&kept)? != *answer => terminal::say(
            format_args!("kept {}, which is not the brute force's answer", files::shown(&kept)),
        ),
        (Some(_), Some(_)) => {}
    }
    files::write(&path, input)?;
    terminal::say(format_args!("saved as {}", files::shown(&path)));
    Ok(())
}
