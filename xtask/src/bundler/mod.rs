//! Turns a problem and the crates that it uses into one file. This file is the
//! pipeline, and the folders are its stages. Each stage takes what the one before
//! returns, and all of them share `syntax` and `model`.

mod emit;
mod link;
mod load;
mod model;
mod prune;
mod relocate;
mod syntax;
#[cfg(test)]
mod testing;

pub use emit::{Bundle, SourceMap, is_bundle};
pub use model::Options;
pub use model::compiler::{Product, SOURCE_NAME, rustc_on};
pub use syntax::is_keyword;

use crate::error::Result;
use crate::files::Inputs;
use crate::project::Problem;
use crate::terminal;
use model::Job;
use model::compiler::Compiler;

/// The stages recurse on brackets, so they need more stack than Windows gives a main thread.
pub const STACK_BYTES: usize = 32 << 20;

/// Bundles `problem`, and notes each file that it reads among the `inputs`. The
/// bundle is checked by compiling it, into a `product` if one is wanted.
pub fn bundle(
    problem: Problem,
    options: &Options,
    inputs: &Inputs,
    product: Option<&Product>,
) -> Result<Bundle> {
    terminal::progress(format_args!("bundling {}", problem.name));
    let job = Job { problem, options, inputs };
    let loaded = load::load(&job)?;
    let relocated = relocate::relocate(loaded, &job);
    let linked = link::link(relocated);
    let compiler = Compiler::new(&job, &linked.layout);
    let pruned = prune::prune(linked, &job, &compiler)?;
    emit::emit(pruned, &job, &compiler, product)
}
