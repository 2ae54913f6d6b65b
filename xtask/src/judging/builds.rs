//! The builds of one solution. Most are needed only after a failure, so each is made on demand.

use super::builder::{Builder, Built, CargoBuild, Optimisation};
use crate::bundler::Bundle;
use crate::error::Result;
use crate::process::Program;
use std::sync::OnceLock;

/// The build whose verdicts count, and the builds that explain them.
pub struct Builds<'a> {
    pub builder: Builder<'a>,
    /// The build whose verdicts count.
    pub program: Program,
    /// That build's bundle. With `--debug` there is none.
    built: Option<Built>,
    with_overflow_checks: OnceLock<Result<Program>>,
    quick_for_diagnosis: OnceLock<Option<CargoBuild>>,
    optimised_for_diagnosis: OnceLock<Option<CargoBuild>>,
}

impl<'a> Builds<'a> {
    /// The builds around the judge's own.
    pub fn of_bundle(builder: Builder<'a>, built: Built) -> Self {
        let program = built.program.clone();
        Builds { built: Some(built), ..Builds::of_program(builder, program) }
    }

    /// Just one `program`, which has the checks and the backtraces itself.
    pub fn of_program(builder: Builder<'a>, program: Program) -> Self {
        Builds {
            builder,
            program,
            built: None,
            with_overflow_checks: OnceLock::new(),
            quick_for_diagnosis: OnceLock::new(),
            optimised_for_diagnosis: OnceLock::new(),
        }
    }

    /// The bundle that `program` was compiled from, unless that is cargo's own build.
    pub fn bundle(&self) -> Option<&Bundle> {
        self.built.as_ref().map(|built| &built.bundle)
    }

    /// The judge's build, except that it panics where that would wrap.
    pub fn with_overflow_checks(&self) -> Result<Program> {
        let Some(built) = &self.built else { return Ok(self.program.unmeasured()) };
        self.with_overflow_checks.get_or_init(|| self.builder.with_overflow_checks(built)).clone()
    }

    /// Cargo's build with all checks and with backtraces, if there is a bundle to explain.
    pub fn for_diagnosis(&self, optimisation: Optimisation) -> Option<&CargoBuild> {
        let unused_roots = &self.bundle()?.unused_roots;
        let slot = match optimisation {
            Optimisation::Off => &self.quick_for_diagnosis,
            Optimisation::On => &self.optimised_for_diagnosis,
        };
        slot.get_or_init(|| self.builder.for_diagnosis(optimisation, unused_roots).ok()).as_ref()
    }

    /// Takes an unoptimised build for diagnosis that has been made already.
    pub fn adopt_quick_build(&self, build: CargoBuild) {
        let _ = self.quick_for_diagnosis.set(Some(build));
    }
}
