//! Runs cargo and rustc, and reads what they report.

use super::RustVersion;
use crate::error::{Context, Result, fail};
use crate::json::Json;
use crate::os::Watched;
use crate::process::janitor::GroupGuard;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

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

/// The name of a toolchain of this `version`, if rustup has one already.
pub fn installed_toolchain(version: RustVersion) -> Option<String> {
    let mut rustup = Command::new("rustup");
    let list =
        stdout_of(rustup.args(["toolchain", "list"]).env("RUSTUP_AUTO_INSTALL", "0")).ok()?;
    let mut names = list.lines().filter_map(|line| line.split(' ').next());
    names.find(|name| RustVersion::parse(name) == Some(version)).map(String::from)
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
