//! Verdicts: what is run, on which cases, and who decides whether it was right.

mod builder;
mod cache;
pub mod cases;
mod compare;
mod culprit;
mod helper;
mod languages;
pub mod named_files;
pub mod package;
mod referee;
pub mod report;
mod stack;
mod submission;
pub mod testkit;
mod tool;
mod verdict;

pub use builder::Builder;
pub use referee::Referee;
pub use submission::{RunSetup, Submission};
pub use tool::Tool;
pub use verdict::{Fault, Outcome, Points, Verdict};
