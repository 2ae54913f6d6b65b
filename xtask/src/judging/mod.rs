//! Judges a solution as an online judge would.
//!
//! A [`Task`] says how one problem is judged: on which `cases`, under which limits, and by which
//! [`Referee`]. The [`Builder`] compiles the solution into a [`Submission`]. The referee runs that
//! on a case through the [`Launcher`], and decides the [`Verdict`]. After a failure, `diagnosis`
//! looks for the cause, and `report` puts it into words.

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
pub mod quote;
mod referee;
pub mod report;
mod stack;
mod stall;
pub mod stderr;
mod submission;
mod task;
pub mod testkit;
mod tool;
mod verdict;

pub use builder::{Builder, Optimisation};
pub use languages::build_program;
pub use launcher::{Launch, Launcher};
pub use referee::Referee;
pub use submission::{Mode, RunSetup, Submission};
pub use task::Task;
pub use tool::Tool;
pub use verdict::{Fault, Outcome, Pass, Points, Verdict};
