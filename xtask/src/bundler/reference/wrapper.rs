//! Xtask as cargo's `RUSTC_WRAPPER`. It passes each call on to rustc, but:
//!
//! - If only its IR is wanted, the program is compiled no further.
//! - A crate that the program does not use is compiled from an empty source. So a
//!   contest template with forty dependencies pays only for those that it names.
//! - For the IR's build, proc macros log what they make, in a file beside each crate's IR.

use super::instrument;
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
pub const VERSION: u32 = 2;

/// Tells xtask that it is the wrapper.
const ROLE_VARIABLE: &str = "XTASK_IS_WRAPPER";
/// Asks for IR, and names the folder for the two files below.
pub const SCRATCH_VARIABLE: &str = "XTASK_WRAPPER_SCRATCH";
pub const PROGRAM_IR: &str = "program.ll";
pub const LINKER: &str = "linker";
/// The extension of a log, and the variable that tells `recorder.rs` its path.
pub const LOG: &str = "expansions";
const LOG_VARIABLE: &str = "XTASK_EXPANSIONS";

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
    let value_of = |flag: &str| args.iter().skip_while(|arg| *arg != flag).nth(1).cloned();
    let source = args.iter().position(|arg| Path::new(arg).is_file());
    let mut ir_to_move = None;
    // Cargo's own questions and the probes of build scripts are no crates.
    if let (Ok(name), Some(source), Some(out_dir)) =
        (env::var("CARGO_CRATE_NAME"), source, value_of("--out-dir"))
    {
        let suffix = args.iter().find_map(|arg| arg.to_str()?.strip_prefix("extra-filename="));
        let stem = Path::new(&out_dir).join(format!("{name}{}", suffix.unwrap_or_default()));
        let variable = unused_variable(args[source].as_ref());
        if env::var_os(&variable).is_some() {
            args[source] = empty_source(&variable, out_dir.as_ref())?.into();
        } else if let Some(scratch) = env::var_os(SCRATCH_VARIABLE).map(PathBuf::from) {
            let mut log = stem.with_extension(LOG);
            if value_of("--crate-type").is_some_and(|kind| kind == "proc-macro") {
                if build_instrumented(&rustc, args.clone(), source, &name, &stem) {
                    return Ok(ExitCode::SUCCESS);
                }
            } else if env::var_os("CARGO_BIN_NAME").is_some() {
                stop_at_ir(&mut args, &scratch)?;
                ir_to_move = Some((stem.with_extension("ll"), scratch.join(PROGRAM_IR)));
                log = scratch.join(PROGRAM_IR).with_extension(LOG);
            }
            let _ = std::fs::remove_file(&log);
            rustc.env(LOG_VARIABLE, log);
        }
    }
    let status = rustc.args(args).status().context("cannot run rustc")?;
    if !status.success() {
        return Ok(ExitCode::FAILURE);
    }
    if let Some((made, wanted)) = ir_to_move {
        std::fs::rename(&made, wanted)
            .context(format_args!("cannot move {}", files::shown(&made)))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Returns whether it worked. If not, the crate is built as it is, and a use of it is refused.
fn build_instrumented(
    rustc: &Command,
    mut args: Vec<OsString>,
    source: usize,
    name: &str,
    stem: &Path,
) -> bool {
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let Ok(root) =
        instrument::copy(name, args[source].as_ref(), &package, &stem.with_extension("copy"))
    else {
        return false;
    };
    args[source] = root.into();
    let built = Command::new(rustc.get_program()).args(args).arg("--cap-lints=allow").output();
    built.is_ok_and(|built| built.status.success())
}

/// With no executable, cargo also never takes the program for fresh.
fn stop_at_ir(args: &mut Vec<OsString>, scratch: &Path) -> Result<()> {
    args.retain(|arg| !arg.to_string_lossy().starts_with("--emit="));
    // `--emit` could name the file, but not if its path has a comma.
    args.push("--emit=dep-info,llvm-ir".into());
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
pub(super) fn write_old(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    files::write(path, contents)?;
    let file = File::options().write(true).open(path);
    let dated = file.and_then(|file| file.set_modified(UNIX_EPOCH + Duration::from_secs(1 << 30)));
    dated.context(format_args!("cannot write {}", files::shown(path)))
}
