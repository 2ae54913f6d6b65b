//! Checkers and interactors: calling them, and reading their verdicts.

use super::tool::Tool;
use super::verdict::{Fault, Judged, Points, Verdict};
use super::{compare, languages, report};
use crate::error::Result;
use crate::files::Scratch;
use crate::process::{End, Limits, Program, Run};
use crate::project::settings::Convention;
use std::fs;
use std::path::{Path, PathBuf};

/// Python exits with 1 when it crashes, which is testlib's code for WA.
const PYTHON_CRASH: &str = "Traceback (most recent call last)";

const KATTIS_MESSAGES: [&str; 3] = ["judgemessage.txt", "judgeerror.txt", "teammessage.txt"];

/// "checker" or "interactor".
pub type Role = &'static str;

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
    pub fn build(
        path: &Path,
        convention: Convention,
        role: Role,
        scratch: &Scratch,
    ) -> Result<Helper> {
        let program =
            languages::build(path, role, scratch).map_err(|cause| format!("JE: {cause}"))?;
        Ok(Helper { tool: Tool::new(program), convention, role })
    }

    pub fn call(&self, paths: &Paths, flags: &[String]) -> Program {
        let (program, Paths { input, answer, output, feedback }) = (&self.tool.program, paths);
        match self.convention {
            Convention::Testlib => program.with([input, output, answer]),
            Convention::Kattis => program.with([input, answer, &feedback.join("")]).with(flags),
        }
    }

    pub fn verdict(&self, run: &Run, paths: &Paths, limits: Limits) -> Judged {
        let feedback = |name| fs::read(paths.feedback.join(name)).ok();
        let mut messages = vec![run.stdout.clone(), run.stderr.clone()];
        messages.extend(KATTIS_MESSAGES.into_iter().filter_map(feedback));
        let said = report::ending(&messages.join(&b'\n'));
        let has_crashed = String::from_utf8_lossy(&run.stderr).contains(PYTHON_CRASH);
        let (role, error) = (self.role, |cause: String| Fault::new(Verdict::JudgeError, cause));
        if self.convention == Convention::Testlib
            && let Some(judged) = testlib_points(run, role)
        {
            return judged;
        }
        match (self.convention, &run.end) {
            (Convention::Testlib, End::Exit(0)) => Ok(None),
            (Convention::Kattis, End::Exit(42)) => {
                let number = |text: Vec<u8>| {
                    let cause = format!("the {role}'s score is no number");
                    compare::number(text.trim_ascii()).ok_or_else(|| error(cause))
                };
                Ok(match (feedback("score.txt"), feedback("score_multiplier.txt")) {
                    (Some(text), _) => Some(Points::Absolute(number(text)?)),
                    (None, Some(text)) => Some(Points::Share(number(text)?)),
                    (None, None) => None,
                })
            }
            (Convention::Testlib, End::Exit(1 | 2 | 4 | 7 | 8))
            | (Convention::Kattis, End::Exit(43))
                if !has_crashed =>
            {
                let details = if said.is_empty() {
                    format!("the {role} rejects it")
                } else {
                    format!("the {role} says: {said}")
                };
                Err(Fault::new(Verdict::WrongAnswer, details))
            }
            (_, end) => {
                let cause =
                    Fault::of(run, limits).map_or("exit status: 0".into(), |fault| fault.details);
                let hint = match (self.convention, end) {
                    (Convention::Testlib, End::Exit(42 | 43)) => {
                        "; for a Kattis validator, set convention = \"kattis\""
                    }
                    _ => "",
                };
                let said = self.tool.source_map.translate(&said);
                Err(error(format!("the {role} failed: {cause}{hint}\n{said}").trim_end().into()))
            }
        }
    }
}

/// Testlib's `quitp` exits with 7 and says "points 12.5". So does `quitpi`, with "points
/// points_info=12.5" or any other word there. `_pc(50)` exits with 50, or even 0, and says
/// "partially correct (50)". So only the words tell.
fn testlib_points(run: &Run, role: &str) -> Option<Judged> {
    let End::Exit(code) = run.end else { return None };
    let said = String::from_utf8_lossy(&run.stderr);
    let number_after = |words: &str| {
        let rest = said.lines().find_map(|line| line.strip_prefix(words))?;
        rest.split([' ', ')']).next()?.parse().ok().filter(|number: &f64| number.is_finite())
    };
    const INFO: &str = "points points_info=";
    let (points, verdict) = match (code, number_after(INFO).or(number_after("points "))) {
        (7, Some(points)) if points > 0.0 => return Some(Ok(Some(Points::Absolute(points)))),
        (7, Some(points)) => (points, Verdict::WrongAnswer),
        (7, None) if said.contains(INFO) => return Some(Ok(None)),
        _ => {
            let points = number_after("partially correct (")?;
            (points, if points > 0.0 { Verdict::Partial } else { Verdict::WrongAnswer })
        }
    };
    let said = report::ending(&run.stderr);
    Some(Err(Fault::new(verdict, format_args!("{points} points; the {role} says: {said}"))))
}
