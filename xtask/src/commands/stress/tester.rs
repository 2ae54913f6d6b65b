//! Tries one input: generates it, has the brute force answer it, and judges the solution.

use super::setup::Setup;
use crate::error::{Error, Result, fail};
use crate::files::{self, Scratch};
use crate::judging::cases::Trial;
use crate::judging::testkit::{NoReply, Recipe, Server};
use crate::judging::{Mode, Outcome, RunSetup, Tool, Verdict, report};
use crate::process::Limits;
use crate::process::dialogue::Recording;
use crate::{os, terminal};
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

const GENERATOR_TIME: Duration = Duration::from_secs(10);
const BRUTE_TIME: Duration = Limits::GENEROUS.time;
/// For a size above `stress-size`, where we can do without the brute force.
pub const SHORT_BRUTE_TIME: Duration = Duration::from_secs(1);
/// A generator gets this long for changed choices, which may send it into a loop.
const REPLAY_TIME: Duration = Duration::from_secs(1);
/// The first choices of an extreme input. Each is cut down to the highest that is possible.
const EXTREME: &[u128] = &[u128::MAX; 3];

pub struct Attempt<'a> {
    pub recipe: Recipe<'a>,
    pub choices: Choices,
    pub input: Vec<u8>,
    /// `None` if no brute force has answered.
    pub answer: Option<Vec<u8>>,
    pub outcome: Outcome,
}

/// Which random choices the generator made.
#[derive(Clone, Copy, PartialEq)]
pub enum Choices {
    Seeded,
    /// The first ones were the highest.
    Extreme,
    Shrunk,
}

/// One for each thread.
pub struct Tester<'a> {
    pub setup: &'a Setup<'a>,
    pub limits: Limits,
    /// Whether a verdict comes from the judge's build, with exact time and memory.
    pub measures: bool,
    scratch: Scratch,
    input: PathBuf,
    answer: PathBuf,
    server: Option<Server>,
    /// If false, only replays use `server`, and every other task starts the kit afresh.
    trusts_server: bool,
}

impl Attempt<'_> {
    pub fn has_failed(&self) -> bool {
        self.outcome.verdict() != Verdict::Accepted
    }

    pub fn title(&self) -> String {
        let choices = match self.choices {
            Choices::Seeded => "",
            Choices::Extreme => ", first choices highest",
            Choices::Shrunk => ", shrunk",
        };
        format!("{}{choices}", self.recipe)
    }
}

impl Choices {
    pub fn script(self) -> &'static [u128] {
        if self == Choices::Extreme { EXTREME } else { &[] }
    }
}

impl<'a> Tester<'a> {
    pub fn new(setup: &'a Setup<'a>) -> Result<Self> {
        let scratch = Scratch::new(&setup.task.problem.workspace.target_dir)?;
        Ok(Tester {
            setup,
            limits: setup.submission.limits,
            measures: setup.plan.full_size.is_some(),
            input: scratch.file("input"),
            answer: scratch.file("answer"),
            scratch,
            server: None,
            trusts_server: true,
        })
    }

    /// An error blames the generator or the brute force.
    pub fn attempt(&mut self, recipe: Recipe<'a>, is_extreme: bool) -> Result<Attempt<'a>> {
        if is_extreme && let Some((input, _)) = self.replay(recipe, EXTREME) {
            return self.judge(recipe, Choices::Extreme, input);
        }
        let input = self.generate(recipe).map_err(|cause| blame("generator", recipe, cause))?;
        self.judge(recipe, Choices::Seeded, input)
    }

    pub fn judge(
        &mut self,
        recipe: Recipe<'a>,
        choices: Choices,
        input: Vec<u8>,
    ) -> Result<Attempt<'a>> {
        if input.trim_ascii().is_empty() {
            return fail(format_args!("the generator printed nothing on {recipe}"));
        }
        files::replace(&self.input, &input)?;
        let answer = self.answer(recipe, &input)?;
        let outcome = self.run_solution(self.trial(answer.as_deref())?)?;
        let attempt = Attempt { recipe, choices, input, answer, outcome };
        if attempt.has_failed() && !self.is_answer_confirmed(&attempt)? {
            self.trusts_server = false;
            return self.judge(recipe, choices, attempt.input);
        }
        Ok(attempt)
    }

    /// A running kit may keep state between inputs, so only a fresh one can condemn the solution.
    fn is_answer_confirmed(&self, Attempt { recipe, input, answer, .. }: &Attempt) -> Result<bool> {
        let (None, Some(brute), Some(answer)) =
            (&self.setup.brute, self.setup.brute_force(), answer)
        else {
            return Ok(true);
        };
        let blame = |cause| blame_brute_force(*recipe, input, cause);
        if self.trusts_server {
            return Ok(
                brute.output(&self.input, BRUTE_TIME, &self.scratch).map_err(blame)? == *answer
            );
        } else if answer.is_empty() {
            let cause = "it printed nothing; `process::exit` loses what it wrote to its `Output`, so use `return`";
            return Err(blame(cause.to_string().into()));
        }
        Ok(true)
    }

