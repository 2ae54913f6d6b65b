//! Runs programs under limits, and measures them. It knows nothing of Cargo.
//!
//! A program whose memory counts is watched by a fresh copy of xtask. A child inherits its
//! parent's peak memory, and this process may have grown large by bundling.

pub mod dialogue;
pub mod janitor;
mod program;
pub mod relay;
mod run;
mod streams;
pub mod supervisor;
mod watch;

pub use program::{Program, command};
pub use run::{End, Limits, MEGABYTE, OUTPUT_LIMIT, Run};
pub use streams::pipe;
