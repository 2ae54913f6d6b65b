//! Saves the samples of a problem's page as cases. A case that the user has already stays as it is.

use super::change::Change;
use super::kit;
use super::message::{Message, Sample};
use crate::error::Result;
use crate::files::{self, saved, shown};
use crate::terminal;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Saves the samples of `message` that `folder` does not have yet, and returns their number.
pub fn add(change: &mut Change, folder: &Path, message: &Message) -> Result<usize> {
    let new = new_samples(folder, &message.samples);
    let old = files::list(folder).unwrap_or_default();
    let is_free = |stem: &PathBuf| !old.iter().any(|path| path.with_extension("") == *stem);
    let free_stems = (1..).map(|number| stem_of(folder, number)).filter(is_free);

    for (sample, stem) in new.iter().zip(free_stems) {
        change.add_file(&stem.with_extension("ans"), &sample.answer)?;
        change.add_file(&stem.with_extension("in"), &sample.input)?;
        if message.is_interactive {
            kit::mark_as_transcript(change, &stem)?;
        }
    }
    Ok(new.len())
}

/// The input file in `folder` that holds `input`.
pub fn saved_input(folder: &Path, input: &str) -> Option<PathBuf> {
    let mut paths = files::list(folder).unwrap_or_default().into_iter();
    paths.find(|path| path.extension().is_some_and(|end| end == "in") && holds(path, input))
}

/// The `samples` whose input is not in `folder`. Warns where the page seems to have changed.
fn new_samples<'s>(folder: &Path, samples: &'s [Sample]) -> Vec<&'s Sample> {
    let mut seen = HashSet::new();
    let mut new = Vec::new();
    for (number, sample) in (1..).zip(samples) {
        if !seen.insert(&sample.input) {
            continue;
        }
        if let Some(input) = saved_input(folder, &sample.input) {
            warn_of_other_answer(&input.with_extension("ans"), sample);
        } else {
            warn_of_stale_input(&stem_of(folder, number).with_extension("in"), samples);
            new.push(sample);
        }
    }
    new
}

fn warn_of_other_answer(path: &Path, sample: &Sample) {
    if path.exists() && !holds(path, &sample.answer) {
        terminal::warn(format_args!(
            "the answer in {} differs from the page's; yours was kept. To take the page's, delete \
             the case and send the problem again",
            shown(path)
        ));
    }
}

fn warn_of_stale_input(path: &Path, samples: &[Sample]) {
    if path.exists() && !samples.iter().any(|sample| holds(path, &sample.input)) {
        terminal::warn(format_args!(
            "{} differs from the page's samples; delete it if the page has corrected it",
            shown(path)
        ));
    }
}

fn stem_of(folder: &Path, number: usize) -> PathBuf {
    folder.join(format!("sample-{number}"))
}

/// Whether the file holds `text`, however an editor has saved its blanks.
fn holds(path: &Path, text: &str) -> bool {
    saved::read_text(path).is_ok_and(|saved| saved.split_whitespace().eq(text.split_whitespace()))
}
