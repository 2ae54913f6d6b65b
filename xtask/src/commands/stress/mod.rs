//! `cargo xtask stress`: the compiled bundle on generated inputs.

use super::{BUILD_FLAGS, build_options, bundled};
use crate::cli::{Args, Command, Flag, Names};
use crate::error::{Result, fail};
use crate::files::{self, Scratch};
use crate::judging::cases::Case;
use crate::judging::report::{self, Extent};
use crate::judging::testkit::{Recipe, Testkit};
use crate::judging::{Outcome, Referee, Submission, Verdict};
use crate::project::settings::{JudgeSettings, KitSettings};
use crate::project::{Problem, Workspace};
use crate::terminal::{self, indent, paint};
use std::collections::HashSet;

const COUNT: Flag = Flag::new("--count N", "How many inputs to try (default 500)");
const SEED: Flag = Flag::new("--seed S", "The first input's seed (default 1)");

pub const COMMAND: Command = Command {
    name: "stress",
    names: Names::One,
    summary: "Compare a problem's bundle with its brute force on generated inputs",
    details: "Sizes grow from 1 to the crate's `stress-size`. On a failure it looks for a\n\
              smaller one, prints that, and saves it in the crate's cases/ folder.",
    flags: &[&[COUNT, SEED], BUILD_FLAGS],
    run,
};

/// How many inputs of each size the search for a smaller failure tries.
const TRIES_PER_SIZE: u64 = 60;
/// It settles for the shortest of this many, since each may take the time limit.
const ENOUGH_FAILURES: usize = 5;
/// If each input comes up this often on average, the generators earn a warning.
const TOO_MANY_REPEATS: u64 = 10;

fn run(args: &Args) -> Result<()> {
    let count = args.number(COUNT, 1)?.unwrap_or(500);
    let first_seed = args.number(SEED, 0)?.unwrap_or(1);
    let workspace = Workspace::current()?;
    let problem = workspace.problem(args.name(), "one problem's name")?;
    let (name, options, settings) =
        (problem.label(), build_options(args, problem), JudgeSettings::of(problem)?);
    let max_size = KitSettings::of(problem)?.stress_size;
    let scratch = Scratch::new(&workspace.target_dir)?;
    let kit = Testkit::build(problem, &options.features, &scratch)?;
    let referee = Referee::of_problem(problem, &settings, Some(&kit), &scratch)?;
    let opponent = match (referee.is_interactive(), referee.has_helper(), kit.has_brute_force()) {
        (true, _, _) => "interactor",
        (_, true, _) => "checker",
        (_, _, true) => "brute force",
        _ => {
            return fail(format_args!(
                "{} has no brute force, checker or interactor",
                problem.kit_name()
            ));
        }
    };
    let submission = bundled(problem, &options, &settings, &scratch)?;
    let answer = Some(scratch.file("answer"));
    let case =
        Case { name: String::new(), input: scratch.file("input"), answer, flags: Vec::new() };
    let tester = Tester { generators: kit.generators()?, kit, referee, submission, case };

    let mut distinct = HashSet::new();
    for step in 0..count {
        let size = 1 + (u128::from(step) * max_size as u128 / u128::from(count)) as usize;
        terminal::progress(format_args!("input {} of {count}, size {size}", step + 1));
        let attempt = tester.attempt(size, first_seed.wrapping_add(step))?;
        distinct.insert(files::digest(&attempt.input));
        if attempt.outcome.verdict() != Verdict::Accepted {
            let mut smallest = tester.smallest(attempt)?;
            tester.report(&mut smallest)?;
            save(problem, &smallest)?;
            terminal::say(format_args!("run the saved case: cargo xtask judge {name}"));
            terminal::say(format_args!(
                "find it again:      cargo xtask stress {name} --count {count} --seed {first_seed}"
            ));
            return match smallest.outcome.verdict() {
                Verdict::JudgeError => fail(format_args!("the {opponent} of {name} failed")),
                _ => fail(format_args!("{name} disagrees with its {opponent}")),
            };
        }
    }
    if distinct.len() as u64 * TOO_MANY_REPEATS <= count {
        terminal::warn(format_args!(
            "only {} of the {count} inputs differ; do the generators use `rng`, and is `stress-size` large enough?",
            distinct.len()
        ));
    }
    terminal::say(paint(
        format_args!("{name}: agrees with the {opponent} on {count} inputs"),
        true,
    ));
    Ok(())
}

struct Tester<'a> {
    kit: Testkit<'a>,
    generators: Vec<String>,
    referee: Referee,
    submission: Submission<'a>,
    /// Where the current input and its answer are.
    case: Case,
}

struct Attempt<'a> {
    recipe: Recipe<'a>,
    input: Vec<u8>,
    /// Empty if there is no brute force.
    answer: Vec<u8>,
    outcome: Outcome,
}

impl Tester<'_> {
    fn attempt(&self, size: usize, seed: u64) -> Result<Attempt<'_>> {
        let recipe = Recipe {
            generator: &self.generators[(seed % self.generators.len() as u64) as usize],
            size,
            seed,
        };
        let input = self.kit.generate(recipe)?;
        files::write(&self.case.input, &input)?;
        let answer = if self.kit.has_brute_force() {
            self.kit.solve(&self.case.input, recipe)?
        } else {
            Vec::new()
        };
        self.case.answer.iter().try_for_each(|path| files::write(path, &answer))?;
        let outcome = self.submission.judge(&self.referee, self.case.trial())?;
        Ok(Attempt { recipe, input, answer, outcome })
    }

    /// Only a generator knows what a valid input is, so this tries more seeds
    /// at smaller sizes rather than cutting the text.
    fn smallest<'a>(&'a self, first: Attempt<'a>) -> Result<Attempt<'a>> {
        let Recipe { size: max_size, seed, .. } = first.recipe;
        let sizes = std::iter::successors(Some(1), |size| Some(size + 1 + size / 8));
        let (mut best, mut failures) = (first, 0);
        for size in sizes.take_while(|&size| size <= max_size) {
            terminal::progress(format_args!("looking for a failure of size {size}"));
            for step in 1..=TRIES_PER_SIZE {
                if failures == ENOUGH_FAILURES || best.outcome.verdict() == Verdict::JudgeError {
                    return Ok(best);
                }
                let attempt = self.attempt(size, seed.wrapping_add(step))?;
                if attempt.outcome.verdict() != Verdict::Accepted {
                    best = std::cmp::min_by_key(best, attempt, |failure| failure.input.len());
                    failures += 1;
                }
            }
        }
        Ok(best)
    }

    fn report(&self, failure: &mut Attempt) -> Result<()> {
        files::write(&self.case.input, &failure.input)?;
        self.case.answer.iter().try_for_each(|path| files::write(path, &failure.answer))?;
        self.submission.diagnose(&mut failure.outcome, &self.referee, self.case.trial())?;
        let story = report::story(
            &failure.outcome,
            self.case.trial(),
            None,
            "brute force",
            Extent::Excerpts,
        )?;
        terminal::say(format_args!(
            "{} on {}\n{}",
            paint(failure.outcome.verdict(), false),
            failure.recipe,
            indent(&story)
        ));
        Ok(())
    }
}

/// Saves a failure as a case, and replaces no file.
fn save(problem: Problem, Attempt { recipe, input, answer, .. }: &Attempt) -> Result<()> {
    let (folder, generator) =
        (problem.cases(), recipe.generator.replace(|c: char| !c.is_alphanumeric(), "-"));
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
