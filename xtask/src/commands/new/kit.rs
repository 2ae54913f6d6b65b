//! `new --testkit`: adds a test kit to a contest's problem, from a template. A kit has the
//! generator and the brute force or interactor that `stress` runs.

use super::change::Change;
use super::scaffold::fill;
use crate::error::{Result, fail};
use crate::files::{self, shown};
use crate::judging::Task;
use crate::judging::cases::{TRANSCRIPT, TRANSCRIPT_NOTE};
use std::path::Path;

const USUAL: &str = include_str!("../../../template/contest/testkit.rs");
const INTERACTIVE: &str = include_str!("../../../template/contest/interactive-testkit.rs");

/// Adds a test kit to the problem `name` of `contest`. For a dialogue, it has an interactor.
pub fn add(change: &mut Change, contest: &str, name: &str) -> Result<()> {
    let full_name = format!("{contest}/{name}");
    let problem = change.workspace.problem(Some(&full_name), "one problem")?;
    if problem.kit().is_some() {
        return fail(format_args!("the test kit of `{full_name}` already exists"));
    }
    let task = Task::of(problem)?;
    let is_dialogue = task.is_interactive()
        || files::read_text(&problem.target.root)?.contains("common_io::interact(");
    let needs_interactor = is_dialogue && !task.has_interactor();
    let path = problem.package.folder().join("examples").join(problem.kit_name() + ".rs");
    let cases = task.folder_for_new_cases();
    let template = if needs_interactor { INTERACTIVE } else { USUAL };
    change.add_file(&path, &fill(template, &full_name))?;
    change.tell(format!("created {}; try it with: cargo xtask stress {full_name}", shown(&path)));
    if needs_interactor {
        prepare_cases_for_interactor(change, &cases)?;
    }
    Ok(())
}

/// A sample of a dialogue is no input for an interactor, so this marks those in `folder`, and adds
/// a case that is.
fn prepare_cases_for_interactor(change: &mut Change, folder: &Path) -> Result<()> {
    for case in files::list(folder).unwrap_or_default() {
        if files::name(&case).starts_with("sample") && case.extension() == Some("ans".as_ref()) {
            mark_as_transcript(change, &case)?;
        }
    }
    let secret = folder.join("secret.in");
    if !secret.exists() {
        change.add_file(&secret, "7\n")?;
        change.tell(format!("created {}, an input for its interactor", shown(&secret)));
    }
    Ok(())
}

/// Marks a `case` as one that only shows a dialogue. The path may be that of any of its files.
pub fn mark_as_transcript(change: &mut Change, case: &Path) -> Result<()> {
    let marker = case.with_extension(TRANSCRIPT);
    if marker.exists() {
        return Ok(());
    }
    change.add_file(&marker, TRANSCRIPT_NOTE)
}
