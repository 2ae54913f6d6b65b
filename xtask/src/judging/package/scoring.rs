//! Reads how one group of cases in a Kattis problem package is scored.
//! Each version of the format says that in its own way, and
//! both come to the same [`Scoring`].

use super::config::Config;
use crate::error::Result;
use crate::json::Json;

/// How the scores of a group's parts make its own.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Aggregation {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    /// These points if all is accepted, whatever the parts score.
    AllOrNothing(f64),
}

/// When a group is accepted, and so scores.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Acceptance {
    #[default]
    IfAllPartsAre,
    IfAnyPartIs,
    Always,
}

/// The rules of one group.
#[derive(Clone, Default)]
pub struct Scoring {
    pub aggregation: Aggregation,
    pub acceptance: Acceptance,
    /// What a case scores, unless the validator says.
    pub accept_score: f64,
    pub reject_score: f64,
    pub stops_at_rejection: bool,
    pub ignores_sample: bool,
    /// The groups that must be all AC for this one to run.
    pub requires: Vec<String>,
}

impl Scoring {
    /// Reads the `test_group.yaml` of the group called `name`, which has so many `parts`.
    pub fn of_current(config: &Config, name: &str, parts: usize) -> Result<Scoring> {
        let max_score = if config.values["max_score"].text() == "unbounded" {
            0.0
        } else {
            config.number("max_score")?.unwrap_or(if name == "secret" { 100.0 } else { 0.0 })
        };
        let usual = if name.is_empty() || name == "secret" { "sum" } else { "pass-fail" };

        let requires = config.words("require_pass");
        let partial = Scoring { acceptance: Acceptance::Always, requires, ..Scoring::default() };
        match config.values["score_aggregation"].as_str().unwrap_or(usual) {
            "sum" => Ok(Scoring { accept_score: max_score / parts as f64, ..partial }),
            "min" => {
                Ok(Scoring { aggregation: Aggregation::Min, accept_score: max_score, ..partial })
            }
            "pass-fail" => Ok(Scoring {
                aggregation: Aggregation::AllOrNothing(max_score),
                acceptance: Acceptance::IfAllPartsAre,
                stops_at_rejection: true,
                ..partial
            }),
            other => config.unsupported(format_args!("`score_aggregation: {other}`")),
        }
    }

    /// Reads the `testdata.yaml` of the group called `name`.
    pub fn of_legacy(config: &Config, name: &str) -> Result<Scoring> {
        if config.values["grading"].text() == "custom" {
            return config.unsupported("a grader of the package's own");
        }
        if config.values["scoring"] != Json::Null {
            return config.unsupported("the drafts' key `scoring`");
        }

        let mut scoring = Scoring {
            accept_score: config.number("accept_score")?.unwrap_or(1.0),
            reject_score: config.number("reject_score")?.unwrap_or(0.0),
            stops_at_rejection: config.values["on_reject"].text() != "continue",
            ..Scoring::default()
        };
        let mut always_accepts = false;
        for flag in config.words("grader_flags") {
            match flag.as_str() {
                "sum" => scoring.aggregation = Aggregation::Sum,
                "avg" => scoring.aggregation = Aggregation::Average,
                "min" => scoring.aggregation = Aggregation::Min,
                "max" => scoring.aggregation = Aggregation::Max,
                "worst_error" | "first_error" => always_accepts = false,
                "always_accept" => always_accepts = true,
                "accept_if_any_accepted" => scoring.acceptance = Acceptance::IfAnyPartIs,
                // Only the outermost group, which has no name, holds the samples.
                "ignore_sample" => scoring.ignores_sample = name.is_empty(),
                _ => return config.unsupported(format_args!("the grader flag `{flag}`")),
            }
        }
        if always_accepts {
            scoring.acceptance = Acceptance::Always;
        }
        Ok(scoring)
    }
}
