//! Tries one input: generates it, has the brute force answer it, and judges the solution.

use super::attempt::{Attempt, Choices};
use super::running_kit::RunningKit;
use super::setup::{Conditions, Setup};
use super::sources::{Generator, Oracle};
use crate::error::{Error, Result, fail};
use crate::files::{self, Scratch};
use crate::judging::cases::Trial;
use crate::judging::testkit::{Generated, Recipe};
use crate::judging::{Outcome, RunSetup, report};
use crate::process::Limits;
use crate::process::dialogue::Recording;
use crate::{os, terminal};
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

const GENERATOR_TIME: Duration = Duration::from_secs(10);
const BRUTE_TIME: Duration = Limits::GENEROUS.time;
/// The brute force's time at a size above `stress-size`, where we can do without it.
pub const SHORT_BRUTE_TIME: Duration = Duration::from_secs(1);

/// Generates one input at a time, and judges the solution on it. Each thread has its own.
pub struct Tester<'a> {
    pub setup: &'a Setup<'a>,
    scratch: Scratch,
    /// The files that hold the current input and its answer.
    input_file: PathBuf,
    answer_file: PathBuf,
    running_kit: RunningKit,
}

impl<'a> Tester<'a> {
    /// A tester with a folder of its own.
    pub fn new(setup: &'a Setup<'a>) -> Result<Self> {
        let scratch = Scratch::new(&setup.task.problem.workspace.target_dir)?;
        Ok(Tester {
            setup,
            input_file: scratch.file("input"),
            answer_file: scratch.file("answer"),
            scratch,
            running_kit: RunningKit::default(),
        })
    }

