//! Starts a solution on an input. Every command does that here, so all of them give it the same
//! folder, stack and input.
//!
//! Most solutions use the standard streams. One with named files runs in a folder of its own.

use crate::error::{Context, Result};
use crate::files::{self, Scratch, saved};
use crate::os;
use crate::process::{End, Limits, Program, Run};
use crate::project::settings::NamedFiles;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

/// Knows where the solutions of one problem read and write.
#[derive(Clone, Default)]
pub struct Launcher {
    pub files: NamedFiles,
}

/// A solution with its input in place, ready to start.
pub struct Launch {
    program: Program,
    pub stdin: Stdio,
    /// Where it will write its answer, if not to standard output.
    pub output_file: Option<PathBuf>,
}

impl Launcher {
    /// A launcher for solutions that use these `files`.
    pub fn new(files: NamedFiles) -> Launcher {
        Launcher { files }
    }

    /// Runs `program` on the file `input`. The run's `stdout` is its answer, wherever it wrote
    /// that.
    pub fn run(
        &self,
        program: &Program,
        input: &Path,
        limits: Limits,
        scratch: &Scratch,
    ) -> Result<Run> {
        self.prepare_saved(program, input, scratch)?.run(limits, scratch)
    }

    /// Like [`Launcher::prepare`], for an `input` that an editor may have saved in any form.
    pub fn prepare_saved(
        &self,
        program: &Program,
        input: &Path,
        scratch: &Scratch,
    ) -> Result<Launch> {
        let input = saved::as_input(input, scratch.file("decoded-input"))?;
        self.prepare(program, Some(&input), scratch)
    }

    /// Puts the file `input`, or without one our own standard input, where `program` looks for it.
    pub fn prepare(
        &self,
        program: &Program,
        input: Option<&Path>,
        scratch: &Scratch,
    ) -> Result<Launch> {
        let input = input.map(files::open).transpose()?;
        let mut program = program.clone();
        let folder = scratch.file("run-folder");
        if self.files.input.is_some() || self.files.output.is_some() {
            let _ = fs::remove_dir_all(&folder);
            files::create_folder(&folder)?;
            program.folder = Some(folder.clone());
        }

        let stdin = match &self.files.input {
            None => input.map_or(Stdio::inherit(), Stdio::from),
            Some(name) => {
                let mut copy = files::create(&folder.join(name))?;
                let copied = match input {
                    Some(mut file) => io::copy(&mut file, &mut copy),
                    None => io::copy(&mut io::stdin(), &mut copy),
                };
                copied.context(format_args!("cannot write {name}"))?;
                Stdio::null()
            }
        };
        let output_file = self.files.output.as_ref().map(|name| folder.join(name));
        Ok(Launch { program, stdin, output_file })
    }
}

impl Launch {
    /// Runs it under `limits`, and keeps its answer as the run's `stdout`.
    pub fn run(self, limits: Limits, scratch: &Scratch) -> Result<Run> {
        let mut run = self.program.run(self.stdin, limits, scratch)?;
        if let Some(path) = &self.output_file {
            // A missing file is an empty answer.
            run.stdout.clear();
            if let Ok(file) = File::open(path) {
                let _ = file.take(limits.output_bytes + 1).read_to_end(&mut run.stdout);
            }
            if run.stdout.len() as u64 > limits.output_bytes {
                run.end = End::Flood(limits.output_bytes);
            }
        }
        Ok(run)
    }

    /// Starts it with this much stack and no other limit. `redirect` may change the command first.
    pub fn start(self, stack_bytes: u64, redirect: impl FnOnce(&mut Command)) -> Result<Child> {
        let mut command = self.program.command();
        redirect(command.stdin(self.stdin));
        os::with_stack(stack_bytes, || command.spawn()).context("cannot run the solution")
    }
}
