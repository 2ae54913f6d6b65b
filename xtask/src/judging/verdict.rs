//! What came of running a solution on a case.

use super::stderr::{Panic, UsersCode};
use crate::process::relay::Exchange;
use crate::process::{End, Limits, MEGABYTE, Run};
use std::fmt::{self, Display};

/// What a judge says of one run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    /// A testlib checker has found it partially correct.
    Partial,
    TimeLimit,
    MemoryLimit,
    RuntimeError,
    /// A checker or an interactor failed, so nothing is known of the solution.
    JudgeError,
    /// The case has no answer to go by.
    Unjudged,
}

impl Verdict {
    /// Whether it says that the solution has failed.
    pub fn blames_solution(self) -> bool {
        !matches!(self, Verdict::Accepted | Verdict::JudgeError | Verdict::Unjudged)
    }
}

impl Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Verdict::Accepted => "AC",
            Verdict::WrongAnswer => "WA",
            Verdict::Partial => "PC",
            Verdict::TimeLimit => "TLE",
            Verdict::MemoryLimit => "MLE",
            Verdict::RuntimeError => "RE",
            Verdict::JudgeError => "JE",
            Verdict::Unjudged => "?",
        })
    }
}

/// Any verdict but AC, and why.
pub struct Fault {
    pub verdict: Verdict,
    pub details: String,
}

/// What a validator awards for a case.
#[derive(Clone, Copy)]
pub enum Points {
    Absolute(f64),
    /// Of what the case is worth.
    Share(f64),
}

/// The ways to be AC.
#[derive(Clone, Copy)]
pub enum Pass {
    /// The output is right.
    Right,
    /// It is right, and a validator has given it these points.
    Scored(Points),
    /// The run kept the limits, but nothing could tell whether its output is right.
    Unchecked,
}

/// A verdict with its details.
pub type Judged = Result<Pass, Fault>;

/// One run of a solution, with its verdict.
pub struct Outcome {
    pub run: Run,
    pub result: Judged,
    /// What was said, if the run is a dialogue.
    pub exchange: Option<Exchange>,
    /// Both sides of that dialogue waited until the time was up.
    pub has_stalled: bool,
    /// The panic that has made it fail, if one has.
    pub panic: Option<Panic>,
}

impl Outcome {
    /// The outcome of a run that is no dialogue.
    pub fn new(run: Run, result: Judged) -> Outcome {
        Outcome { run, result, exchange: None, has_stalled: false, panic: None }
    }

    /// The verdict without its details.
    pub fn verdict(&self) -> Verdict {
        self.result.as_ref().map_or_else(|fault| fault.verdict, |_| Verdict::Accepted)
    }

    /// Fills in `panic` from what the run has said.
    pub fn note_panic(&mut self, code: UsersCode) {
        if self.may_be_from_panic() {
            self.panic = Panic::find(&self.run.stderr, code);
        }
    }

    /// Whether a panic or a wrapped overflow could be behind this failure. A program that we
    /// stopped for its output panics only because its pipe was closed.
    pub fn may_be_from_panic(&self) -> bool {
        matches!(self.verdict(), Verdict::WrongAnswer | Verdict::RuntimeError)
            && !matches!(self.run.end, End::Flood(_))
    }

    /// Whether it has failed by an overflow.
    pub fn has_overflowed(&self) -> bool {
        self.panic.as_ref().is_some_and(Panic::is_overflow)
    }
}

impl Fault {
    /// A fault whose `details` are what the report says first.
    pub fn new(verdict: Verdict, details: impl Display) -> Fault {
        Fault { verdict, details: details.to_string() }
    }

    /// Why a run ended, unless it succeeded.
    pub fn of(run: &Run, limits: Limits) -> Option<Fault> {
        use Verdict::{MemoryLimit, RuntimeError, TimeLimit, WrongAnswer};
        let ms = limits.time.as_millis();
        let mb = limits.memory_bytes / MEGABYTE;
        let (verdict, details) = match &run.end {
            End::Exit(0) => return None,
            End::Exit(code) => (RuntimeError, format!("exit status: {code}")),
            End::Killed(signal) => (RuntimeError, signal.clone()),
            End::OutOfTime => {
                let remark = remark_on_idling(run, limits).unwrap_or_default();
                (TimeLimit, format!("ran past the limit of {ms} ms{remark}"))
            }
            End::OutOfMemory => (MemoryLimit, format!("needed more than the limit of {mb} MB")),
            End::Flood(bytes) => {
                (WrongAnswer, format!("stopped after printing over {} MB", bytes / MEGABYTE))
            }
        };
        Some(Fault { verdict, details })
    }
}

/// The processor time of a run that is out of time, if that is far below the limit. The program
/// has then slept or waited, or the machine is busy.
fn remark_on_idling(run: &Run, limits: Limits) -> Option<String> {
    let used = run.cpu_time.filter(|&used| used < limits.time * 3 / 4)?;
    Some(format!(" by the clock, with only {} ms of processor time", used.as_millis()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn a_tle_names_the_processor_time_only_if_that_is_far_less() {
        let time = Duration::from_millis(1000);
        let details = |used_ms| {
            let run = Run {
                end: End::OutOfTime,
                time,
                cpu_time: Some(Duration::from_millis(used_ms)),
                peak_bytes: None,
                stdout: Vec::new(),
                stderr: Vec::new(),
            };
            Fault::of(&run, Limits { time, ..Limits::GENEROUS }).unwrap().details
        };
        assert_eq!(details(990), "ran past the limit of 1000 ms");
        assert!(details(400).ends_with("by the clock, with only 400 ms of processor time"));
    }
}
