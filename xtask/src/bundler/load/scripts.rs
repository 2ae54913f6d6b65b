//! Has cargo build what cannot be read: build scripts, and the crates that the judge provides.
//!
//! A script that prints `cargo:rustc-cfg=fast` makes `cfg(fast)` hold in its crate.

use crate::bundler::model::{Crate, Job};
use crate::error::{Result, fail};
use crate::project::{Build, Package};
use std::process::Command;

/// Runs the crate's build script, and takes in its `cfg`s and variables.
/// Returns the native libraries that it asks for.
pub fn run(job: &Job, krate: &mut Crate) -> Result<Vec<String>> {
    let package = &krate.package;
    if package.is_local() {
        job.inputs.note_unknown();
    }
    // Cargo may unite the features of a package that is named alone with other members'.
    let has_our_features = |build: &Build| {
        let artifact = build.artifacts.iter().find(|artifact| artifact.package_id == package.id);
        artifact.is_some_and(|artifact| artifact.features == krate.switches.features)
    };
    let build = build(job, "check", &[], &[package], has_our_features)?;
    let errors = build.errors(job.problem.workspace);
    let Build { scripts, artifacts, stderr, .. } = build;
    let Some(script) = scripts.into_iter().rfind(|script| script.package_id == package.id) else {
        // Unless it failed, it is a dependency for another platform.
        if stderr.contains(&format!("`{} v", package.name)) || artifacts.is_empty() {
            return fail(format_args!("the build script of `{}` failed:\n{errors}", package.name));
        }
        return Ok(Vec::new());
    };
    krate.switches.cfgs.extend(script.cfgs);
    krate.variables.extend(script.variables);
    Ok(script.native_libraries)
}

/// Builds the libraries of `packages`, and returns rustc's flags for linking to them.
pub fn build_provided(job: &Job, packages: &[Package]) -> Result<Vec<String>> {
    if packages.iter().any(Package::is_local) {
        job.inputs.note_unknown();
    }
    let is_complete = |build: &Build| {
        job.options.features == Default::default()
            && packages.iter().all(|package| build.libraries(package).next().is_some())
    };
    let wanted: Vec<&Package> = packages.iter().collect();
    let build = build(job, "build", &["--release"], &wanted, is_complete)?;

    let mut flags = build.search_flags();
    for package in packages {
        // A build for a proc macro's own use is not optimised.
        let library = build.libraries(package).max_by_key(|library| library.is_optimised);
        let Some(library) = library else {
            // It may be for another platform. If not, rustc will miss it.
            if build.stderr.contains(&format!("`{}`", package.name)) {
                let errors = build.errors(job.problem.workspace);
                return fail(format_args!("cannot build `{}`:\n{errors}", package.name));
            }
            continue;
        };
        flags.extend(library.extern_flags());
        for file in &library.files {
            job.inputs.note(file);
        }
    }
    Ok(flags)
}

/// Builds just `packages`, so that unused dependencies cost nothing. Unless that `is_enough`, it
/// builds the whole program.
fn build(
    job: &Job,
    subcommand: &str,
    flags: &[&str],
    packages: &[&Package],
    is_enough: impl Fn(&Build) -> bool,
) -> Result<Build> {
    let problem = job.problem;
    if packages.iter().all(|package| package.id != problem.package.id) {
        let mut cargo = command(job, subcommand, flags)?;
        cargo.args(packages.iter().map(|package| format!("--package={}", package.id)));
        let build = Build::run(cargo.arg("--manifest-path").arg(&problem.package.manifest))?;
        if is_enough(&build) {
            return Ok(build);
        }
    }
    let mut cargo = command(job, subcommand, flags)?;
    cargo.args(problem.target_flags());
    Build::run(problem.select(&mut cargo, &job.options.features))
}

/// A cargo command that builds as the judge would.
fn command(job: &Job, subcommand: &str, flags: &[&str]) -> Result<Command> {
    let mut cargo = Build::command(subcommand);
    cargo.args(flags).arg("--keep-going");
    // The bundle is built for this machine, whatever target cargo is configured with.
    cargo.arg("--target").arg(job.problem.workspace.rustc().host()?);
    // Judges use none of our profile, and bitcode for LTO would not link.
    cargo.env("CARGO_PROFILE_RELEASE_LTO", "false");
    cargo.env("CARGO_PROFILE_RELEASE_PANIC", "unwind");
    job.options.settings.compiler.use_in(&mut cargo, job.problem.workspace.rustc())?;
    Ok(cargo)
}
