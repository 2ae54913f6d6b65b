//! Has cargo build what cannot be read: build scripts, and the crates that the judge provides.
//!
//! A script that prints `cargo:rustc-cfg=fast` makes `cfg(fast)` hold in its crate.

use crate::bundler::model::{Crate, Job, crate_name};
use crate::error::{Result, fail};
use crate::json::Json;
use crate::project::{Package, toolchain};
use std::path::Path;
use std::process::Command;

/// Runs the crate's build script, and takes in its `cfg`s and variables.
/// Returns the native libraries that it asks for.
pub fn run(job: &Job, krate: &mut Crate) -> Result<Vec<String>> {
    if krate.package.is_local() {
        job.inputs.note_unknown();
    }
    let is_about_it = |message: &&Json| message["package_id"].text() == krate.package.id();
    // Cargo may unite the features of a package that is named alone with other members'.
    let has_our_features = |messages: &[Json]| {
        let artifact = messages.iter().filter(is_about_it).find(|it| it.get("features").is_some());
        artifact.is_some_and(|it| it["features"].texts().eq(&krate.switches.features))
    };
    let (messages, stderr) = build(job, &["check"], &[&krate.package], has_our_features)?;
    let mut reports = messages
        .iter()
        .filter(is_about_it)
        .filter(|it| it["reason"].text() == "build-script-executed");
    let Some(report) = reports.next_back() else {
        // Unless it failed, it is a dependency for another platform.
        if stderr.contains(&format!("`{} v", krate.package.name())) || messages.is_empty() {
            return fail(format_args!(
                "the build script of `{}` failed:\n{stderr}",
                krate.package.name()
            ));
        }
        return Ok(Vec::new());
    };
    krate.switches.cfgs.extend(report["cfgs"].texts().map(String::from));
    let variables = report["env"].items().iter().filter_map(|pair| match pair.items() {
        [name, value] => Some((name.text(), value.text())),
        _ => None,
    });
    let variables = variables.chain([("OUT_DIR", report["out_dir"].text())]);
    krate.variables.extend(variables.map(|(name, value)| (name.into(), value.into())));
    Ok(report["linked_libs"].texts().map(String::from).collect())
}

/// Builds the libraries of `packages`, and returns rustc's flags for linking to them.
pub fn build_provided(job: &Job, packages: &[Package]) -> Result<Vec<String>> {
    if packages.iter().any(Package::is_local) {
        job.inputs.note_unknown();
    }
    let file_of = |messages: &[Json], package: &Package| {
        let is_library = |it: &&Json| {
            it["package_id"].text() == package.id() && Some(&it["target"]) == package.library()
        };
        // A build for a proc macro's own use is not optimised.
        let built = messages
            .iter()
            .filter(is_library)
            .max_by_key(|it| it["profile"]["opt_level"].text() != "0")?;
        built["filenames"].texts().find(|file| !file.ends_with(".rmeta")).map(String::from)
    };
    let is_complete = |messages: &[Json]| {
        job.options.features == Default::default()
            && packages.iter().all(|it| file_of(messages, it).is_some())
    };
    let (messages, stderr) =
        build(job, &["build", "--release"], &Vec::from_iter(packages), is_complete)?;
    let mut flags = Vec::new();
    for package in packages {
        let (Some(file), Some(library)) = (file_of(&messages, package), package.library()) else {
            // It may be for another platform. If not, rustc will miss it.
            if stderr.contains(&format!("`{}`", package.name())) {
                return fail(format_args!("cannot build `{}`:\n{stderr}", package.name()));
            }
            continue;
        };
        let folder = Path::new(&file).parent().unwrap_or(Path::new("."));
        flags.extend(
            [folder.into(), folder.join("deps")].map(|it| format!("-Ldependency={}", it.display())),
        );
        flags.push(format!("--extern={}={file}", crate_name(library)));
        job.inputs.note(Path::new(&file));
    }
    Ok(flags)
}

/// Cargo's messages and its errors. It builds just `packages`, so that unused
/// dependencies cost nothing, or the whole program unless that `is_enough`.
fn build(
    job: &Job,
    subcommand: &[&str],
    packages: &[&Package],
    is_enough: impl Fn(&[Json]) -> bool,
) -> Result<(Vec<Json>, String)> {
    let run = |choose: &dyn Fn(&mut Command)| -> Result<(Vec<Json>, String)> {
        let mut cargo = toolchain::cargo();
        cargo.args(subcommand).args([
            "--quiet",
            "--keep-going",
            "--message-format=json-render-diagnostics",
        ]);
        // Judges use none of our profile, and bitcode for LTO would not link.
        cargo
            .env("CARGO_PROFILE_RELEASE_LTO", "false")
            .env("CARGO_PROFILE_RELEASE_PANIC", "unwind");
        job.options.settings.compiler.lend_to(&mut cargo)?;
        choose(&mut cargo);
        let output = toolchain::output_of(&mut cargo)?;
        let messages = toolchain::messages(&String::from_utf8_lossy(&output.stdout)).collect();
        Ok((messages, String::from_utf8_lossy(&output.stderr).trim_end().into()))
    };
    let Job { problem, options, .. } = job;
    if packages.iter().all(|package| package.id() != problem.package.id()) {
        let (messages, stderr) = run(&|cargo| {
            cargo.args(packages.iter().map(|package| format!("--package={}", package.id())));
            cargo.arg("--manifest-path").arg(problem.package.manifest());
        })?;
        if is_enough(&messages) {
            return Ok((messages, stderr));
        }
    }
    run(&|cargo| {
        problem.select(cargo.args(problem.target_flags()), &options.features);
    })
}
