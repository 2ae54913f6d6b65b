//! The command line: parsing and help.

use crate::error::{Error, Result};
use crate::spelling::unknown;
use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::path::PathBuf;

pub struct Command {
    pub name: &'static str,
    pub names: Names,
    pub summary: &'static str,
    pub details: &'static str,
    pub flags: &'static [&'static [Flag]],
    pub run: fn(&Args) -> Result<()>,
}

/// How many problems' names a command takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Names {
    AtMostOne,
    One,
    /// Then perhaps a file.
    OneAndFile,
    AtLeastOne,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Flag {
    /// The flag, followed by its value's name if it takes one.
    usage: &'static str,
    help: &'static str,
}

impl Flag {
    pub const fn new(usage: &'static str, help: &'static str) -> Flag {
        Flag { usage, help }
    }

    pub fn name(self) -> &'static str {
        self.usage.split(' ').next().unwrap_or_default()
    }
}

#[derive(Default)]
pub struct Args {
    pub names: Vec<String>,
    flags: Vec<(Flag, OsString)>,
}

pub enum Request {
    Help(String),
    Run(&'static Command, Args),
}

pub fn parse(commands: &'static [Command], words: &[OsString]) -> Result<Request> {
    let find = |word: &OsStr| {
        let found = commands.iter().find(|command| word == command.name);
        found.ok_or_else(|| {
            unknown("command", &word.to_string_lossy(), commands.iter().map(|c| c.name))
        })
    };
    let asks_help = |word: &OsString| word == "--help" || word == "-h";
    match words {
        [first, name, ..] if first == "help" => Ok(Request::Help(find(name)?.help())),
        [first, rest @ ..] if first != "help" && !asks_help(first) => {
            let command = find(first)?;
            if rest.iter().any(asks_help) {
                return Ok(Request::Help(command.help()));
            }
            Ok(Request::Run(command, command.parse(rest)?))
        }
        _ => Ok(Request::Help(overview(commands))),
    }
}

fn overview(commands: &[Command]) -> String {
    let rows = commands.iter().map(|c| format!("  {:<8}{}\n", c.name, c.summary));
    format!(
        "Takes a contest problem from a new crate to a submission.\n\n\
         usage: cargo xtask COMMAND [NAME] [FLAGS]\n\n{}\n\
         `cargo xtask COMMAND --help` says more.",
        String::from_iter(rows)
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
        let flags = self.flags().map(|Flag { usage, help }| format!("\n  {usage:<23}{help}"));
        let Command { summary, details, .. } = self;
        format!("{summary}.\n\n{}\n\n{details}\n{}", self.usage(), String::from_iter(flags))
    }

    fn parse(&self, words: &[OsString]) -> Result<Args> {
        let misuse = |cause: &dyn Display| Error::Usage(format!("{cause}\n{}", self.usage()));
        let (mut args, mut words) = (Args::default(), words.iter());
        while let Some(word) = words.next() {
            let word = word.to_string_lossy();
            if !word.starts_with('-') {
                // Shell completion leaves a slash after a crate's folder.
                args.names.push(word.trim_end_matches('/').to_string());
                continue;
            }
            let (typed, attached) =
                word.split_once('=').map_or((&*word, None), |(a, b)| (a, Some(b)));
            let Some(flag) = self.flags().find(|flag| flag.name() == typed) else {
                return Err(unknown("flag", typed, self.flags().map(Flag::name).chain(["--help"])));
            };
            let value = match (flag.usage.split_once(' '), attached) {
                (None, None) => OsString::new(),
                (None, Some(_)) => return Err(misuse(&format_args!("{typed} takes no value"))),
                (Some(_), Some(value)) => value.into(),
                (Some((_, takes)), None) => words
                    .next()
                    .ok_or_else(|| misuse(&format_args!("{typed} needs {takes}")))?
                    .clone(),
            };
            args.flags.push((flag, value));
        }
        match &args.names[..] {
            [] if self.names != Names::AtMostOne => Err(misuse(&"expected a problem's name")),
            [_, _] if self.names == Names::OneAndFile => Ok(args),
            [.., first, second] if self.names != Names::AtLeastOne => {
                Err(misuse(&format_args!("expected one name, found `{first}` and `{second}`")))
            }
            _ => Ok(args),
        }
    }
}

impl Args {
    pub fn name(&self) -> Option<&str> {
        self.names.first().map(String::as_str)
    }

    fn values(&self, flag: Flag) -> impl Iterator<Item = &OsStr> {
        self.flags.iter().filter(move |(given, _)| *given == flag).map(|(_, value)| &**value)
    }

    pub fn has(&self, flag: Flag) -> bool {
        self.values(flag).next().is_some()
    }

    pub fn path(&self, flag: Flag) -> Option<PathBuf> {
        self.values(flag).last().map(PathBuf::from)
    }

    pub fn text(&self, flag: Flag) -> Option<String> {
        self.texts(flag).last()
    }

    /// The value of each use of `flag`.
    pub fn texts(&self, flag: Flag) -> impl Iterator<Item = String> {
        self.values(flag).map(|value| value.to_string_lossy().into())
    }

    /// The words of every use of `flag`, which commas or spaces separate.
    pub fn list(&self, flag: Flag) -> Vec<String> {
        let all = Vec::from_iter(self.texts(flag)).join(",");
        all.split([',', ' ']).filter(|word| !word.is_empty()).map(String::from).collect()
    }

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
}
