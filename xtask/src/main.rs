//! `cargo xtask`: from a new problem to a submission. This file only dispatches, and
//! docs/code-map.md says where everything else is.

// These keep the code plain. They are not the workspace's, so that they spare the user's problems.
#![warn(
    clippy::fn_params_excessive_bools,
    clippy::from_iter_instead_of_collect,
    clippy::match_bool,
    clippy::needless_for_each,
    clippy::redundant_else,
    clippy::too_many_lines
)]

mod bundler;
mod cli;
mod commands;
mod error;
mod files;
mod graph;
mod json;
mod judging;
mod os;
mod parallel;
mod process;
mod project;
mod spelling;
mod terminal;
mod text;
mod toml;

use cli::Request;
use commands::COMMANDS;
use error::{Error, Result};
use files::interrupts;
use process::{janitor, supervisor};
use std::ffi::OsString;
use std::process::ExitCode;

fn main() -> ExitCode {
    let words: Vec<OsString> = std::env::args_os().skip(1).collect();
    // Cargo may have started us in place of rustc.
    let as_wrapper =
        project::probe::intercept(&words).or_else(|| bundler::wrapper::intercept(&words));
    let result = as_wrapper.unwrap_or_else(|| dispatch(&words).map(|()| ExitCode::SUCCESS));
    let (message, code) = match result {
        Ok(code) => return code,
        Err(Error::Failed(message)) => (message, 1),
        Err(Error::Usage(message)) => (message, 2),
        Err(Error::Told(code)) => std::process::exit(code),
    };
    terminal::note(format_args!("xtask: {message}"));
    ExitCode::from(code)
}

/// Runs the command that `words` name. Two hidden ones are for xtask's own child processes.
fn dispatch(words: &[OsString]) -> Result<()> {
    if let [first, rest @ ..] = words
        && first == supervisor::COMMAND
    {
        return supervisor::supervise(rest);
    }
    if words == [janitor::COMMAND] {
        janitor::clean_up();
        return Ok(());
    }
    match cli::parse(COMMANDS, words)? {
        Request::Help(text) => terminal::say(text),
        Request::Run(command, args) => {
            interrupts::watch(janitor::end_all);
            let result = parallel::on_large_stack(|| (command.run)(&args));
            // An error may only mean that Ctrl-C has killed a child, and then it is not shown.
            interrupts::obey();
            result?;
        }
    }
    Ok(())
}

/// Property tests try the same inputs on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, ..Default::default() }
}
