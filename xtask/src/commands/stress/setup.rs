//! Builds all that a stress test runs.

use super::plan::Plan;
use crate::bundler::Options;
use crate::error::{Result, fail};
use crate::files::Scratch;
use crate::judging::testkit::{Recipe, Testkit};
use crate::judging::{Builder, Referee, Submission, Task, Tool};
use crate::parallel;
use crate::terminal::printable;
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;

/// What the command line names in place of the kit's parts.
pub struct Replacements {
    pub generator: Option<PathBuf>,
    pub brute: Option<PathBuf>,
}

pub struct Setup<'a> {
    pub task: &'a Task<'a>,
    pub plan: Plan,
    pub kit: Option<Testkit<'a>>,
    /// The command line's, which come before the kit's.
    pub generator: Option<Tool>,
    pub brute: Option<Tool>,
    /// The brute force is not asked from this size up, since it has proved too slow.
    pub brute_size_limit: AtomicUsize,
    generator_names: Vec<String>,
    pub referee: Referee,
    pub submission: Submission<'a>,
}

impl<'a> Setup<'a> {
    pub fn build(
        task: &'a Task<'a>,
        plan: Plan,
        replacements: &Replacements,
        options: &'a Options,
        scratch: &'a Scratch,
    ) -> Result<Setup<'a>> {
        let problem = task.problem;
        if task.is_interactive()
            && !task.has_interactor()
            && Testkit::for_judging(problem, &options.features, scratch)?.is_none()
        {
            return fail(format_args!(
                "{} is interactive and has no interactor; set `interactor`, or add one to the test kit",
                problem.label()
            ));
        }
        let build_others = || -> Result<_> {
            let build = |path: &Option<PathBuf>, role| {
                path.as_ref()
                    .map(|path| Tool::build(path, role, problem.workspace, scratch))
                    .transpose()
            };
            let generator = build(&replacements.generator, "generator")?;
            let brute = build(&replacements.brute, "brute force")?;
            let kit = if generator.is_none() || brute.is_none() && problem.kit().is_some() {
                Some(Testkit::build(problem, &options.features, scratch)?)
            } else {
                Testkit::for_judging(problem, &options.features, scratch)?
            };
            let referee = task.referee(kit.as_ref(), scratch)?;
            Ok((generator, brute, kit, referee))
        };
        let (others, submission) = parallel::both(build_others, || {
            Submission::of_bundle(Builder::new(task, options, scratch), task.limits, None)
        });
        let (generator, brute, kit, referee) = others?;
        let generator_names = match (&replacements.generator, &kit) {
            (None, Some(kit)) => kit.generators()?,
            (path, _) => {
                let stem = path.as_ref().and_then(|path| path.file_stem()).unwrap_or_default();
                vec![printable(&stem.to_string_lossy())]
            }
        };
        Ok(Setup {
            task,
            plan,
            kit,
            generator,
            brute,
            brute_size_limit: AtomicUsize::new(usize::MAX),
            generator_names,
            referee,
            submission: submission?,
        })
    }

    pub fn opponent(&self) -> &'static str {
        match (self.referee.is_interactive(), self.referee.has_helper()) {
            (true, _) => "interactor",
            (_, true) => "checker",
            _ => "brute force",
        }
    }

    pub fn recipe(&self, size: usize, seed: u64) -> Recipe<'_> {
        let names = &self.generator_names;
        Recipe { generator: &names[(seed % names.len() as u64) as usize], size, seed }
    }

    pub fn generator_for(&self, recipe: Recipe) -> Option<Tool> {
        match &self.generator {
            Some(own) => Some(own.with([recipe.seed.to_string(), recipe.size.to_string()])),
            None => Some(self.kit.as_ref()?.generator(recipe)),
        }
    }

    pub fn brute_force(&self) -> Option<Tool> {
        self.brute.clone().or_else(|| self.kit.as_ref()?.brute_force())
    }
}