    /// An earlier attempt's files, written again.
    pub fn lay_out(&self, attempt: &Attempt) -> Result<Trial<'_>> {
        files::replace(&self.input, &attempt.input)?;
        self.trial(attempt.answer.as_deref())
    }

    fn trial(&self, answer: Option<&[u8]>) -> Result<Trial<'_>> {
        files::replace(&self.answer, answer.unwrap_or_default())?;
        let (input, answer) = (&self.input, answer.and(Some(&*self.answer)));
        Ok(Trial {
            input,
            answer,
            flags: self.setup.task.validator_flags(),
            recording: Recording::IfShort,
            needs_no_answer: true,
        })
    }

    pub fn run_solution(&self, trial: Trial) -> Result<Outcome> {
        let Setup { submission, referee, .. } = self.setup;
        let run = RunSetup { referee, trial, limits: self.limits, scratch: &self.scratch };
        submission.judge(run, if self.measures { Mode::Strict } else { Mode::QuickStrict })
    }

    /// What a kit's generator makes of a script of choices, and the choices that it then made.
    pub fn replay(&mut self, recipe: Recipe, script: &[u128]) -> Option<(Vec<u8>, Vec<u128>)> {
        if self.setup.generator.is_some() {
            return None;
        }
        let reply = self.server()?.generate(recipe, Some(script), REPLAY_TIME);
        reply.inspect_err(|_| self.server = None).ok()
    }

    /// Whether the generator makes this input again, in a process of its own.
    pub fn can_repeat(&mut self, attempt: &Attempt) -> bool {
        self.server = None;
        let again = match attempt.choices {
            Choices::Seeded => self.generate(attempt.recipe).ok(),
            choices => self.replay(attempt.recipe, choices.script()).map(|(input, _)| input),
        };
        again.is_none_or(|input| input == attempt.input)
    }

    fn generate(&mut self, recipe: Recipe) -> Result<Vec<u8>> {
        if self.setup.generator.is_none() {
            let ask = |server: &mut Server| Ok(server.generate(recipe, None, GENERATOR_TIME)?.0);
            if let Some(input) = self.ask_server(GENERATOR_TIME, ask)? {
                return Ok(input);
            }
        }
        let Some(generator) = self.setup.generator_for(recipe) else { return Ok(Vec::new()) };
        files::replace(&self.input, "")?;
        generator.output(&self.input, GENERATOR_TIME, &self.scratch)
    }

    /// The answer to `input`, which is also in the input file.
    fn answer(&mut self, recipe: Recipe, input: &[u8]) -> Result<Option<Vec<u8>>> {
        let Setup { plan, brute_size_limit, .. } = self.setup;
        let Some(brute) = self.setup.brute_force() else {
            return Ok(None);
        };
        let is_optional = recipe.size > plan.usual_size;
        if is_optional && recipe.size >= brute_size_limit.load(Ordering::Relaxed) {
            return Ok(None);
        }
        let time = if is_optional { SHORT_BRUTE_TIME } else { BRUTE_TIME };
        let start = Instant::now();
        match self.solve(&brute, input, time) {
            Ok(answer) => Ok(Some(answer)),
            Err(cause) if is_optional && !os::is_interrupted() => {
                // Just below this size it would be nearly as slow.
                if brute_size_limit.swap(recipe.size / 2, Ordering::Relaxed) == usize::MAX {
                    let failure = if start.elapsed() < time {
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
            Err(cause) => Err(blame_brute_force(recipe, input, cause)),
        }
    }

    fn solve(&mut self, brute: &Tool, input: &[u8], time: Duration) -> Result<Vec<u8>> {
        if self.setup.brute.is_none()
            && let Some(answer) = self.ask_server(time, |server| server.solve(input, time))?
        {
            return Ok(answer);
        }
        brute.output(&self.input, time, &self.scratch)
    }

    fn server(&mut self) -> Option<&mut Server> {
        if self.server.is_none() {
            self.server = self.setup.kit.as_ref()?.serve().ok();
        }
        self.server.as_mut()
    }

    /// A running kit is only a short cut. `None` means that the task needs a fresh one.
    fn ask_server(
        &mut self,
        time: Duration,
        ask: impl FnOnce(&mut Server) -> std::result::Result<Vec<u8>, NoReply>,
    ) -> Result<Option<Vec<u8>>> {
        if !self.trusts_server {
            return Ok(None);
        }
        let reply = self.server().map_or(Err(NoReply::Other), ask);
        match reply.inspect_err(|_| self.server = None) {
            Ok(text) => Ok(Some(text)),
            Err(NoReply::OutOfTime) => {
                fail(format_args!("ran past the limit of {} ms", time.as_millis()))
            }
            Err(NoReply::Other) => {
                self.trusts_server = false;
                Ok(None)
            }
        }
    }
}

fn blame(role: &str, recipe: Recipe, cause: Error) -> Error {
    format!("the {role} failed on {recipe}: {cause}").into()
}

fn blame_brute_force(recipe: Recipe, input: &[u8], cause: Error) -> Error {
    format!("{}\n{}", blame("brute force", recipe, cause), report::input(input)).into()
}
