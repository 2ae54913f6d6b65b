//! The behaviour that all programs share: arguments, messages and exit codes.

use super::{Output, Result, Scanner};
use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

/// Runs `answer` on standard input and prints its output. `name` starts every
/// message, and `--help` prints `format`. The answer comes before the check for
/// leftover input, so at a terminal it does not wait for the end of the input.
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
    let mut args = std::env::args_os().skip(1);
    if let Some(arg) = args.next() {
        let usage = format!("usage: {name} [--help] < input");
        if arg == "--help" && args.next().is_none() {
            return print(name, &format!("{usage}\n\n{format}\n"));
        }
        report(name, usage);
        return ExitCode::from(2);
    }

    let mut input = Scanner::new(io::stdin().lock());
    let mut output = Output::default();
    if let Err(error) = answer(&mut input, &mut output) {
        report(name, error);
        return ExitCode::FAILURE;
    }
    let status = print(name, &output.text);
    if let Err(leftover) = input.end() {
        output.warn(leftover);
    }
    for warning in output.warnings {
        report(name, format!("warning: {warning}"));
    }
    status
}

fn print(name: &str, text: &str) -> ExitCode {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            report(name, format!("cannot write the answer: {error}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// Unlike `eprintln!`, does not panic when standard error is closed.
fn report(name: &str, message: impl Display) {
    let _ = writeln!(io::stderr(), "{name}: {message}");
}
