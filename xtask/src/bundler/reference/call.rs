//! One call of rustc that cargo has handed to the wrapper.

use crate::error::{Context, Result};
use crate::files;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Clone)]
pub struct Call {
    rustc: OsString,
    pub args: Vec<String>,
    /// Cargo has passed the arguments in a file, since they are too long for a command.
    is_long: bool,
}

/// What the wrapper leaves beside a crate's compiled files, by their extensions.
pub const IR: &str = "ll";
pub const DEP_INFO: &str = "d";
pub const LINTS: &str = "lints";
pub const EXPANSIONS: &str = "expansions";

impl Call {
    pub fn new(rustc: &OsString, words: &[OsString]) -> Result<Call> {
        let mut call = Call { rustc: rustc.clone(), args: Vec::new(), is_long: false };
        for word in words.iter().map(|word| word.to_string_lossy()) {
            if let Some(path) = word.strip_prefix('@') {
                call.args.extend(files::read_text(path.as_ref())?.lines().map(String::from));
                call.is_long = true;
            } else {
                call.args.push(word.into());
            }
        }
        Ok(call)
    }

    /// The value in `FLAG VALUE` or in `FLAG=VALUE`.
    pub fn value(&self, flag: &str) -> Option<&str> {
        let attached = self.args.iter().find_map(|arg| arg.strip_prefix(flag)?.strip_prefix('='));
        attached.or(self.args.iter().skip_while(|arg| *arg != flag).nth(1).map(String::as_str))
    }

    /// Gives `flag` this value in place of any that it had.
    pub fn set(&mut self, flag: &str, value: impl std::fmt::Display) {
        if let Some(at) = self.args.iter().position(|arg| arg == flag) {
            self.args.drain(at..=at + 1);
        }
        self.args.retain(|arg| arg.split('=').next() != Some(flag));
        self.args.push(format!("{flag}={value}"));
    }

    /// The crate's root file.
    pub fn source(&mut self) -> Option<&mut String> {
        self.args.iter_mut().skip(2).find(|arg| Path::new(arg).is_file())
    }

    /// The path of the crate's outputs, without their extensions.
    pub fn stem(&self) -> Option<PathBuf> {
        let name = self.value("--crate-name")?.to_string();
        let name = name + self.value("extra-filename").unwrap_or_default();
        Some(Path::new(self.value("--out-dir")?).join(name))
    }

    pub fn is_proc_macro(&self) -> bool {
        self.value("--crate-type") == Some("proc-macro")
    }

    pub fn command(&self) -> Result<Command> {
        let mut rustc = Command::new(&self.rustc);
        match self.stem() {
            Some(stem) if self.is_long => {
                let path = stem.with_extension("args");
                std::fs::write(&path, self.args.join("\n")).context("cannot save the arguments")?;
                rustc.arg(format!("@{}", path.display()))
            }
            _ => rustc.args(&self.args),
        };
        Ok(rustc)
    }
}
