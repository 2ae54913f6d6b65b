//! Verdicts: what is run, on which cases, and who decides whether it was right.

mod built;
mod cache;
pub mod cases;
mod compare;
mod culprit;
mod helper;
mod incremental;
pub mod languages;
pub mod named_files;
pub mod package;
mod referee;
pub mod report;
mod saved;
mod stack;
mod submission;
pub mod testkit;
mod verdict;

pub use built::Built;
pub use cache::Cache;
pub use incremental::Incremental;
pub use referee::Referee;
pub use submission::{RunSetup, Submission};
pub use verdict::{Fault, Outcome, Points, Verdict};
