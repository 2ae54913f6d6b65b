//! `cargo xtask judge`: the compiled bundle against saved cases.

mod groups;
mod judge_run;
mod preview;

use super::{BUILD_FLAGS, SUBMIT, build_options, given_name, size_limit, submit};
use crate::bundler::Options;
use crate::cli::{Args, Command, Flag, Names};
use crate::error::{Error, Result, fail};
use crate::files::{self, Scratch};
use crate::judging::cases::{self, Case};
use crate::judging::report::Extent;
use crate::judging::{Referee, Submission, Task};
use crate::project::settings::{BuildSettings, SubmitSettings, Table};
use crate::project::{CaseSource, Edition, Problem, Workspace};
use crate::terminal;
use judge_run::{JudgeRun, Listing, ReportOptions, Total};
use std::fmt::Display;
use std::time::Duration;

const CASES: Flag =
    Flag::new("--cases DIR", "Take the cases from DIR, which may be a Kattis package");
const CASE: Flag =
    Flag::new("--case NAME", "Run this case, and show all its output; may be repeated");
const FAIL_FAST: Flag = Flag::new("--fail-fast", "Stop at the first failure");
const DEBUG: Flag =
    Flag::new("--debug", "Use cargo's quick build, and show warnings, stderr and backtraces");

const TIME_LIMIT: Flag = Flag::new("--time-limit MS", "Use this time limit, in milliseconds");

/// The command, with its help.
pub const COMMAND: Command = Command {
    name: "judge",
    names: Names::AtMostOne,
    summary: "Run a problem's bundle on its cases, as a judge would",
    details: "Without NAME, the contest whose folder you are in, or else every problem. A case is\n\
              CASE.in with CASE.ans, in cases/NAME/ of a contest or in cases/ of a crate. Exits\n\
              with 0, and submits, only if every case is AC.",
    flags: &[&[CASES, CASE, FAIL_FAST, DEBUG, TIME_LIMIT, SUBMIT], BUILD_FLAGS],
    run,
};

fn run(args: &Args) -> Result<()> {
    let workspace = Workspace::current()?;
    let mut problems = match workspace.contest_at_hand().filter(|_| args.name().is_none()) {
        Some(contest) => contest,
        None => workspace.problems(given_name(args, &workspace).as_deref())?,
    };
    if !args.has(CASES) {
        pass_over_helpers(&mut problems);
    }
    if args.has(SUBMIT) && (problems.len() > 1 || args.has(CASE) || args.has(DEBUG)) {
        return Err(Error::Usage(
            "--submit takes one problem, and neither --case nor --debug".into(),
        ));
    }

    let mut failed = Vec::new();
    for &problem in &problems {
        let source = match args.path(CASES) {
            Some(path) if args.name().is_some() && problems.len() == 1 => {
                Some(CaseSource::Own(path))
            }
            path => path.map(CaseSource::Shared),
        };
        match judge_problem(problem, source, args) {
            Ok(Total::Differs | Total::Failed) => {}
            Ok(Total::Accepted | Total::AcceptedUnchecked) => continue,
            // One broken problem should not hide the verdicts on the others.
            Err(error) if problems.len() > 1 => {
                terminal::note(format_args!("{}: {error}", problem.label()))
            }
            Err(error) => return Err(error),
        }
        failed.push(problem.label());
        if args.has(FAIL_FAST) {
            break;
        }
    }
    if failed.is_empty() {
        return Ok(());
    }
    if problems.len() == 1 {
        return Err(Error::Told(1));
    }
    fail(format_args!("not accepted: {}", failed.join(", ")))
}

/// Takes out the programs that only serve others, such as a brute force in `slow.rs`. Unlike a
/// problem that `new` has made, such a program has no folder for cases.
fn pass_over_helpers(problems: &mut Vec<Problem>) {
    let is_helper = |problem: &Problem| {
        let has_no_folder = Task::of(*problem).is_ok_and(|task| !task.folder.path.exists());
        problem.is_in_contest()
            && has_no_folder
            && Table::judge(*problem).own_value("cases").is_none()
    };
    let (helpers, others): (Vec<Problem>, Vec<Problem>) =
        problems.iter().copied().partition(is_helper);
    if !others.is_empty() {
        for helper in helpers {
            terminal::note(format_args!(
                "note: {} has no cases, so it is passed over",
                helper.label()
            ));
        }
        *problems = others;
    }
}

/// Judges one problem on the cases of `source`, or else on its own.
fn judge_problem(problem: Problem, source: Option<CaseSource>, args: &Args) -> Result<Total> {
    let options = build_options(args, problem);
    if !args.has(DEBUG) {
        announce(problem, &options.settings);
    }
    let mut task = match source {
        Some(source) => Task::with_cases(problem, source)?,
        None => Task::of(problem)?,
    };
    if let Some(ms) = args.number(TIME_LIMIT, 1)? {
        task.limits.time = Duration::from_millis(ms.min(u32::MAX.into()));
    }
    build_and_judge(&task, &options, args)
}

