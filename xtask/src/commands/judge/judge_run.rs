//! Runs one case after another, and reports as it goes. The first failure is told
//! in full, and each later one in a row.

use crate::error::Result;
use crate::judging::cases::Case;
use crate::judging::diagnosis::{self, Diagnosis};
use crate::judging::report::{self, Extent, Story};
use crate::judging::{
    Mode, Optimisation, Outcome, Pass, Points, Referee, RunSetup, Submission, Verdict,
};
use crate::terminal::{self, Colour, indent, paint};
use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// How long the cases that are AC may run again in all, to find an overflow.
const RECHECK_TIME: Duration = Duration::from_millis(500);

/// What the command line has asked of the report.
#[derive(Clone, Copy)]
pub struct ReportOptions {
    pub extent: Extent,
    /// Show standard error even for a case that is AC.
    pub shows_stderr: bool,
    pub fails_fast: bool,
}

/// What is kept of one case's outcome.
#[derive(Clone, Copy)]
pub struct Summary {
    pub verdict: Verdict,
    pub points: Points,
    pub time: Duration,
    pub peak_bytes: Option<u64>,
}

/// Which cases get a row.
#[derive(Clone, Copy, PartialEq)]
pub enum Listing {
    Every,
    /// In a package each group has a row, so a case needs one only if it fails.
    NewFailures,
}

/// What all the cases of a problem come to.
#[derive(Clone, Copy)]
pub enum Total {
    Accepted,
    /// Every case is AC, but none of them could tell whether the output is right.
    AcceptedUnchecked,
    /// Some output is not the answer, and there is no checker that might have accepted it.
    Differs,
    /// Some case has failed in another way.
    Failed,
}

/// What makes two cases the same, though links may have given them different names.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    input: PathBuf,
    answer: Option<PathBuf>,
    flags: Vec<String>,
}

impl Identity {
    /// The real files of `case`, unless its input cannot be found.
    fn of(case: &Case) -> Option<Identity> {
        Some(Identity {
            input: case.input.canonicalize().ok()?,
            answer: case.answer.as_ref().and_then(|path| path.canonicalize().ok()),
            flags: case.flags.clone(),
        })
    }
}

/// One run of `judge` on one problem.
pub struct JudgeRun<'a> {
    submission: &'a Submission<'a>,
    referee: &'a Referee,
    report_options: ReportOptions,
    /// The cases that have run, so that none runs twice.
    known: HashMap<Identity, Summary>,
    accepted: usize,
    failed: usize,
    has_told_a_failure: bool,
    has_checked_an_output: bool,
    has_wrong_answer: bool,
    /// What is left of [`RECHECK_TIME`].
    recheck_time: Duration,
}

impl<'a> JudgeRun<'a> {
    /// A run that has judged no case yet.
    pub fn new(
        submission: &'a Submission,
        referee: &'a Referee,
        report_options: ReportOptions,
    ) -> Self {
        JudgeRun {
            submission,
            referee,
            report_options,
            known: HashMap::new(),
            accepted: 0,
            failed: 0,
            has_told_a_failure: false,
            has_checked_an_output: false,
            has_wrong_answer: false,
            recheck_time: RECHECK_TIME,
        }
    }

    /// Judges one case and reports on it. Gives `None` if an earlier failure has stopped the run.
    pub fn judge(&mut self, case: &Case, listing: Listing) -> Result<Option<Summary>> {
        if self.report_options.fails_fast && self.failed > 0 {
            return Ok(None);
        }
        let identity = Identity::of(case);
        let summary = match identity.as_ref().and_then(|identity| self.known.get(identity)) {
            Some(&known) => {
                let Summary { verdict, time, peak_bytes, .. } = known;
                if listing == Listing::Every {
                    terminal::say(report::row(verdict, time, peak_bytes, &case.name));
                }
                known
            }
            None => self.run(case, listing)?,
        };
        if let Some(identity) = identity {
            self.known.insert(identity, summary);
        }
        match summary.verdict {
            Verdict::Accepted => self.accepted += 1,
            _ => self.failed += 1,
        }
        Ok(Some(summary))
    }