    /// Generates an input and judges the solution on it. Fails only if the generator or the brute
    /// force does. Where extreme `choices` cannot be forced, the seed's are taken.
    pub fn attempt(
        &mut self,
        recipe: Recipe<'a>,
        choices: Choices,
        conditions: Conditions,
    ) -> Result<Attempt<'a>> {
        if choices == Choices::Extreme
            && let Some(extreme) = self.replay(recipe, choices.script())
        {
            return self.judge(recipe, choices, extreme.input, conditions);
        }
        let input = self.generate(recipe).map_err(|cause| blame("generator", recipe, cause))?;
        self.judge(recipe, Choices::Seeded, input, conditions)
    }

    /// Judges the solution on an `input` that has been generated from this `recipe` and these
    /// `choices`.
    pub fn judge(
        &mut self,
        recipe: Recipe<'a>,
        choices: Choices,
        input: Vec<u8>,
        conditions: Conditions,
    ) -> Result<Attempt<'a>> {
        if input.trim_ascii().is_empty() {
            return fail(format_args!("the generator printed nothing on {recipe}"));
        }
        files::replace(&self.input_file, &input)?;
        let answer = self.answer(recipe, &input)?;
        let outcome = self.run_solution(self.trial(answer.as_deref())?, conditions)?;

        let attempt = Attempt { recipe, choices, input, answer, outcome };
        if attempt.has_failed() && !self.is_answer_confirmed(&attempt)? {
            self.running_kit.distrust();
            return self.judge(recipe, choices, attempt.input, conditions);
        }
        Ok(attempt)
    }

    /// Writes the files of an earlier `attempt` again, so that the solution can run on them.
    pub fn lay_out(&self, attempt: &Attempt) -> Result<Trial<'_>> {
        files::replace(&self.input_file, &attempt.input)?;
        self.trial(attempt.answer.as_deref())
    }

    /// Runs the solution on files that are in place.
    pub fn run_solution(&self, trial: Trial, conditions: Conditions) -> Result<Outcome> {
        let Setup { submission, referee, .. } = self.setup;
        let run = RunSetup { referee, trial, limits: conditions.limits, scratch: &self.scratch };
        submission.judge(run, conditions.mode)
    }

    /// What the generator makes of a `script` of choices. Only a kit's can follow one.
    pub fn replay(&mut self, recipe: Recipe, script: &[u128]) -> Option<Generated> {
        match &self.setup.generator {
            Generator::Kit(kit) => self.running_kit.replay(kit, recipe, script),
            Generator::Outside(_) => None,
        }
    }

    /// Whether the generator makes the input of `attempt` again, in another process.
    pub fn can_repeat(&mut self, attempt: &Attempt) -> bool {
        self.running_kit.restart();
        let again = match attempt.choices {
            Choices::Seeded => self.generate(attempt.recipe).ok(),
            choices => self.replay(attempt.recipe, choices.script()).map(|again| again.input),
        };
        again.is_none_or(|input| input == attempt.input)
    }

    fn generate(&mut self, recipe: Recipe) -> Result<Vec<u8>> {
        if let Generator::Kit(kit) = &self.setup.generator
            && let Some(input) = self.running_kit.generate(kit, recipe, GENERATOR_TIME)?
        {
            return Ok(input);
        }
        // A generator gets an empty input.
        files::replace(&self.input_file, "")?;
        self.setup.generator.tool_for(recipe).output(
            &self.input_file,
            GENERATOR_TIME,
            &self.scratch,
        )
    }

    /// The brute force's answer to `input`, which is also in the input file. Up to `stress-size`
    /// it must give one. Above that, we go on without answers once it fails or takes long.
    fn answer(&mut self, recipe: Recipe, input: &[u8]) -> Result<Option<Vec<u8>>> {
        let Setup { plan, brute_size_limit, .. } = self.setup;
        if recipe.size <= plan.usual_size {
            let answer = self.solve(input, BRUTE_TIME);
            return answer.map_err(|cause| blame_brute_force(recipe, input, cause));
        }
        if recipe.size >= brute_size_limit.load(Ordering::Relaxed) {
            return Ok(None);
        }

        let start = Instant::now();
        let cause = match self.solve(input, SHORT_BRUTE_TIME) {
            Ok(answer) => return Ok(answer),
            Err(cause) if os::is_interrupted() => {
                return Err(blame_brute_force(recipe, input, cause));
            }
            Err(cause) => cause,
        };
        // Just below this size it would be nearly as slow.
        let old_limit = brute_size_limit.swap(recipe.size / 2, Ordering::Relaxed);
        let is_first_time = old_limit == usize::MAX;
        if is_first_time {
            // The input explains a crash, but not a run that is merely too long.
            let failure = if start.elapsed() < SHORT_BRUTE_TIME {
                blame_brute_force(recipe, input, cause)
            } else {
                blame("brute force", recipe, cause)
            };
            terminal::note(format_args!(
                "going on without answers at large sizes, since {failure}"
            ));
        }
        Ok(None)
    }

    /// Asks the brute force, if there is one.
    fn solve(&mut self, input: &[u8], time: Duration) -> Result<Option<Vec<u8>>> {
        if let Oracle::Kit { kit, .. } = &self.setup.oracle
            && let Some(answer) = self.running_kit.solve(kit, input, time)?
        {
            return Ok(Some(answer));
        }
        let Some(brute_force) = self.setup.oracle.brute_force() else { return Ok(None) };
        brute_force.output(&self.input_file, time, &self.scratch).map(Some)
    }

    /// Whether the answer of a failed `attempt` stands. A running kit may keep state between
    /// inputs, so only a fresh one can condemn the solution.
    fn is_answer_confirmed(&self, attempt: &Attempt) -> Result<bool> {
        let Oracle::Kit { brute_force, .. } = &self.setup.oracle else { return Ok(true) };
        let Some(answer) = &attempt.answer else { return Ok(true) };
        let blame = |cause| blame_brute_force(attempt.recipe, &attempt.input, cause);

        if self.running_kit.is_trusted() {
            let fresh = brute_force.output(&self.input_file, BRUTE_TIME, &self.scratch);
            return Ok(fresh.map_err(blame)? == *answer);
        }
        if answer.is_empty() {
            let cause = "it printed nothing; `process::exit` loses what it wrote to its `Output`, \
                         so use `return`";
            return Err(blame(Error::Failed(cause.into())));
        }
        Ok(true)
    }

    /// Writes the `answer` beside the input file, and describes the two for the referee.
    fn trial(&self, answer: Option<&[u8]>) -> Result<Trial<'_>> {
        files::replace(&self.answer_file, answer.unwrap_or_default())?;
        Ok(Trial {
            input: &self.input_file,
            answer: answer.map(|_| self.answer_file.as_path()),
            flags: self.setup.task.validator_flags(),
            recording: Recording::IfShort,
            needs_no_answer: true,
        })
    }
}

/// The error for a generator or a brute force that has failed.
fn blame(role: &str, recipe: Recipe, cause: Error) -> Error {
    Error::Failed(format!("the {role} failed on {recipe}: {cause}"))
}

/// Like [`blame`], and shows the `input` too.
fn blame_brute_force(recipe: Recipe, input: &[u8], cause: Error) -> Error {
    Error::Failed(format!("{}\n{}", blame("brute force", recipe, cause), report::input(input)))
}
