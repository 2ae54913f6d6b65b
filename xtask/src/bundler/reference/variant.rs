//! Has cargo build the program as IR, so that a bundle can be compared with it. A *variant* is one
//! such build, with one setting of the `cfg`s.
//!
//! Cargo runs xtask as a wrapper around rustc. Afterwards we collect the files that this has left
//! beside each crate's outputs: its IR, rustc's migration lints, and what its proc macros have
//! made.

use super::invocation::{DEP_INFO, EXPANSIONS, IR, LINTS};
use super::wrapper::{self, BinaryInfo, BuildFolder, Goal, Orders};
use crate::bundler::load::Loaded;
use crate::bundler::model::{CrateId, Job};
use crate::bundler::rustc::{IrOptions, ir};
use crate::bundler::syntax::literals;
use crate::bundler::syntax::shapes::arguments_of;
use crate::bundler::syntax::tree::Node;
use crate::error::{Result, fail};
use crate::project::{Build, Edition};
use crate::{files, parallel};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

/// What one of cargo's builds has made.
pub struct Variant {
    /// What rustc needs in order to build a bundle in the same way.
    pub options: IrOptions,
    /// The flag for the linker that cargo is configured with, if there is one.
    pub linker: Option<String>,
    /// The IR of each bundled crate that is part of the program on this platform.
    pub texts: Vec<String>,
    /// One for each text.
    pub logs: Vec<CrateLog>,
}

/// What the wrapper has logged while it compiled a crate.
pub struct CrateLog {
    pub krate: CrateId,
    /// Rustc's migration lints, as JSON.
    pub lints: String,
    /// What the proc macros that it calls have made, in the format of `recorder.rs`.
    pub expansions: String,
}

/// A build to ask of cargo.
pub struct Request<'a> {
    /// Rustc's `--cfg` flags.
    pub cfgs: &'a [String],
    /// The edition for all crates that are older. Without it, each keeps its own.
    pub migrate_to: Option<Edition>,
}

/// Runs the builds all at once. An inner error holds cargo's complaints about the code.
pub fn build_all(requests: &[Request], job: &Job, loaded: &Loaded) -> Result<Vec<Result<Variant>>> {
    let variables = optional_variables(&loaded.trees);
    let mut commands = Vec::new();
    let mut setups = Vec::new();
    for request in requests {
        let flags = [&ir::FLAGS.map(String::from), request.cfgs].concat();
        let options = IrOptions { flags, variables: variables.clone() };
        let (cargo, folder) = command_for(request, &options, job, loaded)?;
        commands.push(cargo);
        setups.push((options, folder));
    }

    let builds = parallel::map(&mut commands, Build::run);
    let mut variants = Vec::new();
    for (build, (options, folder)) in builds.into_iter().zip(setups) {
        let build = build?;
        variants.push(if build.status.success() {
            Variant::read(&build, options, loaded, &folder)
        } else {
            fail(build.errors(job.problem.workspace))
        });
    }
    Ok(variants)
}

/// The cargo command for one build, and the folder that it builds in.
fn command_for(
    request: &Request,
    options: &IrOptions,
    job: &Job,
    loaded: &Loaded,
) -> Result<(Command, BuildFolder)> {
    let older = loaded.crates.iter().filter(|krate| Some(krate.edition()) < request.migrate_to);
    let older: Vec<PathBuf> = older.map(|krate| krate.target.root.clone()).collect();
    // Each edition has its own build folder, which is needless if no crate is migrated.
    let goal = match request.migrate_to {
        Some(edition) if !older.is_empty() => Goal::MigratedIr { edition, older: &older },
        _ => Goal::Ir,
    };

    let mut cargo = Build::command("build");
    job.problem.select(cargo.args(job.problem.target_flags()), &job.options.features);
    let orders = Orders { flags: Some(&options.flags), unused: &loaded.omitted.unused_roots, goal };
    let folder = wrapper::instruct(&mut cargo, job.problem, &orders)?;
    cargo.env("CARGO_INCREMENTAL", "0");
    for name in options.variables.keys() {
        cargo.env_remove(name);
    }
    Ok((cargo, folder))
}

