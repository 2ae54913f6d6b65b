//! Reads the command line, and writes the help. Each command describes itself with a [`Command`],
//! and then asks its [`Args`] for the flags that were given.

use crate::error::{Error, Result};
use crate::spelling::unknown;
use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::path::PathBuf;
use std::slice;

/// One of xtask's commands.
pub struct Command {
    pub name: &'static str,
    pub names: Names,
    /// One line for the list of commands.
    pub summary: &'static str,
    /// The text of its `--help`.
    pub details: &'static str,
    /// Its flags, in groups that several commands may share.
    pub flags: &'static [&'static [Flag]],
    pub run: fn(&Args) -> Result<()>,
}

/// How many problems' names a command takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Names {
    AtMostOne,
    One,
    /// One name, and then perhaps a file.
    OneAndFile,
    AtLeastOne,
}

/// A flag that a command takes.
#[derive(Clone, Copy, PartialEq)]
pub struct Flag {
    /// The flag, followed by its value's name if it takes one.
    usage: &'static str,
    help: &'static str,
}

impl Flag {
    /// A flag with a `usage` such as `--count N`, and one line of `help`.
    pub const fn new(usage: &'static str, help: &'static str) -> Flag {
        Flag { usage, help }
    }

    /// The flag as it is typed, such as `--count`.
    pub fn name(self) -> &'static str {
        self.usage.split(' ').next().unwrap_or_default()
    }

    /// What its value is called, if it takes one.
    fn value_name(self) -> Option<&'static str> {
        self.usage.split_once(' ').map(|(_, value)| value)
    }
}

/// What the command line gives to one command.
#[derive(Default)]
pub struct Args {
    /// The words that are no flags.
    pub names: Vec<String>,
    /// Each use of a flag with its value, which is empty if it takes none.
    flags: Vec<(Flag, OsString)>,
}

