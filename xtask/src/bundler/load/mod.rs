//! Reads the binary, and each crate that it uses, into one tree each.
//!
//! `mod a; #[cfg(test)] mod tests;` becomes `mod a { ... }`.
//!
//! `graph` finds the crates, and asks `cargo` what only cargo knows. `modules` reads the files of
//! one crate. The other modules each handle one thing that a crate may have.

mod cargo;
mod docs;
mod early_macros;
mod graph;
mod modules;
mod proc_macros;
mod scripts;

pub use early_macros::expand_early_macros;
pub use graph::Loaded;
pub use modules::read;

use super::model::Job;
use crate::error::Result;
use graph::Graph;

/// Loads the program of the job's problem.
pub fn load(job: &Job) -> Result<Loaded> {
    let mut graph = Graph::discover(job)?;
    graph.limit_to_platforms();
    graph.refuse_varying_features()?;
    graph.drop_local_only_code();
    let loaded = graph.finish()?;

    // A quick build may be waiting to learn which crates it can skip.
    if let Some(listener) = job.product.and_then(|product| product.on_load.as_ref()) {
        let _ = listener.send(loaded.omitted.unused_roots.clone());
    }
    Ok(loaded)
}