    /// Runs one case, and prints its row. The first failure is told in full.
    fn run(&mut self, case: &Case, listing: Listing) -> Result<Summary> {
        terminal::progress(format_args!("running {}", case.name));
        let setup = self.submission.setup(self.referee, case.trial());
        let mode = if setup.trial.needs_no_answer { Mode::Strict } else { Mode::AsJudge };
        let outcome = self.submission.judge(setup, mode)?;
        let diagnosis = diagnosis::diagnose(self.submission, setup, &outcome)?;

        let verdict = outcome.verdict();
        let run = &outcome.run;
        let row = report::row(verdict, run.time, run.peak_bytes, &case.name);
        let extent = self.report_options.extent;
        let is_failure = ![Verdict::Accepted, Verdict::Unjudged].contains(&verdict);
        let is_first_failure = is_failure && !self.has_told_a_failure;
        self.has_told_a_failure |= is_failure;

        let mut is_listed = true;
        if extent == Extent::Everything || is_first_failure || verdict == Verdict::Unjudged {
            terminal::say(row);
            let story = Story {
                outcome: &outcome,
                diagnosis: &diagnosis,
                trial: setup.trial,
                culprit: diagnosis::failing_test(self.submission, setup, &outcome),
                answer_title: "answer",
                extent,
            };
            terminal::say(indent(&story.tell()?));
        } else {
            is_listed = is_failure || listing == Listing::Every;
            if is_listed {
                terminal::say(row + &remark(&outcome, &diagnosis));
            }
            if self.report_options.shows_stderr && !run.stderr.is_empty() {
                terminal::say(indent(&report::stderr(&run.stderr)));
            }
        }
        if let Some(risk) = self.find_risk(setup, &outcome)? {
            let subject = if is_listed { "it" } else { &case.name };
            terminal::say(indent(&format!(
                "note: with overflow checks and debug assertions {subject} panics: {risk}"
            )));
        }

        self.has_checked_an_output |= matches!(outcome.result, Ok(Pass::Right | Pass::Scored(_)));
        self.has_wrong_answer |= verdict == Verdict::WrongAnswer;
        let points = match outcome.result {
            Ok(Pass::Scored(points)) => points,
            _ => Points::Share(1.0),
        };
        Ok(Summary { verdict, points, time: run.time, peak_bytes: run.peak_bytes })
    }

    /// Runs a case that is AC again with all checks on, and returns its panic if it has one. This
    /// stops after the first such case, or when its time is used up.
    fn find_risk(&mut self, setup: RunSetup, outcome: &Outcome) -> Result<Option<String>> {
        if outcome.result.is_err() || self.recheck_time.is_zero() {
            return Ok(None);
        }
        // The first call may have to wait for cargo, which is not to count.
        self.submission.builds.for_diagnosis(Optimisation::Off);
        let start = Instant::now();
        let panic = diagnosis::hidden_panic(self.submission, setup, outcome, RECHECK_TIME)?;
        let spent = if panic.is_some() { RECHECK_TIME } else { start.elapsed() };
        self.recheck_time = self.recheck_time.saturating_sub(spent);
        Ok(panic.map(|panic| panic.to_string()))
    }

    /// Prints the last line, for a problem that has `total` cases.
    pub fn conclude(&self, problem: &str, total: usize, score: &str) -> Total {
        let skipped = match total - self.accepted - self.failed {
            0 => String::new(),
            count => format!(", {count} not run"),
        };
        let line = format!("{problem}: {} of {total} AC{skipped}{score}", self.accepted);
        if self.accepted < total {
            terminal::say(paint(line, Colour::Red));
            let lacks_checker = self.has_wrong_answer && !self.referee.has_helper();
            return if lacks_checker { Total::Differs } else { Total::Failed };
        }
        terminal::say(paint(line, Colour::Green));
        if self.has_checked_an_output { Total::Accepted } else { Total::AcceptedUnchecked }
    }
}

/// What follows a case's name in its row.
fn remark(outcome: &Outcome, diagnosis: &Diagnosis) -> String {
    let remark = match outcome.result {
        Ok(Pass::Scored(Points::Absolute(points))) => Some(format!("{points} points")),
        Ok(Pass::Unchecked) => Some("no answer was compared".into()),
        _ => report::headline(outcome, diagnosis),
    };
    remark.map(|remark| format!("  {remark}")).unwrap_or_default()
}
