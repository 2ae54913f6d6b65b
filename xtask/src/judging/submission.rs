//! A problem as a judge sees it: its bundle, compiled, and a verdict on each run.

use super::built::Built;
use super::cache::Cache;
use super::cases::Trial;
use super::referee::Referee;
use super::verdict::{Outcome, Verdict};
use super::{report, stack};
use crate::bundler::Options;
use crate::error::{Result, fail};
use crate::files::Scratch;
use crate::process::{End, Limits, Program};
use crate::project::{Build, Problem, toolchain};
use crate::terminal;
use std::cell::OnceCell;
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

impl<'a> Submission<'a> {
    /// Also saves the bundle where `bundle` does, so that what is submitted is what was tried.
    pub fn of_bundle(
        problem: Problem<'a>,
        options: &'a Options,
        limits: Limits,
        scratch: &'a Scratch,
    ) -> Result<Self> {
        let built = Built::fetch(problem, options, limits.stack_bytes, scratch)?;
        problem.save_bundle(&built.text()?)?;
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
        let mut cargo = Build::command("rustc");
        problem.select(cargo.args(problem.target_flags()), &options.features).arg("--");
        // The judge's `cfg`s are not set here, but they are no mistakes either.
        let names = options.settings.compiler.cfg_names();
        cargo.args(names.map(|name| format!("--check-cfg=cfg({name}, values(any()))")));
        cargo.args(stack::flags(limits.stack_bytes, &version, &cache)?).stderr(Stdio::inherit());
        terminal::clear_progress();
        let build = Build::run(&mut cargo)?;
        let Some(path) = build.executable(problem.target) else {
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
        let build = || self.bundle.as_ref()?.with_checks(self.problem, self.options, self.scratch);
        if let Some(checked) = self.checked.get_or_init(build) {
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
}
