//! A bundle, compiled as a judge would, and kept until something changes.

use super::cache::Cache;
use super::stack;
use crate::bundler::{self, Options, Product, SOURCE_NAME, SourceMap};
use crate::error::Result;
use crate::files::{self, Scratch};
use crate::process::Program;
use crate::project::{Problem, toolchain};
use crate::terminal;
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

pub struct Built {
    folder: PathBuf,
    pub source_map: SourceMap,
    /// For compiling it again.
    flags: Vec<String>,
    compiler_version: String,
}

impl Built {
    /// Compiles the bundle as a judge would, unless the cache has it.
    pub fn fetch(
        problem: Problem,
        options: &Options,
        stack_bytes: u64,
        scratch: &Scratch,
    ) -> Result<Built> {
        let (workspace, compiler) = (problem.workspace, &options.settings.compiler);
        let cache = Cache { target_dir: &workspace.target_dir, scratch };
        let compiler_version = toolchain::stdout_of(compiler.command().arg("-vV"))?;
        let stack_flags = stack::flags(stack_bytes, &compiler_version, &cache)?;
        let slot = ("bundle", &problem.package.id, problem.name);
        let key = (
            workspace.digest,
            options,
            &compiler_version,
            &stack_flags,
            toolchain::configured_cfgs(),
        );
        let folder = cache.fetch(slot, key, |folder, inputs| {
            let flags =
                ["-O"].into_iter().chain(stack_flags.iter().map(String::as_str)).map(Into::into);
            let product = Product { flags: flags.collect(), path: program_in(folder) };
            inputs.note(&workspace.manifest());
            toolchain::configuration_files().iter().for_each(|path| inputs.note(path));
            let bundle = bundler::bundle(problem, options, inputs, Some(&product))?;
            // Cargo may have brought it up to date along the way.
            inputs.note(&workspace.root.join("Cargo.lock"));
            files::write(&folder.join(SOURCE_NAME), bundle.text)?;
            files::write(&folder.join("warnings"), bundle.warnings.join("\n"))?;
            files::write(&folder.join("origins"), bundle.source_map.0)?;
            files::write(
                &folder.join("flags"),
                [bundle.flags, compiler.cfg_flags(), stack_flags.clone()].concat().join("\n"),
            )
        })?;
        files::read_text(&folder.join("warnings"))?.lines().for_each(terminal::warn);
        let source_map = SourceMap(files::read_text(&folder.join("origins"))?);
        let flags = files::read_text(&folder.join("flags"))?.lines().map(String::from).collect();
        Ok(Built { folder, source_map, flags, compiler_version })
    }

    pub fn text(&self) -> Result<String> {
        files::read_text(&self.folder.join(SOURCE_NAME))
    }

    /// The same bundle with overflow checks, debug assertions and line numbers, if that compiles.
    pub fn with_checks(
        &self,
        problem: Problem,
        options: &Options,
        scratch: &Scratch,
    ) -> Option<Program> {
        let Built { folder: home, flags, compiler_version, .. } = self;
        terminal::progress(format_args!("compiling {} with overflow checks", problem.name));
        let cache = Cache { target_dir: &problem.workspace.target_dir, scratch };
        let slot = ("checked", &problem.package.id, problem.name);
        // The judged program also stands for the provided crates that it links to.
        let built_from =
            [home.join(SOURCE_NAME), program_in(home)].map(|path| files::read(&path).ok());
        let folder = cache.fetch(slot, (flags, compiler_version, built_from), |folder, _| {
            let mut rustc = bundler::rustc_on(options.settings.compiler.command(), home);
            rustc.args(flags).args([
                "-Copt-level=1",
                "-Cdebuginfo=1",
                "-Cdebug-assertions",
                "-Coverflow-checks",
            ]);
            toolchain::stdout_of(rustc.arg("-o").arg(program_in(folder))).map(drop)
        });
        Some(Program { shows_backtraces: true, ..Program::new(program_in(&folder.ok()?)) })
    }

    pub fn program(&self) -> Program {
        Program::new(program_in(&self.folder))
    }
}

fn program_in(folder: &Path) -> PathBuf {
    folder.join(format!("solution{EXE_SUFFIX}"))
}
