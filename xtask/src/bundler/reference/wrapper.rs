//! Xtask as cargo's `RUSTC_WRAPPER`. It passes each call on to rustc, but:
//!
//! - Each crate gets a stamp, by which we know it to be stale where cargo does not.
//! - A crate that the program does not use is compiled from an empty source. So a
//!   contest template with forty dependencies pays only for those that it names.
//! - For the *reference*, the build that a bundle is compared with, older crates are migrated, proc
//!   macros log what they make, and the program is compiled only as far as its IR.
//!
//! [`instruct`] runs in the xtask that starts cargo, and passes its orders in environment
//! variables. [`intercept`] runs in each xtask that cargo starts.

use super::copy::CrateCopy;
use super::invocation::{DEP_INFO, EXPANSIONS, Invocation, LINTS};
use super::stamps::{self, Treatment};
use crate::error::{Context, Result};
use crate::files::{self, digest};
use crate::project::{Edition, Problem, toolchain};
use std::env;
use std::ffi::{OsStr, OsString};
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
/// The two values that a crate's own variable can have.
const SKIP: &str = "skip";
const MIGRATE: &str = "migrate";

/// What the wrapper is to do. Crates are given by their root files.
pub struct Orders<'a> {
    /// For rustc, in place of the user's own flags and profile. With `None`, those apply.
    pub flags: Option<&'a [String]>,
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

/// The folder of one build. No other run of xtask builds there until this is dropped.
pub struct BuildFolder {
    pub path: PathBuf,
    _lock: File,
}

/// What the wrapper has seen of the binary's own compilation. Cargo does not report that, since
/// there is no executable.
pub struct BinaryInfo {
    /// The path of its outputs, without their extensions.
    pub stem: PathBuf,
    /// The linker that cargo is configured with, if there is one.
    pub linker: Option<String>,
}

impl BinaryInfo {
    /// The file in the build folder that holds it, with a line for each field.
    const FILE: &str = "program";

    fn save(&self, folder: &Path) -> Result<()> {
        let linker = self.linker.as_deref().unwrap_or_default();
        files::write(&folder.join(Self::FILE), format!("{}\n{linker}", self.stem.display()))
    }

    /// Reads what the last build in `folder` has saved.
    pub fn load(folder: &Path) -> Result<BinaryInfo> {
        let text = files::read_text(&folder.join(Self::FILE))?;
        let mut lines = text.lines();
        let stem = lines.next().unwrap_or_default().into();
        Ok(BinaryInfo { stem, linker: lines.next().map(String::from) })
    }
}

/// Makes `cargo` build through the wrapper, in a folder for these orders.
pub fn instruct(cargo: &mut Command, problem: Problem, orders: &Orders) -> Result<BuildFolder> {
    let (edition, older) = match orders.goal {
        Goal::MigratedIr { edition, older } => (Some(edition), older),
        Goal::Program | Goal::Ir => (None, &[][..]),
    };
    let name = format!("xtask/build-{:x}", digest((orders.flags, edition, VERSION)));
    let path = problem.workspace.target_dir.join(name);
    let lock = files::lock(&path)?;
    // Naming the target keeps our flags away from build scripts and proc macros.
    cargo.arg("--target").arg(problem.workspace.rustc().host()?);
    build_in_folder(cargo, &path);
    if let Some(flags) = orders.flags {
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
        cargo.env("CARGO_PROFILE_DEV_LTO", "false");
    }

    toolchain::use_xtask_as_wrapper(cargo)?;
    cargo.env(FOLDER_VARIABLE, &path);
    if !matches!(orders.goal, Goal::Program) {
        cargo.env(IR_VARIABLE, "1");
    }
    if let Some(edition) = edition {
        cargo.env(EDITION_VARIABLE, edition.to_string());
    }
    cargo.envs(orders.unused.iter().map(|root| (variable_of(root), SKIP)));
    cargo.envs(older.iter().map(|root| (variable_of(root), MIGRATE)));

    stamps::remove_stale(&path, &|root| {
        let variable = variable_of(root);
        let order = cargo.get_envs().find(|(name, _)| *name == variable.as_str());
        treatment(order.and_then(|(_, value)| value))
    })?;
    Ok(BuildFolder { path, _lock: lock })
}

/// Makes `cargo` build in `folder`.
fn build_in_folder(cargo: &mut Command, folder: &Path) {
    // In its `build-dir`, cargo would take a brace of the workspace's path for a template.
    let has_brace = folder.to_string_lossy().contains(['{', '}']);
    let folder = if has_brace { files::relative(folder) } else { folder.into() };
    cargo.env("CARGO_BUILD_BUILD_DIR", &folder).arg("--target-dir").arg(folder);
}

/// The variable that holds the order for one crate.
fn variable_of(root: &Path) -> String {
    format!("XTASK_CRATE_{:X}", digest(root.canonicalize().ok()))
}

