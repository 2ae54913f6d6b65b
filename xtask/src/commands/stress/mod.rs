//! `cargo xtask stress`: finds a generated input on which the bundle fails, shrinks
//! it, and saves it as a case.
//!
//! `setup` builds the programs, and `vet` tries the brute force on known cases. `search` follows
//! the `plan`, with a `tester` on each thread. A failure then goes through `shrink` and `save`.

mod attempt;
mod plan;
mod running_kit;
mod save;
mod search;
mod setup;
mod shrink;
mod simplify;
mod sources;
mod tester;
mod vet;

use super::{BUILD_FLAGS, build_options, given_name};
use crate::cli::{Args, Command, Flag, Names};
use crate::error::{Result, fail};
use crate::files::{Scratch, interrupts};
use crate::judging::diagnosis::{self, Diagnosis};
use crate::judging::report::{Extent, Story};
use crate::judging::{Task, Verdict};
use crate::os;
use crate::process::MEGABYTE;
use crate::project::settings::KitSettings;
use crate::project::{Problem, Workspace};
use crate::terminal::{self, Colour, indent, megabytes, paint};
use attempt::Attempt;
use plan::Plan;
use search::{Finding, Passes};
use setup::{Replacements, Setup};
use std::time::{Duration, Instant};
use tester::Tester;

const COUNT: Flag = Flag::new("--count N", "How many inputs to try (default 500)");
const SIZE: Flag =
    Flag::new("--size N", "Go up to size N, and time each input, for about ten seconds");
const SEED: Flag = Flag::new("--seed S", "The first input's seed (default 1)");
const BRUTE: Flag = Flag::new("--brute FILE", "A brute force that reads standard input");
const GENERATOR: Flag = Flag::new("--generator FILE", "A generator, called as FILE SEED SIZE");

/// How long `--size` goes on starting new inputs. With the last one, this makes about ten seconds.
const FULL_SIZE_TIME: Duration = Duration::from_secs(8);

/// The command, with its help.
pub const COMMAND: Command = Command {
    name: "stress",
    names: Names::One,
    summary: "Look for a generated input on which a problem's bundle fails",
    details: "It finds a TLE, an MLE, a crash or an overflow, and with a brute force a WA. Sizes go\n\
              from 1 to the crate's `stress-size`. A failing input is shrunk, shown, and saved in the\n\
              crate's cases/ folder. FILE may be a problem of the workspace, C, C++, Python, Rust or\n\
              an executable. With a generator's FILE, no test kit is needed.",
    flags: &[&[COUNT, SIZE, SEED, BRUTE, GENERATOR], BUILD_FLAGS],
    run,
};

fn run(args: &Args) -> Result<()> {
    let workspace = Workspace::current()?;
    let problem =
        workspace.problem(given_name(args, &workspace).as_deref(), "one problem's name")?;
    let plan = plan_for(problem, args)?;
    let options = build_options(args, problem);
    let scratch = Scratch::new(&workspace.target_dir)?;
    let replacements = Replacements { generator: args.path(GENERATOR), brute: args.path(BRUTE) };
    let task = Task::of(problem)?;
    let setup = Setup::build(&task, plan, &replacements, &options, &scratch)?;

    vet::check_brute_force(&setup, &scratch)?;
    let first = match search::search(&setup)? {
        Finding::Failure(first) => first,
        Finding::AllPassed(passes) => {
            tell_passes(&passes, &setup);
            return Ok(());
        }
    };

    // Ctrl-C ends the shrinking, and the best case so far is still saved.
    let verdict = interrupts::finishing(|| shrink_and_save(first, &setup))?;
    let name = problem.label();
    tell_next_steps(&name, plan, args);
    let opponent = setup.opponent();
    match verdict {
        Verdict::JudgeError => fail(format_args!("the {opponent} of {name} failed")),
        Verdict::WrongAnswer | Verdict::Partial => {
            fail(format_args!("{name} disagrees with its {opponent}"))
        }
        _ => fail(format_args!("{name} gets {verdict} on a generated input")),
    }
}

fn plan_for(problem: Problem, args: &Args) -> Result<Plan> {
    let count = args.number(COUNT, 1)?;
    let size = args.number(SIZE, 1)?;
    Ok(Plan {
        count: count.unwrap_or(500),
        first_seed: args.number(SEED, 0)?.unwrap_or(1),
        usual_size: KitSettings::of(problem)?.stress_size,
        full_size: size.map(|size| size as usize),
        deadline: (size.is_some() && count.is_none()).then(|| Instant::now() + FULL_SIZE_TIME),
    })
}

