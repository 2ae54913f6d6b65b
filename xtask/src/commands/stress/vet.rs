//! Tries the brute force on the problem's own cases, before any of its answers is trusted.

use super::setup::Setup;
use super::tester::SHORT_BRUTE_TIME;
use crate::error::{Result, fail};
use crate::files::Scratch;
use crate::judging::cases::{Case, STRESS_PREFIX};
use crate::judging::{Fault, Verdict};
use crate::terminal::indent;

/// A longer input is probably more than a brute force was written for.
const MAX_INPUT_BYTES: u64 = 1024;
/// Only so many of the shortest cases are tried, since each may take a second.
const MAX_CASES: usize = 5;

/// Fails if the brute force gives a wrong answer on a small case.
pub fn check_brute_force(setup: &Setup, scratch: &Scratch) -> Result<()> {
    let Some(brute) = setup.oracle.brute_force() else { return Ok(()) };
    if setup.task.is_interactive() || setup.referee.is_interactive() {
        return Ok(());
    }
    for case in small_cases(setup) {
        // If it crashes or takes long, the case may just be too large for it.
        let Ok(output) = brute.output(&case.input, SHORT_BRUTE_TIME, scratch) else { continue };
        let judged = setup.referee.judge_output(&output, case.trial(), scratch)?;
        if let Err(Fault { verdict: Verdict::WrongAnswer, details }) = judged {
            return fail(format_args!(
                "the brute force is wrong on the case {}, so nothing was tried or saved\n{}\n\
                 mend it, or delete it to look only for crashes; if that case is too large for it, \
                 have it panic there",
                case.name,
                indent(&details)
            ));
        }
    }
    Ok(())
}

/// The shortest cases that have an answer from elsewhere than a brute force.
fn small_cases(setup: &Setup) -> Vec<Case> {
    let length = |case: &Case| case.input.metadata().map_or(u64::MAX, |file| file.len());
    let mut cases = setup.task.cases().unwrap_or_default();
    cases.retain(|case| {
        case.answer.is_some()
            && !case.name.starts_with(STRESS_PREFIX)
            && length(case) <= MAX_INPUT_BYTES
    });
    cases.sort_by_cached_key(length);
    cases.truncate(MAX_CASES);
    cases
}
