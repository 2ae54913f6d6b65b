//! Checks a bundle against a judge whose Rust is older than ours.
//!
//! If rustup has the judge's version, that compiles the bundle, and only its errors need a hint.
//! Otherwise we ask clippy which items of std are too new, and look for `newer_syntax` ourselves.

use super::newer_syntax;
use super::remarks::Remark;
use super::source::Source;
use crate::bundler::model::{Job, Refusal};
use crate::bundler::rustc::Message;
use crate::bundler::syntax::place::Place;
use crate::bundler::syntax::tree::Node;
use crate::project::RustVersion;
use crate::project::settings::VersionCheck;

/// Something in the bundle that came with a certain version of Rust.
struct Novelty {
    place: Place,
    name: String,
    since: RustVersion,
}

/// Refuses the newest thing in `program` that the judge lacks, or notes it if the judge may have it.
/// `too_new` has the uses of std that clippy has found, unless that has not run.
pub fn check(
    too_new: Option<&[Message]>,
    program: &Node,
    source: &Source,
    job: &Job,
) -> Result<Option<Remark>, Refusal> {
    let version_check = job.options.settings.version_check;
    let (VersionCheck::ByClippy(version) | VersionCheck::AtLeast(version)) = version_check else {
        return Ok(None);
    };
    let mut novelties = Vec::new();
    for (token, syntax) in newer_syntax::find(program) {
        novelties.push(Novelty {
            place: token.place.clone(),
            name: syntax.name.into(),
            since: syntax.since,
        });
    }
    novelties.extend(too_new.into_iter().flatten().map(|lint| novelty_of(lint, source, version)));
    novelties.retain(|novelty| novelty.since > version);

    let is_certain = matches!(version_check, VersionCheck::ByClippy(_));
    let Some(Novelty { place, name, since }) =
        novelties.into_iter().rev().max_by_key(|novelty| novelty.since)
    else {
        return Ok((is_certain && too_new.is_none()).then_some(Remark::UncheckedVersion(version)));
    };
    let cause = format!("{name} needs Rust {since}, and {}", judges_version(version, job));
    if !is_certain {
        return Ok(Some(Remark::MayBeTooNew { place, cause }));
    }
    Err(Refusal::new(&place, cause, format!("write it in another way, or {UPGRADE}")))
}

/// Reads one `lint` of clippy's about an item that is newer than `version`.
fn novelty_of(lint: &Message, source: &Source, version: RustVersion) -> Novelty {
    let offset = lint.offset.unwrap_or_default();
    let mut pieces =
        source.text_from(offset).split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
    let path = pieces.next().unwrap_or_default().trim_end_matches(':');
    // The message ends in "but this item is stable since `1.91.0`".
    let since = lint.headline().rsplit('`').nth(1).and_then(RustVersion::parse);
    Novelty {
        place: source.place_at(offset).clone(),
        name: if path.is_empty() { "this".into() } else { format!("`{path}`") },
        since: since.unwrap_or(version.next()),
    }
}

/// A line to add to the errors of the judge's own version of Rust, if that is what has failed.
pub fn hint(job: &Job) -> String {
    match job.options.settings.version_check {
        VersionCheck::ByToolchain(version) => {
            format!("\n\n{}; {UPGRADE}", judges_version(version, job))
        }
        _ => String::new(),
    }
}

const UPGRADE: &str =
    "if the judge has upgraded, set `rust-version` under [package.metadata.judge]";

fn judges_version(version: RustVersion, job: &Job) -> String {
    format!("{} has Rust {version}", job.options.settings.judge_name())
}