/// Shrinks the `first` failure, shows the result and saves it. Returns its verdict.
fn shrink_and_save<'a>(first: Attempt<'a>, setup: &'a Setup<'a>) -> Result<Verdict> {
    let mut tester = Tester::new(setup)?;
    if !tester.can_repeat(&first) {
        terminal::warn(
            "the generator does not repeat itself, so only the saved case is sure to fail again; \
             does it ignore its seed, or walk a `HashSet`?",
        );
    }
    let failure = shrink::clearest(first, &mut tester)?;
    let diagnosis = tell_failure(&failure, &tester)?;
    // With an answer, the brute force could read the input. In a dialogue, the solution reads the
    // interactor's replies, and not the input.
    if diagnosis.has_failed_to_read() && failure.answer.is_none() && !setup.referee.is_interactive()
    {
        return fail(format_args!(
            "{} could not read this input, which may be the generator's fault, so no case is saved\n\
             compare the input with the statement's format",
            setup.task.problem.label()
        ));
    }
    save::save(setup.task, &failure)?;
    Ok(failure.outcome.verdict())
}

/// Prints the commands that run the saved case, and that find it again.
fn tell_next_steps(name: &str, plan: Plan, args: &Args) {
    let Plan { count, first_seed, .. } = plan;
    let others = args.repeated(&[SIZE, BRUTE, GENERATOR]);
    let flags = format!("--count {count} --seed {first_seed}{others}");
    terminal::say(format_args!("run the saved case: cargo xtask judge {name}"));
    terminal::say(format_args!("find it again:      cargo xtask stress {name} {flags}"));
}

/// Says what a run without a failure has shown, and what it has not.
fn tell_passes(passes: &Passes, setup: &Setup) {
    let Passes { compared, uncompared, largest_size, most_bytes, slowest, .. } = passes;
    let agreement = format!("agrees with the {} on {compared} inputs", setup.opponent());
    let soundness = "no TLE, MLE, RE or overflow";
    let summary = match (compared, uncompared) {
        (_, 0) => agreement,
        (0, _) => format!("{soundness} on {uncompared} inputs, and no answer was compared"),
        _ => format!("{agreement}; {soundness} on {uncompared} more, where no answer was compared"),
    };
    terminal::say(paint(format_args!("{}: {summary}", setup.task.problem.label()), Colour::Green));
    if *uncompared > 0 && setup.referee.has_helper() && setup.oracle.brute_force().is_none() {
        terminal::say("the checker needs a right answer, so give it a brute force");
    }
    let hint = if setup.plan.full_size.is_none() {
        "; --size N tries the statement's full size"
    } else {
        ""
    };
    terminal::say(format_args!(
        "the inputs had sizes up to {largest_size}, and up to {most_bytes} bytes{hint}"
    ));
    if let Some(slowest) = slowest
        && setup.plan.full_size.is_some()
    {
        let run = &slowest.outcome.run;
        let limits = setup.submission.limits;
        terminal::say(format_args!(
            "slowest: {} ms of {} ms, and {} of {} MB, on {}",
            run.time.as_millis(),
            limits.time.as_millis(),
            megabytes(run.peak_bytes),
            limits.memory_bytes / MEGABYTE,
            slowest.title()
        ));
    }
}

/// Prints the report on a `failure`, as `judge` would. Returns the diagnosis that is in it.
fn tell_failure(failure: &Attempt, tester: &Tester) -> Result<Diagnosis> {
    let Setup { submission, referee, .. } = tester.setup;
    let trial = tester.lay_out(failure)?;
    let outcome = &failure.outcome;
    let diagnosis = if os::is_interrupted() {
        Diagnosis::of(outcome)
    } else {
        diagnosis::diagnose(submission, submission.setup(referee, trial), outcome)?
    };
    let story = Story {
        outcome,
        diagnosis: &diagnosis,
        trial,
        culprit: None,
        answer_title: "brute force",
        extent: Extent::Excerpts,
    };
    let story = story.tell()?;
    let verdict = paint(failure.outcome.verdict(), Colour::Red);
    terminal::say(format_args!("{verdict} on {}\n{}", failure.title(), indent(&story)));
    Ok(diagnosis)
}