impl Variant {
    /// Whether `krate` is part of the program on this platform.
    pub fn has_crate(&self, krate: CrateId) -> bool {
        self.logs.iter().any(|log| log.krate == krate)
    }

    /// Collects the results of a `build` that has succeeded in `folder`.
    fn read(
        build: &Build,
        options: IrOptions,
        loaded: &Loaded,
        folder: &BuildFolder,
    ) -> Result<Variant> {
        let binary = BinaryInfo::load(&folder.path)?;
        let linker = binary.linker.map(|linker| format!("-Clinker={linker}"));
        let mut variant = Variant { options, linker, texts: Vec::new(), logs: Vec::new() };

        variant.add_crate(CrateId::BINARY, &binary.stem)?;
        for (id, library) in CrateId::libraries(&loaded.crates) {
            let mut files = build.libraries(&library.package).flat_map(|built| &built.files);
            if let Some(stem) = files.find_map(|file| stem_with_ir(file)) {
                variant.add_crate(id, &stem)?;
            }
        }
        variant.options.flags.extend(flags_for_provided_crates(build, loaded));
        Ok(variant)
    }

    /// Reads the files of one crate. Their paths are `stem` with different extensions.
    fn add_crate(&mut self, krate: CrateId, stem: &Path) -> Result<()> {
        let read = |extension| files::read_text(&stem.with_extension(extension));
        self.texts.push(read(IR)?);
        self.logs.push(CrateLog {
            krate,
            lints: read(LINTS).unwrap_or_default(),
            expansions: read(EXPANSIONS).unwrap_or_default(),
        });
        for (name, value) in variables_read(&read(DEP_INFO).unwrap_or_default()) {
            if let Some(known) = self.options.variables.get_mut(name) {
                *known = Some(value);
            }
        }
        Ok(())
    }
}

/// The flags that link a bundle to this `build`'s copies of the crates that the judge provides.
fn flags_for_provided_crates(build: &Build, loaded: &Loaded) -> Vec<String> {
    let provided: Vec<&String> =
        loaded.crates.iter().flat_map(|krate| krate.provided.values()).collect();
    let mut flags = Vec::new();
    for library in &build.artifacts {
        let is_for_program = library.target.is_proc_macro()
            || library.files.iter().any(|file| stem_with_ir(file).is_some());
        if is_for_program && provided.contains(&&library.target.crate_name()) {
            flags.extend(library.extern_flags());
        }
    }
    flags.extend(build.search_flags());
    flags
}

/// The variables that a crate has read while it was compiled, and that were set. Rustc lists each
/// in its `dep_info` as `# env-dep:NAME=VALUE`, with line breaks and backslashes escaped.
fn variables_read(dep_info: &str) -> Vec<(&str, String)> {
    let entries = dep_info.lines().filter_map(|line| line.strip_prefix("# env-dep:"));
    entries
        .filter_map(|entry| entry.split_once('='))
        .map(|(name, value)| (name, value.replace("\\n", "\n").replace("\\\\", "\\")))
        .collect()
}

/// `kit-1a2b` for `libkit-1a2b.rlib`, if that has IR. A build for a build script's use has none.
fn stem_with_ir(library: &Path) -> Option<PathBuf> {
    let stem = library.with_file_name(files::name(library).strip_prefix("lib")?).with_extension("");
    stem.with_extension(IR).exists().then_some(stem)
}

/// The names in `option_env!("NAME")`, each without a value, as it is on a judge.
fn optional_variables(trees: &[Node]) -> BTreeMap<String, Option<String>> {
    let mut variables = BTreeMap::new();
    for tree in trees {
        tree.scan(&mut |nodes, at| {
            if arguments_of(nodes, at) == Some("option_env")
                && let Some(name) = nodes[at].inner.first().and_then(literals::value)
            {
                variables.insert(name, None);
            }
        });
    }
    // The tools themselves need these two.
    variables.retain(|name, _| name != "PATH" && name != "HOME");
    variables
}
