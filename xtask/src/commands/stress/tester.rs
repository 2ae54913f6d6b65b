//! Tries one input: generates it, has the brute force answer it, and judges the solution.

use crate::bundler::SourceMap;
use crate::error::{Result, fail};
use crate::files::{self, Scratch};
use crate::judging::cases::Trial;
use crate::judging::testkit::{self, Recipe, Server, Silence, Testkit};
use crate::judging::{Outcome, Referee, Submission, Verdict};
use crate::process::{Limits, Program};
use crate::project::Problem;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

const GENERATOR_TIME: Duration = Duration::from_secs(10);
const BRUTE_TIME: Duration = Limits::GENEROUS.time;
/// A generator gets this long for changed choices, which may send it into a loop.
const REPLAY_TIME: Duration = Duration::from_secs(1);

/// All that has been built.
pub struct Setup<'a> {
    pub problem: Problem<'a>,
    pub kit: Option<Testkit<'a>>,
    /// The command line's, which come before the kit's.
    pub generator: Option<Program>,
    pub brute: Option<Program>,
    pub generator_names: Vec<String>,
    pub referee: Referee,
    pub submission: Submission<'a>,
}

pub struct Attempt<'a> {
    pub recipe: Recipe<'a>,
    /// The input comes from other choices than the recipe's seed gives.
    pub is_shrunk: bool,
    pub input: Vec<u8>,
    /// Empty if there is no brute force.
    pub answer: Vec<u8>,
    pub outcome: Outcome,
}

/// One for each thread.
pub struct Tester<'a> {
    pub setup: &'a Setup<'a>,
    scratch: Scratch,
    input: PathBuf,
    answer: PathBuf,
    server: Option<Server>,
    /// Otherwise the kit is started afresh for each task.
    trusts_server: bool,
}

impl Setup<'_> {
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
}

impl Attempt<'_> {
    pub fn has_failed(&self) -> bool {
        self.outcome.verdict() != Verdict::Accepted
    }
}

impl<'a> Tester<'a> {
    pub fn new(setup: &'a Setup<'a>) -> Result<Self> {
        let scratch = Scratch::new(&setup.problem.workspace.target_dir)?;
        let (input, answer) = (scratch.file("input"), scratch.file("answer"));
        Ok(Tester { setup, scratch, input, answer, server: None, trusts_server: true })
    }

