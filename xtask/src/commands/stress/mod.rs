//! `cargo xtask stress`: finds a generated input on which the bundle fails, shrinks
//! it, and saves it as a case.

mod save;
mod search;
mod shrink;
mod simplify;
mod tester;

use super::{BUILD_FLAGS, build_options, bundled};
use crate::bundler::Options;
use crate::cli::{Args, Command, Flag, Names};
use crate::error::{Result, fail};
use crate::files::{Scratch, interrupts};
use crate::judging::report::{self, Extent};
use crate::judging::testkit::Testkit;
use crate::judging::{Cache, Referee, Verdict, languages};
use crate::project::settings::{JudgeSettings, KitSettings};
use crate::project::{Problem, Workspace};
use crate::terminal::{self, indent, paint, printable};
use crate::{os, parallel};
use search::Plan;
use tester::{Attempt, Setup, Tester};

const COUNT: Flag = Flag::new("--count N", "How many inputs to try (default 500)");
const SEED: Flag = Flag::new("--seed S", "The first input's seed (default 1)");
const BRUTE: Flag = Flag::new("--brute FILE", "A brute force that reads standard input");
const GENERATOR: Flag = Flag::new("--generator FILE", "A generator, called as FILE SEED SIZE");

pub const COMMAND: Command = Command {
    name: "stress",
    names: Names::One,
    summary: "Compare a problem's bundle with its brute force on generated inputs",
    details: "Sizes go from 1 to the crate's `stress-size`. A failing input is shrunk, shown, and\n\
              saved in the crate's cases/ folder. FILE may be C, C++, Python, Rust or an\n\
              executable. With both files, no test kit is needed.",
    flags: &[&[COUNT, SEED, BRUTE, GENERATOR], BUILD_FLAGS],
    run,
};

fn run(args: &Args) -> Result<()> {
    let count = args.number(COUNT, 1)?.unwrap_or(500);
    let first_seed = args.number(SEED, 0)?.unwrap_or(1);
    let workspace = Workspace::current()?;
    let problem = workspace.problem(args.name(), "one problem's name")?;
    let plan = Plan { count, first_seed, max_size: KitSettings::of(problem)?.stress_size };
    let (options, scratch) = (build_options(args, problem), Scratch::new(&workspace.target_dir)?);
    let setup = set_up(problem, args, &options, &scratch)?;
    let (name, opponent) = (problem.label(), setup.opponent());

    let Some(first) = search::first_failure(&setup, plan)? else {
        terminal::say(paint(
            format_args!("{name}: agrees with the {opponent} on {count} inputs"),
            true,
        ));
        return Ok(());
    };
    // Ctrl-C ends the shrinking, and the best case so far is still saved.
    let verdict = interrupts::finishing(|| {
        let mut tester = Tester::new(&setup)?;
        let mut smallest = shrink::smallest(first, &mut tester);
        tell(&mut smallest, &tester)?;
        save::save(problem, &smallest).map(|()| smallest.outcome.verdict())
    })?;
    let files = [("--brute", BRUTE), ("--generator", GENERATOR)];
    let files =
        files.iter().filter_map(|(word, flag)| Some(format!(" {word} {}", args.text(*flag)?)));
    terminal::say(format_args!("run the saved case: cargo xtask judge {name}"));
    terminal::say(format_args!(
        "find it again:      cargo xtask stress {name} --count {count} --seed {first_seed}{}",
        String::from_iter(files)
    ));
    match verdict {
        Verdict::JudgeError => fail(format_args!("the {opponent} of {name} failed")),
        _ => fail(format_args!("{name} disagrees with its {opponent}")),
    }
}

fn set_up<'a>(
    problem: Problem<'a>,
    args: &Args,
    options: &'a Options,
    scratch: &'a Scratch,
) -> Result<Setup<'a>> {
    let settings = JudgeSettings::of(problem)?;
    if settings.is_interactive
        && settings.interactor.is_none()
        && Testkit::for_judging(problem, &options.features, scratch)?.is_none()
    {
        return fail(format_args!(
            "{} is interactive and has no interactor; set `interactor`, or add one to the test kit",
            problem.label()
        ));
    }
    let build_others = || -> Result<_> {
        let cache = Cache { target_dir: &problem.workspace.target_dir, scratch };
        let build = |flag, role| {
            args.path(flag).map(|path| languages::build(&path, role, &cache)).transpose()
        };
        let (generator, brute) = (build(GENERATOR, "generator")?, build(BRUTE, "brute force")?);
        let kit = if generator.is_none() || brute.is_none() && problem.kit().is_some() {
            Some(Testkit::build(problem, &options.features, scratch)?)
        } else {
            Testkit::for_judging(problem, &options.features, scratch)?
        };
        let referee = Referee::of_problem(problem, &settings, kit.as_ref(), scratch)?;
        Ok((generator, brute, kit, referee))
    };
    let (others, submission) =
        parallel::both(build_others, || bundled(problem, options, &settings, scratch));
    let (generator, brute, kit, referee) = others?;
    if brute.is_none()
        && kit.as_ref().and_then(Testkit::brute_force).is_none()
        && !referee.has_helper()
    {
        return fail(format_args!(
            "{} has no brute force, checker or interactor; give one with --brute FILE",
            problem.label()
        ));
    }
    let generator_names = match (args.path(GENERATOR), &kit) {
        (None, Some(kit)) => kit.generators()?,
        (path, _) => Vec::from_iter(
            path.and_then(|path| Some(printable(&path.file_stem()?.to_string_lossy()))),
        ),
    };
    Ok(Setup { problem, kit, generator, generator_names, brute, referee, submission: submission? })
}

fn tell(failure: &mut Attempt, tester: &Tester) -> Result<()> {
    let Setup { submission, referee, .. } = tester.setup;
    let trial = tester.lay_out(&failure.input, &failure.answer)?;
    if !os::is_interrupted() {
        submission.diagnose(&mut failure.outcome, referee, trial)?;
    }
    let story = report::story(&failure.outcome, trial, None, "brute force", Extent::Excerpts)?;
    let (verdict, shrunk) =
        (paint(failure.outcome.verdict(), false), if failure.is_shrunk { ", shrunk" } else { "" });
    terminal::say(format_args!("{verdict} on {}{shrunk}\n{}", failure.recipe, indent(&story)));
    Ok(())
}
