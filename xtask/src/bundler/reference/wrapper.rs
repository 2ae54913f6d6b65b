//! Xtask as cargo's `RUSTC_WRAPPER`. It passes each call on to rustc, but:
//!
//! - A crate that the program does not use is compiled from an empty source. So a
//!   contest template with forty dependencies pays only for those that it names.
//! - For the reference, older crates are lifted, proc macros log what they make, and
//!   the program is compiled only as far as its IR.

use super::call::{Call, DEP_INFO, EXPANSIONS, LINTS};
use super::copy;
use super::stamps::{self, Treatment};
use crate::error::{Context, Result};
use crate::files::{self, digest};
use crate::project::{Edition, Problem, toolchain};
use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

/// Cargo cannot see what a wrapper does, so a change to that needs a new number here.
const VERSION: u32 = 4;

/// Tells xtask that it is the wrapper, and names the build folder.
const FOLDER_VARIABLE: &str = "XTASK_WRAPPER_FOLDER";
/// Asks for IR in place of a program.
const IR_VARIABLE: &str = "XTASK_WRAPPER_IR";
/// The edition that crates are migrated to.
const EDITION_VARIABLE: &str = "XTASK_WRAPPER_EDITION";
/// Tells `recorder.rs` where to log.
const LOG_VARIABLE: &str = "XTASK_EXPANSIONS";
/// A file in the build folder. Its lines are the stem of the program's outputs, and the linker.
pub const PROGRAM: &str = "program";

/// What the wrapper is to do. Crates are given by their root files.
pub struct Orders<'a> {
    /// For rustc.
    pub flags: &'a [String],
    pub unused: &'a [PathBuf],
    pub goal: Goal<'a>,
}

/// What a build through the wrapper is to make.
#[derive(Clone, Copy)]
pub enum Goal<'a> {
    /// A program to run.
    Program,
    /// IR, with each crate in its own edition.
    Ir,
    /// IR, with the `older` crates migrated to `edition`.
    MigratedIr { edition: Edition, older: &'a [PathBuf] },
}

/// No other run of xtask builds here until this is dropped.
pub struct BuildFolder {
    pub path: PathBuf,
    _lock: File,
}

/// Makes `cargo` build through the wrapper, in a folder for these orders.
pub fn instruct(cargo: &mut Command, problem: Problem, orders: &Orders) -> Result<BuildFolder> {
    let (edition, lifted) = match orders.goal {
        Goal::MigratedIr { edition, older } => (Some(edition), older),
        Goal::Program | Goal::Ir => (None, &[][..]),
    };
    let name = format!("xtask/build-{:x}", digest((orders.flags, edition, VERSION)));
    let path = problem.workspace.target_dir.join(name);
    let lock = files::lock(&path)?;
    // Naming the target keeps our flags away from build scripts and proc macros.
    cargo.arg("--target").arg(toolchain::host()?);
    // In its `build-dir`, cargo would take a brace of the workspace's path for a template.
    let has_brace = path.to_string_lossy().contains(['{', '}']);
    let spelt = if has_brace { files::relative(&path) } else { path.clone() };
    cargo.env("CARGO_BUILD_BUILD_DIR", &spelt).arg("--target-dir").arg(spelt);
    // The user's own flags and profile do not travel with a bundle.
    cargo.env("CARGO_ENCODED_RUSTFLAGS", orders.flags.join("\x1f"));
    cargo.env("CARGO_PROFILE_DEV_LTO", "false").env("RUSTC_WORKSPACE_WRAPPER", "");
    cargo.env("RUSTC_WRAPPER", env::current_exe().context("cannot find xtask itself")?);
    cargo.env(FOLDER_VARIABLE, &path);
    if !matches!(orders.goal, Goal::Program) {
        cargo.env(IR_VARIABLE, "1");
    }
    cargo.envs(edition.map(|edition| (EDITION_VARIABLE, edition.to_string())));
    for (roots, word) in [(orders.unused, "skip"), (lifted, "lift")] {
        cargo.envs(roots.iter().map(|root| (variable_of(root), word)));
    }
    let lookup = |name: &str| Some(cargo.get_envs().find(|(own, _)| *own == name)?.1?.into());
    stamps::remove_stale(&path, &|root| treatment(lookup(&variable_of(root))))?;
    Ok(BuildFolder { path, _lock: lock })
}