    /// An error blames the generator or the brute force.
    ///
    /// A running kit is only a short cut. It might keep state from one input to the
    /// next, so whatever goes wrong with it is tried again with a fresh one.
    pub fn attempt(&mut self, recipe: Recipe<'a>) -> Result<Attempt<'a>> {
        let input = self.generate(recipe)?;
        let attempt = self.judge(recipe, input)?;
        if !attempt.has_failed() || self.server.is_none() {
            return Ok(attempt);
        }
        let input = self.generate_afresh(recipe)?;
        if input == attempt.input && self.solve_afresh(recipe, &input)? == attempt.answer {
            return Ok(attempt);
        }
        (self.server, self.trusts_server) = (None, false);
        self.judge(recipe, input)
    }

    pub fn judge(&mut self, recipe: Recipe<'a>, input: Vec<u8>) -> Result<Attempt<'a>> {
        if input.trim_ascii().is_empty() {
            return fail(format_args!("the generator printed nothing on {recipe}"));
        }
        let answer = self.solve(recipe, &input)?;
        let Setup { submission, referee, .. } = self.setup;
        let outcome = submission.screen(referee, self.lay_out(&input, &answer)?, &self.scratch)?;
        Ok(Attempt { recipe, is_shrunk: false, input, answer, outcome })
    }

    pub fn lay_out(&self, input: &[u8], answer: &[u8]) -> Result<Trial<'_>> {
        files::replace(&self.input, input)?;
        files::replace(&self.answer, answer)?;
        Ok(Trial { input: &self.input, answer: Some(&self.answer), flags: &[], records_all: false })
    }

    /// What the generator makes of a script of choices, and the choices that it then made.
    pub fn replay(&mut self, recipe: Recipe, script: &[u128]) -> Option<(Vec<u8>, Vec<u128>)> {
        if self.setup.generator.is_some() {
            return None;
        }
        let reply = self.server()?.generate(recipe, Some(script), REPLAY_TIME);
        reply.inspect_err(|_| self.server = None).ok()
    }

    fn generate(&mut self, recipe: Recipe) -> Result<Vec<u8>> {
        if self.setup.generator.is_none()
            && let Some(server) = self.server()
        {
            match server.generate(recipe, None, GENERATOR_TIME) {
                Ok((input, _)) => return Ok(input),
                Err(silence) => self.lose_server(silence, "generator", recipe, GENERATOR_TIME)?,
            }
            // If this works, the fault was in serving.
            return self.generate_afresh(recipe).inspect(|_| self.trusts_server = false);
        }
        self.generate_afresh(recipe)
    }

    fn solve(&mut self, recipe: Recipe, input: &[u8]) -> Result<Vec<u8>> {
        let is_in_kit = self.setup.brute.is_none() && self.brute_force().is_some();
        if is_in_kit && let Some(server) = self.server() {
            match server.solve(input, BRUTE_TIME) {
                Ok(answer) => return Ok(answer),
                Err(silence) => self.lose_server(silence, "brute force", recipe, BRUTE_TIME)?,
            }
            return self.solve_afresh(recipe, input).inspect(|_| self.trusts_server = false);
        }
        self.solve_afresh(recipe, input)
    }

    fn server(&mut self) -> Option<&mut Server> {
        if self.server.is_none() && self.trusts_server {
            self.server = self.setup.kit.as_ref()?.serve().ok();
        }
        self.server.as_mut()
    }

    fn lose_server(
        &mut self,
        silence: Silence,
        role: &str,
        recipe: Recipe,
        time: Duration,
    ) -> Result<()> {
        self.server = None;
        match silence {
            Silence::OutOfTime => fail(format_args!(
                "the {role} failed on {recipe}: ran past the limit of {} ms",
                time.as_millis()
            )),
            Silence::Other => Ok(()),
        }
    }

    fn generate_afresh(&self, recipe: Recipe) -> Result<Vec<u8>> {
        let own = self
            .setup
            .generator
            .as_ref()
            .map(|own| own.with([recipe.seed.to_string(), recipe.size.to_string()]));
        match own.or_else(|| Some(self.setup.kit.as_ref()?.generator(recipe))) {
            Some(generator) => {
                self.output_of(&generator, Stdio::null(), "generator", recipe, GENERATOR_TIME)
            }
            None => Ok(Vec::new()),
        }
    }

    pub fn solve_afresh(&self, recipe: Recipe, input: &[u8]) -> Result<Vec<u8>> {
        let Some(brute) = self.brute_force() else { return Ok(Vec::new()) };
        files::replace(&self.input, input)?;
        self.output_of(&brute, files::open(&self.input)?.into(), "brute force", recipe, BRUTE_TIME)
    }

    fn brute_force(&self) -> Option<Program> {
        self.setup.brute.clone().or_else(|| self.setup.kit.as_ref()?.brute_force())
    }

    fn output_of(
        &self,
        program: &Program,
        stdin: Stdio,
        role: &str,
        recipe: Recipe,
        time: Duration,
    ) -> Result<Vec<u8>> {
        let (limits, failure) =
            (Limits { time, ..Limits::GENEROUS }, format!("the {role} failed on {recipe}"));
        let run = program
            .run(stdin, limits, &self.scratch)
            .map_err(|cause| format!("{failure}: {cause}"))?;
        let unmapped = SourceMap::default();
        testkit::output_of(
            run,
            &failure,
            limits,
            self.setup.kit.as_ref().map_or(&unmapped, |kit| &kit.source_map),
        )
    }
}
