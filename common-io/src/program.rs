//! The behaviour that all programs share: arguments, messages and exit codes.

use super::output::write_now;
use super::{dialogue, Output, Result, Scanner};
use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, Write};
use std::mem::take;
use std::process::ExitCode;

/// The output of [`run`], which is sent when this is dropped at the latest. `process::exit` drops
/// no local variable, but it does drop thread-local values. So it is kept in one of those.
#[derive(Default)]
struct Buffered {
    output: Output,
    /// Where it goes, if not to standard output.
    file: Option<String>,
}

impl Buffered {
    /// Writes the text that has been collected, and forgets it.
    fn send(&mut self) -> io::Result<()> {
        let text = take(&mut self.output.text);
        match self.file.take() {
            Some(path) => std::fs::write(path, text),
            None => write_now(&text),
        }
    }
}

impl Drop for Buffered {
    fn drop(&mut self) {
        let _ = self.send();
    }
}

thread_local!(static OUTPUT: RefCell<Buffered> = RefCell::default());

/// Runs `answer` on standard input and prints its output. `name` starts every
/// message, and `--help` prints `format`.
///
/// The output is buffered until `answer` returns, panics or calls `process::exit`.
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
    solve(name, Scanner::new(io::stdin()), None, answer)
}

/// [`run`] for a problem that reads or writes a file in the current
/// folder. `None` stands for the standard stream.
///
/// ```no_run
/// # fn main() -> std::process::ExitCode {
/// common_io::run_on_files("gift", Some("gift.in"), Some("gift.out"), |input, output| {
///     output.println(2 * input.read::<u32>()?);
///     Ok(())
/// })
/// # }
/// ```
pub fn run_on_files(
    name: &str,
    input_file: Option<&str>,
    output_file: Option<&str>,
    answer: impl FnOnce(&mut Scanner, &mut Output) -> Result<()>,
) -> ExitCode {
    let input = match input_file {
        None => Scanner::new(io::stdin()),
        Some(path) => match std::fs::File::open(path) {
            Ok(file) => Scanner::new(file),
            Err(cause) => return fail(name, &format_args!("cannot read {path}: {cause}")),
        },
    };
    solve(name, input, output_file.map(String::from), answer)
}

/// Runs `answer` on `input`, and sends its output to `output_file` or else to standard output.
fn solve(
    name: &str,
    mut input: Scanner,
    output_file: Option<String>,
    answer: impl FnOnce(&mut Scanner, &mut Output) -> Result<()>,
) -> ExitCode {
    OUTPUT.with(|cell| {
        let mut buffered = match cell.try_borrow_mut() {
            Ok(buffered) => buffered,
            Err(_) => return fail(name, &"`run` is running already; call `answer` directly"),
        };
        buffered.file = output_file;
        if let Err(error) = answer(&mut input, &mut buffered.output) {
            buffered.output.text.clear();
            return fail(name, &error);
        }

        let written = buffered.send();
        let mut warnings = take(&mut buffered.output.warnings);
        if !reads_a_terminal() {
            warnings.extend(input.end().err().map(|leftover| leftover.0));
        }
        finish(name, written, &warnings)
    })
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
        return Some(finish(name, write_now(format!("{usage}\n\n{format}\n").as_bytes()), &[]));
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
fn finish(name: &str, written: io::Result<()>, warnings: &[String]) -> ExitCode {
    for warning in warnings {
        report(name, &format_args!("warning: {warning}"));
    }
    match written {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => fail(name, &format_args!("cannot write the answer: {error}")),
    }
}

fn fail(name: &str, cause: &dyn Display) -> ExitCode {
    report(name, cause);
    ExitCode::FAILURE
}

/// Prints a message to standard error. Unlike `eprintln!`, it does not panic when that is closed.
fn report(name: &str, message: &dyn Display) {
    let _ = writeln!(io::stderr(), "{name}: {message}");
}