/// The variable that holds the order for one crate.
fn variable_of(root: &Path) -> String {
    format!("XTASK_CRATE_{:X}", digest(root.canonicalize().ok()))
}

fn treatment(order: Option<OsString>) -> Treatment {
    match order {
        Some(word) if word == "skip" => Treatment::Skip,
        Some(_) => Treatment::Lift,
        None => Treatment::Keep,
    }
}

/// Does the wrapper's work, if that is what this process was started for.
pub fn intercept(words: &[OsString]) -> Option<Result<ExitCode>> {
    let folder = PathBuf::from(env::var_os(FOLDER_VARIABLE)?);
    let (rustc, args) = words.split_first()?;
    let has_compiled = Call::new(rustc, args).and_then(|call| wrap(call, &folder));
    Some(has_compiled.map(|yes| if yes { ExitCode::SUCCESS } else { ExitCode::FAILURE }))
}

fn wrap(mut call: Call, folder: &Path) -> Result<bool> {
    let root = call.source().and_then(|source| Path::new(source).canonicalize().ok());
    // Cargo's own questions and the probes of build scripts are no crates.
    let (Some(root), Some(stem), Ok(_)) = (root, call.stem(), env::var("CARGO_CRATE_NAME")) else {
        return run(call.command()?);
    };
    let treatment = treatment(env::var_os(variable_of(&root)));
    let edition = env::var(EDITION_VARIABLE).ok().and_then(|year| Edition::parse(&year));
    let has_compiled = match treatment {
        Treatment::Skip => compile_empty(call.clone(), &stem)?,
        _ if env::var_os(IR_VARIABLE).is_none() => run(call.command()?)?,
        Treatment::Keep => compile_reference(call.clone(), folder, &stem, None)?,
        Treatment::Lift => compile_reference(call.clone(), folder, &stem, edition)?,
    };
    let mut sources = Vec::new();
    // Cargo caps the lints of just the crates that it has downloaded, which never change.
    if has_compiled && !call.args.iter().any(|arg| arg == "--cap-lints") {
        sources = toolchain::prerequisites(&files::read_text(&stem.with_extension(DEP_INFO))?);
    }
    stamps::leave(folder, &stem, &root, treatment, &sources)?;
    Ok(has_compiled)
}

fn run(mut rustc: Command) -> Result<bool> {
    Ok(rustc.status().context("cannot run rustc")?.success())
}

fn compile_empty(mut call: Call, stem: &Path) -> Result<bool> {
    let path = stem.with_extension("empty");
    files::write(&path, "#[allow(dead_code)] fn main() {}")?;
    if let Some(source) = call.source() {
        *source = path.display().to_string();
    }
    let has_compiled = run(call.command()?)?;
    // With no source to watch, cargo takes the crate for fresh until its stamp is stale.
    files::write(&stem.with_extension(DEP_INFO), "")?;
    Ok(has_compiled)
}

/// If a lifted copy does not compile, the original is compiled instead. That is sound: the
/// check can then only find more differences.
fn compile_reference(
    mut call: Call,
    folder: &Path,
    stem: &Path,
    lift_to: Option<Edition>,
) -> Result<bool> {
    // Build scripts, and the crates that they and proc macros use, run as they are.
    if call.value("--target").is_none() && !call.is_proc_macro() {
        return run(call.command()?);
    }
    if env::var_os("CARGO_BIN_NAME").is_some() {
        // Cargo then finds no executable, so it builds the program every time, which we need.
        call.set("--emit", "dep-info,llvm-ir");
        let linker = call.value("linker").unwrap_or_default();
        files::write(&folder.join(PROGRAM), format!("{}\n{linker}", stem.display()))?;
    }
    let log_afresh = |rustc: &mut Command| {
        let _ = fs::remove_file(stem.with_extension(EXPANSIONS));
        rustc.env(LOG_VARIABLE, stem.with_extension(EXPANSIONS));
    };
    let _ = fs::remove_file(stem.with_extension(LINTS));
    let own = call.value("--edition").and_then(Edition::parse).unwrap_or(Edition::E2015);
    for edition in lift_to.into_iter().chain(call.is_proc_macro().then_some(own)) {
        if copy::compile(&call, stem, [own, edition], &log_afresh) == Ok(true) {
            return Ok(true);
        }
    }
    let mut rustc = call.command()?;
    log_afresh(&mut rustc);
    run(rustc)
}