/// What the value of such a variable asks for.
fn treatment(order: Option<&OsStr>) -> Treatment {
    match order {
        Some(word) if word == SKIP => Treatment::Skip,
        Some(_) => Treatment::Migrate,
        None => Treatment::Keep,
    }
}

/// Does the wrapper's work, if that is what this process was started for.
pub fn intercept(words: &[OsString]) -> Option<Result<ExitCode>> {
    let folder = PathBuf::from(env::var_os(FOLDER_VARIABLE)?);
    let (rustc, args) = toolchain::wrapped_command(words).split_first()?;
    let outcome = Invocation::new(rustc, args).and_then(|rustc| wrap(&rustc, &folder));
    let exit_code = |has_compiled| if has_compiled { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    Some(outcome.map(exit_code))
}

/// Compiles one crate as ordered, and returns whether that has succeeded.
fn wrap(rustc: &Invocation, folder: &Path) -> Result<bool> {
    // Cargo's own questions and the probes of build scripts are no crates.
    let is_crate = env::var_os("CARGO_CRATE_NAME").is_some();
    let root = rustc.source().and_then(|source| source.canonicalize().ok());
    let Some((root, stem)) = root.zip(rustc.stem()).filter(|_| is_crate) else {
        return run(rustc.command()?);
    };

    let treatment = treatment(env::var_os(variable_of(&root)).as_deref());
    let edition = env::var(EDITION_VARIABLE).ok().and_then(|year| Edition::parse(&year));
    let has_compiled = match treatment {
        Treatment::Skip => compile_empty(rustc.clone(), &stem)?,
        _ if env::var_os(IR_VARIABLE).is_none() => run(rustc.command()?)?,
        Treatment::Keep => compile_reference(rustc.clone(), folder, &stem, None)?,
        Treatment::Migrate => compile_reference(rustc.clone(), folder, &stem, edition)?,
    };

    // Cargo caps the lints of just the crates that it has downloaded, which never change.
    let may_change = !rustc.args.iter().any(|arg| arg == "--cap-lints");
    let mut sources = Vec::new();
    if has_compiled && may_change {
        sources = toolchain::prerequisites(&files::read_text(&stem.with_extension(DEP_INFO))?);
    }
    stamps::leave(folder, &stem, &root, treatment, &sources)?;
    Ok(has_compiled)
}

fn run(mut rustc: Command) -> Result<bool> {
    Ok(rustc.status().context("cannot run rustc")?.success())
}

/// Compiles a source with nothing in it, in place of a crate that the program does not use.
fn compile_empty(mut rustc: Invocation, stem: &Path) -> Result<bool> {
    let path = stem.with_extension("empty");
    files::write(&path, "#[allow(dead_code)] fn main() {}")?;
    rustc.set_source(&path);
    let has_compiled = run(rustc.command()?)?;
    // With no source to watch, cargo takes the crate for fresh until its stamp is stale.
    files::write(&stem.with_extension(DEP_INFO), "")?;
    Ok(has_compiled)
}

/// Compiles a crate of the reference. If its migrated copy does not compile, the original is
/// compiled instead. That is sound: the check can then only find more differences.
fn compile_reference(
    mut rustc: Invocation,
    folder: &Path,
    stem: &Path,
    migrate_to: Option<Edition>,
) -> Result<bool> {
    // Build scripts, and the crates that they and proc macros use, run as they are.
    if rustc.value("--target").is_none() && !rustc.is_proc_macro() {
        return run(rustc.command()?);
    }
    if env::var_os("CARGO_BIN_NAME").is_some() {
        // Cargo then finds no executable, so it builds the program every time, which we need.
        rustc.set("--emit", "dep-info,llvm-ir");
        let linker = rustc.value("linker").map(String::from);
        BinaryInfo { stem: stem.into(), linker }.save(folder)?;
    }
    let _ = fs::remove_file(stem.with_extension(LINTS));

    // A proc macro needs a copy even in its own edition, so that it logs its work.
    let from = rustc.value("--edition").and_then(Edition::parse).unwrap_or(Edition::E2015);
    let editions_to_try = [migrate_to, rustc.is_proc_macro().then_some(from)];
    for to in editions_to_try.into_iter().flatten() {
        let copy = CrateCopy { original: &rustc, stem, from, to };
        if copy.compile(&|command| start_log(command, stem)) == Ok(true) {
            return Ok(true);
        }
    }
    let mut command = rustc.command()?;
    start_log(&mut command, stem);
    run(command)
}

/// Makes the proc macros that `rustc` runs write a new log beside the crate's outputs.
fn start_log(rustc: &mut Command, stem: &Path) {
    let log = stem.with_extension(EXPANSIONS);
    let _ = fs::remove_file(&log);
    rustc.env(LOG_VARIABLE, log);
}
