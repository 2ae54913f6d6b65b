//! Cargo's incremental builds of a problem, which are ready long before its bundle.

use super::cache::Cache;
use super::stack;
use crate::bundler::{Options, wrapper};
use crate::error::{Context, Result, fail};
use crate::files::{self, Scratch, digest};
use crate::process::Program;
use crate::project::{Build, Problem, toolchain};
use crate::terminal;
use std::path::PathBuf;
use std::process::{Command, Stdio};

#[derive(Clone, Copy)]
pub struct Incremental<'a> {
    pub problem: Problem<'a>,
    pub options: &'a Options,
    pub stack_bytes: u64,
    pub scratch: &'a Scratch,
}

impl Incremental<'_> {
    /// As `cargo build` makes it, with its warnings on standard error.
    pub fn debug(&self) -> Result<Program> {
        terminal::clear_progress();
        self.build(Build::command("rustc"), "debug", Stdio::inherit())
    }

    /// With the judge's `cfg`s, overflow checks, debug assertions and line numbers.
    pub fn checked(&self, is_optimised: bool, unused_roots: &[PathBuf]) -> Result<Program> {
        let mut flags = self.options.settings.compiler.cfg_flags();
        flags.push(format!("-Copt-level={}", u8::from(is_optimised)));
        flags.extend(
            [
                "-Cdebug-assertions",
                "-Coverflow-checks",
                "-Cdebuginfo=line-tables-only",
                "--cap-lints=allow",
            ]
            .map(String::from),
        );
        let name = format!("checked-{:x}", digest(&flags));
        let mut cargo = Build::command("rustc");
        let orders = wrapper::Orders { flags: &flags, unused: unused_roots, lift: None };
        let _folder = wrapper::instruct(&mut cargo, self.problem, &orders)?;
        cargo.env("CARGO_INCREMENTAL", "1");
        self.build(cargo, &name, Stdio::piped())
    }

    fn build(&self, mut cargo: Command, name: &str, stderr: Stdio) -> Result<Program> {
        let Incremental { problem, options, stack_bytes, scratch } = *self;
        problem.select(cargo.args(problem.target_flags()), &options.features).arg("--");
        // The judge's `cfg`s are no mistakes, whether they are set or not.
        let cfgs = options.settings.compiler.cfg_names();
        cargo.args(cfgs.map(|name| format!("--check-cfg=cfg({name}, values(any()))")));
        let cache = Cache { target_dir: &problem.workspace.target_dir, scratch };
        cargo.args(stack::flags(stack_bytes, toolchain::version()?, &cache)?);
        let build = Build::run_with(&mut cargo, stderr)?;
        let Some(built) = build.executable(problem.target) else {
            return fail(format_args!("{} does not compile", problem.name));
        };
        // Another run may replace cargo's file while this one uses it.
        let own = scratch.file(&format!("{name}-{}", files::name(built)));
        files::link_or_copy(built, &own)
            .context(format_args!("cannot copy {}", files::shown(built)))?;
        Ok(Program { shows_backtraces: true, ..Program::new(own) })
    }
}
