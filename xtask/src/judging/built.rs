//! A bundle, compiled as a judge would, and kept until something changes.

use super::cache::Cache;
use super::stack;
use crate::bundler::{self, Options, Product, SOURCE_NAME, SourceMap, rustc_on};
use crate::error::Result;
use crate::files::{self, Scratch};
use crate::process::Program;
use crate::project::{Problem, toolchain};
use crate::terminal;
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

pub struct Built {
    folder: PathBuf,
    pub source_map: SourceMap,
    pub loses_output: bool,
    pub unused_roots: Vec<PathBuf>,
}

impl Built {
    /// Compiles the bundle as a judge would. On a cache hit, `on_load` is told nothing.
    pub fn fetch(
        problem: Problem,
        options: &Options,
        stack_bytes: u64,
        scratch: &Scratch,
        on_load: Option<Sender<Vec<PathBuf>>>,
    ) -> Result<Built> {
        let (workspace, compiler) = (problem.workspace, &options.settings.compiler);
        let cache = Cache { target_dir: &workspace.target_dir, scratch };
        let compiler_version = compiler.version()?;
        let mut flags = stack::flags(stack_bytes, &compiler_version, &cache)?;
        flags.push("-O".into());
        let slot = ("bundle", &problem.package.id, problem.name, options.minify);
        let key =
            (workspace.digest, options, &compiler_version, &flags, toolchain::configured_cfgs());
        let folder = cache.fetch(slot, key, |folder, inputs| {
            let product = Product { flags: &flags, path: program_in(folder), on_load };
            inputs.note(&workspace.manifest());
            toolchain::configuration_files().iter().for_each(|path| inputs.note(path));
            let bundle = bundler::bundle(problem, options, inputs, Some(&product))?;
            // Cargo may have brought it up to date along the way.
            inputs.note(&workspace.root.join("Cargo.lock"));
            files::write(&folder.join(SOURCE_NAME), bundle.text)?;
            files::write(&folder.join("flags"), [&bundle.flags[..], &flags].concat().join("\n"))?;
            files::write(&folder.join("warnings"), bundle.warnings.join("\n"))?;
            if bundle.loses_output {
                files::write(&folder.join("loses-output"), "")?;
            }
            files::write(&folder.join("origins"), bundle.source_map.0)?;
            let roots = bundle.unused_roots.iter().map(|root| format!("{}\n", root.display()));
            files::write(&folder.join("unused"), String::from_iter(roots))
        })?;
        files::read_text(&folder.join("warnings"))?.lines().for_each(terminal::warn);
        let source_map = SourceMap(files::read_text(&folder.join("origins"))?);
        let unused_roots =
            files::read_text(&folder.join("unused"))?.lines().map(PathBuf::from).collect();
        Ok(Built {
            loses_output: folder.join("loses-output").exists(),
            folder,
            source_map,
            unused_roots,
        })
    }

    pub fn text(&self) -> Result<String> {
        files::read_text(&self.folder.join(SOURCE_NAME))
    }

    pub fn program(&self) -> Program {
        Program::new(program_in(&self.folder))
    }

    /// The same build, except that it panics where the judge's would wrap.
    pub fn with_overflow_checks(
        &self,
        problem: Problem,
        options: &Options,
        scratch: &Scratch,
    ) -> Result<Program> {
        let cache = Cache { target_dir: &problem.workspace.target_dir, scratch };
        let slot = ("overflow checks", &problem.package.id, problem.name);
        // The judge's build changes with everything that this one depends on.
        let key = files::read(&program_in(&self.folder))?;
        let folder = cache.fetch(slot, (key, self.text()?), |folder, _| {
            let mut rustc = rustc_on(options.settings.compiler.command(), &self.folder);
            rustc.args(files::read_text(&self.folder.join("flags"))?.lines());
            rustc.args(["-Coverflow-checks", "-o"]).arg(program_in(folder));
            toolchain::stdout_of(&mut rustc).map(drop)
        })?;
        Ok(Program::new(program_in(&folder)))
    }
}

fn program_in(folder: &Path) -> PathBuf {
    folder.join(format!("solution{EXE_SUFFIX}"))
}
