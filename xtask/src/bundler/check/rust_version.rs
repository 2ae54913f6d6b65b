//! Checks a bundle against a judge whose Rust is older than ours.
//!
//! If rustup has the judge's version, that compiles the bundle, and only its errors need a hint.
//! Otherwise we ask clippy. It sees which items of std are too new, but not which syntax is.

use super::remarks::Remark;
use crate::bundler::model::{Job, Refusal};
use crate::bundler::rustc::Message;
use crate::bundler::syntax::place::Place;
use crate::project::RustVersion;
use crate::project::settings::VersionCheck;

/// Refuses the first use of std that clippy has found `too_new`. That is `None` if clippy has
/// not run. `start` stands in for a place that clippy does not give.
pub fn check(
    too_new: Option<&[Message]>,
    start: &Place,
    job: &Job,
) -> Result<Option<Remark>, Refusal> {
    let VersionCheck::ByClippy(version) = job.options.settings.version_check else {
        return Ok(None);
    };
    let Some(too_new) = too_new else { return Ok(Some(Remark::UncheckedVersion(version))) };
    let Some(first) = too_new.first() else { return Ok(None) };

    // Clippy's message ends in "but this item is stable since `1.91.0`".
    let headline = first.text.lines().next().unwrap_or_default();
    let since = headline.rsplit('`').nth(1).unwrap_or_default();
    Err(Refusal::new(
        first.place.as_ref().unwrap_or(start),
        format!("this needs Rust {since}, and {}", judges_version(version, job)),
        format!("write it in another way, or {UPGRADE}"),
    ))
}

/// A line to add to the errors of the judge's own version of Rust, if that is what has failed.
pub fn hint(job: &Job) -> String {
    match job.options.settings.version_check {
        VersionCheck::ByToolchain(version) => {
            format!("\n\n{}; {UPGRADE}", judges_version(version, job))
        }
        VersionCheck::NotNeeded | VersionCheck::ByClippy(_) => String::new(),
    }
}

const UPGRADE: &str =
    "if the judge has upgraded, set `rust-version` under [package.metadata.judge]";

fn judges_version(version: RustVersion, job: &Job) -> String {
    format!("{} has Rust {version}", job.options.settings.judge_name())
}
