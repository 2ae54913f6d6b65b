//! Keeps a failing input among the problem's cases.

use super::tester::Attempt;
use crate::error::Result;
use crate::judging::cases::Case;
use crate::project::Problem;
use crate::{files, terminal};

/// Saves a failure as a case, and replaces no file.
pub fn save(problem: Problem, Attempt { recipe, input, answer, .. }: &Attempt) -> Result<()> {
    let (folder, generator) =
        (problem.cases().path, recipe.generator.replace(|c: char| !c.is_alphanumeric(), "-"));
    let mut name = format!("stress-{generator}-{}-{}", recipe.size, recipe.seed);
    let path = loop {
        let path = folder.join(format!("{name}.in"));
        let old_answer = Case::at(&path, &folder).and_then(|case| case.answer);
        // An older case of that name may hold another input, if the generator has changed.
        match (files::read(&path), old_answer) {
            (Ok(old), Some(kept)) if old == *input => {
                if files::read(&kept)? != *answer {
                    terminal::say(format_args!(
                        "kept {}, which is not the brute force's answer",
                        files::shown(&kept)
                    ));
                }
                break path;
            }
            (Ok(old), _) if old != *input => name += "-b",
            (Err(_), Some(_)) => name += "-b",
            _ => {
                files::interrupts::finishing(|| {
                    files::write(&path.with_extension("ans"), answer)?;
                    files::write(&path, input)
                })?;
                break path;
            }
        }
    };
    terminal::say(format_args!("saved as {}", files::shown(&path)));
    Ok(())
}
