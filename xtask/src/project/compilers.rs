//! The two compilers of a bundle: the one that cargo runs, and the one that stands for the judge's.

use super::toolchain::{self, stdout_of};
use super::{RustVersion, probe};
use crate::error::{Result, fail};
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;

/// The compiler that cargo uses in one workspace.
pub struct Rustc {
    /// The program and then cargo's arguments for it. It is empty if cargo cannot build anything,
    /// which its next build will explain.
    words: Vec<String>,
    version: OnceLock<Result<String>>,
}

impl Rustc {
    /// Asks cargo, which may keep files in `target_dir` for that.
    pub fn ask_cargo(target_dir: &Path) -> Rustc {
        let words = probe::command_of(toolchain::cargo(), &target_dir.join("xtask/probe"));
        Rustc { words: words.unwrap_or_default(), version: OnceLock::new() }
    }

    /// The compiler, without cargo's arguments.
    pub fn command(&self) -> Command {
        Command::new(self.words.first().map_or("rustc", String::as_str))
    }

    /// What it prints for `-vV`.
    pub fn version(&self) -> Result<&str> {
        let version = self.version.get_or_init(|| stdout_of(self.command().arg("-vV")));
        version.as_deref().map_err(Clone::clone)
    }

    /// This machine's target triple.
    pub fn host(&self) -> Result<&str> {
        match self.version()?.lines().find_map(|line| line.strip_prefix("host: ")) {
            Some(host) => Ok(host),
            None => fail("`rustc -vV` names no host"),
        }
    }

    /// Its version of Rust.
    pub fn release(&self) -> Option<RustVersion> {
        RustVersion::in_report(self.version().ok()?)
    }

    /// The names of the `cfg`s that cargo's rustflags set.
    pub fn configured_cfgs(&self) -> Vec<String> {
        let mut names = Vec::new();
        let mut arguments = self.words.iter().map(String::as_str);
        while let Some(argument) = arguments.next() {
            let cfg = if argument == "--cfg" {
                arguments.next()
            } else {
                argument.strip_prefix("--cfg=")
            };
            names.extend(cfg.map(|cfg| name_of_cfg(cfg).to_string()));
        }
        names
    }
}

/// How the judge compiles. The default is cargo's own compiler, with no `cfg`.
#[derive(Clone, Default, Hash)]
pub struct JudgeCompiler {
    /// Each as `name` or `name="value"`.
    pub cfgs: Vec<String>,
    /// The command, if it is not cargo's compiler.
    own: Vec<OsString>,
}

impl JudgeCompiler {
    /// The compiler that the key `rustc` names, with these `cfgs`. That is a path from `folder`, a
    /// program such as `rustc-1.63`, or a toolchain of rustup's.
    pub fn new(cfgs: Vec<String>, rustc: Option<String>, folder: &Path) -> JudgeCompiler {
        let own = match rustc {
            Some(path) if path.contains(std::path::is_separator) => vec![folder.join(path).into()],
            Some(program) if program.starts_with("rustc") => vec![program.into()],
            Some(name) => {
                ["rustup", "run", name.trim_start_matches('+'), "rustc"].map(Into::into).into()
            }
            None => Vec::new(),
        };
        JudgeCompiler { cfgs, own }
    }

    /// The compiler, without its `cfg`s.
    pub fn command(&self, cargos: &Rustc) -> Command {
        let Some((program, args)) = self.own.split_first() else { return cargos.command() };
        let mut command = Command::new(program);
        command.args(args);
        command
    }

    /// What it prints for `-vV`.
    pub fn version(&self, cargos: &Rustc) -> Result<String> {
        if self.own.is_empty() {
            cargos.version().map(String::from)
        } else {
            stdout_of(self.command(cargos).arg("-vV"))
        }
    }

    /// The `cfg`s without their values.
    pub fn cfg_names(&self) -> impl Iterator<Item = &str> {
        self.cfgs.iter().map(|cfg| name_of_cfg(cfg))
    }

    /// Rustc's flags for the `cfg`s.
    pub fn cfg_flags(&self) -> Vec<String> {
        self.cfgs.iter().map(|cfg| format!("--cfg={cfg}")).collect()
    }

    /// Makes a cargo command build with this compiler.
    pub fn use_in(&self, cargo: &mut Command, cargos: &Rustc) -> Result<()> {
        if !self.own.is_empty() {
            let root = stdout_of(self.command(cargos).arg("--print=sysroot"))?;
            cargo.env("RUSTC", Path::new(root.trim_end()).join("bin").join("rustc"));
        }
        Ok(())
    }
}

/// The `name` of `name="value"`.
fn name_of_cfg(cfg: &str) -> &str {
    cfg.split('=').next().unwrap_or(cfg).trim()
}
