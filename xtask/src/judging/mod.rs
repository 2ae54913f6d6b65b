//! Verdicts: what is run, on which cases, and who decides whether it was right.

mod builder;
mod builds;
mod cache;
pub mod cases;
mod compare;
mod culprit;
pub mod diagnosis;
mod helper;
mod hints;
mod languages;
mod launcher;
pub mod package;
mod referee;
pub mod report;
mod stack;
pub mod stderr;
mod submission;
mod task;
pub mod testkit;
mod tool;
mod verdict;

pub use builder::{Builder, Optimisation};
pub use launcher::{Launch, Launcher};
pub use referee::Referee;
pub use submission::{Mode, RunSetup, Submission};
pub use task::Task;
pub use tool::Tool;
pub use verdict::{Fault, Outcome, Pass, Points, Verdict};
