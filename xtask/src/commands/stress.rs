//! `cargo xtask stress`: the compiled bundle against the brute force.

use crate::cli::{Args, Command};
use crate::error::{Result, fail};
use crate::files;
use crate::judging::submission::{Fault, Submission};
use crate::judging::testkit::{Recipe, Testkit};
use crate::project::{Problem, Workspace};
use crate::terminal::{self, indent, paint};

pub const COMMAND: Command = Command {
    name: "stress",
    operand: "NAME",
    summary: "Compare a problem's bundle with its brute force on generated inputs",
    details: "Sizes grow from 1 to the crate's `stress-size`. On a failure it looks for a\n\
              smaller one, prints that, and saves it in the crate's cases/ folder.",
    flags: &[
        ("--count N", "How many inputs to try (default 500)"),
        ("--seed S", "The first input's seed (default 1)"),
    ],
    run,
};

/// How many inputs of each size the search for a smaller failure tries.
const TRIES_PER_SIZE: u64 = 60;
/// It settles for the shortest of this many, since each may take the time limit.
const ENOUGH_FAILURES: usize = 5;
const LINES_SHOWN: usize = 40;

fn run(args: &Args) -> Result<()> {
    let count = args.number("--count", 1)?.unwrap_or(500);
    let first_seed = args.number("--seed", 0)?.unwrap_or(1);
    let workspace = Workspace::current()?;
    let problem = workspace.problems(args.name.as_deref())?[0];
    let max_size = problem.package.setting("testkit", "stress-size")?.unwrap_or(8);
    let testkit = Testkit::build(problem)?;
    let tester = Tester { testkit, submission: Submission::build(&workspace, problem)? };

    for step in 0..count {
        let size = 1 + (u128::from(step) * max_size as u128 / u128::from(count)) as usize;
        terminal::progress(format_args!("input {} of {count}, size {size}", step + 1));
        if let Some(failure) = tester.try_one(size, first_seed.wrapping_add(step))? {
            report(problem, &tester.smallest(failure)?)?;
            let name = problem.name;
            terminal::say(format_args!("run the saved case: cargo xtask judge {name}"));
            terminal::say(format_args!(
                "find it again:      cargo xtask stress {name} --count {count} --seed {first_seed}"
            ));
            return fail(format_args!("{name} disagrees with its brute force"));
        }
    }
    terminal::say(paint(
        format_args!("{}: agrees with the brute force on {count} inputs", problem.name),
        true,
    ));
    Ok(())
}

struct Tester {
    testkit: Testkit,
    submission: Submission,
}

struct Failure<'a> {
    recipe: Recipe<'a>,
    input: Vec<u8>,
    expected: Vec<u8>,
    found: Vec<u8>,
    fault: Fault,
}

impl Tester {
    fn try_one(&self, size: usize, seed: u64) -> Result<Option<Failure<'_>>> {
        let generators = &self.testkit.generators;
        let recipe = Recipe {
            generator: &generators[(seed % generators.len() as u64) as usize],
            size,
            seed,
        };
        let path = self.submission.scratch.file("input");
        let (input, expected) =
            self.testkit.generate_case(recipe, &path, &self.submission.scratch)?;
        let (run, fault) = self.submission.judge(&path, &expected)?;
        Ok(fault.map(|fault| Failure { recipe, input, expected, found: run.stdout, fault }))
    }

    /// Only a generator knows what a valid input is, so this tries more seeds
    /// at smaller sizes rather than cutting the text.
    fn smallest<'a>(&'a self, first: Failure<'a>) -> Result<Failure<'a>> {
        let Recipe { size: max_size, seed, .. } = first.recipe;
        let sizes = std::iter::successors(Some(1), |size| Some(size + 1 + size / 8));
        let (mut best, mut failures) = (first, 0);
        for size in sizes.take_while(|&size| size <= max_size) {
            terminal::progress(format_args!("looking for a failure of size {size}"));
            for step in 1..=TRIES_PER_SIZE {
                let Some(failure) = self.try_one(size, seed.wrapping_add(step))? else { continue };
                best = std::cmp::min_by_key(best, failure, |failure| failure.input.len());
                failures += 1;
                if failures == ENOUGH_FAILURES {
                    return Ok(best);
                }
            }
        }
        Ok(best)
    }
}

/// Prints the failure, and saves it as a case.
fn report(problem: Problem, failure: &Failure) -> Result<()> {
    let Failure { recipe, input, expected, found, fault } = failure;
    terminal::say(format_args!(
        "{} on {recipe}\n{}",
        paint(fault.verdict, false),
        indent(&fault.details)
    ));
    for (title, text) in [("input", input), ("brute force", expected), ("solution", found)] {
        terminal::say(format_args!("{title}:\n{}", indent(&excerpt(text))));
    }

    // An older case of that name may hold another input, if the generator has changed.
    let generator = recipe.generator.replace(|c: char| !c.is_alphanumeric(), "-");
    let mut name = format!("stress-{generator}-{}-{}", recipe.size, recipe.seed);
    let path = |name: &str| problem.cases().join(format!("{name}.in"));
    while files::read(&path(&name)).is_ok_and(|old| old != *input) {
        name += "-b";
    }
    // The answer first, since an input without one stops `judge`.
    files::write(&path(&name).with_extension("ans"), expected)?;
    files::write(&path(&name), input)?;
    terminal::say(format_args!("saved as {}", files::shown(&path(&name))));
    Ok(())
}

fn excerpt(text: &[u8]) -> String {
    let text = String::from_utf8_lossy(text);
    let cut = |line| {
        format!("{:.200}{}", terminal::printable(line), if line.len() > 200 { "..." } else { "" })
    };
    let mut lines = Vec::from_iter(text.lines().take(LINES_SHOWN).map(cut));
    lines.extend(text.lines().nth(LINES_SHOWN).map(|_| "...".into()));
    if lines.is_empty() { "(nothing)".into() } else { lines.join("\n") }
}
