//! Goes through a package's groups as its judge would, and adds up the score.

use super::groups::{Acceptance, Aggregation, Entry, Group};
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
    pub fn grade(&self, grader: &mut dyn Grader) -> Result<Graded> {
        self.grade_after(&mut Vec::new(), grader)
    }

    /// `passed` names the flawless groups so far.
    fn grade_after(&self, passed: &mut Vec<String>, grader: &mut dyn Grader) -> Result<Graded> {
        let scoring = &self.scoring;
        let rejected =
            Graded { is_accepted: false, is_flawless: false, score: scoring.reject_score };
        let may_run = scoring.requires.iter().all(|name| passed.contains(name));
        let (mut parts, mut is_flawless) = (Vec::new(), may_run);
        let entries = if may_run { &self.entries[..] } else { &[] };
        for entry in entries {
            let part = match entry {
                Entry::Group(group) => group.grade_after(passed, grader)?,
                Entry::Case(case) => match grader.judge(self, case)? {
                    Some(Points::Absolute(score)) => Graded::accepted(score),
                    Some(Points::Share(share)) => Graded::accepted(share * scoring.accept_score),
                    None => rejected,
                },
            };
            is_flawless &= part.is_flawless;
            if scoring.ignores_sample
                && matches!(entry, Entry::Group(group) if group.name == "sample")
            {
                continue;
            }
            parts.push(part);
            if scoring.stops_at_rejection && !part.is_accepted {
                break;
            }
        }

        let total = if may_run { self.aggregate(&parts) } else { None };
        let graded = Graded { is_flawless, ..total.unwrap_or(rejected) };
        passed.extend(is_flawless.then(|| self.name.clone()));
        if self.own_cases() > 0 {
            grader.report(self, graded);
        }
        Ok(graded)
    }

    /// `None` if the group is rejected.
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
            Acceptance::All => parts.iter().all(|part| part.is_accepted),
            Acceptance::Any => parts.iter().any(|part| part.is_accepted),
            Acceptance::None => true,
        };
        is_accepted.then_some(Graded::accepted(score))
    }
}
