//! Turns a problem and the crates that it uses into one file.
//!
//! This file is the pipeline, and the folders are its stages. Each stage takes what the one before
//! returns, and all of them share `syntax`, `names` and `model`. docs/code-map.md follows one
//! program through them.

mod bundle;
mod check;
mod emit;
mod expand;
mod index;
mod link;
mod load;
mod migrate;
mod model;
mod names;
mod prune;
mod reference;
mod relocate;
mod rustc;
mod syntax;
#[cfg(test)]
mod testing;

pub use bundle::Bundle;
pub use emit::{SourceMap, is_bundle};
pub use model::{Minify, Options, Product};
pub use names::uses::{NamedCrate, crates_named_in};
pub use reference::wrapper;
pub use rustc::{SOURCE_NAME, rustc_on};
pub use syntax::{identifiers_in, is_keyword};

use crate::error::{Result, fail};
use crate::files::Inputs;
use crate::project::Problem;
use crate::terminal;
use check::{Checker, Finding};
use link::Linked;
use model::Job;
use prune::Pruner;
use reference::Reference;

/// How often to start again because a source was saved meanwhile.
const MAX_RESTARTS: usize = 3;

/// Bundles `problem`, and notes each file that it reads among the `inputs`. The
/// bundle is checked by compiling it, into a `product` if one is wanted.
pub fn bundle(
    problem: Problem,
    options: &Options,
    inputs: &Inputs,
    product: Option<&Product>,
) -> Result<Bundle> {
    terminal::progress(format_args!("bundling {}", problem.name));
    for _ in 0..=MAX_RESTARTS {
        let bundle = run_stages(&Job { problem, options, inputs, product });
        // Cargo may have built a newer text than the one that we have read.
        if !inputs.forget_changed() {
            return bundle;
        }
    }
    fail(format_args!("the sources of {} keep changing", problem.name))
}

fn run_stages(job: &Job) -> Result<Bundle> {
    let loaded = load::load(job)?;
    let reference = reference::build(&loaded, job);
    let migrated = migrate::migrate(loaded, reference.edition, &reference.fixes(job), job)?;
    let expanded = expand::expand(migrated, &reference, job);
    let relocated = relocate::relocate(expanded, job);
    let linked = link::link(relocated);
    prune_emit_and_check(&linked, &reference, job)
}

/// The last three stages are a loop: what the check misses in one cut, the next one keeps.
fn prune_emit_and_check(linked: &Linked, reference: &Reference, job: &Job) -> Result<Bundle> {
    let Linked { layout, program, refusals } = linked;
    let checker = Checker::new(layout, reference, job);
    let mut pruner = Pruner::new(program, &layout.wrapper, reference.live());

    // Only code that the program uses is a reason to refuse, even if all code is to stay.
    let mut cut = pruner.cut();
    checker.check_before_compiling(&cut, refusals)?;
    if job.options.keeps_everything() {
        pruner.keep_everything();
        cut = pruner.cut();
    }

    let mut failures = Vec::new();
    loop {
        let emitted = emit::emit(cut, layout, job);
        let failure = match checker.check(&emitted)? {
            Finding::Passed(remarks) => return Ok(Bundle::new(emitted, &remarks, &checker)),
            Finding::Failed(failure) => failure,
        };
        let can_keep_more = pruner.restore(failure.errors(), &emitted.printed);
        failures.push(failure);
        if !can_keep_more {
            return Err(checker.explain(&failures));
        }
        cut = pruner.cut();
    }
}
