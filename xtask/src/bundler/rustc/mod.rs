//! Asks rustc about a bundle: whether it compiles, and to what.

pub mod ir;
mod report;

pub use report::{Message, refusal};

use super::model::Job;
use super::syntax::print::Printed;
use crate::error::Result;
use crate::files::{self, Scratch};
use crate::parallel;
use crate::project::Edition;
use crate::project::toolchain;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc::Sender;

/// What a bundle is called in rustc's messages and in panics.
pub const SOURCE_NAME: &str = "solution.rs";
pub const CRATE_NAME: &str = "main";

/// A program to build from the finished bundle.
pub struct Product {
    pub flags: Vec<OsString>,
    pub path: PathBuf,
    /// Is told as early as possible which crates the program does not use, by their root files.
    pub on_load: Option<Sender<Vec<PathBuf>>>,
}

/// How cargo's compiler is to turn a bundle into IR.
#[derive(Clone)]
pub struct IrOptions {
    pub flags: Vec<String>,
    /// The variables that `option_env!` reads. Only cargo's `[env]` can have given one a value.
    pub variables: BTreeMap<String, Option<String>>,
}

/// `rustc` on the bundle that is saved in `folder`.
pub fn rustc_on(mut rustc: Command, folder: &Path) -> Command {
    let mut remap = OsString::from("--remap-path-prefix=");
    remap.extend([folder.as_os_str(), "=".as_ref()]);
    rustc.args(["--crate-name", CRATE_NAME]).arg(remap).arg(folder.join(SOURCE_NAME));
    rustc
}

pub struct Compiler<'a> {
    pub job: &'a Job<'a>,
    pub edition: Edition,
    /// For the provided crates, and the linker.
    pub linking_flags: Vec<String>,
    pub product: Option<&'a Product>,
}

impl Compiler<'_> {
    /// Compiles and links the bundle as the judge does, and at the same time makes its IR
    /// in each of these ways. Gives the errors, or else the texts of the IR.
    pub fn build(
        &self,
        printed: &Printed,
        ways: &[&IrOptions],
    ) -> Result<std::result::Result<Vec<String>, Vec<Message>>> {
        let judge = &self.job.options.settings.compiler;
        let scratch = Scratch::new(&self.job.problem.workspace.target_dir)?;
        files::write(&scratch.file(SOURCE_NAME), &printed.text)?;
        let on_bundle = |rustc: Command, output: &Path| {
            let mut rustc = rustc_on(rustc, scratch.folder());
            // Judges optimise, which turns debug assertions off.
            rustc.args(["--error-format=json", "-Awarnings", "-Cdebug-assertions=off"]);
            rustc.arg(format!("--edition={}", self.edition)).arg("-o").arg(output);
            rustc
        };
        let program = self.product.map_or(scratch.file("program"), |product| product.path.clone());
        let mut commands = vec![on_bundle(judge.command(), &program)];
        commands[0].args(&self.linking_flags).args(judge.cfg_flags());
        commands[0].args(self.product.iter().flat_map(|product| &product.flags));
        let paths = Vec::from_iter((0..ways.len()).map(|at| scratch.file(&format!("way{at}.ll"))));
        for (IrOptions { flags, variables }, path) in ways.iter().zip(&paths) {
            let mut rustc = on_bundle(toolchain::rustc(), path);
            for (name, value) in variables {
                rustc.env_remove(name).envs(value.as_ref().map(|value| (name, value)));
            }
            rustc.args(flags);
            commands.push(rustc);
        }
        if ways.is_empty() && judge.cfg_names().any(|name| printed.text.contains(name)) {
            let mut without_cfgs = on_bundle(judge.command(), &scratch.file("plain.rmeta"));
            without_cfgs.args(&self.linking_flags).arg("--emit=metadata");
            commands.push(without_cfgs);
        }
        for output in parallel::map(&mut commands, toolchain::output_of) {
            let output = output?;
            if !output.status.success() {
                return Ok(Err(report::errors(&output, printed, SOURCE_NAME)));
            }
        }
        paths.iter().map(|path| files::read_text(path)).collect::<Result<_>>().map(Ok)
    }
}
