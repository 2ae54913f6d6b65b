//! Every build of a problem: its bundle as a judge compiles it, and cargo's incremental
//! builds, which are ready much sooner.

use super::{cache, stack};
use crate::bundler::wrapper::{self, Goal, Orders};
use crate::bundler::{self, Bundle, Options, Product, rustc_on};
use crate::error::{Context, Result, fail};
use crate::files::{self, Scratch, digest};
use crate::process::Program;
use crate::project::diagnostic::Diagnostic;
use crate::project::{Build, Problem, toolchain};
use crate::terminal;
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc::Sender;

/// Rustc's flags for a build that explains a failure.
const DIAGNOSIS_FLAGS: [&str; 5] = [
    "-Cdebug-assertions",
    "-Coverflow-checks",
    "-Cdebuginfo=line-tables-only",
    "--cap-lints=warn",
    // With this, common-io says which line a failed read came from.
    "--cfg=xtask_diagnosis",
];

/// The orders for a build with the user's own flags and profile.
const AS_CONFIGURED: Orders = Orders { flags: None, unused: &[], goal: Goal::Program };

/// Whether a build is to run quickly, or to be ready soon.
#[derive(Clone, Copy)]
pub enum Optimisation {
    Off,
    On,
}

/// A program that cargo has built.
pub struct CargoBuild {
    pub program: Program,
    /// The warnings about the problem's own package.
    pub own_warnings: Vec<Diagnostic>,
}

/// Makes the builds of one problem.
#[derive(Clone, Copy)]
pub struct Builder<'a> {
    pub problem: Problem<'a>,
    pub options: &'a Options,
    pub stack_bytes: u64,
    pub scratch: &'a Scratch,
}

/// A compiled bundle.
pub struct Built {
    pub bundle: Bundle,
    pub program: Program,
    folder: PathBuf,
}

impl<'a> Builder<'a> {
    /// Bundles the problem and compiles it as the judge does, or takes that from the cache.
    /// `on_load` is told early which crates the program does not use, unless the cache has the
    /// build.
    pub fn bundle(self, on_load: Option<Sender<Vec<PathBuf>>>) -> Result<Built> {
        let Builder { problem, options, stack_bytes, scratch } = self;
        let workspace = problem.workspace;
        let version = options.settings.compiler.version(workspace.rustc())?;
        let mut flags = stack::flags(stack_bytes, &version, workspace.rustc(), scratch)?;
        flags.push("-O".into());
        let slot = ("bundle", &problem.package.id, problem.name, options.minify);
        let cfgs = workspace.rustc().configured_cfgs();
        let key = (workspace.digest, problem.label(), options, &version, &flags, cfgs);
        let folder = cache::fetch(scratch, slot, key, |folder, inputs| {
            let product = Product { flags: &flags, path: program_in(folder), on_load };
            inputs.note_manifest(&workspace.manifest());
            for path in toolchain::configuration_files() {
                inputs.note(&path);
            }
            let mut bundle = bundler::bundle(problem, options, inputs, Some(&product))?;
            // Cargo may have brought it up to date along the way.
            inputs.note(&workspace.root.join("Cargo.lock"));
            bundle.flags.extend(flags.iter().cloned());
            bundle.save(folder)
        })?;
        let bundle = Bundle::load(&folder)?;
        for remark in &bundle.remarks {
            terminal::note_once(remark);
        }
        Ok(Built { bundle, program: self.program(program_in(&folder)), folder })
    }

    /// The same build, except that it panics where the judge's would wrap.
    pub fn with_overflow_checks(self, built: &Built) -> Result<Program> {
        let slot = ("overflow checks", &self.problem.package.id, self.problem.name);
        // The judge's build changes with everything that this one depends on.
        let key = (files::read(&built.program.path)?, &built.bundle.text);
        let folder = cache::fetch(self.scratch, slot, key, |folder, _| {
            let compiler = self.options.settings.compiler.command(self.problem.workspace.rustc());
            let mut rustc = rustc_on(compiler, &built.folder);
            rustc.args(&built.bundle.flags);
            rustc.args(["-Coverflow-checks", "-o"]).arg(program_in(folder));
            toolchain::stdout_of(&mut rustc).map(drop)
        })?;
        Ok(self.program(program_in(&folder)).unmeasured())
    }

