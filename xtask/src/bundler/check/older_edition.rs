//! Checks a bundle for a judge whose editions are all older than the code.
//!
//! Nothing is rewritten. Code that compiles in an older edition, and earns no migration
//! warning there, means the same in both.

use super::doubts;
use super::source::Source;
use crate::bundler::editions::{DROP_LINTS, Doubts};
use crate::bundler::rustc::ir::Ir;
use crate::bundler::rustc::{Message, refusal};
use crate::error::Result;
use crate::project::settings::BuildSettings;

/// Code that earns one of these calls another method in the older edition.
const CALL_LINTS: [&str; 4] = [
    "array_into_iter",
    "boxed_slice_into_iter",
    "rust_2021_prelude_collisions",
    "rust_2024_prelude_collisions",
];

/// `said` is what rustc has said in the judge's edition, and `texts` are the bundle's IR.
pub fn check(
    said: &[Message],
    texts: &[String],
    source: &Source,
    settings: &BuildSettings,
) -> Result<()> {
    let edition = settings.edition_for(source.edition());
    let (mut faults, mut doubts, mut drops) = (Vec::new(), Doubts::default(), Vec::new());
    for message in said {
        let place = message.offset.and_then(|offset| source.place_at(offset));
        match (message.lint.as_deref(), place) {
            (None, _) => faults.push(message),
            // Code from an edition this old means here what it meant before it was lifted.
            (_, Some(place)) if source.edition_at(place) <= Some(edition) => {}
            (Some(lint), _) if CALL_LINTS.contains(&lint) => faults.push(message),
            (Some(lint), Some(place)) if DROP_LINTS.contains(&lint) => {
                drops.push((place.whole_line(), message))
            }
            _ => {}
        }
    }
    doubts.moved_drops.extend(drops.iter().map(|(line, _)| line.clone()));
    let texts = if drops.is_empty() { &[] } else { texts };
    for text in texts.chunks(1) {
        for (_, place, _) in doubts::warnings(&Ir::read(text), source, &doubts, edition) {
            let linted = drops.iter().find(|(line, _)| *line == place.whole_line());
            faults.extend(linted.map(|&(_, message)| message));
        }
    }
    if faults.is_empty() {
        return Ok(());
    }
    let judge = settings.judge_name();
    let headline = format!(
        "{judge} compiles edition {edition}, in which the bundle fails or acts differently"
    );
    Err(refusal(&headline, faults.into_iter()))
}
