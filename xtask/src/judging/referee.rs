//! Runs a program on a case, and decides whether it was right. That is done by comparing its output
//! with the answer, or by a *helper*: a checker that reads the output, or an interactor that talks
//! with the program.

use super::cases::{Case, Trial};
use super::compare::Comparison;
use super::helper::{Helper, Paths};
use super::hints;
use super::launcher::Launcher;
use super::verdict::{Fault, Judged, Outcome, Pass, Verdict};
use crate::error::Result;
use crate::files::{self, Scratch, saved};
use crate::process::dialogue::{Dialogue, Pair};
use crate::process::relay::Side;
use crate::process::{End, Limits, Program, Run};
use crate::project::settings::Convention;
use crate::terminal::printable;
use std::path::{Path, PathBuf};
use std::process::Stdio;

/// Decides the verdicts of one problem. `Task::referee` makes it.
pub struct Referee {
    pub(super) interactor: Option<Helper>,
    /// All of these must accept.
    pub(super) checkers: Vec<Helper>,
    pub(super) rule: Rule,
    pub(super) launcher: Launcher,
    /// The problem is marked `interactive`. Without an interactor, a failure then proves nothing.
    pub(super) is_marked_interactive: bool,
    /// The problem's own limit, which comes before ours.
    pub(super) output_limit_bytes: Option<u64>,
    /// Why an output that is not the answer may be right all the same.
    pub(super) doubt: Option<String>,
}

/// How an output is compared with the answer, where there is no checker.
pub enum Rule {
    /// As the user's keys in this `table` say.
    Settings { comparison: Comparison, table: String },
    /// As Kattis's default validator does with each case's flags.
    KattisFlags,
}

impl Referee {
    /// Whether it has a checker or an interactor.
    pub fn has_helper(&self) -> bool {
        self.interactor.is_some() || !self.checkers.is_empty()
    }

    /// Whether it has an interactor.
    pub fn is_interactive(&self) -> bool {
        self.interactor.is_some()
    }

    /// Whether it can judge `case`. A sample dialogue is no input for an interactor.
    pub fn takes(&self, case: &Case) -> bool {
        !(self.is_interactive() && case.is_transcript())
    }

    /// Runs `program` on one case, and gives the verdict.
    pub fn judge(
        &self,
        program: &Program,
        limits: Limits,
        trial: Trial,
        scratch: &Scratch,
    ) -> Result<Outcome> {
        if let Some(interactor) = &self.interactor {
            return self.converse(program, limits, interactor, trial, scratch);
        }
        // A right output may be spaced more widely than the answer, or have more decimals.
        let answer_bytes =
            trial.answer.and_then(|path| path.metadata().ok()).map_or(0, |file| file.len());
        let generous = limits.output_bytes.max(2 * answer_bytes);
        let limits = Limits { output_bytes: self.output_limit_bytes.unwrap_or(generous), ..limits };
        let run = self.launcher.run(program, trial.input, limits, scratch)?;

        let mut result = match Fault::of(&run, limits) {
            Some(fault) => Err(fault),
            None => self.judge_output(&run.stdout, trial, scratch)?,
        };
        if let (Err(fault), Some(name)) = (&mut result, &self.launcher.files.output)
            && run.stdout.is_empty()
        {
            fault.details += &format!("\nit wrote nothing to {name}");
        }
        if self.is_marked_interactive && result.is_err() {
            result = Err(Fault::new(
                Verdict::Unjudged,
                "the problem is interactive and has no interactor, and a sample shows only one of \
                 the right dialogues; set `interactor`, or add one to the test kit",
            ));
        }
        if let (Err(fault), Some(doubt)) = (&mut result, &self.doubt)
            && [Verdict::WrongAnswer, Verdict::Unjudged].contains(&fault.verdict)
        {
            *fault = Fault::new(Verdict::JudgeError, format!("{}\n{doubt}", fault.details));
        }
        Ok(Outcome::new(run, result))
    }

    /// The verdict on the `output` of a program that has ended well.
    pub fn judge_output(&self, output: &[u8], trial: Trial, scratch: &Scratch) -> Result<Judged> {
        if self.checkers.is_empty() {
            return Ok(match trial.answer {
                Some(answer) => self.compare(&files::read(answer)?, output, trial.flags),
                None => unanswered(trial),
            });
        }
        let paths = lay_out(trial, scratch)?;
        files::replace(&paths.output, output)?;
        let first = self.check(&paths, trial.flags, scratch)?;
        let Err(fault) = &first else { return Ok(first) };
        if trial.answer.is_some() {
            return Ok(first);
        }

        // Many checkers never read the answer. One that has rejected the output for lack of an
        // answer gives itself away: it accepts when the output stands in as the answer.
        files::replace(&paths.answer, output)?;
        Ok(match self.check(&paths, trial.flags, scratch)? {
            Ok(_) => unanswered(trial),
            second if fault.verdict == Verdict::JudgeError => second,
            _ => first,
        })
    }

    /// How outputs are compared on a case with these Kattis `flags`.
    pub fn comparison(&self, flags: &[String]) -> Result<Comparison, Fault> {
        match &self.rule {
            Rule::Settings { comparison, .. } => Ok(*comparison),
            Rule::KattisFlags => Comparison::of_kattis_flags(flags)
                .map_err(|cause| Fault::new(Verdict::JudgeError, cause)),
        }
    }

