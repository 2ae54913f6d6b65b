//! Turns a problem and the crates that it uses into one file. This file is the
//! pipeline, and the folders are its stages. Each stage takes what the one before
//! returns, and all of them share `syntax` and `model`.

mod check;
mod editions;
mod emit;
mod expand;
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

pub use emit::{SourceMap, is_bundle};
pub use model::Options;
pub use names::uses::crates_named_in;
pub use reference::wrapper;
pub use rustc::{Product, SOURCE_NAME, rustc_on};
pub use syntax::is_keyword;

use crate::error::{Error, Result, fail};
use crate::files::Inputs;
use crate::project::Problem;
use crate::terminal;
use check::{Checker, Finding};
use link::Linked;
use model::Job;
use prune::Plan;
use rustc::Compiler;
use std::collections::BTreeSet;
use std::path::PathBuf;
use syntax::print::Printed;
use syntax::tree::Node;

/// How often to start again because a source was saved meanwhile.
const MAX_RESTARTS: usize = 3;

pub struct Bundle {
    pub text: String,
    pub source_map: SourceMap,
    /// One line each.
    pub warnings: Vec<String>,
    /// One of them is that `exit` may lose the answer on the judge.
    pub loses_output: bool,
    /// The root files of the crates that cargo would build, and that the program does not use.
    pub unused_roots: Vec<PathBuf>,
    /// With these, the judge's compiler builds the text.
    pub flags: Vec<String>,
}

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
    let (lifted, mut doubts) = editions::lift(loaded, reference.edition, &advice, job)?;
    let (expanded, proc_macros) = expand::expand(lifted, &reference, job);
    let linked = link::link(relocate::relocate(expanded, job));

    let layout = &linked.layout;
    doubts.unlinted.extend(proc_macros.iter().map(|call| (call.place.clone(), call.edition)));
    linking_flags.extend(reference.variants.first().and_then(|variant| variant.linker.clone()));
    let compiler = Compiler { job, edition: layout.edition, linking_flags, product };
    let checker = Checker { layout, compiler, reference: &reference, doubts };
    let (program, printed, mut warnings) = cut_and_check(&linked, &checker, job)
        .map_err(|error| blame_proc_macros(error, &proc_macros))?;

    warnings.extend(emit::warnings(&program, layout, &reference, job));
    let held = emit::held_output(&program, &linked, &reference, job);
    if !job.problem.is_kit() {
        warnings.extend(held.overtaking.into_iter().chain(held.loss.clone()));
    }
    // A build that has failed may work next time, and `option_env!` reads each compiler's environment.
    if reference.failure.is_some() || program.holds(&["option_env"]) {
        job.inputs.note_unknown();
    }
    Ok(Bundle {
        source_map: SourceMap::of(&printed),
        text: printed.text,
        warnings,
        loses_output: held.loss.is_some(),
        unused_roots,
        flags: checker.compiler.judges_flags(),
    })
}

/// Cuts, checks and puts back, until a cut passes. Gives that with its text and its warnings.
fn cut_and_check(
    linked: &Linked,
    checker: &Checker,
    job: &Job,
) -> Result<(Node, Printed, Vec<String>)> {
    let (Linked { layout, program, refusals }, reference) = (linked, checker.reference);
    let mut plan = Plan::new(program, &layout.wrapper, reference.live.as_ref());
    let mut cut = plan.cut();
    // Only code that the program uses is a reason to refuse.
    let root = &job.problem.workspace.root;
    if let Some(error) =
        reference::trail::refusal(&cut, refusals, layout, &reference.variants, root)
    {
        // Without cargo's build, no proc macro is expanded.
        let has_proc_macros = layout.crates.iter().any(|krate| krate.target.is_proc_macro());
        return match &reference.failure {
            Some(cause) if has_proc_macros => fail(format_args!("{cause}\n{error}")),
            _ => Err(error),
        };
    }
    if job.options.keep_unused || job.options.no_check {
        (plan.keeps_all, cut) = (true, program.clone());
    }
    let mut failures = Vec::new();
    loop {
        let (laid_out, printed) = emit::print(cut, layout, job);
        let finding = match job.options.no_check {
            true => Finding::Same(Vec::new()),
            false => checker.check(&laid_out, &printed)?,
        };
        let flaws = match finding {
            Finding::Same(warnings) => return Ok((laid_out, printed, warnings)),
            Finding::Flawed(flaws) => flaws,
        };
        let has_put_back = plan.put_back(&flaws, &printed);
        failures.push(flaws);
        if !has_put_back {
            return Err(check::refusal(&failures));
        }
        cut = plan.cut();
    }
}

/// Cargo builds the program, so whatever is wrong may come from an expansion.
fn blame_proc_macros(error: Error, calls: &[expand::Call]) -> Error {
    if calls.is_empty() {
        return error;
    }
    let names =
        Vec::from_iter(BTreeSet::from_iter(calls.iter().map(|call| &*call.name))).join("`, `");
    Error::Failed(format!(
        "{error}\nthe bundle holds the output of the proc macro `{names}` as plain text, which loses \
         its hygiene. If the judge has the crate that you take it from, name that in --provided"
    ))
}
