//! `cargo xtask judge`: the compiled bundle against saved cases.

mod groups;
mod judge_run;
mod preview;
mod submit;

use super::{BUILD_FLAGS, build_options, limits, size_limit};
use crate::bundler::Options;
use crate::cli::{Args, Command, Flag, Names};
use crate::error::{Error, Result, fail};
use crate::files::{self, Scratch};
use crate::judging::cases::{self, Case};
use crate::judging::package::Package;
use crate::judging::report::Extent;
use crate::judging::testkit::Testkit;
use crate::judging::{Builder, Referee, Submission};
use crate::project::settings::{BuildSettings, JudgeSettings, SubmitSettings};
use crate::project::{CaseFolder, Edition, Problem, Workspace, library_checker};
use crate::{spelling, terminal};
use judge_run::{JudgeRun, ReportOptions};
use std::path::Path;
use std::time::Duration;

const CASES: Flag =
    Flag::new("--cases DIR", "Take the cases from DIR, which may be a Kattis package");
const CASE: Flag =
    Flag::new("--case NAME", "Run this case, and show all its output; may be repeated");
const FAIL_FAST: Flag = Flag::new("--fail-fast", "Stop at the first failure");
const DEBUG: Flag =
    Flag::new("--debug", "Use cargo's quick build, and show warnings, stderr and backtraces");

const TIME_LIMIT: Flag = Flag::new("--time-limit MS", "Use this time limit, in milliseconds");
const SUBMIT: Flag =
    Flag::new("--submit", "If every case is AC, hand the bundle to the `submit` program");

pub const COMMAND: Command = Command {
    name: "judge",
    names: Names::AtMostOne,
    summary: "Run a problem's bundle on its cases, as a judge would",
    details: "Without NAME, every problem. A case is CASE.in with CASE.ans or CASE.out, in the\n\
              crate's cases/ folder or below it. Exits 0 only if every case is AC.",
    flags: &[&[CASES, CASE, FAIL_FAST, DEBUG, TIME_LIMIT, SUBMIT], BUILD_FLAGS],
    run,
};

fn run(args: &Args) -> Result<()> {
    let workspace = Workspace::current()?;
    let problems = workspace.problems(args.name())?;
    if args.has(SUBMIT) && (problems.len() > 1 || args.has(CASE) || args.has(DEBUG)) {
        return Err(Error::Usage(
            "--submit takes one problem, and neither --case nor --debug".into(),
        ));
    }
    let mut failed = Vec::new();
    for &problem in &problems {
        let folder = args.path(CASES).map(|path| match (args.name(), problems.len()) {
            (Some(_), 1) => CaseFolder {
                path: library_checker::find(&path, problem.name).unwrap_or(path),
                is_shared: false,
            },
            _ => problem.own_part_of(path),
        });
        let options = build_options(args, problem);
        if !args.has(DEBUG) {
            announce(problem, &options.settings);
        }
        match judge(problem, folder, args, options) {
            Ok(true) => continue,
            Ok(false) => {}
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
        Ok(())
    } else {
        fail(format_args!("not accepted: {}", failed.join(", ")))
    }
}

/// Says which judge is imitated, if the problem's address names one.
fn announce(problem: Problem, settings: &BuildSettings) {
    let Some(judge) = settings.judge else { return };
    let mut ways = settings.compiler.cfg_flags();
    let editions = Vec::from_iter(settings.editions.iter().map(Edition::to_string));
    if !editions.is_empty() {
        ways.insert(0, format!("edition {}", editions.join(" or ")));
    }
    ways.extend(settings.source_limit_bytes.map(|bytes| format!("up to {bytes} bytes")));
    let (label, ways) = (problem.label(), ways.join(", "));
    terminal::note(format_args!("{label}: building as for {}: {ways}", judge.name));
}

/// Returns whether every case is AC.
fn judge(
    problem: Problem,
    folder: Option<CaseFolder>,
    args: &Args,
    options: Options,
) -> Result<bool> {
    let mut settings = JudgeSettings::with_cases(problem, folder)?;
    let folder = settings.cases.clone();
    let time_limit =
        args.number(TIME_LIMIT, 1)?.map(|ms| Duration::from_millis(ms.min(u32::MAX.into())));
    let submit = args.has(SUBMIT).then(|| SubmitSettings::of(problem)).transpose()?;
    let package = Package::read(&folder.path)?;
    let mut cases = match &package {
        Some(package) => package.data.cases().into_iter().cloned().collect(),
        None => cases::find(&folder)?,
    };
    if args.has(CASE) {
        cases = args.texts(CASE).map(|name| named(&cases, &name)).collect::<Result<_>>()?;
    }

    if let Some(package) = &package {
        settings.time_limit = package.time_limit.unwrap_or(settings.time_limit);
        settings.memory_limit_mb = package.memory_limit_mb;
    }
    settings.time_limit = time_limit.unwrap_or(settings.time_limit);

    let (limits, scratch) = (limits(&settings), Scratch::new(&problem.workspace.target_dir)?);
    let build_referee = || match &package {
        Some(package) => Referee::of_package(package, &scratch),
        None => {
            let kit = Testkit::for_judging(problem, &options.features, &scratch)?;
            Referee::of_problem(&settings, kit.as_ref(), &scratch)
        }
    };
    let stack_bytes = limits.stack_bytes;
    let builder = Builder { problem, options: &options, stack_bytes, scratch: &scratch };
    let (referee, submission) = if args.has(DEBUG) {
        (build_referee()?, Submission::of_debug_build(builder, limits)?)
    } else {
        preview::while_building(builder, limits, &cases, build_referee)?
    };

    cases.retain(|case| referee.takes(case));
    if cases.is_empty() {
        return fail(format_args!(
            "no cases: a sample only shows a dialogue; save an input for the interactor as {}",
            files::shown(&folder.path.join("secret.in"))
        ));
    }

    let report_options = ReportOptions {
        extent: if args.has(CASE) { Extent::Everything } else { Extent::Excerpts },
        shows_stderr: args.has(DEBUG),
        fails_fast: args.has(FAIL_FAST),
    };
    let mut judge_run = JudgeRun::new(&submission, &referee, report_options);
    let is_accepted = match package {
        Some(package) if !args.has(CASE) => groups::judge(&package, judge_run, &problem.label())?,
        _ => {
            for case in &cases {
                judge_run.judge(case, true)?;
            }
            judge_run.conclude(&problem.label(), cases.len(), "")
        }
    };
    let Some(built) = &submission.bundle else { return Ok(is_accepted) };
    match submit {
        Some(submit) if is_accepted => {
            if let Some(minifying) = size_limit::minified(&built.bundle, &options) {
                return judge(problem, Some(folder), args, minifying);
            }
            size_limit::check(&built.bundle, &options)?;
            submit::submit(problem, &built.bundle.text, &submit)?;
        }
        _ => size_limit::note_if_exceeded(&built.bundle, &options),
    }
    Ok(is_accepted)
}

/// The case with this name, or whose input has this path.
fn named(cases: &[Case], name: &str) -> Result<Case> {
    let path = Path::new(name).canonicalize().ok();
    let by_name = cases
        .iter()
        .find(|case| case.name == name || Some(&*case.name) == name.strip_suffix(".in"));
    let found = by_name.or_else(|| {
        cases.iter().find(|case| path.is_some() && case.input.canonicalize().ok() == path)
    });
    found.cloned().ok_or_else(|| {
        Error::Usage(format!(
            "no case `{name}`{}",
            spelling::hint(name, cases.iter().map(|case| &*case.name))
        ))
    })
}
