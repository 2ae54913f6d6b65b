//! `cargo xtask judge`: the compiled bundle against saved cases.

use crate::cli::{Args, Command};
use crate::error::{Error, Result, fail};
use crate::files;
use crate::judging::cases;
use crate::judging::submission::Submission;
use crate::project::{Problem, Workspace};
use crate::terminal::{self, indent, megabytes, paint};
use std::path::Path;

pub const COMMAND: Command = Command {
    name: "judge",
    operand: "[NAME]",
    summary: "Run a problem's bundle on its cases, as a judge would",
    details: "Without NAME, every problem. A case is CASE.in with CASE.ans or CASE.out, in the\n\
              crate's cases/ folder or below it. Exits 0 only if every case is AC.",
    flags: &[("--cases DIR", "Take the cases from DIR instead")],
    run,
};

fn run(args: &Args) -> Result<()> {
    let workspace = Workspace::current()?;
    let problems = workspace.problems(args.name.as_deref())?;
    let mut failed = Vec::new();
    for &problem in &problems {
        let folder = match args.path("--cases") {
            Some(folder) if args.name.is_some() => folder,
            Some(folder) => problem.own_part_of(folder),
            None => problem.cases(),
        };
        match judge(&workspace, problem, &folder) {
            Ok(true) => continue,
            Ok(false) => {}
            // One broken problem should not hide the verdicts on the others.
            Err(Error::Failed(message)) if problems.len() > 1 => {
                terminal::note(format_args!("{}: {message}", problem.name))
            }
            Err(error) => return Err(error),
        }
        failed.push(problem.name);
    }
    if failed.is_empty() {
        Ok(())
    } else {
        fail(format_args!("not accepted: {}", failed.join(", ")))
    }
}

/// Returns whether every case is AC.
fn judge(workspace: &Workspace, problem: Problem, folder: &Path) -> Result<bool> {
    let cases = cases::find(folder)?;
    let submission = Submission::build(workspace, problem)?;
    let mut accepted = 0;
    for case in &cases {
        terminal::progress(format_args!("running {}", case.name));
        let (run, fault) = submission.judge(&case.input, &files::read(&case.answer)?)?;
        let verdict = paint(
            format_args!("{:<3}", fault.as_ref().map_or("AC", |f| f.verdict)),
            fault.is_none(),
        );
        let (millis, memory) = (run.time.as_secs_f64() * 1e3, megabytes(run.memory));
        terminal::say(format_args!("{verdict} {millis:>7.1} ms {memory:>9}  {}", case.name));
        match fault {
            Some(fault) => terminal::say(indent(&fault.details)),
            None => accepted += 1,
        }
    }
    let summary = format!("{}: {accepted} of {} AC", problem.name, cases.len());
    terminal::say(paint(summary, accepted == cases.len()));
    Ok(accepted == cases.len())
}
