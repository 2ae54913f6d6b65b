//! Builds the programs of a stress test: the solution, the generator, the brute force that is the
//! *oracle* for answers, and the *referee* that compares outputs with them.

use super::plan::Plan;
use super::sources::{Generator, Oracle, build_tool};
use crate::bundler::Options;
use crate::error::{Result, fail};
use crate::files::Scratch;
use crate::judging::testkit::{self, Recipe, Testkit};
use crate::judging::{Mode, Referee, Submission, Task};
use crate::parallel;
use crate::process::Limits;
use crate::project::FeatureFlags;
use crate::terminal::printable;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

/// What the command line names in place of the kit's parts.
pub struct Replacements {
    pub generator: Option<PathBuf>,
    pub brute: Option<PathBuf>,
}

/// How the solution is run.
#[derive(Clone, Copy)]
pub struct Conditions {
    pub limits: Limits,
    pub mode: Mode,
}

/// The programs of one stress test, which all its threads share.
pub struct Setup<'a> {
    pub task: &'a Task<'a>,
    pub plan: Plan,
    pub generator: Generator<'a>,
    /// The seed chooses among these. There is at least one.
    generator_names: Vec<String>,
    pub oracle: Oracle<'a>,
    /// The brute force is not asked from this size up, since it has proved too slow.
    pub brute_size_limit: AtomicUsize,
    pub referee: Referee,
    pub submission: Submission<'a>,
}

impl<'a> Setup<'a> {
    /// Builds the solution, and meanwhile the programs that test it.
    pub fn build(
        task: &'a Task<'a>,
        plan: Plan,
        replacements: &Replacements,
        options: &'a Options,
        scratch: &'a Scratch,
    ) -> Result<Setup<'a>> {
        let (tools, submission) = parallel::both(
            || build_tools(task, replacements, &options.features, scratch),
            || Submission::of_bundle(task.builder(options, scratch), task.limits, None),
        );
        let (generator, oracle, referee) = tools?;

        let generator_names = match &generator {
            Generator::Kit(kit) => kit.generators()?,
            Generator::Outside(_) => {
                let stem = replacements.generator.as_ref().and_then(|path| path.file_stem());
                vec![printable(&stem.unwrap_or_default().to_string_lossy())]
            }
        };
        Ok(Setup {
            task,
            plan,
            generator,
            generator_names,
            oracle,
            brute_size_limit: AtomicUsize::new(usize::MAX),
            referee,
            submission: submission?,
        })
    }

    /// How the search runs the solution. Only at full size do its time and memory matter.
    pub fn conditions(&self) -> Conditions {
        let mode = if self.plan.full_size.is_some() { Mode::Strict } else { Mode::QuickStrict };
        Conditions { limits: self.submission.limits, mode }
    }

    /// What a report calls the program that decides whether an output is right.
    pub fn opponent(&self) -> &'static str {
        if self.referee.is_interactive() {
            "interactor"
        } else if self.referee.has_helper() {
            "checker"
        } else {
            "brute force"
        }
    }

    /// The recipe for this `size` and `seed`. The generators take turns, seed by seed.
    pub fn recipe(&self, size: usize, seed: u64) -> Recipe<'_> {
        let names = &self.generator_names;
        Recipe { generator: &names[(seed % names.len() as u64) as usize], size, seed }
    }
}

/// Builds the programs that test the solution. The test kit gives what the `replacements` do not.
fn build_tools<'a>(
    task: &Task,
    replacements: &Replacements,
    features: &FeatureFlags,
    scratch: &'a Scratch,
) -> Result<(Generator<'a>, Oracle<'a>, Referee)> {
    let problem = task.problem;
    let kit = match &replacements.generator {
        // With both parts replaced, the kit only matters for its checker.
        Some(_) if replacements.brute.is_some() => None,
        _ => Testkit::if_any(problem, features, scratch)?.map(Arc::new),
    };
    let referee = match &kit {
        Some(kit) => task.referee(Some(kit), scratch)?,
        None => task.referee_with_own_kit(features, scratch)?,
    };
    if task.is_interactive() && !referee.is_interactive() {
        return fail(format_args!(
            "{} is interactive and has no interactor; set `interactor`, or add one to the test kit",
            problem.label()
        ));
    }

    let generator = match (&replacements.generator, &kit) {
        (Some(path), _) => Generator::Outside(build_tool(path, "generator", problem, scratch)?),
        (None, Some(kit)) => Generator::Kit(kit.clone()),
        (None, None) => return testkit::fail_for_lack_of_kit(problem),
    };
    let oracle = match &replacements.brute {
        Some(path) => Oracle::Outside(build_tool(path, "brute force", problem, scratch)?),
        None => kit.as_ref().map_or(Oracle::None, Oracle::of_kit),
    };
    Ok((generator, oracle, referee))
}