    /// The program as `cargo build` makes it, with its warnings on standard error.
    pub fn debug(self) -> Result<Program> {
        terminal::progress(format_args!("compiling {}", self.problem.name));
        let CargoBuild { program, own_warnings } =
            self.with_cargo(&mut Build::command("rustc"), &AS_CONFIGURED, "debug")?;
        for warning in own_warnings {
            terminal::warn(warning.text);
        }
        terminal::clear_progress();
        Ok(program)
    }

    /// The program as `cargo build --release` makes it. Unlike cargo's other builds here, it prints
    /// no backtraces.
    pub fn release(self) -> Result<Program> {
        terminal::progress(format_args!("compiling {}", self.problem.name));
        let build =
            self.with_cargo(Build::command("rustc").arg("--release"), &AS_CONFIGURED, "release")?;
        Ok(Program::new(build.program.path))
    }

    /// Cargo's build with the judge's `cfg`s, overflow checks, debug assertions and line numbers.
    pub fn for_diagnosis(
        self,
        optimisation: Optimisation,
        unused_roots: &[PathBuf],
    ) -> Result<CargoBuild> {
        let mut flags = self.options.settings.compiler.cfg_flags();
        flags.push(match optimisation {
            Optimisation::Off => "-Copt-level=0".into(),
            Optimisation::On => "-Copt-level=1".into(),
        });
        flags.extend(DIAGNOSIS_FLAGS.map(String::from));
        let name = format!("checked-{:x}", digest(&flags));
        let orders = Orders { flags: Some(&flags), unused: unused_roots, goal: Goal::Program };
        self.with_cargo(Build::command("rustc").env("CARGO_INCREMENTAL", "1"), &orders, &name)
    }

    /// The program at `path`, in the judge's environment.
    fn program(self, path: PathBuf) -> Program {
        let variables = self.options.settings.judge.map_or(&[][..], |judge| judge.variables);
        Program { variables, ..Program::new(path) }
    }

    /// Finishes a `cargo rustc` command and runs it. `name` tells this build from our others.
    fn with_cargo(self, cargo: &mut Command, orders: &Orders, name: &str) -> Result<CargoBuild> {
        let Builder { problem, options, stack_bytes, scratch } = self;
        // The `a` of every contest goes to one file, so no other run may build until we have ours.
        let _locked_folder = wrapper::instruct(cargo, problem, orders)?;
        problem.select(cargo.args(problem.target_flags()), &options.features).arg("--");
        // The judge's `cfg`s are no mistakes, whether they are set or not.
        let cfgs = options.settings.compiler.cfg_names();
        cargo.args(cfgs.map(|name| format!("--check-cfg=cfg({name}, values(any()))")));
        let rustc = problem.workspace.rustc();
        cargo.args(stack::flags(stack_bytes, rustc.version()?, rustc, scratch)?);
        let build = Build::run(cargo)?;
        let Some(built) = build.executable(problem.target) else {
            return fail(format_args!(
                "cargo cannot build {}\n{}",
                problem.label(),
                build.errors(problem.workspace)
            ));
        };
        // Another run may replace cargo's file while this one uses it.
        let own = scratch.file(&format!("{name}-{}", files::name(built)));
        files::link_or_copy(built, &own)
            .context(format_args!("cannot copy {}", files::shown(built)))?;
        let mut own_warnings = build.diagnostics;
        own_warnings.retain(|warning| warning.package_id == problem.package.id);
        // A personal template imports more than any one problem needs, and that is never the bug.
        own_warnings.retain(|warning| warning.code != "unused_imports");
        Ok(CargoBuild {
            program: Program { shows_backtraces: true, ..self.program(own) },
            own_warnings,
        })
    }
}

fn program_in(folder: &Path) -> PathBuf {
    folder.join(format!("solution{EXE_SUFFIX}"))
}
