//! A command line for rustc, in a form that can be changed. Cargo runs xtask as a wrapper around
//! rustc, and hands it one of these for each crate.

use crate::error::{Context, Result};
use crate::files;
use std::ffi::OsString;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The extension of a crate's IR.
pub const IR: &str = "ll";
/// The extension of rustc's list of the files and variables that a crate has read.
pub const DEP_INFO: &str = "d";
/// The extension of a crate's migration lints, which the wrapper saves.
pub const LINTS: &str = "lints";
/// The extension of the log of a crate's proc macros, which the wrapper asks for.
pub const EXPANSIONS: &str = "expansions";

/// A compiler with its arguments.
#[derive(Clone)]
pub struct Invocation {
    rustc: OsString,
    pub args: Vec<String>,
    /// Cargo has passed the arguments in a file, since they are too long for a command.
    is_long: bool,
}

impl Invocation {
    /// Reads the command line `words`, in which `@FILE` stands for the lines of that file.
    pub fn new(rustc: &OsString, words: &[OsString]) -> Result<Invocation> {
        let mut args = Vec::new();
        let mut is_long = false;
        for word in words.iter().map(|word| word.to_string_lossy()) {
            if let Some(path) = word.strip_prefix('@') {
                args.extend(files::read_text(path.as_ref())?.lines().map(String::from));
                is_long = true;
            } else {
                args.push(word.into());
            }
        }
        Ok(Invocation { rustc: rustc.clone(), args, is_long })
    }

    /// The value in `FLAG=VALUE` or in `FLAG VALUE`.
    pub fn value(&self, flag: &str) -> Option<&str> {
        let attached = self.args.iter().find_map(|arg| arg.strip_prefix(flag)?.strip_prefix('='));
        let separate = self.args.iter().skip_while(|arg| *arg != flag).nth(1);
        attached.or(separate.map(String::as_str))
    }

    /// Gives `flag` this value in place of any that it had.
    pub fn set(&mut self, flag: &str, value: impl Display) {
        if let Some(at) = self.args.iter().position(|arg| arg == flag) {
            self.args.drain(at..=at + 1);
        }
        self.args.retain(|arg| arg.split('=').next() != Some(flag));
        self.args.push(format!("{flag}={value}"));
    }

    /// The crate's root file.
    pub fn source(&self) -> Option<&Path> {
        self.position_of_source().map(|at| Path::new(&self.args[at]))
    }

    /// Compiles `path` in place of the crate's root file.
    pub fn set_source(&mut self, path: &Path) {
        if let Some(at) = self.position_of_source() {
            self.args[at] = path.display().to_string();
        }
    }

    /// Cargo starts with `--crate-name NAME`, and the first file after that is the source.
    fn position_of_source(&self) -> Option<usize> {
        (2..self.args.len()).find(|&at| Path::new(&self.args[at]).is_file())
    }

    /// The path of the crate's outputs, without their extensions.
    pub fn stem(&self) -> Option<PathBuf> {
        let name = self.value("--crate-name")?;
        let suffix = self.value("extra-filename").unwrap_or_default();
        Some(Path::new(self.value("--out-dir")?).join(format!("{name}{suffix}")))
    }

    /// Whether it compiles a proc-macro crate.
    pub fn is_proc_macro(&self) -> bool {
        self.value("--crate-type") == Some("proc-macro")
    }

    /// The command that runs it.
    pub fn command(&self) -> Result<Command> {
        let mut rustc = Command::new(&self.rustc);
        if self.is_long
            && let Some(stem) = self.stem()
        {
            let path = stem.with_extension("args");
            std::fs::write(&path, self.args.join("\n")).context("cannot save the arguments")?;
            rustc.arg(format!("@{}", path.display()));
        } else {
            rustc.args(&self.args);
        }
        Ok(rustc)
    }
}
