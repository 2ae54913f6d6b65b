//! One of cargo's builds for the reference, with one setting of the `cfg`s.

use super::call::{DEP_INFO, EXPANSIONS, IR, LINTS};
use super::wrapper::{self, Goal, Orders};
use crate::bundler::load::Loaded;
use crate::bundler::model::Job;
use crate::bundler::rustc::{IrOptions, ir};
use crate::bundler::syntax::literals;
use crate::bundler::syntax::tree::{Node, arguments_of};
use crate::error::{Result, fail};
use crate::project::{Build, Edition};
use crate::{files, parallel};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub struct Variant {
    /// What rustc needs in order to build a bundle in the same way.
    pub options: IrOptions,
    /// The flag for the linker that cargo is configured with, if there is one.
    pub linker: Option<String>,
    /// The IR of each bundled crate that is part of the program on this platform.
    pub texts: Vec<String>,
    /// One for each text.
    pub notes: Vec<Notes>,
}

/// What the wrapper has noted while it compiled a crate.
pub struct Notes {
    pub krate: usize,
    /// Rustc's messages about lifting it.
    pub lints: String,
    /// What the proc macros that it calls have made.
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
    let Job { problem, options, .. } = job;
    let variables = optional_variables(&loaded.trees);
    let mut commands = Vec::new();
    let mut setups = Vec::new();
    for Request { cfgs, migrate_to } in requests {
        let flags = [&ir::FLAGS.map(String::from), *cfgs].concat();
        let older = loaded.crates.iter().filter(|krate| Some(krate.edition()) < *migrate_to);
        let older: Vec<PathBuf> = older.map(|krate| krate.target.root.clone()).collect();
        let goal = match migrate_to {
            Some(edition) => Goal::MigratedIr { edition: *edition, older: &older },
            None => Goal::Ir,
        };

        let mut cargo = Build::command("build");
        problem.select(cargo.args(problem.target_flags()), &options.features);
        let orders = Orders { flags: &flags, unused: &loaded.unused_roots, goal };
        let folder = wrapper::instruct(&mut cargo, *problem, &orders)?;
        cargo.env("CARGO_INCREMENTAL", "0");
        for name in variables.keys() {
            cargo.env_remove(name);
        }
        commands.push(cargo);
        setups.push((IrOptions { flags, variables: variables.clone() }, folder));
    }

    let builds = parallel::map(&mut commands, Build::run);
    let mut variants = Vec::new();
    for (build, (options, folder)) in builds.into_iter().zip(setups) {
        let mut variant = Variant { options, linker: None, texts: Vec::new(), notes: Vec::new() };
        let outcome = variant.read(&build?, loaded, &folder.path);
        variants.push(outcome.map(|()| variant));
    }
    Ok(variants)
}

impl Variant {
    pub fn has_crate(&self, krate: usize) -> bool {
        self.notes.iter().any(|notes| notes.krate == krate)
    }

    fn read(&mut self, build: &Build, loaded: &Loaded, folder: &Path) -> Result<()> {
        if !build.status.success() {
            return fail(build.errors());
        }
        let program = files::read_text(&folder.join(wrapper::PROGRAM))?;
        let mut lines = program.lines();
        self.read_crate(0, lines.next().unwrap_or_default().as_ref())?;
        self.linker = lines.next().map(|linker| format!("-Clinker={linker}"));
        for (index, krate) in loaded.crates.iter().enumerate().skip(1) {
            let files = build.libraries(&krate.package).flat_map(|library| &library.files);
            if let Some(stem) = files.filter_map(|file| stem_with_ir(file)).next() {
                self.read_crate(index, &stem)?;
            }
        }
        let provided =
            Vec::from_iter(loaded.crates.iter().flat_map(|krate| krate.provided.values()));
        for library in &build.artifacts {
            let is_for_target = library.files.iter().any(|file| stem_with_ir(file).is_some());
            if provided.contains(&&library.target.crate_name())
                && (is_for_target || library.target.is_proc_macro())
            {
                self.options.flags.extend(library.extern_flags());
            }
        }
        self.options.flags.extend(build.search_flags());
        Ok(())
    }

    fn read_crate(&mut self, krate: usize, stem: &Path) -> Result<()> {
        let [lints, expansions, dep_info] = [LINTS, EXPANSIONS, DEP_INFO]
            .map(|extension| files::read_text(&stem.with_extension(extension)).unwrap_or_default());
        self.texts.push(files::read_text(&stem.with_extension(IR))?);
        self.notes.push(Notes { krate, lints, expansions });
        for line in dep_info.lines().filter_map(|line| line.strip_prefix("# env-dep:")) {
            if let Some((name, value)) = line.split_once('=')
                && let Some(known) = self.options.variables.get_mut(name)
            {
                *known = Some(value.replace("\\n", "\n").replace("\\\\", "\\"));
            }
        }
        Ok(())
    }
}

/// `kit-1a2b` for `libkit-1a2b.rlib`. A build for a build script's own use has no IR.
fn stem_with_ir(library: &Path) -> Option<PathBuf> {
    let stem = library.with_file_name(files::name(library).strip_prefix("lib")?).with_extension("");
    stem.with_extension(IR).exists().then_some(stem)
}

/// The names in `option_env!("NAME")`, none of which a judge is known to set.
fn optional_variables(trees: &[Node]) -> BTreeMap<String, Option<String>> {
    let mut names = BTreeMap::new();
    for tree in trees {
        tree.scan(&mut |nodes, at| {
            if arguments_of(nodes, at) == Some("option_env") {
                let name = nodes[at].inner.first().and_then(literals::value);
                // The tools themselves need these two.
                let name = name.filter(|name| name != "PATH" && name != "HOME");
                names.extend(name.map(|name| (name, None)));
            }
        });
    }

    names
}
