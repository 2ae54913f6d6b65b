//! Turns the tree into text.
//!
//! The text is a header, `fn main() {}` with all that it uses, then the licences.

mod licences;
mod minify;
mod source_map;
mod spacing;

pub use source_map::SourceMap;

use super::model::{CrateId, Job, Layout, Options};
use super::syntax::print::{self, Printed};
use super::syntax::tree::Node;
use crate::project::Edition;

/// The words of the header by which we know a bundle.
const REGENERATE: &str = "Regenerate with `cargo xtask bundle";

/// A program as a tree and as text, ready to be checked.
pub struct Emitted {
    /// Its tree, with the blanks that the text has.
    pub program: Node,
    pub printed: Printed,
}

/// Lays out `program`, and prints it.
pub fn emit(mut program: Node, layout: &Layout, job: &Job) -> Emitted {
    let libraries: Vec<_> =
        layout.libraries_in(&program).iter().map(|(krate, _)| &layout.crates[*krate]).collect();
    if job.options.minify {
        minify::minify(&mut program);
    } else if !libraries.is_empty() {
        spacing::tidy(&mut program);
    }

    let mut printed = print::print(&header(job, layout.edition), &program);
    printed.text += &licences::notices(&libraries, job.inputs);
    Emitted { program, printed }
}

/// The crates that take the most room in `program`, such as "num_bigint 90210 bytes, app 512
/// bytes".
pub fn largest_crates(program: &Node, layout: &Layout) -> String {
    const SHOWN: usize = 3;
    let mut own_bytes = print::plain(&program.inner).len();
    let mut sizes = Vec::new();
    for (krate, body) in layout.libraries_in(program) {
        let bytes = print::plain(&body.inner).len();
        own_bytes -= bytes;
        sizes.push((bytes, layout.crates[krate].name()));
    }
    sizes.push((own_bytes, layout.crates[CrateId::BINARY].name()));
    sizes.sort();
    let largest = sizes.iter().rev().take(SHOWN);
    largest.map(|(bytes, name)| format!("`{name}` {bytes} bytes")).collect::<Vec<_>>().join(", ")
}

/// The first line of a bundle: its edition, and the command that makes it again.
fn header(job: &Job, edition: Edition) -> String {
    let Options { keep_unused, minify, no_check, features, provided, .. } = job.options;
    let mut words = vec![job.problem.label()];
    for (is_on, flag) in
        [(keep_unused, "--keep-unused"), (minify, "--minify"), (no_check, "--no-check")]
    {
        if *is_on {
            words.push(flag.into());
        }
    }
    words.extend(features.arguments());
    words.extend(provided.iter().map(|name| format!("--provided={name}")));
    format!("// Rust {edition}. {REGENERATE} {}`.\n", words.join(" "))
}

/// Whether `text` opens with a bundle's header.
pub fn is_bundle(text: &[u8]) -> bool {
    let header = text.split(|&byte| byte == b'\n').next().unwrap_or_default();
    String::from_utf8_lossy(header)
        .strip_prefix("// Rust ")
        .is_some_and(|rest| rest.contains(REGENERATE))
}
