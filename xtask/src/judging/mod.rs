//! Verdicts: what is run, on which cases, and who decides whether it was right.

mod builder;
mod cache;
pub mod cases;
mod compare;
mod culprit;
mod helper;
mod hints;
mod languages;
mod launcher;
pub mod package;
mod referee;
pub mod report;
mod stack;
mod submission;
mod task;
pub mod testkit;
mod tool;
mod verdict;

pub use builder::Builder;
pub use launcher::{Launch, Launcher};
pub use referee::Referee;
pub use submission::{RunSetup, Submission};
pub use task::Task;
pub use tool::Tool;
pub use verdict::{Fault, Outcome, Pass, Points, Verdict};
