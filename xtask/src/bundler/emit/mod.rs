//! Turns the tree into text.
//!
//! The text is a header, `fn main() {}` with all that it uses, then the licences.

mod licences;
mod source_map;
mod spacing;

pub use source_map::SourceMap;

use super::model::{Job, Layout, Options};
use super::syntax::print::{self, Printed, minify};
use super::syntax::tree::Node;
use crate::project::Edition;

const REGENERATE: &str = "Regenerate with `cargo xtask bundle";

/// The program as it is laid out, and its text.
pub fn print(mut program: Node, layout: &Layout, job: &Job) -> (Node, Printed) {
    let libraries = layout.libraries_in(&program);
    let notices =
        licences::notices(libraries.iter().map(|(krate, _)| &layout.crates[*krate]), job.inputs);
    if job.options.minify {
        minify(&mut program);
    } else if !libraries.is_empty() {
        spacing::tidy(&mut program);
    }
    let mut printed =
        print::print(&header(job, job.options.settings.edition_for(layout.edition)), &program);
    printed.text += &notices;
    (program, printed)
}

/// The crates that take the most room in `program`, such as "num_bigint 90210 bytes, app 512 bytes".
pub fn largest_crates(program: &Node, layout: &Layout) -> String {
    const SHOWN: usize = 3;
    let mut own_bytes = print::plain(&program.inner).len();
    let mut sizes = Vec::new();
    for (krate, body) in layout.libraries_in(program) {
        let bytes = print::plain(&body.inner).len();
        own_bytes -= bytes;
        sizes.push((bytes, layout.crates[krate].name()));
    }
    sizes.push((own_bytes, layout.crates[0].name()));
    sizes.sort();
    let largest = sizes.iter().rev().take(SHOWN);
    largest.map(|(bytes, name)| format!("`{name}` {bytes} bytes")).collect::<Vec<_>>().join(", ")
}

fn header(job: &Job, edition: Edition) -> String {
    let Options { keep_unused, minify, no_check, features, provided, .. } = job.options;
    let switches = [(keep_unused, "--keep-unused"), (minify, "--minify"), (no_check, "--no-check")];
    let mut words = vec![job.problem.label()];
    words.extend(switches.iter().filter(|(is_on, _)| **is_on).map(|(_, flag)| flag.to_string()));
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
