//! Shows the first failure of a quick build while the bundle is still being made.
//!
//! It is only a hint, on standard error. Every verdict comes from the bundle.

use crate::error::Result;
use crate::files::Scratch;
use crate::judging::cases::Case;
use crate::judging::diagnosis::Diagnosis;
use crate::judging::stderr::{self, UsersCode};
use crate::judging::{Builder, Optimisation, Outcome, Referee, Submission, report};
use crate::process::Limits;
use crate::{parallel, terminal};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::Duration;

/// The real verdicts wait for the case that is running, so none may run for long.
const PATIENCE: Duration = Duration::from_millis(300);

/// Builds the referee, which decides verdicts, and the bundle at the same time. Meanwhile, cargo's
/// quick build runs the `cases` until one fails or the bundle is ready.
pub fn while_building<'a>(
    builder: Builder<'a>,
    limits: Limits,
    cases: &[Case],
    build_referee: impl FnOnce() -> Result<Referee> + Send,
) -> Result<(Referee, Submission<'a>)> {
    let (on_load, loaded) = mpsc::channel();
    let is_bundled = AtomicBool::new(false);
    let bundle = || {
        let submission = Submission::of_bundle(builder, limits, Some(on_load));
        is_bundled.store(true, Ordering::Relaxed);
        submission
    };
    let scratch = Scratch::new(&builder.problem.workspace.target_dir)?;
    let preview = || {
        let build = move || {
            // Nothing is sent if the bundle is in the cache, and then nobody needs a preview.
            let unused_crates = loaded.recv().ok()?;
            builder.for_diagnosis(Optimisation::Off, &unused_crates).ok()
        };
        let (referee, quick_build) = parallel::both(build_referee, build);
        if let Ok(referee) = &referee
            && let Some(build) = &quick_build
        {
            let limits = Limits { time: limits.time.min(PATIENCE), ..limits };
            for case in cases.iter().filter(|case| referee.takes(case)) {
                if is_bundled.load(Ordering::Relaxed) {
                    break;
                }
                let outcome = referee.judge(&build.program, limits, case.trial(), &scratch);
                let Ok(outcome) = outcome else { break };
                if show_failure(outcome, case, UsersCode::of(builder.problem)) {
                    break;
                }
            }
        }
        (referee, quick_build)
    };

    let (submission, (referee, quick_build)) = parallel::both(bundle, preview);
    let referee = referee?;
    let submission = submission?;
    if let Some(build) = quick_build {
        submission.builds.adopt_quick_build(build);
    }
    Ok((referee, submission))
}

/// Reports a WA or a crash, and returns whether it did. Broken limits are ignored, since an
/// unoptimised build's time, memory and stack say nothing about the bundle's.
fn show_failure(mut outcome: Outcome, case: &Case, code: UsersCode) -> bool {
    if !outcome.may_be_from_panic() || outcome.run.has_overflowed_its_stack() {
        return false;
    }
    outcome.note_panic(code);
    // Its last words are to be its own, and not a backtrace's.
    outcome.run.stderr = stderr::own_prints(&outcome.run.stderr);
    let cause = report::headline(&outcome, &Diagnosis::of(&outcome)).unwrap_or_default();
    terminal::note(format_args!("quick build: {} on {}: {cause}", outcome.verdict(), case.name));
    true
}
