//! Runs a program on a case, and decides whether it was right.

use super::cases::{Case, Trial};
use super::compare::Comparison;
use super::helper::{Helper, Paths, Role};
use super::named_files;
use super::package::Package;
use super::testkit::Testkit;
use super::verdict::{Fault, Judged, Outcome, Verdict};
use crate::error::Result;
use crate::files::{self, Scratch, saved};
use crate::process::dialogue::{Dialogue, Pair, Side};
use crate::process::{End, Limits, Program, Run};
use crate::project::settings::{Convention, JudgeSettings, NamedFiles};
use crate::terminal::printable;
use std::path::{Path, PathBuf};
use std::process::Stdio;

pub struct Referee {
    interactor: Option<Helper>,
    /// All must accept.
    checkers: Vec<Helper>,
    /// Used when there is no helper, with the name of the table that sets it. If `None`, each
    /// case's Kattis flags decide.
    comparison: Option<(Comparison, String)>,
    pub files: NamedFiles,
    /// The problem is marked `interactive`. Without an interactor, a failure then proves nothing.
    is_marked_interactive: bool,
}

impl Referee {
    /// The helpers that the settings name come before those of the test kit.
    pub fn of_problem(
        settings: &JudgeSettings,
        kit: Option<&Testkit>,
        scratch: &Scratch,
    ) -> Result<Referee> {
        let helper = |path: &Option<PathBuf>, role| match path {
            Some(path) => Helper::build(path, settings.convention, role, scratch).map(Some),
            None => Ok(kit.and_then(|kit| kit.helper(role))),
        };
        Ok(Referee {
            interactor: helper(&settings.interactor, Role::Interactor)?,
            checkers: Vec::from_iter(helper(&settings.checker, Role::Checker)?),
            comparison: Some((Comparison::of(settings), settings.table.clone())),
            files: settings.files.clone(),
            is_marked_interactive: settings.is_interactive,
        })
    }

    pub fn of_package(package: &Package, scratch: &Scratch) -> Result<Referee> {
        let role = if package.is_interactive { Role::Interactor } else { Role::Checker };
        let build = |path: &PathBuf| Helper::build(path, Convention::Kattis, role, scratch);
        let mut checkers: Vec<_> = package.validators.iter().map(build).collect::<Result<_>>()?;
        Ok(Referee {
            interactor: checkers.pop_if(|_| package.is_interactive),
            checkers,
            comparison: None,
            files: NamedFiles::default(),
            is_marked_interactive: false,
        })
    }

    /// Whether it can do without a right answer.
    pub fn has_helper(&self) -> bool {
        self.interactor.is_some() || !self.checkers.is_empty()
    }

    pub fn is_interactive(&self) -> bool {
        self.interactor.is_some()
    }

