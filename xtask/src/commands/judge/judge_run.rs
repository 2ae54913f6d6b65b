//! Runs one case after another, and reports as it goes. The first failure is told
//! in full, and each later one in a row.

use crate::error::Result;
use crate::judging::cases::Case;
use crate::judging::report::{self, Extent};
use crate::judging::{Pass, Points, Referee, Submission, Verdict};
use crate::terminal::{self, indent, paint};
use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Clone, Copy)]
pub struct ReportOptions {
    pub extent: Extent,
    /// Even of a case that is AC.
    pub shows_stderr: bool,
    pub fails_fast: bool,
}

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
    Failed,
}

/// The real files of a case, and its flags. Links can give it many names.
type Identity = (Option<PathBuf>, Option<PathBuf>, Vec<String>);

pub struct JudgeRun<'a> {
    submission: &'a Submission<'a>,
    referee: &'a Referee,
    report_options: ReportOptions,
    known: HashMap<Identity, Summary>,
    accepted: usize,
    failed: usize,
    has_told_a_failure: bool,
    has_checked_an_output: bool,
}

impl<'a> JudgeRun<'a> {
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
        }
    }

    /// Judges one case and reports on it. Gives `None` if an earlier failure has stopped the run.
    pub fn judge(&mut self, case: &Case, listing: Listing) -> Result<Option<Summary>> {
        if self.report_options.fails_fast && self.failed > 0 {
            return Ok(None);
        }
        let answer = case.answer.as_ref().and_then(|path| path.canonicalize().ok());
        let identity = (case.input.canonicalize().ok(), answer, case.flags.clone());
        let summary = match self.known.get(&identity) {
            Some(&known) if identity.0.is_some() => {
                let Summary { verdict, time, peak_bytes, .. } = known;
                if listing == Listing::Every {
                    terminal::say(report::row(verdict, time, peak_bytes, &case.name));
                }
                known
            }
            _ => self.run(case, listing)?,
        };
        self.known.insert(identity, summary);
        match summary.verdict {
            Verdict::Accepted => self.accepted += 1,
            _ => self.failed += 1,
        }
        Ok(Some(summary))
    }

    fn run(&mut self, case: &Case, listing: Listing) -> Result<Summary> {
        terminal::progress(format_args!("running {}", case.name));
        let mut outcome = self.submission.judge(self.referee, case.trial())?;
        self.submission.diagnose(&mut outcome, self.referee, case.trial())?;
        let (verdict, run) = (outcome.verdict(), &outcome.run);
        let is_failure = ![Verdict::Accepted, Verdict::Unjudged].contains(&verdict);
        let is_first_failure = is_failure && !std::mem::replace(&mut self.has_told_a_failure, true);

        let row = report::row(verdict, run.time, run.peak_bytes, &case.name);
        let ReportOptions { extent, shows_stderr, .. } = self.report_options;
        if extent == Extent::Everything || is_first_failure || verdict == Verdict::Unjudged {
            terminal::say(row);
            let culprit = self.submission.culprit(&outcome, self.referee, case.trial());
            let story = report::story(&outcome, case.trial(), culprit, "answer", extent)?;
            terminal::say(indent(&story));
        } else {
            match report::headline(&outcome) {
                Some(cause) => terminal::say(format_args!("{row}  {cause}")),
                None if listing == Listing::Every => match outcome.result {
                    Ok(Pass::Scored(Points::Absolute(points))) => {
                        terminal::say(format_args!("{row}  {points} points"))
                    }
                    Ok(Pass::Unchecked) => {
                        terminal::say(format_args!("{row}  no answer was compared"))
                    }
                    _ => terminal::say(row),
                },
                None => {}
            }
            if shows_stderr && !run.stderr.is_empty() {
                terminal::say(indent(&report::stderr(&run.stderr)));
            }
        }
        self.has_checked_an_output |= matches!(outcome.result, Ok(Pass::Right | Pass::Scored(_)));
        let points = match outcome.result {
            Ok(Pass::Scored(points)) => points,
            _ => Points::Share(1.0),
        };
        Ok(Summary { verdict, points, time: run.time, peak_bytes: run.peak_bytes })
    }

    /// Prints the last line, for a problem that has `total` cases.
    pub fn conclude(&self, problem: &str, total: usize, score: &str) -> Total {
        let skipped = match total - self.accepted - self.failed {
            0 => String::new(),
            count => format!(", {count} not run"),
        };
        let is_flawless = self.accepted == total;
        let line = format!("{problem}: {} of {total} AC{skipped}{score}", self.accepted);
        terminal::say(paint(line, is_flawless));
        match (is_flawless, self.has_checked_an_output) {
            (true, true) => Total::Accepted,
            (true, false) => Total::AcceptedUnchecked,
            (false, _) => Total::Failed,
        }
    }
}
