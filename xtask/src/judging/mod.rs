//! Verdicts on a program.

pub mod cases;
mod compare;
pub mod submission;
pub mod testkit;
