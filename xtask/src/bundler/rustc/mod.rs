//! Asks rustc about a bundle: whether it compiles, and to what.

pub mod ir;
mod report;

pub use report::{Message, SOURCE_NAME, refusal};

use super::model::Job;
use super::syntax::print::Printed;
use crate::error::Result;
use crate::files::{self, Scratch};
use crate::parallel;
use crate::project::{Edition, toolchain};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::mpsc::Sender;

pub const CRATE_NAME: &str = "main";

/// A program to build from the finished bundle.
pub struct Product<'a> {
    pub flags: &'a [String],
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
    pub product: Option<&'a Product<'a>>,
}

/// What came of compiling a bundle.
#[derive(Default)]
pub struct Compiled {
    /// If there are any, the rest is empty.
    pub errors: Vec<Message>,
    /// The IR, for each way that was asked for.
    pub texts: Vec<String>,
    /// If the judge's edition is older than the code's: its errors there, or else the warnings
    /// of the migration lints.
    pub in_older_edition: Vec<Message>,
}

impl Compiler<'_> {
    /// What the judge's compiler is told, apart from optimisation.
    pub fn judges_flags(&self) -> Vec<String> {
        let settings = &self.job.options.settings;
        let edition = vec![format!("--edition={}", settings.edition_for(self.edition))];
        [edition, self.linking_flags.clone(), settings.compiler.cfg_flags()].concat()
    }

    /// Compiles and links the bundle as the judge does, and at the same time makes its IR
    /// in each of these ways.
    pub fn build(&self, printed: &Printed, ways: &[&IrOptions]) -> Result<Compiled> {
        let settings = &self.job.options.settings;
        let (judge, judges_edition) = (&settings.compiler, settings.edition_for(self.edition));
        let scratch = Scratch::new(&self.job.problem.workspace.target_dir)?;
        files::write(&scratch.file(SOURCE_NAME), &printed.text)?;
        let on_bundle = |rustc: Command, output: &Path| {
            let mut rustc = rustc_on(rustc, scratch.folder());
            // Judges optimise, which turns debug assertions off.
            rustc.args(["--error-format=json", "-Awarnings", "-Cdebug-assertions=off"]);
            rustc.arg("-o").arg(output);
            rustc
        };
        let own_edition = format!("--edition={}", self.edition);
        let mut commands = Vec::new();
        let paths = Vec::from_iter((0..ways.len()).map(|at| scratch.file(&format!("way{at}.ll"))));
        for (IrOptions { flags, variables }, path) in ways.iter().zip(&paths) {
            let mut rustc = on_bundle(toolchain::rustc(), path);
            for (name, value) in variables {
                rustc.env_remove(name).envs(value.as_ref().map(|value| (name, value)));
            }
            rustc.arg(&own_edition).args(flags);
            commands.push(rustc);
        }
        // With no IR to make, this shows the errors that the code has in its own edition.
        let has_cfgs = judge.cfg_names().any(|name| printed.text.contains(name));
        if ways.is_empty() && (has_cfgs || judges_edition != self.edition) {
            let mut rustc = on_bundle(judge.command(), &scratch.file("plain.rmeta"));
            rustc.args(&self.linking_flags).args([&own_edition, "--emit=metadata"]);
            commands.push(rustc);
        }
        let program = self.product.map_or(scratch.file("program"), |product| product.path.clone());
        let mut as_judge = on_bundle(judge.command(), &program);
        as_judge.args(self.judges_flags()).args(judges_edition.migration_lints(self.edition));
        as_judge.args(self.product.iter().flat_map(|product| product.flags));
        commands.push(as_judge);

        let outputs = parallel::map(&mut commands, toolchain::output_of);
        let mut outputs: Vec<Output> = outputs.into_iter().collect::<Result<_>>()?;
        let read = |output: &Output| report::messages(output, printed);
        let in_older_edition = outputs.pop_if(|_| judges_edition < self.edition);
        if let Some(failure) = outputs.iter().find(|output| !output.status.success()) {
            return Ok(Compiled { errors: read(failure), ..Compiled::default() });
        }
        Ok(Compiled {
            errors: Vec::new(),
            texts: paths.iter().map(|path| files::read_text(path)).collect::<Result<_>>()?,
            in_older_edition: in_older_edition.iter().flat_map(read).collect(),
        })
    }
}