    pub fn takes(&self, case: &Case) -> bool {
        !(self.is_interactive() && case.is_transcript())
    }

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
        let limits = Limits { output_bytes: limits.output_bytes.max(2 * answer_bytes), ..limits };
        let run = named_files::run(program, &self.files, trial.input, limits, scratch)?;
        let mut result = match (Fault::of(&run, limits), trial.answer) {
            (Some(fault), _) => Err(fault),
            (None, None) if self.checkers.is_empty() => unanswered(trial),
            (None, None) => self.check_without_answer(&run.stdout, trial, scratch)?,
            (None, Some(answer)) if self.checkers.is_empty() => {
                self.compare(&files::read(answer)?, &run.stdout, trial.flags)
            }
            (None, Some(_)) => {
                let paths = lay_out(trial, scratch)?;
                files::replace(&paths.output, &run.stdout)?;
                self.check(&paths, trial.flags, scratch)?
            }
        };
        if let (Err(fault), Some(name)) = (&mut result, &self.files.output)
            && run.stdout.is_empty()
        {
            fault.details += &format!("\nit wrote nothing to {name}");
        }
        if self.is_marked_interactive && result.is_err() {
            result = Err(Fault::new(
                Verdict::Unjudged,
                "the problem is interactive and has no interactor, and a sample shows only one of the right dialogues; set `interactor`, or add one to the test kit",
            ));
        }
        Ok(Outcome::new(run, result))
    }

    /// `flags` are those of a case in a Kattis package.
    pub fn comparison(&self, flags: &[String]) -> std::result::Result<Comparison, Fault> {
        match &self.comparison {
            Some((comparison, _)) => Ok(*comparison),
            None => Comparison::of_kattis_flags(flags)
                .map_err(|cause| Fault::new(Verdict::JudgeError, cause)),
        }
    }

    fn compare(&self, answer: &[u8], output: &[u8], flags: &[String]) -> Judged {
        let comparison = self.comparison(flags)?;
        // A no-break space may be meant, so the answer as it stands is right too.
        if comparison.difference(answer, output).is_none() {
            return Ok(None);
        }
        let answer = saved::plain(answer);
        let Some(difference) = comparison.difference(&answer, output) else { return Ok(None) };
        let hint = self.comparison.as_ref().and_then(|(_, table)| {
            let remedy = comparison.remedy(&answer, output)?;
            Some(format!("\nit would pass with {remedy} under [{table}]"))
        });
        Err(Fault::new(Verdict::WrongAnswer, difference + &hint.unwrap_or_default()))
    }

    /// Many checkers never read the answer. One that rejects the output for lack of an
    /// answer gives itself away: it accepts when the output stands in as the answer.
    fn check_without_answer(
        &self,
        output: &[u8],
        trial: Trial,
        scratch: &Scratch,
    ) -> Result<Judged> {
        let paths = lay_out(trial, scratch)?;
        files::replace(&paths.output, output)?;
        let fault = match self.check(&paths, trial.flags, scratch)? {
            Ok(points) => return Ok(Ok(points)),
            Err(fault) => fault,
        };
        files::replace(&paths.answer, output)?;
        Ok(match self.check(&paths, trial.flags, scratch)? {
            Ok(_) => unanswered(trial),
            Err(again) => Err(if fault.verdict == Verdict::JudgeError { again } else { fault }),
        })
    }

    fn check(&self, paths: &Paths, flags: &[String], scratch: &Scratch) -> Result<Judged> {
        let mut points = None;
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
                Ok(given) => points = given.or(points),
                fault => return Ok(fault),
            }
        }
        Ok(Ok(points))
    }

    /// The side that failed first is to blame: the other may only have lost its partner.
    fn converse(
        &self,
        program: &Program,
        limits: Limits,
        helper: &Helper,
        trial: Trial,
        scratch: &Scratch,
    ) -> Result<Outcome> {
        let paths = lay_out(trial, scratch)?;
        let verdict_of =
            |run: &Run| helper.verdict(run, &paths, Limits { time: run.time, ..Limits::GENEROUS });
        let (interactor, rejects) =
            (&helper.call(&paths, trial.flags), &|run: &Run| verdict_of(run).is_err());
        let pair = Pair { solution: program, limits, interactor, rejects, scratch };
        let Dialogue { solution, interactor, first, was_still_answering, exchange } =
            pair.run(trial.records_all)?;
        // A solution that waits for an interactor which hangs is not to blame for its time.
        let has_only_waited =
            solution.end == End::OutOfTime && solution.cpu_time <= Some(limits.time);
        let has_hung = interactor.end == End::OutOfTime;
        let result = match (verdict_of(&interactor), Fault::of(&solution, limits)) {
            (Err(fault), None) => Err(fault),
            (Err(fault), Some(_)) if first == Side::Interactor || has_hung && has_only_waited => {
                Err(fault)
            }
            (_, Some(mut fault)) => {
                if fault.verdict == Verdict::TimeLimit
                    && !was_still_answering
                    && solution.cpu_time.is_some_and(|cpu| cpu < limits.time / 2)
                {
                    fault.details +=
                        ", mostly waiting; is its output flushed? `common_io::interact` does that";
                }
                Err(fault)
            }
            (Ok(None), None) if !self.checkers.is_empty() => {
                self.check(&paths, trial.flags, scratch)?
            }
            (Ok(points), None) => Ok(points),
        };
        Ok(Outcome { is_dialogue: true, exchange, ..Outcome::new(solution, result) })
    }
}

fn unanswered(trial: Trial) -> Judged {
    if trial.needs_no_answer {
        return Ok(None);
    }
    let name = printable(files::name(trial.input));
    let cause = format!("{name} has no answer, such as a .ans or .out file beside it");
    Err(Fault::new(Verdict::Unjudged, cause))
}

/// The files for a helper, which knows only plain text.
fn lay_out(trial: Trial, scratch: &Scratch) -> Result<Paths> {
    let plain = |path: Option<&Path>, name| -> Result<PathBuf> {
        let text = path.map(files::read).transpose()?.unwrap_or_default();
        let plain = saved::plain(&text);
        match path {
            Some(path) if plain == text => Ok(path.into()),
            _ => files::replace(&scratch.file(name), plain).map(|()| scratch.file(name)),
        }
    };
    let (output, feedback) = (scratch.file("output"), scratch.file("feedback"));
    let _ = std::fs::remove_dir_all(&feedback);
    files::create_folder(&feedback)?;
    files::replace(&output, "")?;
    Ok(Paths {
        input: plain(Some(trial.input), "plain-input")?,
        answer: plain(trial.answer, "plain-answer")?,
        output,
        feedback,
    })
}
