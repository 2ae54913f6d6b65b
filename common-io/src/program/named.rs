//! The entry points for a program with a name: they take every encoding, and have `--help`.

use super::super::dialogue;
use super::*;
use std::fmt::Display;
use std::io::{self, Write};
use std::mem::take;
use std::process::ExitCode;

pub const RUNNING_ALREADY: &str = "`run` is running already; call `answer` directly";

/// Runs `answer` on standard input and prints its output. `name` starts every
/// message, and `--help` prints `format`.
///
/// The output is buffered until `answer` returns, panics or calls [`Output::exit`].
/// So what `println!` prints would come before it: use one or the other.
///
/// The scanner owns standard input. It reads ahead, so `stdin()` gets only what
/// it has not fetched, and it waits while `answer` holds `stdin().lock()`.
///
/// | Exit code | When |
/// |---|---|
/// | 0 | The answer was written, or nobody is reading it. Leftover input earns a warning. |
/// | 1 | The input is bad, or reading or writing failed. |
/// | 2 | There is an argument other than `--help`. |
pub fn run(
    name: &str,
    format: &str,
    answer: impl FnOnce(&mut Scanner, &mut Output) -> Result<()>,
) -> ExitCode {
    if let Some(status) = handle_arguments(name, format) {
        return status;
    }
    OUTPUT.with(|cell| match cell.try_borrow_mut() {
        Ok(mut buffered) => {
            solve(name, Scanner::new(io::stdin()), &mut buffered.0, write_now, answer)
        }
        Err(_) => fail(name, &RUNNING_ALREADY),
    })
}

/// Runs `answer` on `input`, and has `send` deliver its `output`.
pub fn solve(
    name: &str,
    mut input: Scanner,
    output: &mut Output,
    send: fn(&[u8]) -> Result<()>,
    answer: impl FnOnce(&mut Scanner, &mut Output) -> Result<()>,
) -> ExitCode {
    if let Err(error) = answer(&mut input, output) {
        output.text.clear();
        return fail(name, &error);
    }
    let written = send(&take(&mut output.text));
    if !reads_a_terminal() {
        if let Err(leftover) = input.end() {
            output.warn(leftover);
        }
    }
    finish(name, written, &take(&mut output.warnings))
}

/// [`run`] for a dialogue: what has been written is sent before each read that
/// would wait. The program ends when `answer` returns, whatever input is left.
///
/// ```no_run
/// # fn main() -> std::process::ExitCode {
/// common_io::interact("guess", "1 if the guess is too low, else 0", |input, output| {
///     let mut low = 1;
///     let mut high = 1000;
///     while low < high {
///         let middle = (low + high) / 2;
///         output.println(('?', middle));
///         if input.read::<u8>()? == 1 { low = middle + 1 } else { high = middle }
///     }
///     output.println(('!', low));
///     Ok(())
/// })
/// # }
/// ```
pub fn interact(
    name: &str,
    format: &str,
    answer: impl FnOnce(&mut Scanner, &mut Output) -> Result<()>,
) -> ExitCode {
    if let Some(status) = handle_arguments(name, format) {
        return status;
    }
    let mut input = Scanner::new(dialogue::SendFirst);
    let mut output = dialogue::output();
    match answer(&mut input, &mut output) {
        Ok(()) => finish(name, write_now(&output.text), &output.warnings),
        Err(error) => fail(name, &error),
    }
}

/// The exit code, if there are arguments and so nothing to solve.
fn handle_arguments(name: &str, format: &str) -> Option<ExitCode> {
    let mut args = std::env::args_os().skip(1);
    let first = args.next()?;
    let usage = format!("usage: {name} [--help] < input");
    if first == "--help" && args.next().is_none() {
        return Some(finish(name, write_now(format!("{usage}\n\n{format}\n").as_bytes()), ""));
    }
    report(name, &usage);
    Some(ExitCode::from(2))
}

/// Whether looking for leftover input would wait for someone to press Ctrl-D.
/// `IsTerminal` is newer than rustc 1.63, so any character device counts.
#[cfg(unix)]
fn reads_a_terminal() -> bool {
    use std::os::unix::{fs::FileTypeExt, io::AsFd};
    let file = io::stdin().as_fd().try_clone_to_owned().map(std::fs::File::from);
    file.and_then(|file| file.metadata()).map_or(false, |about| about.file_type().is_char_device())
}

#[cfg(not(unix))]
fn reads_a_terminal() -> bool {
    false
}

/// Reports the `warnings`, and gives the exit code for an answer that was `written` or not.
fn finish(name: &str, written: Result<()>, warnings: &str) -> ExitCode {
    for warning in warnings.lines() {
        report(name, &warning);
    }
    match written {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => fail(name, &error),
    }
}

/// Reports the `cause`, and gives the exit code for a failure.
pub fn fail(name: &str, cause: &dyn Display) -> ExitCode {
    report(name, cause);
    ExitCode::FAILURE
}

/// Prints a message to standard error. Unlike `eprintln!`, it does not panic when that is closed.
fn report(name: &str, message: &dyn Display) {
    let _ = writeln!(io::stderr(), "{name}: {message}");
}
