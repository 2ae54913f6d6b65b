//! Xtask as cargo's `RUSTC_WRAPPER`. It passes each call on to rustc, but:
//!
//! - If only its IR is wanted, the program is compiled no further.
//! - A crate that the program does not use is compiled from an empty source. So a
//!   contest template with forty dependencies pays only for those that it names.

use crate::error::{Context, Result};
use crate::files::{self, digest};
use crate::project::toolchain;
use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::{Duration, UNIX_EPOCH};

/// Cargo cannot see what a wrapper does, so a change to that needs a new number here.
pub const VERSION: u32 = 1;

/// Tells xtask that it is the wrapper.
const ROLE_VARIABLE: &str = "XTASK_IS_WRAPPER";
/// Asks for IR, and names the folder for the two files below.
pub const SCRATCH_VARIABLE: &str = "XTASK_WRAPPER_SCRATCH";
pub const PROGRAM_IR: &str = "program.ll";
pub const LINKER: &str = "linker";

/// Makes cargo build in `folder`, with these `flags` for rustc. The `unused` crates are
/// given by their root files.
pub fn instruct(
    cargo: &mut Command,
    folder: &Path,
    flags: &[String],
    unused: &[PathBuf],
) -> Result<()> {
    // Naming the target keeps our flags away from build scripts and proc macros.
    cargo.arg("--target").arg(toolchain::host()?).arg("--target-dir").arg(folder);
    cargo.env("CARGO_BUILD_BUILD_DIR", folder);
    // The user's own flags and profile do not travel with a bundle.
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")).env("CARGO_PROFILE_DEV_LTO", "false");
    cargo.env("RUSTC_WRAPPER", env::current_exe().context("cannot find xtask itself")?);
    cargo.env("RUSTC_WORKSPACE_WRAPPER", "").env(ROLE_VARIABLE, "1");
    for root in unused {
        cargo.env(unused_variable(root), "1");
    }
    Ok(())
}

fn unused_variable(root: &Path) -> String {
    format!("XTASK_UNUSED_{:X}", digest(root.canonicalize().ok()))
}

/// Does the wrapper's work, if that is what this process was started for.
pub fn intercept(words: &[OsString]) -> Option<Result<ExitCode>> {
    env::var_os(ROLE_VARIABLE)?;
    let (rustc, args) = words.split_first()?;
    Some(run(Command::new(rustc), args.to_vec()))
}

fn run(mut rustc: Command, mut args: Vec<OsString>) -> Result<ExitCode> {
    // Cargo's own questions and the probes of build scripts are no crates.
    let is_crate = env::var_os("CARGO_CRATE_NAME").is_some();
    let source = args.iter().position(|arg| Path::new(arg).is_file());
    let out_dir = args.iter().skip_while(|arg| *arg != "--out-dir").nth(1).map(PathBuf::from);
    if let (true, Some(source), Some(out_dir)) = (is_crate, source, out_dir) {
        let variable = unused_variable(args[source].as_ref());
        if env::var_os(&variable).is_some() {
            args[source] = empty_source(&variable, &out_dir)?.into();
        } else if env::var_os("CARGO_BIN_NAME").is_some()
            && let Some(scratch) = env::var_os(SCRATCH_VARIABLE)
        {
            stop_at_ir(&mut args, scratch.as_ref())?;
        }
    }
    let status = rustc.args(args).status().context("cannot run rustc")?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// With no executable, cargo also never takes the program for fresh.
fn stop_at_ir(args: &mut Vec<OsString>, scratch: &Path) -> Result<()> {
    args.retain(|arg| !arg.to_string_lossy().starts_with("--emit="));
    let mut emit = OsString::from("--emit=dep-info,llvm-ir=");
    emit.push(scratch.join(PROGRAM_IR));
    args.push(emit);
    match args.iter().filter_map(|arg| arg.to_str()).find(|arg| arg.starts_with("linker=")) {
        Some(linker) => files::write(&scratch.join(LINKER), format!("-C{linker}")),
        None => Ok(()),
    }
}

/// The source reads its own `variable`, so cargo builds the real crate once that is gone.
fn empty_source(variable: &str, out_dir: &Path) -> Result<PathBuf> {
    let path = out_dir.join(format!("{variable}.rs"));
    write_old(
        &path,
        format!("#[allow(dead_code)] fn main() {{ let _ = option_env!({variable:?}); }}"),
    )?;
    Ok(path)
}

/// To cargo, a source that is newer than the start of its build has changed since.
fn write_old(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    files::write(path, contents)?;
    let file = File::options().write(true).open(path);
    let dated = file.and_then(|file| file.set_modified(UNIX_EPOCH + Duration::from_secs(1 << 30)));
    dated.context(format_args!("cannot write {}", files::shown(path)))
}
