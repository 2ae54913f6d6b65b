//! Runs cargo and rustc, and reads what they report.

use crate::error::{Context, Result, fail};
use crate::json::Json;
use crate::os::Watched;
use crate::process::janitor::GroupGuard;
use crate::toml;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::OnceLock;

pub fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
}

pub fn metadata() -> Command {
    let mut cargo = cargo();
    cargo.args(["metadata", "--format-version=1"]);
    cargo
}

pub fn parse_metadata(text: &str) -> Result<Json> {
    Json::parse(text)
        .ok_or_else(|| "cannot understand what `cargo metadata` printed".to_string().into())
}

/// The compiler that cargo uses.
pub fn rustc() -> Command {
    let chosen = env::var_os("RUSTC").or(env::var_os("CARGO_BUILD_RUSTC"));
    Command::new(chosen.or_else(configured_rustc).unwrap_or("rustc".into()))
}

/// Cargo's `build.rustc`. A path there starts at the folder that holds `.cargo`.
fn configured_rustc() -> Option<OsString> {
    configuration_files().into_iter().find_map(|file| {
        let program = toml::value(&std::fs::read_to_string(&file).ok()?, "build.rustc")?;
        let is_path = program.contains(std::path::is_separator);
        Some(if is_path { file.ancestors().nth(2)?.join(program).into() } else { program.into() })
    })
}

/// What `rustc -vV` prints.
pub fn version() -> Result<&'static str> {
    static VERSION: OnceLock<Result<String>> = OnceLock::new();
    VERSION.get_or_init(|| stdout_of(rustc().arg("-vV"))).as_deref().map_err(Clone::clone)
}

/// This machine's target triple.
pub fn host() -> Result<&'static str> {
    let host = version()?.lines().find_map(|line| line.strip_prefix("host: "));
    host.map_or_else(|| fail("`rustc -vV` names no host"), Ok)
}

/// How the judge compiles. The default is cargo's own compiler, with no `cfg`.
#[derive(Clone, Default, Hash)]
pub struct JudgeCompiler {
    cfgs: Vec<String>,
    /// The command, if it is not cargo's compiler.
    own: Vec<OsString>,
}

impl JudgeCompiler {
    /// `rustc` is a path from `folder`, a program such as `rustc-1.63`, or a toolchain of rustup's.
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
    pub fn command(&self) -> Command {
        let Some((program, args)) = self.own.split_first() else { return rustc() };
        let mut command = Command::new(program);
        command.args(args);
        command
    }

    pub fn version(&self) -> Result<String> {
        if self.own.is_empty() {
            version().map(String::from)
        } else {
            stdout_of(self.command().arg("-vV"))
        }
    }

    /// The `cfg`s without their values.
    pub fn cfg_names(&self) -> impl Iterator<Item = &str> {
        self.cfgs.iter().map(|cfg| cfg.split('=').next().unwrap_or(cfg).trim())
    }

    pub fn cfg_flags(&self) -> Vec<String> {
        self.cfgs.iter().map(|cfg| format!("--cfg={cfg}")).collect()
    }

    /// Makes a cargo command build with this compiler.
    pub fn lend_to(&self, cargo: &mut Command) -> Result<()> {
        if !self.own.is_empty() {
            let root = stdout_of(self.command().arg("--print=sysroot"))?;
            cargo.env("RUSTC", Path::new(root.trim_end()).join("bin").join("rustc"));
        }
        Ok(())
    }
}

/// The files from which cargo may take its configuration.
pub fn configuration_files() -> Vec<PathBuf> {
    let here = env::current_dir().unwrap_or_default();
    let home = env::var_os("CARGO_HOME")
        .map(PathBuf::from)
        .or(env::home_dir().map(|home| home.join(".cargo")));
    let folders = here.ancestors().map(|folder| folder.join(".cargo")).chain(home);
    folders.flat_map(|folder| ["config.toml", "config"].map(|name| folder.join(name))).collect()
}

/// The names that follow `--cfg` in cargo's configuration and in the variables for rustc's flags.
pub fn configured_cfgs() -> Vec<String> {
    let variables = ["RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "CARGO_BUILD_RUSTFLAGS"].map(env::var);
    let files =
        configuration_files().into_iter().filter_map(|path| std::fs::read_to_string(path).ok());
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut names = Vec::new();
    for text in files.chain(variables.into_iter().flatten()) {
        let code = Vec::from_iter(text.lines().filter_map(|line| line.split('#').next())).join(" ");
        let after_flags = code.split("--cfg").skip(1);
        let words = after_flags
            .filter_map(|rest| rest.split(|c| !is_word(c)).find(|word| !word.is_empty()));
        names.extend(words.map(String::from));
    }
    names
}

/// The files that rustc has read, by the Makefile `rules` that it writes as `dep-info`.
pub fn prerequisites(rules: &str) -> Vec<PathBuf> {
    let targets = rules.lines().filter(|line| !line.starts_with('#'));
    // Each file also has an empty rule of its own.
    targets.filter_map(|line| Some(line.strip_suffix(':')?.replace("\\ ", " ").into())).collect()
}

/// Runs `command` to its end. No compiler outlives xtask, to overwrite a newer build.
pub fn output_of(command: &mut Command) -> Result<Output> {
    let doing = format!("cannot run {}", command.get_program().display());
    // A download may ask for a password, which it could not do in the background.
    if command.get_args().next().is_some_and(|word| word == "metadata") {
        return command.output().context(doing);
    }
    let child =
        Watched::spawn(command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()))
            .context(&doing)?;
    let _guard = GroupGuard::new(child.id());
    child.output().context(doing)
}

/// What `command` prints. If it fails, its own words are the error.
pub fn stdout_of(command: &mut Command) -> Result<String> {
    let output = output_of(command)?;
    if !output.status.success() {
        let program = Path::new(command.get_program()).file_stem().unwrap_or_default();
        let said = String::from_utf8_lossy(&output.stderr);
        return fail(format_args!(
            "{} failed ({}):\n{}",
            program.display(),
            output.status,
            said.trim_end()
        ));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
