//! The real programs, run as a user runs them.

mod bundling;
mod commands;
mod judging;
mod programs;
mod sandbox;
