//! Cargo's own build of the program, as IR. It tells pruning which functions can
//! run, and the bundle must compile to the same code.
//!
//! Cargo builds it in a folder of ours, with xtask wrapped around rustc.

mod instrument;
pub mod trail;
pub mod wrapper;

use super::ir::{self, Ir};
use super::load::Loaded;
use super::model::{Job, Live};
use super::syntax::literals;
use super::syntax::tree::{Node, arguments_of};
use crate::error::{Result, fail};
use crate::files::{self, Scratch, digest};
use crate::project::Build;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Reference {
    /// As `cargo run` builds it. Then, if the code can tell the two apart, as the judge does.
    pub builds: Vec<ReferenceBuild>,
    /// The `cfg`s that are on in one build and off in the other.
    pub varied_cfgs: Vec<String>,
    /// The packages that are part of the program on this platform, by their ids.
    pub packages: BTreeSet<String>,
    /// The flag for the linker that cargo is configured with, if there is one.
    pub linker: Option<String>,
}

pub struct ReferenceBuild {
    /// What rustc needs in order to build a bundle in the same way.
    pub flags: Vec<String>,
    /// The variables that the code reads while it is compiled, and that a judge does not set.
    pub unset_variables: Vec<String>,
    /// The IR of each crate that is bundled.
    pub texts: Vec<String>,
    /// What proc macros made, by the index of the crate that called them.
    pub logs: Vec<(usize, String)>,
}

impl Reference {
    /// An error says why there is none.
    pub fn build(job: &Job, loaded: &Loaded) -> Result<Reference> {
        let judge = &job.options.settings.compiler;
        let varied_cfgs = Vec::from_iter(judge.cfg_names().chain(["debug_assertions"]));
        let mut configurations = vec![vec!["-Cdebug-assertions=on".into()]];
        if loaded.trees.iter().any(|tree| tree.holds(&varied_cfgs)) {
            configurations
                .push([judge.cfg_flags(), vec!["-Cdebug-assertions=off".into()]].concat());
        }
        let mut reference = Reference {
            builds: Vec::new(),
            varied_cfgs: varied_cfgs.into_iter().map(String::from).collect(),
            packages: BTreeSet::new(),
            linker: None,
        };
        let unset_variables = optional_variables(&loaded.trees);
        let mut runs = Vec::new();
        for cfgs in configurations {
            let flags = [ir::FLAGS.map(String::from).into(), cfgs].concat();
            let scratch = Scratch::new(&job.problem.workspace.target_dir)?;
            let mut cargo = command(job, loaded, &flags, scratch.folder())?;
            unset_variables.iter().for_each(|name| _ = cargo.env_remove(name));
            runs.push((cargo, flags, scratch));
        }
        let builds = crate::parallel::map(&mut runs, |(cargo, ..)| Build::run(cargo));
        for (build, (_, flags, scratch)) in builds.into_iter().zip(runs) {
            let build = ReferenceBuild {
                flags,
                unset_variables: unset_variables.clone(),
                texts: Vec::new(),
                logs: Vec::new(),
            }
            .filled(&build?, loaded, scratch.folder(), &mut reference)?;
            reference.builds.push(build);
        }
        Ok(reference)
    }

    /// The functions that some build can reach, unless the IR does not tell.
    pub fn live(&self, root: &Path) -> Option<Live> {
        let mut live = Live::new(root, self.varied_cfgs.clone());
        for build in &self.builds {
            let ir = Ir::read(&build.texts);
            let reached = ir.reachable(ir.roots());
            let functions = Vec::from_iter(
                reached
                    .into_iter()
                    .filter_map(|id| Some((ir.symbols[id].name, ir.definition(id)?))),
            );
            if functions.is_empty() {
                return None;
            }
            for (full_name, (name, position)) in functions {
                let full_name = (!ir::is_mangled(full_name)).then_some(full_name);
                live.add(name, full_name, &position.file, position.line);
            }
        }
        Some(live)
    }
}

impl ReferenceBuild {
    fn add_crate(&mut self, index: usize, ir: &Path) -> Result<()> {
        self.texts.push(files::read_text(ir)?);
        self.logs
            .extend(files::read_text(&ir.with_extension(wrapper::LOG)).map(|log| (index, log)));
        Ok(())
    }

    fn filled(
        mut self,
        build: &Build,
        loaded: &Loaded,
        scratch: &Path,
        reference: &mut Reference,
    ) -> Result<Self> {
        if !build.status.success() {
            let cause = build.stderr.lines().find(|line| line.starts_with("error"));
            return fail(format_args!(
                "cargo cannot build the program: {}",
                cause.unwrap_or(&build.stderr)
            ));
        }
        self.add_crate(0, &scratch.join(wrapper::PROGRAM_IR))?;
        for (index, krate) in loaded.crates.iter().enumerate().skip(1) {
            let files = build.libraries(&krate.package).flat_map(|library| &library.files);
            // A build for a build script's own use has no IR.
            if let Some(path) = files.filter_map(|file| ir_beside(file)).next() {
                self.add_crate(index, &path)?;
                reference.packages.insert(krate.package.id.clone());
            }
        }
        let provided =
            BTreeSet::from_iter(loaded.crates.iter().flat_map(|krate| krate.provided.values()));
        for library in
            build.artifacts.iter().filter(|it| provided.contains(&it.target.crate_name()))
        {
            let is_for_us = library.target.is_proc_macro()
                || library.files.iter().any(|it| ir_beside(it).is_some());
            self.flags.extend(library.extern_flag().filter(|_| is_for_us));
        }
        self.flags.extend(build.search_flags());
        reference.linker = files::read_text(&scratch.join(wrapper::LINKER)).ok();
        Ok(self)
    }
}

fn command(job: &Job, loaded: &Loaded, flags: &[String], scratch: &Path) -> Result<Command> {
    let Job { problem, options, .. } = job;
    let folder = problem
        .workspace
        .target_dir
        .join(format!("xtask/reference-{:x}", digest((flags, wrapper::VERSION))));
    let mut cargo = Build::command("build");
    problem.select(cargo.args(problem.target_flags()), &options.features);
    let flags = [flags, &["--emit=llvm-ir".into()]].concat();
    wrapper::instruct(&mut cargo, &folder, &flags, &loaded.unused_roots)?;
    cargo.env("CARGO_INCREMENTAL", "0").env(wrapper::SCRATCH_VARIABLE, scratch);
    Ok(cargo)
}

/// `kit-1a2b.ll` for `libkit-1a2b.rlib`, if it exists.
fn ir_beside(library: &Path) -> Option<PathBuf> {
    let path =
        library.with_file_name(files::name(library).strip_prefix("lib")?).with_extension("ll");
    path.exists().then_some(path)
}

/// The names in `option_env!("NAME")`.
fn optional_variables(trees: &[Node]) -> Vec<String> {
    let mut names = Vec::new();
    for tree in trees {
        tree.visit(&mut |Node { inner: nodes, .. }| {
            for at in (0..nodes.len()).filter(|&at| arguments_of(nodes, at) == Some("option_env")) {
                names.extend(nodes[at].inner.first().and_then(literals::value));
            }
        });
    }
    // The tools themselves need these.
    names.retain(|name| !["PATH", "HOME"].contains(&&**name));
    names
}