/// Says which judge is imitated, if the problem's address names one.
fn announce(problem: Problem, settings: &BuildSettings) {
    let Some(judge) = settings.judge else { return };
    let mut details = Vec::new();
    if !settings.editions.is_empty() {
        let editions: Vec<String> = settings.editions.iter().map(Edition::to_string).collect();
        details.push(format!("edition {}", editions.join(" or ")));
    }
    details.extend(settings.compiler.cfg_flags());
    details.extend(settings.source_limit_bytes.map(|bytes| format!("up to {bytes} bytes")));
    terminal::note(format_args!(
        "{}: building as for {}: {}",
        problem.label(),
        judge.name,
        details.join(", ")
    ));
}

/// Builds the solution with these `options` and judges it. Then submits it, if that is asked for.
fn build_and_judge(task: &Task, options: &Options, args: &Args) -> Result<Total> {
    let problem = task.problem;
    let submit = args.has(SUBMIT).then(|| SubmitSettings::of(problem)).transpose()?;
    let mut cases = task.cases().map_err(|cause| without_cases(cause, problem, args))?;
    if args.has(CASE) {
        cases = args.texts(CASE).map(|name| cases::named(&cases, &name)).collect::<Result<_>>()?;
    }

    let scratch = Scratch::new(&problem.workspace.target_dir)?;
    let builder = task.builder(options, &scratch);
    let build_referee = || task.referee_with_own_kit(&options.features, &scratch);
    let (referee, submission) = if args.has(DEBUG) {
        (build_referee()?, Submission::of_debug_build(builder, task.limits)?)
    } else {
        preview::while_building(builder, task.limits, &cases, build_referee)?
    };

    let total = run_cases(task, cases, &submission, &referee, args)?;
    let Some(bundle) = submission.builds.bundle() else { return Ok(total) };
    let Some(submit) = submit else {
        size_limit::note_if_exceeded(bundle, options);
        return Ok(total);
    };
    let objection = match total {
        Total::Accepted => None,
        Total::AcceptedUnchecked => {
            Some("no output was checked against an answer; save a sample with its answer")
        }
        Total::Differs => Some(
            "an output is not the answer; if several are right, a checker can tell: \
             see docs/checkers.md",
        ),
        Total::Failed => Some("not every case is AC"),
    };
    if let Some(objection) = objection {
        return Err(declined(objection, problem, args));
    }
    if let Some(minifying) = size_limit::minified(bundle, options) {
        return build_and_judge(task, &minifying, args);
    }
    size_limit::check(bundle, options)?;
    submit::submit(problem, &bundle.text, &submit)?;
    Ok(total)
}

/// The error for cases that cannot be run. With `--submit`, it also names the way on.
fn without_cases(cause: Error, problem: Problem, args: &Args) -> Error {
    if args.has(SUBMIT) { declined(cause, problem, args) } else { cause }
}

/// The error for a bundle that is not submitted, with the command that submits it all the same.
fn declined(objection: impl Display, problem: Problem, args: &Args) -> Error {
    Error::Failed(format!(
        "not submitted: {objection}\nto submit it all the same: cargo xtask bundle {} --submit{}",
        problem.label(),
        args.repeated(BUILD_FLAGS)
    ))
}

/// Runs the `cases`, and prints the report.
fn run_cases(
    task: &Task,
    mut cases: Vec<Case>,
    submission: &Submission,
    referee: &Referee,
    args: &Args,
) -> Result<Total> {
    cases.retain(|case| referee.takes(case));
    if cases.is_empty() {
        let cause = format!(
            "no cases: a sample only shows a dialogue; save an input for the interactor as {}",
            files::shown(&task.folder.path.join("secret.in"))
        );
        return Err(without_cases(cause.into(), task.problem, args));
    }
    let report_options = ReportOptions {
        extent: if args.has(CASE) { Extent::Everything } else { Extent::Excerpts },
        shows_stderr: args.has(DEBUG),
        fails_fast: args.has(FAIL_FAST),
    };
    let mut judge_run = JudgeRun::new(submission, referee, report_options);

    let mut score = String::new();
    let mut ungrouped = &cases[..];
    if let Some(package) = task.package.as_ref().filter(|_| !args.has(CASE)) {
        score = groups::judge(package, &mut judge_run)?;
        // What `stress` has saved comes after the package's own cases.
        ungrouped = cases.get(package.data.cases().len()..).unwrap_or_default();
    }
    for case in ungrouped {
        judge_run.judge(case, Listing::Every)?;
    }
    Ok(judge_run.conclude(&task.problem.label(), cases.len(), &score))
}