/// What the command line asks for.
pub enum Request {
    Help(String),
    Run(&'static Command, Args),
}

/// Reads the `words` that follow `cargo xtask`.
pub fn parse(commands: &'static [Command], words: &[OsString]) -> Result<Request> {
    let asks_help = |word: &OsString| word == "--help" || word == "-h";
    match words {
        [first, name, ..] if first == "help" => Ok(Request::Help(find(commands, name)?.help())),
        [first, rest @ ..] if first != "help" && !asks_help(first) => {
            let command = find(commands, first)?;
            if rest.iter().any(asks_help) {
                return Ok(Request::Help(command.help()));
            }
            Ok(Request::Run(command, command.parse(rest)?))
        }
        _ => Ok(Request::Help(overview(commands))),
    }
}

fn find(commands: &'static [Command], name: &OsStr) -> Result<&'static Command> {
    let found = commands.iter().find(|command| name == command.name);
    let known = commands.iter().map(|command| command.name);
    found.ok_or_else(|| unknown("command", &name.to_string_lossy(), known))
}

/// The help for xtask as a whole.
fn overview(commands: &[Command]) -> String {
    let rows: String = commands
        .iter()
        .map(|Command { name, summary, .. }| format!("  {name:<8}{summary}\n"))
        .collect();
    format!(
        "Takes a contest problem from a new crate to a submission.\n\n\
         usage: cargo xtask COMMAND [NAME] [FLAGS]\n\n{rows}\n\
         `cargo xtask COMMAND --help` says more."
    )
}

impl Command {
    fn flags(&self) -> impl Iterator<Item = Flag> {
        self.flags.iter().copied().flatten().copied()
    }

    fn usage(&self) -> String {
        let names = match self.names {
            Names::AtMostOne => "[NAME]",
            Names::One => "NAME",
            Names::OneAndFile => "NAME [FILE]",
            Names::AtLeastOne => "NAME...",
        };
        format!("usage: cargo xtask {} {names} [FLAGS]", self.name)
    }

    fn help(&self) -> String {
        let flags: String =
            self.flags().map(|Flag { usage, help }| format!("\n  {usage:<23}{help}")).collect();
        format!("{}.\n\n{}\n\n{}\n{flags}", self.summary, self.usage(), self.details)
    }

    /// Reads the `words` that follow the command's name.
    fn parse(&self, words: &[OsString]) -> Result<Args> {
        let mut args = Args::default();
        let mut words = words.iter();
        while let Some(word) = words.next() {
            let word = word.to_string_lossy();
            if word.starts_with('-') {
                args.flags.push(self.parse_flag(&word, &mut words)?);
            } else {
                // Shell completion leaves a slash after a crate's folder.
                args.names.push(word.trim_end_matches('/').to_string());
            }
        }
        self.check_names(&args.names)?;
        Ok(args)
    }

    /// Reads the flag in `word`. Its value follows a `=`, or is the next of the `later` words.
    fn parse_flag(
        &self,
        word: &str,
        later: &mut slice::Iter<OsString>,
    ) -> Result<(Flag, OsString)> {
        let (typed, attached) = match word.split_once('=') {
            Some((typed, value)) => (typed, Some(value)),
            None => (word, None),
        };
        let Some(flag) = self.flags().find(|flag| flag.name() == typed) else {
            return Err(unknown("flag", typed, self.flags().map(Flag::name).chain(["--help"])));
        };
        let value = match (flag.value_name(), attached) {
            (None, None) => OsString::new(),
            (None, Some(_)) => return self.misuse(format_args!("{typed} takes no value")),
            (Some(_), Some(value)) => value.into(),
            (Some(value_name), None) => match later.next() {
                Some(value) => value.clone(),
                None => return self.misuse(format_args!("{typed} needs {value_name}")),
            },
        };
        Ok((flag, value))
    }

    /// Fails if there are too few `names` for this command, or too many.
    fn check_names(&self, names: &[String]) -> Result<()> {
        match names {
            [] if self.names != Names::AtMostOne => self.misuse("expected a problem's name"),
            [_, _] if self.names == Names::OneAndFile => Ok(()),
            [.., first, second] if self.names != Names::AtLeastOne => {
                self.misuse(format_args!("expected one name, found `{first}` and `{second}`"))
            }
            _ => Ok(()),
        }
    }

    fn misuse<T>(&self, cause: impl Display) -> Result<T> {
        Err(Error::Usage(format!("{cause}\n{}", self.usage())))
    }
}

impl Args {
    /// The first name, if there is one.
    pub fn name(&self) -> Option<&str> {
        self.names.first().map(String::as_str)
    }

    /// Whether `flag` is given.
    pub fn has(&self, flag: Flag) -> bool {
        self.values(flag).next().is_some()
    }

    /// The last value of `flag`, as a path.
    pub fn path(&self, flag: Flag) -> Option<PathBuf> {
        self.values(flag).last().map(PathBuf::from)
    }

    /// The last value of `flag`.
    pub fn text(&self, flag: Flag) -> Option<String> {
        self.texts(flag).last()
    }

    /// The value of each use of `flag`.
    pub fn texts(&self, flag: Flag) -> impl Iterator<Item = String> {
        self.values(flag).map(|value| value.to_string_lossy().into())
    }

    /// The words of every use of `flag`, which commas or spaces separate.
    pub fn list(&self, flag: Flag) -> Vec<String> {
        let mut words = Vec::new();
        for text in self.texts(flag) {
            words.extend(text.split([',', ' ']).filter(|word| !word.is_empty()).map(String::from));
        }
        words
    }

    /// The last value of `flag`, which must be a whole number from `least` up.
    pub fn number(&self, flag: Flag, least: u64) -> Result<Option<u64>> {
        let Some(value) = self.text(flag) else { return Ok(None) };
        match value.parse() {
            Ok(number) if number >= least => Ok(Some(number)),
            _ => Err(Error::Usage(format!(
                "{} needs a whole number from {least} up, found `{value}`",
                flag.name()
            ))),
        }
    }

    /// Those of these `flags` that are given, as they could be typed again after another command.
    pub fn repeated(&self, flags: &[Flag]) -> String {
        let mut words = String::new();
        for (flag, value) in self.flags.iter().filter(|(flag, _)| flags.contains(flag)) {
            let (name, value) = (flag.name(), value.to_string_lossy());
            words += &match flag.value_name() {
                None => format!(" {name}"),
                Some(_) if value.contains(' ') => format!(" {name} \"{value}\""),
                Some(_) => format!(" {name} {value}"),
            };
        }
        words
    }

    fn values(&self, flag: Flag) -> impl Iterator<Item = &OsStr> {
        let uses = self.flags.iter().filter(move |(given, _)| *given == flag);
        uses.map(|(_, value)| value.as_os_str())
    }
}
