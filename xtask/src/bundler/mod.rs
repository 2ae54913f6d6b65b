//! Turns a problem and the crates that it uses into one file. This file is the
//! pipeline, and the folders are its stages. Each stage takes what the one before
//! returns, and all of them share `syntax` and `model`.

mod bundle;
mod check;
mod editions;
mod emit;
mod expand;
mod index;
mod link;
mod load;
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
pub use model::Options;
pub use names::uses::{NamedCrate, crates_named_in};
pub use reference::wrapper;
pub use rustc::{Product, SOURCE_NAME, rustc_on};
pub use syntax::is_keyword;

use crate::error::{Error, Result, fail};
use crate::files::Inputs;
use crate::project::Problem;
use crate::terminal;
use check::{Checker, Finding, Remark};
use link::Linked;
use model::Job;
use prune::Pruner;
use rustc::Compiler;
use std::collections::BTreeSet;
use syntax::print::Printed;
use syntax::tree::Node;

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
        let bundle = run_stages(&Job { problem, options, inputs }, product);
        // Cargo may have built a newer text than the one that we have read.
        if !inputs.forget_changed() {
            return bundle;
        }
    }
    fail(format_args!("the sources of {} keep changing", problem.name))
}

fn run_stages(job: &Job, product: Option<&Product>) -> Result<Bundle> {
    let loaded = load::load(job)?;
    let (unused_roots, mut linking_flags) =
        (loaded.unused_roots.clone(), loaded.provided_flags.clone());
    if let Some(listener) = product.and_then(|product| product.on_load.as_ref()) {
        let _ = listener.send(unused_roots.clone());
    }
    let reference = reference::build(job, &loaded);
    let advice = reference.advice(job, loaded.crates.len());
    let lifted = editions::lift(loaded, reference.edition, &advice, job)?;
    let (expanded, proc_macros) = expand::expand(lifted, &reference, job);
    let linked = link::link(relocate::relocate(expanded, job));

    let layout = &linked.layout;
    linking_flags.extend(reference.variants().first().and_then(|variant| variant.linker.clone()));
    let compiler = Compiler { job, edition: layout.edition, linking_flags, product };
    let checker = Checker { job, layout, compiler, reference: &reference };
    let (program, printed, remarks) = cut_and_check(&linked, &checker, &proc_macros)?;

    // `option_env!` reads each compiler's environment.
    if program.holds(&["option_env"]) {
        job.inputs.note_unknown();
    }
    Ok(Bundle {
        source_map: SourceMap::of(&printed),
        largest_crates: emit::largest_crates(&program, layout),
        text: printed.text,
        remarks: remarks.iter().map(Remark::to_string).collect(),
        unused_roots,
        flags: checker.compiler.judges_flags(),
    })
}

/// Cuts, checks and puts back, until a cut passes. Gives that with its text and its remarks.
fn cut_and_check(
    linked: &Linked,
    checker: &Checker,
    proc_macros: &BTreeSet<String>,
) -> Result<(Node, Printed, Vec<Remark>)> {
    let Linked { layout, program, refusals } = linked;
    let Checker { job, reference, .. } = checker;
    let mut plan = Pruner::new(program, &layout.wrapper, reference.live());
    let mut cut = plan.cut();
    // Only code that the program uses is a reason to refuse.
    let root = &job.problem.workspace.root;
    if let Some(error) =
        reference::trail::refusal(&cut, refusals, layout, reference.variants(), root)
    {
        // Without cargo's build, no proc macro is expanded.
        let has_proc_macros = layout.crates.iter().any(|krate| krate.target.is_proc_macro());
        return match reference.failure() {
            Some(cause) if has_proc_macros => fail(format_args!("{cause}\n{error}")),
            _ => Err(error),
        };
    }
    if !job.options.no_check
        && let Some(cause) = reference.failure()
    {
        return Err(cause.clone());
    }
    if job.options.keep_unused || job.options.no_check {
        plan.keep_everything();
        cut = plan.cut();
    }
    let mut findings = Vec::new();
    loop {
        let (laid_out, printed) = emit::print(cut, layout, job);
        if job.options.no_check {
            return Ok((laid_out, printed, Vec::new()));
        }
        let finding = checker.check(&laid_out, &printed)?;
        let has_put_back = match finding {
            Finding::Passed(remarks) => return Ok((laid_out, printed, remarks)),
            Finding::DoesNotCompile(ref flaws) | Finding::Differs(ref flaws) => {
                plan.restore(flaws, &printed)
            }
        };
        findings.push(finding);
        if !has_put_back {
            return Err(blame_proc_macros(checker.refusal(&findings), proc_macros));
        }
        cut = plan.cut();
    }
}

/// Cargo builds the program, so whatever is wrong may come from an expansion.
fn blame_proc_macros(error: Error, proc_macros: &BTreeSet<String>) -> Error {
    if proc_macros.is_empty() {
        return error;
    }
    let names: Vec<&str> = proc_macros.iter().map(String::as_str).collect();
    Error::Failed(format!(
        "{error}\nthe bundle holds the output of the proc macro `{}` as plain text, which loses \
         its hygiene. If the judge has the crate that you take it from, name that in --provided",
        names.join("`, `")
    ))
}