    /// Compares an `output` with the `answer`. A WA names the setting or the call that would cure
    /// it.
    fn compare(&self, answer: &[u8], output: &[u8], flags: &[String]) -> Judged {
        let comparison = self.comparison(flags)?;
        // A no-break space may be meant, so the answer as it stands is right too.
        if comparison.difference(answer, output).is_none() {
            return Ok(Pass::Right);
        }
        let answer = saved::plain(answer);
        let Some(mut details) = comparison.difference(&answer, output) else {
            return Ok(Pass::Right);
        };
        if let Some(cure) = hints::for_printing(&answer, output) {
            details += &format!("\n{cure}");
        }
        if let Rule::Settings { table, .. } = &self.rule
            && let Some(remedy) = comparison.remedy(&answer, output)
        {
            details += &format!("\nit would pass with {remedy} under [{table}]");
        }
        Err(Fault::new(Verdict::WrongAnswer, details))
    }

    /// Runs the checkers on the files at `paths`, up to the first that does not accept.
    fn check(&self, paths: &Paths, flags: &[String], scratch: &Scratch) -> Result<Judged> {
        let mut pass = Pass::Right;
        for checker in &self.checkers {
            let stdin = match checker.convention {
                Convention::Kattis => files::open(&paths.output)?.into(),
                Convention::Testlib | Convention::Cms => Stdio::null(),
            };
            let judged = match checker.call(paths, flags).run(stdin, Limits::GENEROUS, scratch) {
                Ok(run) => checker.verdict(&run, paths, Limits::GENEROUS),
                Err(cause) => {
                    Err(Fault::new(Verdict::JudgeError, format!("the checker failed: {cause}")))
                }
            };
            match judged {
                Ok(Pass::Right) => {}
                Ok(scored) => pass = scored,
                Err(_) => return Ok(judged),
            }
        }
        Ok(Ok(pass))
    }

    /// Has `program` talk with the interactor, and gives the verdict.
    fn converse(
        &self,
        program: &Program,
        limits: Limits,
        interactor: &Helper,
        trial: Trial,
        scratch: &Scratch,
    ) -> Result<Outcome> {
        let paths = lay_out(trial, scratch)?;
        let verdict_of = |run: &Run| {
            interactor.verdict(run, &paths, Limits { time: run.time, ..Limits::GENEROUS })
        };
        let pair = Pair {
            solution: program,
            limits,
            interactor: &interactor.call(&paths, trial.flags),
            rejects: &|run| verdict_of(run).is_err(),
            scratch,
        };
        let dialogue = pair.run(trial.recording)?;

        let result = match blame(&dialogue, verdict_of(&dialogue.interactor), limits) {
            Ok(Pass::Right) => self.check(&paths, trial.flags, scratch)?,
            other => other,
        };
        Ok(Outcome {
            has_stalled: dialogue.has_stalled(limits.time),
            exchange: Some(dialogue.exchange),
            ..Outcome::new(dialogue.solution, result)
        })
    }
}

/// The verdict on a dialogue, given the interactor's own. The side that failed first is to blame:
/// the other may only have lost its partner.
fn blame(dialogue: &Dialogue, interactors_verdict: Judged, limits: Limits) -> Judged {
    let Dialogue { solution, interactor, first, .. } = dialogue;
    let Some(mut fault) = Fault::of(solution, limits) else { return interactors_verdict };

    // A solution that waits for an interactor which hangs is not to blame for its time.
    let has_only_waited = solution.end == End::OutOfTime && solution.cpu_time <= Some(limits.time);
    let has_interactor_hung = interactor.end == End::OutOfTime && has_only_waited;
    if interactors_verdict.is_err() && (*first == Side::Interactor || has_interactor_hung) {
        return interactors_verdict;
    }

    if dialogue.has_stalled(limits.time) {
        fault.details += "; it waited for the interactor";
    }
    Err(fault)
}

/// The verdict where nothing can tell whether the output is right.
fn unanswered(trial: Trial) -> Judged {
    if trial.needs_no_answer {
        return Ok(Pass::Unchecked);
    }
    let name = printable(files::name(trial.input));
    let cause = format!("{name} has no answer, such as a .ans or .out file beside it");
    Err(Fault::new(Verdict::Unjudged, cause))
}

/// Prepares the files for a helper.
fn lay_out(trial: Trial, scratch: &Scratch) -> Result<Paths> {
    let output = scratch.file("output");
    files::replace(&output, "")?;
    let feedback = scratch.file("feedback");
    let _ = std::fs::remove_dir_all(&feedback);
    files::create_folder(&feedback)?;
    Ok(Paths {
        input: as_plain_text(Some(trial.input), scratch.file("plain-input"))?,
        answer: as_plain_text(trial.answer, scratch.file("plain-answer"))?,
        output,
        feedback,
    })
}

/// A helper knows only plain text. So it gets the `original` only if that is plain, and otherwise
/// a `copy` that is. Without an original, the copy is empty.
fn as_plain_text(original: Option<&Path>, copy: PathBuf) -> Result<PathBuf> {
    let text = original.map(files::read).transpose()?.unwrap_or_default();
    let plain = saved::plain(&text);
    match original {
        Some(original) if plain == text => Ok(original.into()),
        _ => files::replace(&copy, plain).map(|()| copy),
    }
}
