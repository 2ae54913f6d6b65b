//! Finds out which compiler cargo runs, and with which flags.
//!
//! Cargo takes both from variables and from several files, which may include others. So we do
//! not read those. We have cargo build an empty crate with xtask as its `RUSTC_WRAPPER`, and the
//! wrapper writes down the command that it is given.

use super::toolchain;
use crate::error::{Context, Result};
use crate::files;
use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

/// Tells xtask that it is this wrapper, and names the file for the command.
const LOG_VARIABLE: &str = "XTASK_PROBE_LOG";
const CRATE_NAME: &str = "xtask_probe";

/// The compiler and the arguments with which `cargo` compiles a crate. `folder` is for our use.
pub fn command_of(mut cargo: Command, folder: &Path) -> Result<Vec<String>> {
    let _only_us = files::lock(folder)?;
    let manifest = folder.join("Cargo.toml");
    if !manifest.exists() {
        files::write(&folder.join("src/lib.rs"), "")?;
        let package = format!("[package]\nname = \"{CRATE_NAME}\"\nedition = \"2021\"\n");
        files::write(&manifest, package + "[workspace]\n")?;
    }

    let log = folder.join("command");
    let _ = fs::remove_file(&log);
    cargo.args(["check", "--offline", "--manifest-path"]).arg(manifest);
    cargo.arg("--target-dir").arg(folder.join("target"));
    toolchain::use_xtask_as_wrapper(&mut cargo)?;
    cargo.env(LOG_VARIABLE, &log);
    cargo.output().context("cannot run cargo")?;
    Ok(files::read_text(&log)?.lines().map(String::from).collect())
}

/// Does the wrapper's work, if that is what this process was started for.
pub fn intercept(words: &[OsString]) -> Option<Result<ExitCode>> {
    let log = env::var_os(LOG_VARIABLE)?;
    let words = toolchain::wrapped_command(words);
    let (rustc, args) = words.split_first()?;
    if env::var("CARGO_CRATE_NAME").is_ok_and(|name| name == CRATE_NAME) {
        let lines: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
        // The build fails, so that cargo calls us again next time.
        return Some(files::write(log.as_ref(), lines.join("\n")).map(|()| ExitCode::FAILURE));
    }
    // Cargo first asks the compiler about itself.
    let status = Command::new(rustc).args(args).status().context("cannot run rustc");
    Some(status.map(|status| if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE }))
}
