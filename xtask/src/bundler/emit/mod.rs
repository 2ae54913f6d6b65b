//! Turns the tree into text.
//!
//! The text is a header, `fn main() {}` with all that it uses, then the licences.

mod licences;
mod minify;
mod source_map;
mod spacing;

pub use source_map::SourceMap;

use super::model::{CrateId, Job, Layout, Minify, Options, Role, is_users_code};
use super::syntax::place::Place;
use super::syntax::print::{self, Printed};
use super::syntax::tree::{Node, NodeId};
use crate::project::Edition;
use minify::Minifier;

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
    let keeps_credits = |place: &Place| is_users_code(&layout.crates, place);
    let mut minifier = Minifier::of(&program, &keeps_credits);
    if job.options.minify == Minify::Everything {
        minifier.minify(&mut program);
    } else if !libraries.is_empty() {
        spacing::tidy(&mut program);
    }
    if job.options.minify == Minify::Libraries {
        let is_shared =
            |(krate, _): &(CrateId, &Node)| layout.crates[*krate].role != Role::OwnLibrary;
        let bodies: Vec<NodeId> = layout
            .libraries_in(&program)
            .into_iter()
            .filter(is_shared)
            .map(|(_, body)| body.id)
            .collect();
        program.visit_mut(&mut |node| {
            if bodies.contains(&node.id) {
                minifier.minify(node);
            }
        });
    }

    let mut printed = print::print(&header(job, layout.edition), &program);
    printed.text += &licences::notices(&libraries, job.inputs);
    Emitted { program, printed }
}

/// The crates that take the most room in `program`, each as in "`app` 512 bytes".
pub fn largest_crates(program: &Node, layout: &Layout) -> Vec<String> {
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
    largest.map(|(bytes, name)| format!("`{name}` {bytes} bytes")).collect()
}

/// The first line of a bundle: its edition, and the command that makes it again.
fn header(job: &Job, edition: Edition) -> String {
    let Options { keep_unused, minify, no_check, features, provided, .. } = job.options;
    let mut words = vec![job.problem.label()];
    let is_minified = *minify == Minify::Everything;
    for (is_on, flag) in
        [(*keep_unused, "--keep-unused"), (is_minified, "--minify"), (*no_check, "--no-check")]
    {
        if is_on {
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
