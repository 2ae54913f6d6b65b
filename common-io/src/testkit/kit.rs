//! The program that `cargo xtask` runs to get at a problem's test kit.

use super::super::output::write_now;
use super::super::{dialogue, Output, Scanner};
use super::serve::serve;
use super::{Generator, Rng};
use std::error::Error;
use std::ffi::OsString;
use std::io::{self, BufWriter, Read, Write};
use std::process::ExitCode;

/// `Ok` accepts a solution, and an error says what it got wrong. A panic is the
/// kit's own fault, and never the solution's.
pub type Verdict = Result<(), Box<dyn Error>>;

/// Judges a solution's output. It gets the input, that output and a right answer.
pub type Checker = fn(&str, &str, &str) -> Verdict;

/// Talks with a solution. It gets the case's input, a scanner of what the
/// solution says, and an output for the replies. It should read its input first:
/// an error before it has listened to the solution counts as its own.
pub type Interactor = fn(&str, &mut Scanner, &mut Output) -> Verdict;

/// The `main` of a test kit that has generators and a brute force. It is short
/// for `Kit::new(generators).brute(brute).main()`.
pub fn main(generators: &[(&str, Generator)], brute: fn(&str) -> String) -> ExitCode {
    Kit::new(generators).brute(brute).main()
}

/// The parts of a test kit, for a problem with several right answers or a dialogue.
///
/// ```no_run
/// use common_io::testkit::{Kit, Verdict};
///
/// /// Any two numbers that add up to the input will do.
/// fn check(input: &str, output: &str, _answer: &str) -> Verdict {
///     let (a, b): (i32, i32) = common_io::Scanner::new(output.as_bytes()).read()?;
///     let sum = a as i64 + b as i64;
///     if input.trim() == sum.to_string() { Ok(()) } else { Err(format!("the sum is {sum}").into()) }
/// }
///
/// fn main() -> std::process::ExitCode {
///     Kit::new(&[("random", |rng, size, out| writeln!(out, "{}", rng.range(0..=size)))])
///         .checker(check)
///         .main()
/// }
/// ```
pub struct Kit<'a> {
    generators: &'a [(&'a str, Generator)],
    brute: Option<fn(&str) -> String>,
    checker: Option<Checker>,
    interactor: Option<Interactor>,
}

impl<'a> Kit<'a> {
    /// A kit of these named generators.
    pub fn new(generators: &'a [(&'a str, Generator)]) -> Self {
        Kit { generators, brute: None, checker: None, interactor: None }
    }

    /// Adds a brute force. Without one, only a checker that needs no answer can find a WA.
    pub fn brute(self, brute: fn(&str) -> String) -> Self {
        Kit { brute: Some(brute), ..self }
    }

    /// Adds a checker.
    pub fn checker(self, checker: Checker) -> Self {
        Kit { checker: Some(checker), ..self }
    }

    /// Adds an interactor.
    pub fn interactor(self, interactor: Interactor) -> Self {
        Kit { interactor: Some(interactor), ..self }
    }

    /// Does what the command line asks.
    ///
    /// | Arguments | Does |
    /// |---|---|
    /// | `list` | Prints the names of the generators, one a line. |
    /// | `parts` | Prints those of `brute`, `checker` and `interactor` that the kit has. |
    /// | `generate NAME SIZE SEED` | Prints one input. |
    /// | `brute` | Prints the brute force's answer to standard input. |
    /// | `serve` | Does the last two again and again, for `stress`. |
    /// | `check INPUT OUTPUT ANSWER` | Exits with 0 to accept, 1 to reject, or 3 if a file is unreadable. |
    /// | `interact INPUT ...` | Talks on standard input and output, and exits likewise. |
    pub fn main(self) -> ExitCode {
        let args: Vec<_> = std::env::args_os().skip(1).collect();
        match self.judge(&args) {
            Ok(Some(Ok(()))) => return ExitCode::SUCCESS,
            Ok(Some(Err(fault))) => return exit_saying(1, &*fault),
            Err(error) => return exit_saying(3, &error),
            Ok(None) => {}
        }
        match self.print(&args) {
            Err(error) if error.kind() == io::ErrorKind::InvalidInput => exit_saying(2, &error),
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => exit_saying(1, &error),
            _ => ExitCode::SUCCESS,
        }
    }

    /// The verdict, if the arguments ask for one.
    fn judge(&self, args: &[OsString]) -> io::Result<Option<Verdict>> {
        let text =
            |path| std::fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Ok(match (args, self.checker, self.interactor) {
            ([task, input, output, answer], Some(checker), _) if task == "check" => {
                Some(checker(&text(input)?, &text(output)?, &text(answer)?))
            }
            ([task, input, ..], _, Some(interactor)) if task == "interact" => {
                Some(talk(interactor, &text(input)?)?)
            }
            _ => None,
        })
    }

    /// Does one of the tasks that print something.
    fn print(&self, args: &[OsString]) -> io::Result<()> {
        let usage = "usage: list | parts | generate NAME SIZE SEED | brute \
                     | check INPUT OUTPUT ANSWER | interact INPUT";
        let misuse = || io::Error::new(io::ErrorKind::InvalidInput, usage);
        let args: Vec<_> = args.iter().map(|arg| arg.to_str().unwrap_or("")).collect();
        let mut out = BufWriter::new(io::stdout());
        match args[..] {
            ["list"] => {
                for (name, _) in self.generators {
                    writeln!(out, "{name}")?;
                }
            }
            ["parts"] => {
                let parts = [
                    self.brute.map(|_| "brute"),
                    self.checker.map(|_| "checker"),
                    self.interactor.map(|_| "interactor"),
                ];
                for part in parts.iter().flatten() {
                    writeln!(out, "{part}")?;
                }
            }
            ["generate", name, size, seed] => {
                let found = self.generators.iter().find(|(known, _)| *known == name);
                match (found, size.parse(), seed.parse()) {
                    (Some((_, generator)), Ok(size @ 1..), Ok(seed)) => {
                        generator(&mut Rng::new(seed), size, &mut out)?;
                    }
                    _ => return Err(misuse()),
                }
            }
            ["serve"] => serve(self.generators, self.brute)?,
            ["brute"] => {
                let brute = self.brute.ok_or_else(misuse)?;
                let mut input = String::new();
                io::stdin().read_to_string(&mut input)?;
                out.write_all(brute(&input).as_bytes())?;
            }
            _ => return Err(misuse()),
        }
        out.flush()
    }
}

/// Runs `interactor` on the standard streams. If it fails before it has listened to the
/// solution, the solution cannot be to blame, so that is the kit's own error.
fn talk(interactor: Interactor, input: &str) -> io::Result<Verdict> {
    let mut listener = Listener { has_listened: false };
    let mut replies = dialogue::output();
    let verdict = interactor(input, &mut Scanner::new(&mut listener), &mut replies);
    write_now(&replies.text).map_err(|error| io::Error::new(io::ErrorKind::Other, error))?;
    match verdict {
        Err(cause) if !listener.has_listened => {
            let message = format!("it cannot read its own input: {cause}");
            Err(io::Error::new(io::ErrorKind::InvalidData, message))
        }
        verdict => Ok(verdict),
    }
}

/// What the solution says, with a record of whether anyone has asked for it.
struct Listener {
    has_listened: bool,
}

impl Read for Listener {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.has_listened = true;
        dialogue::SendFirst.read(buffer)
    }
}

fn exit_saying(code: u8, message: &dyn Error) -> ExitCode {
    eprintln!("{message}");
    ExitCode::from(code)
}
