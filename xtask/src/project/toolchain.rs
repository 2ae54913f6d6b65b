//! Runs cargo and rustc, and reads what they report.

use super::{RustVersion, probe};
use crate::error::{Context, Result, fail};
use crate::json::Json;
use crate::os::Watched;
use crate::process::janitor::GroupGuard;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::OnceLock;

/// The cargo that has started us, or else the usual one.
pub fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// The start of a `cargo metadata` command.
pub fn metadata() -> Command {
    let mut cargo = cargo();
    cargo.args(["metadata", "--format-version=1"]);
    cargo
}

/// Reads what such a command has printed.
pub fn parse_metadata(text: &str) -> Result<Json> {
    match Json::parse(text) {
        Some(json) => Ok(json),
        None => fail("cannot understand what `cargo metadata` printed"),
    }
}

/// Makes `cargo` run xtask in place of rustc, and in place of any wrappers of the user's.
pub fn use_xtask_as_wrapper(cargo: &mut Command) -> Result<()> {
    let xtask = env::current_exe().context("cannot find xtask itself")?;
    // An empty value would turn the second wrapper off too. But it also turns off cargo's cache of
    // facts about rustc, which makes every build a tenth of a second slower.
    cargo.env("RUSTC_WRAPPER", &xtask).env("RUSTC_WORKSPACE_WRAPPER", &xtask);
    Ok(())
}

/// Rustc and its arguments, from the `words` that xtask has got as that wrapper. For a member of
/// the workspace, cargo has put the second wrapper before them.
pub fn wrapped_command(words: &[OsString]) -> &[OsString] {
    match words {
        [first, rest @ ..] if env::current_exe().is_ok_and(|xtask| xtask == *first) => rest,
        _ => words,
    }
}

/// Where [`cargos_command`] may build. It is known once the workspace has been read.
static PROBE_FOLDER: OnceLock<PathBuf> = OnceLock::new();

/// Lets this module keep files in the workspace's `target_dir`.
pub fn set_target_dir(target_dir: &Path) {
    let _ = PROBE_FOLDER.set(target_dir.join("xtask/probe"));
}

/// The compiler that cargo runs, then its arguments. It is empty if cargo cannot build anything,
/// which its next build will explain.
fn cargos_command() -> &'static [String] {
    static COMMAND: OnceLock<Vec<String>> = OnceLock::new();
    let Some(folder) = PROBE_FOLDER.get() else { return &[] };
    COMMAND.get_or_init(|| probe::command_of(cargo(), folder).unwrap_or_default())
}

/// The compiler that cargo uses.
pub fn rustc() -> Command {
    Command::new(cargos_command().first().map_or("rustc", String::as_str))
}

/// What `rustc -vV` prints.
pub fn version() -> Result<&'static str> {
    static VERSION: OnceLock<Result<String>> = OnceLock::new();
    VERSION.get_or_init(|| stdout_of(rustc().arg("-vV"))).as_deref().map_err(Clone::clone)
}

/// This machine's target triple.
pub fn host() -> Result<&'static str> {
    match version()?.lines().find_map(|line| line.strip_prefix("host: ")) {
        Some(host) => Ok(host),
        None => fail("`rustc -vV` names no host"),
    }
}

/// The version of the compiler that cargo uses.
pub fn rust_version() -> Option<RustVersion> {
    RustVersion::parse(version().ok()?.lines().find_map(|line| line.strip_prefix("release: "))?)
}

/// The name of a toolchain of this `version`, if rustup has one already.
pub fn installed_toolchain(version: RustVersion) -> Option<String> {
    let mut rustup = Command::new("rustup");
    let list =
        stdout_of(rustup.args(["toolchain", "list"]).env("RUSTUP_AUTO_INSTALL", "0")).ok()?;
    let mut names = list.lines().filter_map(|line| line.split(' ').next());
    names.find(|name| RustVersion::parse(name) == Some(version)).map(String::from)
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
    pub fn command(&self) -> Command {
        let Some((program, args)) = self.own.split_first() else { return rustc() };
        let mut command = Command::new(program);
        command.args(args);
        command
    }

    /// What it prints for `-vV`.
    pub fn version(&self) -> Result<String> {
        if self.own.is_empty() {
            version().map(String::from)
        } else {
            stdout_of(self.command().arg("-vV"))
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
    pub fn use_in(&self, cargo: &mut Command) -> Result<()> {
        if !self.own.is_empty() {
            let root = stdout_of(self.command().arg("--print=sysroot"))?;
            cargo.env("RUSTC", Path::new(root.trim_end()).join("bin").join("rustc"));
        }
        Ok(())
    }
}

/// The files from which cargo may take its configuration. A change to one makes a build stale.
pub fn configuration_files() -> Vec<PathBuf> {
    let here = env::current_dir().unwrap_or_default();
    let home = env::var_os("CARGO_HOME")
        .map(PathBuf::from)
        .or(env::home_dir().map(|home| home.join(".cargo")));
    let folders = here.ancestors().map(|folder| folder.join(".cargo")).chain(home);
    folders.flat_map(|folder| ["config.toml", "config"].map(|name| folder.join(name))).collect()
}

/// The names of the `cfg`s that cargo's rustflags set.
pub fn configured_cfgs() -> Vec<String> {
    let mut names = Vec::new();
    let mut arguments = cargos_command().iter().map(String::as_str);
    while let Some(argument) = arguments.next() {
        let cfg =
            if argument == "--cfg" { arguments.next() } else { argument.strip_prefix("--cfg=") };
        names.extend(cfg.map(|cfg| name_of_cfg(cfg).to_string()));
    }
    names
}

/// The `name` of `name="value"`.
fn name_of_cfg(cfg: &str) -> &str {
    cfg.split('=').next().unwrap_or(cfg).trim()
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
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let child = Watched::spawn(command).context(&doing)?;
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
