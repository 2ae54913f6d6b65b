//! The five commands: flags in, a report out.

mod bench;
mod bundle;
mod judge;
mod new;
mod stress;

use crate::cli::Command;

pub const COMMANDS: &[Command] =
    &[new::COMMAND, judge::COMMAND, stress::COMMAND, bundle::COMMAND, bench::COMMAND];
