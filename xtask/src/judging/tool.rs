//! A program that we trust: a generator, a brute force, a checker or an interactor.

use super::builder::Built;
use super::launcher::Launcher;
use super::quote;
use super::verdict::Fault;
use crate::bundler::SourceMap;
use crate::error::{Result, fail};
use crate::files::Scratch;
use crate::process::{Limits, Program, Run};
use std::ffi::OsStr;
use std::path::Path;
use std::time::Duration;

/// A trusted program, ready to run. Only its output counts, so it is not measured.
#[derive(Clone)]
pub struct Tool {
    pub program: Program,
    /// For its panics, if it is a bundle.
    pub source_map: SourceMap,
    launcher: Launcher,
}

impl Tool {
    /// A tool that uses the standard streams.
    pub fn new(program: Program) -> Tool {
        Tool {
            program: program.unmeasured(),
            source_map: SourceMap::default(),
            launcher: Launcher::default(),
        }
    }

    /// A tool whose panics name the user's own lines.
    pub fn of_bundle(built: Built) -> Tool {
        Tool { source_map: built.bundle.source_map, ..Tool::new(built.program) }
    }

    /// The same tool, started on its input by this `launcher`.
    pub fn with_launcher(self, launcher: Launcher) -> Tool {
        Tool { launcher, ..self }
    }

    /// The same tool with more arguments.
    pub fn with(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Tool {
        Tool { program: self.program.with(args), ..self.clone() }
    }

    /// What it prints for `input`. An error says only how it failed.
    pub fn output(&self, input: &Path, time: Duration, scratch: &Scratch) -> Result<Vec<u8>> {
        let limits = Limits { time, ..Limits::GENEROUS };
        self.output_of(self.launcher.run(&self.program, input, limits, scratch)?, limits)
    }

    /// The output of a `run` of it under these `limits`, or how that has failed.
    pub fn output_of(&self, run: Run, limits: Limits) -> Result<Vec<u8>> {
        let Some(fault) = Fault::of(&run, limits) else { return Ok(run.stdout) };
        let said = self.source_map.translate(&quote::ending(&run.stderr));
        fail(format!("{}\n{said}", fault.details).trim_end())
    }
}
