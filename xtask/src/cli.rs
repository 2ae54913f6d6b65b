//! The command line: parsing, help, and suggestions for what was mistyped.

use crate::error::{Error, Result};
use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::path::PathBuf;

pub struct Command {
    pub name: &'static str,
    /// How the usage line shows the problem's name: in brackets if optional.
    pub operand: &'static str,
    pub summary: &'static str,
    pub details: &'static str,
    /// Each flag, followed by its value's name if it takes one, and its help.
    pub flags: &'static [(&'static str, &'static str)],
    pub run: fn(&Args) -> Result<()>,
}

#[derive(Default)]
pub struct Args {
    pub name: Option<String>,
    flags: Vec<(&'static str, OsString)>,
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
    fn usage(&self) -> String {
        let flags = self.flags.iter().map(|(flag, _)| format!(" [{flag}]"));
        format!("usage: cargo xtask {} {}{}", self.name, self.operand, String::from_iter(flags))
    }

    fn help(&self) -> String {
        let flags = self.flags.iter().map(|(flag, help)| format!("\n  {flag:<15}{help}"));
        let Command { summary, details, .. } = self;
        let help =
            format!("{summary}.\n\n{}\n\n{details}\n{}", self.usage(), String::from_iter(flags));
        help.trim_end().to_string()
    }

    fn parse(&self, words: &[OsString]) -> Result<Args> {
        let misuse = |cause: &dyn Display| Error::Usage(format!("{cause}\n{}", self.usage()));
        let flags = self.flags.iter().map(|(flag, _)| flag.split_once(' ').unwrap_or((flag, "")));
        let (mut args, mut words) = (Args::default(), words.iter());
        while let Some(word) = words.next() {
            let word = word.to_string_lossy();
            if !word.starts_with('-') {
                // Shell completion leaves a slash after a crate's folder.
                if let Some(first) = args.name.replace(word.trim_end_matches('/').to_string()) {
                    return Err(misuse(&format_args!(
                        "expected one name, found `{first}` and `{word}`"
                    )));
                }
                continue;
            }
            let (typed, attached) =
                word.split_once('=').map_or((&*word, None), |(a, b)| (a, Some(b)));
            let Some((flag, takes)) = flags.clone().find(|(flag, _)| *flag == typed) else {
                return Err(unknown("flag", typed, flags.map(|(flag, _)| flag).chain(["--help"])));
            };
            let value = match (takes, attached) {
                ("", None) => OsString::new(),
                ("", Some(_)) => return Err(misuse(&format_args!("{flag} takes no value"))),
                (_, Some(value)) => value.into(),
                (_, None) => words
                    .next()
                    .ok_or_else(|| misuse(&format_args!("{flag} needs {takes}")))?
                    .clone(),
            };
            args.flags.push((flag, value));
        }
        if args.name.is_none() && !self.operand.starts_with('[') {
            return Err(misuse(&"expected a problem's name"));
        }
        Ok(args)
    }
}

impl Args {
    fn value(&self, flag: &str) -> Option<&OsStr> {
        self.flags.iter().rfind(|(name, _)| *name == flag).map(|(_, value)| &**value)
    }

    pub fn has(&self, flag: &str) -> bool {
        self.value(flag).is_some()
    }

    pub fn path(&self, flag: &str) -> Option<PathBuf> {
        self.value(flag).map(PathBuf::from)
    }

    pub fn number(&self, flag: &str, least: u64) -> Result<Option<u64>> {
        let Some(value) = self.value(flag).map(OsStr::to_string_lossy) else { return Ok(None) };
        match value.parse() {
            Ok(number) if number >= least => Ok(Some(number)),
            _ => Err(Error::Usage(format!(
                "{flag} needs a whole number from {least} up, found `{value}`"
            ))),
        }
    }
}

/// The error for a word that is none of the `known` ones.
pub fn unknown<'a>(what: &str, typed: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let known = Vec::from_iter(known);
    let bare = |word: &str| word.trim_start_matches('-').to_lowercase();
    let distance = |word: &&str| edit_distance(&bare(typed), &bare(word));
    let is_near = |word: &&str| distance(word) <= 2 || bare(word).starts_with(&bare(typed));
    let nearest = known.iter().copied().filter(is_near).min_by_key(distance);
    let hint = nearest.map(|word| format!("; did you mean `{word}`?")).unwrap_or_default();
    Error::Usage(format!("no {what} `{typed}`{hint}\nthe {what}s are: {}", known.join(", ")))
}

fn edit_distance(a: &str, b: &str) -> usize {
    let mut row = Vec::from_iter(0..=b.len());
    for x in a.bytes() {
        let mut diagonal = row[0];
        row[0] += 1;
        for (j, y) in b.bytes().enumerate() {
            let best = (diagonal + usize::from(x != y)).min(row[j] + 1).min(row[j + 1] + 1);
            diagonal = std::mem::replace(&mut row[j + 1], best);
        }
    }
    row[b.len()]
}
