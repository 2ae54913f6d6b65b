//! The real programs, run as a user runs them.

mod bundling;
mod commands;
mod contests;
mod editions;
mod helpers;
mod judges;
mod judging;
mod mistakes;
mod output;
mod packages;
mod reference;
mod registry;
mod releases;
mod sandbox;
mod solutions;
mod stressing;
mod template;
mod verdicts;
mod workflow;
