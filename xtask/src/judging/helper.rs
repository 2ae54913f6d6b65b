//! Calls a problem's checker or interactor, which we call its *helpers*, and reads their verdicts.
//! Testlib, Kattis and CMS each have a convention for the arguments and for the reply.

use super::tool::Tool;
use super::verdict::{Fault, Judged, Pass, Points, Verdict};
use super::{compare, languages, quote};
use crate::error::{Result, fail};
use crate::files::Scratch;
use crate::process::{End, Limits, Program, Run};
use crate::project::Rustc;
use crate::project::settings::Convention;
use std::fmt::{self, Display};
use std::fs;
use std::path::{Path, PathBuf};

/// Python exits with 1 when it crashes, which is testlib's code for WA.
const PYTHON_CRASH: &str = "Traceback (most recent call last)";

/// The files in which a Kattis validator may leave a message.
const KATTIS_MESSAGES: [&str; 3] = ["judgemessage.txt", "judgeerror.txt", "teammessage.txt"];

/// What a helper is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// It judges the output of a solution that has ended.
    Checker,
    /// It talks with a running solution.
    Interactor,
}

impl Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Role::Checker => "checker",
            Role::Interactor => "interactor",
        })
    }
}

/// A program that decides a verdict: a checker or an interactor.
pub struct Helper {
    pub tool: Tool,
    pub convention: Convention,
    pub role: Role,
}

/// The files of one run, as a helper gets them.
pub struct Paths {
    pub input: PathBuf,
    pub answer: PathBuf,
    /// The solution's output, or what a testlib interactor leaves for the checker.
    pub output: PathBuf,
    /// An empty folder for a Kattis validator's messages.
    pub feedback: PathBuf,
}

impl Helper {
    /// Builds the helper whose source, in any language, is at `path`.
    pub fn build(
        path: &Path,
        convention: Convention,
        role: Role,
        rustc: &Rustc,
        scratch: &Scratch,
    ) -> Result<Helper> {
        if convention == Convention::Cms && role == Role::Interactor {
            return fail(
                "JE: convention = \"cms\" is for checkers only; \
                 an interactor must follow \"testlib\" or \"kattis\"",
            );
        }
        let program = languages::build_program(path, &role.to_string(), rustc, scratch)
            .map_err(|cause| format!("JE: {cause}"))?;
        Ok(Helper { tool: Tool::new(program), convention, role })
    }

    /// The helper with its arguments for one case. `flags` are for a Kattis validator.
    pub fn call(&self, paths: &Paths, flags: &[String]) -> Program {
        let Paths { input, answer, output, feedback } = paths;
        let program = &self.tool.program;
        match self.convention {
            Convention::Testlib => program.with([input, output, answer]),
            Convention::Cms => program.with([input, answer, output]),
            Convention::Kattis => program.with([input, answer, &feedback.join("")]).with(flags),
        }
    }

    /// Reads the verdict from the helper's own `run`, which had these `limits`.
    pub fn verdict(&self, run: &Run, paths: &Paths, limits: Limits) -> Judged {
        let reply = Reply { helper: self, run, paths, limits };
        if String::from_utf8_lossy(&run.stderr).contains(PYTHON_CRASH) && run.end != End::Exit(0) {
            return Err(reply.failure(""));
        }
        match self.convention {
            Convention::Testlib => reply.as_testlib(),
            Convention::Kattis => reply.as_kattis(),
            Convention::Cms => reply.as_cms(),
        }
    }
}

/// All that a helper has left behind about one case.
struct Reply<'a> {
    helper: &'a Helper,
    run: &'a Run,
    paths: &'a Paths,
    limits: Limits,
}

