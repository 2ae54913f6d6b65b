//! Runs cargo and rustc, and reads what they report.

use crate::error::{Context, Result, fail};
use crate::files;
use crate::json::Json;
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// rustc on one file that is a whole program.
pub fn rustc(source: &Path, edition: &str) -> Command {
    let mut command = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    command.args(["--crate-name", "main", "--edition", edition]).arg(source);
    command
}

/// Saves `text` at `source`, compiles it as a judge would, and returns the
/// program's path.
pub fn build_like_a_judge(text: &str, edition: &str, source: &Path) -> Result<PathBuf> {
    files::write(source, text)?;
    let program = source.with_extension(env::consts::EXE_EXTENSION);
    stdout_of(rustc(source, edition).args(["-O", "--cfg", "ONLINE_JUDGE", "-o"]).arg(&program))?;
    Ok(program)
}

pub fn output_of(command: &mut Command) -> Result<Output> {
    command.output().context(format_args!("cannot run {}", command.get_program().display()))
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

/// The lines of `text` that are JSON.
pub fn messages(text: &str) -> impl Iterator<Item = Json> {
    text.lines().filter_map(Json::parse)
}

/// The places that one of rustc's messages is about.
pub fn primary_spans(message: &Json) -> impl Iterator<Item = &Json> {
    message["spans"].items().iter().filter(|span| span["is_primary"].is_true())
}
