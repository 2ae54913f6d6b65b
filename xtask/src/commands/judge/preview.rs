//! Shows the first failure of a quick build while the bundle is still being made.
//!
//! It is only a hint, on standard error. Every verdict comes from the bundle.

use crate::error::Result;
use crate::files::Scratch;
use crate::judging::cases::Case;
use crate::judging::{Builder, Outcome, Referee, Submission, report};
use crate::process::Limits;
use crate::{parallel, terminal};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::Duration;

/// The real verdicts wait for the case that is running, so none may run for long.
const PATIENCE: Duration = Duration::from_millis(300);

/// Makes the referee, the bundle and the quick build all at once.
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
    let preview = || {
        let scratch = Scratch::new(&builder.problem.workspace.target_dir)?;
        let aside = Builder { scratch: &scratch, ..builder };
        // Nothing is sent if the bundle is in the cache, and then nobody needs a preview.
        let build = move || aside.checked(false, &loaded.recv().ok()?).ok();
        let (referee, program) = parallel::both(build_referee, build);
        if let (Ok(referee), Some(program)) = (&referee, program) {
            let limits = Limits { time: limits.time.min(PATIENCE), ..limits };
            for case in cases.iter().filter(|case| referee.takes(case)) {
                if is_bundled.load(Ordering::Relaxed) {
                    break;
                }
                let Ok(outcome) = referee.judge(&program, limits, case.trial(), &scratch) else {
                    break;
                };
                if show_failure(outcome, case, &builder.problem.workspace.root) {
                    break;
                }
            }
        }
        referee
    };
    let (submission, referee) = parallel::both(bundle, preview);
    Ok((referee?, submission?))
}

/// Reports a WA or a crash, and returns whether it did. Broken limits are ignored, since an
/// unoptimised build's time, memory and stack say nothing about the bundle's.
fn show_failure(mut outcome: Outcome, case: &Case, root: &Path) -> bool {
    let verdict = outcome.verdict();
    let is_failure = outcome.may_be_from_panic() && !outcome.run.has_overflowed_its_stack();
    if is_failure {
        outcome.panic = report::panic_in(&outcome.run.stderr, root);
        let cause = report::headline(&outcome).unwrap_or_default();
        terminal::note(format_args!("quick build: {verdict} on {}: {cause}", case.name));
    }
    is_failure
}
