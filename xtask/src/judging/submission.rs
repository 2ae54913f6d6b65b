//! A problem as a judge sees it: its bundle, compiled, and a verdict on each run.

use super::cache::Cache;
use super::referee::{Referee, Trial};
use super::verdict::{Outcome, Verdict};
use super::{report, stack};
use crate::bundler::{self, Options, Product, SOURCE_NAME, SourceMap};
use crate::error::{Result, fail};
use crate::files::{self, Scratch};
use crate::process::{End, Limits, Program};
use crate::project::{Problem, toolchain};
use crate::terminal;
use std::cell::OnceCell;
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Stdio;

/// How many times the time limit a build with checks, or without optimisation, gets.
const SLOW_BUILD_ALLOWANCE: u32 = 10;

pub struct Submission<'a> {
    problem: Problem<'a>,
    options: &'a Options,
    scratch: &'a Scratch,
    pub program: Program,
    limits: Limits,
    /// `None` for cargo's own build.
    bundle: Option<Built>,
    /// The build with overflow checks, if that compiles. It is made when first needed.
    checked: OnceCell<Option<Program>>,
}

/// A compiled bundle, and what the cache keeps beside it.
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
        let slot = ("bundle", problem.package.id(), problem.name);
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
            files::write(&folder.join("origins"), bundle.source_map.0)?;
            files::write(
                &folder.join("flags"),
                [bundle.flags, compiler.cfg_flags(), stack_flags.clone()].concat().join("\n"),
            )
        })?;
        let source_map = SourceMap(files::read_text(&folder.join("origins"))?);
        let flags = files::read_text(&folder.join("flags"))?.lines().map(String::from).collect();
        Ok(Built { folder, source_map, flags, compiler_version })
    }

    pub fn program(&self) -> Program {
        Program::new(program_in(&self.folder))
    }
}

fn program_in(folder: &Path) -> PathBuf {
    folder.join(format!("solution{EXE_SUFFIX}"))
}

impl<'a> Submission<'a> {
    /// Also saves the bundle where `bundle` does, so that what is submitted is what was tried.
    pub fn of_bundle(
        problem: Problem<'a>,
        options: &'a Options,
        limits: Limits,
        scratch: &'a Scratch,
    ) -> Result<Self> {
        let built = Built::fetch(problem, options, limits.stack_bytes, scratch)?;
        problem.save_bundle(&files::read_text(&built.folder.join(SOURCE_NAME))?)?;
        let program = built.program();
        Ok(Submission {
            problem,
            options,
            scratch,
            program,
            limits,
            bundle: Some(built),
            checked: OnceCell::new(),
        })
    }

    /// Cargo's incremental build, with its warnings on standard error.
    pub fn of_debug_build(
        problem: Problem<'a>,
        options: &'a Options,
        limits: Limits,
        scratch: &'a Scratch,
    ) -> Result<Self> {
        let cache = Cache { target_dir: &problem.workspace.target_dir, scratch };
        let version = if cfg!(windows) {
            toolchain::stdout_of(toolchain::rustc().arg("-vV"))?
        } else {
            String::new()
        };
        let mut cargo = toolchain::cargo();
        problem.select(
            cargo.args(["rustc", "--quiet"]).args(problem.target_flags()),
            &options.features,
        );
        cargo.arg("--message-format=json-render-diagnostics").arg("--");
        cargo.args(stack::flags(limits.stack_bytes, &version, &cache)?).stderr(Stdio::inherit());
        terminal::clear_progress();
        let Some(path) = toolchain::executable(&toolchain::output_of(&mut cargo)?, problem.name)
        else {
            return fail(format_args!("{} does not compile", problem.name));
        };
        let program = Program { shows_backtraces: true, ..Program::new(path) };
        let limits = Limits { time: limits.time * SLOW_BUILD_ALLOWANCE, ..limits };
        Ok(Submission {
            problem,
            options,
            scratch,
            program,
            limits,
            bundle: None,
            checked: OnceCell::new(),
        })
    }

    pub fn judge(&self, referee: &Referee, trial: Trial) -> Result<Outcome> {
        self.judge_build(&self.program, self.limits, referee, trial)
    }

    /// Finds out where a failed run panics. A wrapped overflow or a failed debug
    /// assertion shows only in a build with checks, so the case runs again in one.
    pub fn diagnose(&self, outcome: &mut Outcome, referee: &Referee, trial: Trial) -> Result<()> {
        // A program that we have stopped may panic at that.
        let was_stopped = matches!(outcome.run.end, End::Flood(_));
        if was_stopped || !matches!(outcome.verdict(), Verdict::WrongAnswer | Verdict::RuntimeError)
        {
            return Ok(());
        }
        let root = &self.problem.workspace.root;
        outcome.panic = report::panic_in(&outcome.run.stderr, root);
        if let Some(checked) = self.checked.get_or_init(|| self.build_checked()) {
            let limits = Limits { time: self.limits.time * SLOW_BUILD_ALLOWANCE, ..self.limits };
            let again = self.judge_build(checked, limits, referee, trial)?;
            outcome.panic = report::panic_in(&again.run.stderr, root).or(outcome.panic.take());
        }
        Ok(())
    }

    fn judge_build(
        &self,
        program: &Program,
        limits: Limits,
        referee: &Referee,
        trial: Trial,
    ) -> Result<Outcome> {
        let mut outcome = referee.judge(program, limits, trial, self.scratch)?;
        if let Some(bundle) = &self.bundle {
            outcome.run.stderr =
                bundle.source_map.translate(&String::from_utf8_lossy(&outcome.run.stderr)).into();
        }
        Ok(outcome)
    }

    fn build_checked(&self) -> Option<Program> {
        let Built { folder: home, flags, compiler_version, .. } = self.bundle.as_ref()?;
        terminal::progress(format_args!("compiling {} with overflow checks", self.problem.name));
        let cache = Cache { target_dir: &self.problem.workspace.target_dir, scratch: self.scratch };
        let slot = ("checked", self.problem.package.id(), self.problem.name);
        // The judged program also stands for the provided crates that it links to.
        let built_from =
            [home.join(SOURCE_NAME), program_in(home)].map(|path| files::read(&path).ok());
        let folder = cache.fetch(slot, (flags, compiler_version, built_from), |folder, _| {
            let mut rustc = bundler::rustc_on(self.options.settings.compiler.command(), home);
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
}
