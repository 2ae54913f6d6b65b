//! Runs a solution that reads or writes files by name, in a folder of its own.

use crate::error::{Context, Result};
use crate::files::{self, Scratch};
use crate::process::{End, Limits, Program, Run};
use crate::project::settings::NamedFiles;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Stdio;

/// The run's `stdout` is the program's answer, wherever it wrote that.
pub fn run(
    program: &Program,
    named: &NamedFiles,
    input: &Path,
    limits: Limits,
    scratch: &Scratch,
) -> Result<Run> {
    let mut input = files::open(input)?;
    let Some(folder) = RunFolder::new(named, scratch)? else {
        return program.run(input.into(), limits, scratch);
    };
    let stdin = if folder.supply(&mut input)? { Stdio::null() } else { input.into() };
    let run = folder.enter(program).run(stdin, limits, scratch)?;
    let Some(output) = folder.output(limits.output_bytes + 1) else { return Ok(run) };
    let end = if output.len() as u64 > limits.output_bytes {
        End::Flood(limits.output_bytes)
    } else {
        run.end
    };
    Ok(Run { stdout: output, end, ..run })
}

/// The folder for one run.
pub struct RunFolder<'a> {
    files: &'a NamedFiles,
    folder: PathBuf,
}

impl<'a> RunFolder<'a> {
    /// `None` if the solution uses only the standard streams.
    pub fn new(files: &'a NamedFiles, scratch: &Scratch) -> Result<Option<RunFolder<'a>>> {
        if files.input.is_none() && files.output.is_none() {
            return Ok(None);
        }
        let folder = scratch.file("run-folder");
        let _ = fs::remove_dir_all(&folder);
        files::create_folder(&folder)?;
        Ok(Some(RunFolder { files, folder }))
    }

    pub fn enter(&self, program: &Program) -> Program {
        Program { folder: Some(self.folder.clone()), ..program.clone() }
    }

    /// Copies `input` to the input file. Returns whether the solution has one.
    pub fn supply(&self, input: &mut dyn Read) -> Result<bool> {
        let Some(name) = &self.files.input else { return Ok(false) };
        io::copy(input, &mut files::create(&self.folder.join(name))?)
            .context(format_args!("cannot write {name}"))?;
        Ok(true)
    }

    /// What the solution wrote to its output file, if it has one. A missing file is empty.
    pub fn output(&self, max_bytes: u64) -> Option<Vec<u8>> {
        let mut text = Vec::new();
        if let Ok(file) = File::open(self.folder.join(self.files.output.as_ref()?)) {
            let _ = file.take(max_bytes).read_to_end(&mut text);
        }
        Some(text)
    }
}