impl Reply<'_> {
    fn as_testlib(&self) -> Judged {
        if let Some(judged) = self.testlib_points() {
            return judged;
        }
        match self.run.end {
            End::Exit(0) if self.cms_score().is_some_and(|score| score < 1.0) => {
                let details = format!(
                    "the checker exits with 0, which means AC, but prints a score below 1; for a CMS \
                     checker, set convention = \"cms\"\n{}",
                    self.message()
                );
                Err(Fault::new(Verdict::JudgeError, details))
            }
            End::Exit(0) => Ok(Pass::Right),
            End::Exit(1 | 2 | 4 | 7 | 8) => Err(self.rejection()),
            End::Exit(42 | 43) => {
                Err(self.failure("; for a Kattis validator, set convention = \"kattis\""))
            }
            _ => Err(self.failure("")),
        }
    }

    /// Testlib's `quitp` exits with 7 and says "points 12.5". So does `quitpi`, with "points
    /// points_info=12.5" or any other word there. `_pc(50)` exits with 50, or even 0, and says
    /// "partially correct (50)". So only the words tell.
    fn testlib_points(&self) -> Option<Judged> {
        const INFO: &str = "points points_info=";
        let End::Exit(code) = self.run.end else { return None };
        let said = String::from_utf8_lossy(&self.run.stderr);
        let points = number_after(&said, INFO).or(number_after(&said, "points "));
        match (code, points) {
            (7, Some(points)) if points > 0.0 => Some(Ok(Pass::Scored(Points::Absolute(points)))),
            (7, Some(points)) => Some(Err(self.partial(points))),
            (7, None) if said.contains(INFO) => Some(Ok(Pass::Right)),
            _ => Some(Err(self.partial(number_after(&said, "partially correct (")?))),
        }
    }

    fn as_kattis(&self) -> Judged {
        match self.run.end {
            End::Exit(42) => match self.kattis_score("score.txt")? {
                Some(points) => Ok(Pass::Scored(Points::Absolute(points))),
                None => Ok(self
                    .kattis_score("score_multiplier.txt")?
                    .map_or(Pass::Right, |share| Pass::Scored(Points::Share(share)))),
            },
            End::Exit(43) => Err(self.rejection()),
            _ => Err(self.failure("")),
        }
    }

    /// The number in a feedback file, if the validator has written that file.
    fn kattis_score(&self, file: &str) -> Result<Option<f64>, Fault> {
        let Some(text) = self.feedback(file) else { return Ok(None) };
        let Some(score) = compare::number(text.trim_ascii()) else {
            let cause = format!("the {}'s score is no number", self.helper.role);
            return Err(Fault::new(Verdict::JudgeError, cause));
        };
        Ok(Some(score))
    }

    /// A CMS checker exits with 0 for a wrong answer too.
    fn as_cms(&self) -> Judged {
        match (&self.run.end, self.cms_score()) {
            (End::Exit(0), Some(1.0)) => Ok(Pass::Right),
            (End::Exit(0), Some(score)) => Err(self.partial(score)),
            (End::Exit(0), None) => {
                Err(self.failure("; expected a score from 0 to 1 on its standard output"))
            }
            _ => Err(self.failure("")),
        }
    }

    /// The number from 0 to 1, if that is a checker's first line. CMS reads no further.
    fn cms_score(&self) -> Option<f64> {
        let first_line = self.run.stdout.trim_ascii().split(|&byte| byte == b'\n').next()?;
        let score = compare::number(first_line.trim_ascii())?;
        (self.helper.role == Role::Checker && (0.0..=1.0).contains(&score)).then_some(score)
    }

    fn rejection(&self) -> Fault {
        let role = self.helper.role;
        match self.message().as_str() {
            "" => Fault::new(Verdict::WrongAnswer, format!("the {role} rejects it")),
            said => Fault::new(Verdict::WrongAnswer, format!("the {role} says: {said}")),
        }
    }

    /// The verdict for fewer than the full points.
    fn partial(&self, points: f64) -> Fault {
        let verdict = if points > 0.0 { Verdict::Partial } else { Verdict::WrongAnswer };
        let said = quote::ending(&self.run.stderr);
        Fault::new(verdict, format!("{points} points; the {} says: {said}", self.helper.role))
    }

    /// The helper has failed itself. The `hint` follows the cause.
    fn failure(&self, hint: &str) -> Fault {
        let cause =
            Fault::of(self.run, self.limits).map_or("exit status: 0".into(), |fault| fault.details);
        let said = self.helper.tool.source_map.translate(&self.message());
        let details = format!("the {} failed: {cause}{hint}\n{said}", self.helper.role);
        Fault::new(Verdict::JudgeError, details.trim_end())
    }

    /// The last lines of all that the helper has said.
    fn message(&self) -> String {
        let mut messages = vec![self.run.stdout.clone(), self.run.stderr.clone()];
        messages.extend(KATTIS_MESSAGES.iter().filter_map(|file| self.feedback(file)));
        quote::ending(&messages.join(&b'\n'))
    }

    fn feedback(&self, file: &str) -> Option<Vec<u8>> {
        fs::read(self.paths.feedback.join(file)).ok()
    }
}

/// The number that follows `words` at the start of a line of `text`.
fn number_after(text: &str, words: &str) -> Option<f64> {
    let rest = text.lines().find_map(|line| line.strip_prefix(words))?;
    compare::number(rest.split([' ', ')']).next()?.as_bytes())
}
