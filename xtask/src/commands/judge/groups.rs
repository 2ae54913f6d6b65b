//! Judges the cases of a Kattis problem package. Those come in groups, and each group gets one row
//! with its verdict and its points.

use super::judge_run::{JudgeRun, Listing, Summary};
use crate::error::Result;
use crate::judging::cases::Case;
use crate::judging::package::{Graded, Grader, Group, Package};
use crate::judging::{Points, Verdict, report};
use crate::terminal;
use std::collections::HashMap;

/// Runs the package's cases. Returns the score as the end of the last line, such as ", 30 points".
pub fn judge(package: &Package, judge_run: &mut JudgeRun) -> Result<String> {
    let mut table = Table { judge_run, is_scored: package.is_scored, by_group: HashMap::new() };
    let graded = package.data.grade(&mut table)?;
    Ok(table.points(graded))
}

/// Collects the runs of each group, and prints a row when the group is done.
struct Table<'r, 'a> {
    judge_run: &'r mut JudgeRun<'a>,
    is_scored: bool,
    by_group: HashMap<String, Vec<Summary>>,
}

impl Table<'_, '_> {
    /// The score as the end of a line, such as ", 30 points". It is empty if the package has no
    /// scores.
    fn points(&self, graded: Graded) -> String {
        // Shares of a sum may not add up exactly.
        let score = (graded.score * 1e6).round() / 1e6;
        if self.is_scored { format!(", {score} points") } else { String::new() }
    }
}

impl Grader for Table<'_, '_> {
    fn judge(&mut self, group: &Group, case: &Case) -> Result<Option<Points>> {
        let summary = self.judge_run.judge(case, Listing::NewFailures)?;
        self.by_group.entry(group.name.clone()).or_default().extend(summary);
        Ok(summary.filter(|run| run.verdict == Verdict::Accepted).map(|run| run.points))
    }

    fn report(&mut self, group: &Group, graded: Graded) {
        let runs = self.by_group.remove(&group.name).unwrap_or_default();
        let verdicts = || runs.iter().map(|run| run.verdict);
        let accepted = verdicts().filter(|&verdict| verdict == Verdict::Accepted).count();
        let usual = if runs.is_empty() { Verdict::Unjudged } else { Verdict::Accepted };
        let verdict = verdicts().find(|&verdict| verdict != Verdict::Accepted).unwrap_or(usual);
        let slowest = runs.iter().map(|run| run.time).max().unwrap_or_default();
        let largest = runs.iter().filter_map(|run| run.peak_bytes).max();
        let title = format!(
            "{}: {accepted} of {} AC{}",
            group.name,
            group.own_cases(),
            self.points(graded)
        );
        terminal::say(report::row(verdict, slowest, largest, &title));
    }
}
