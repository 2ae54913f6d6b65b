//! Goes through the groups of cases in a Kattis problem package as its judge would, and adds up the
//! score. A group may stop at its first rejected case, or run only if others have passed.

use super::groups::{Entry, Group};
use super::scoring::{Acceptance, Aggregation};
use crate::error::Result;
use crate::judging::cases::Case;
use crate::judging::verdict::Points;

/// What a case or a group comes to.
#[derive(Clone, Copy)]
pub struct Graded {
    pub is_accepted: bool,
    /// Every case in it has run, and is AC.
    pub is_flawless: bool,
    pub score: f64,
}

impl Graded {
    fn accepted(score: f64) -> Graded {
        Graded { is_accepted: true, is_flawless: true, score }
    }
}

/// Whoever runs the cases and reports on the groups.
pub trait Grader {
    /// The points of a case of `group`, if it is AC.
    fn judge(&mut self, group: &Group, case: &Case) -> Result<Option<Points>>;

    /// Called for each group that has cases of its own.
    fn report(&mut self, group: &Group, graded: Graded);
}

impl Group {
    /// Has the `grader` run the cases that the judge would run, and gives the result.
    pub fn grade(&self, grader: &mut dyn Grader) -> Result<Graded> {
        self.grade_after(&mut Vec::new(), grader)
    }

    /// Grades this group, unless it requires one that is not among those that have `passed` so far.
    fn grade_after(&self, passed: &mut Vec<String>, grader: &mut dyn Grader) -> Result<Graded> {
        let may_run = self.scoring.requires.iter().all(|name| passed.contains(name));
        let graded = if may_run { self.grade_entries(passed, grader)? } else { self.rejected() };
        if graded.is_flawless {
            passed.push(self.name.clone());
        }
        if self.own_cases() > 0 {
            grader.report(self, graded);
        }
        Ok(graded)
    }

    fn grade_entries(&self, passed: &mut Vec<String>, grader: &mut dyn Grader) -> Result<Graded> {
        let mut parts = Vec::new();
        let mut is_flawless = true;
        for entry in &self.entries {
            let part = match entry {
                Entry::Group(group) => group.grade_after(passed, grader)?,
                Entry::Case(case) => self.grade_case(case, grader)?,
            };
            is_flawless &= part.is_flawless;

            let is_sample = matches!(entry, Entry::Group(group) if group.name == "sample");
            if is_sample && self.scoring.ignores_sample {
                continue;
            }
            parts.push(part);
            if self.scoring.stops_at_rejection && !part.is_accepted {
                break;
            }
        }
        Ok(Graded { is_flawless, ..self.aggregate(&parts).unwrap_or(self.rejected()) })
    }

    fn grade_case(&self, case: &Case, grader: &mut dyn Grader) -> Result<Graded> {
        Ok(match grader.judge(self, case)? {
            Some(Points::Absolute(score)) => Graded::accepted(score),
            Some(Points::Share(share)) => Graded::accepted(share * self.scoring.accept_score),
            None => self.rejected(),
        })
    }

    fn rejected(&self) -> Graded {
        Graded { is_accepted: false, is_flawless: false, score: self.scoring.reject_score }
    }

    /// What the group's `parts` come to, unless it is rejected.
    fn aggregate(&self, parts: &[Graded]) -> Option<Graded> {
        let scores = || parts.iter().map(|part| part.score);
        let score = match self.scoring.aggregation {
            Aggregation::Sum => scores().fold(0.0, |sum, score| sum + score),
            Aggregation::Average => scores().sum::<f64>() / parts.len().max(1) as f64,
            Aggregation::Min => scores().reduce(f64::min).unwrap_or(0.0),
            Aggregation::Max => scores().reduce(f64::max).unwrap_or(0.0),
            Aggregation::AllOrNothing(score) => score,
        };
        let is_accepted = match self.scoring.acceptance {
            Acceptance::IfAllPartsAre => parts.iter().all(|part| part.is_accepted),
            Acceptance::IfAnyPartIs => parts.iter().any(|part| part.is_accepted),
            Acceptance::Always => true,
        };
        is_accepted.then_some(Graded::accepted(score))
    }
}
