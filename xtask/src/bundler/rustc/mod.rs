//! Compiles a bundle: as its judge does, to see that it builds, and to IR, so that it can be
//! compared with cargo's build. `report` reads rustc's errors, and `ir` reads its IR.

pub mod ir;
mod report;

pub use report::{Message, SOURCE_NAME, summary};

use super::model::Job;
use super::syntax::print::Printed;
use crate::error::Result;
use crate::files::{self, Scratch};
use crate::parallel;
use crate::project::settings::VersionCheck;
use crate::project::{Edition, toolchain};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

/// What a bundle's crate is called, in the names of its functions.
pub const CRATE_NAME: &str = "main";
/// Clippy's lint for an item of std that is newer than a given version of Rust.
const TOO_NEW: &str = "clippy::incompatible_msrv";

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

/// Compiles the bundles that are tried for one program.
pub struct Compiler<'a> {
    pub job: &'a Job<'a>,
    /// The judge's.
    pub edition: Edition,
    /// The flags for the provided crates, and for the linker.
    pub linking_flags: Vec<String>,
}

/// What came of compiling a bundle.
pub enum Compiled {
    Done(Outputs),
    Failed(Vec<Message>),
}

/// What the compilers have made of a bundle.
pub struct Outputs {
    /// The IR, for each of the [`IrOptions`] that were asked for.
    pub texts: Vec<String>,
    /// Its uses of std that the judge's Rust lacks, if clippy has looked for them.
    pub too_new: Option<Vec<Message>>,
}

impl Compiler<'_> {
    /// What the judge's compiler is told, apart from optimisation.
    pub fn judges_flags(&self) -> Vec<String> {
        let settings = &self.job.options.settings;
        let edition = vec![format!("--edition={}", self.edition)];
        [edition, self.linking_flags.clone(), settings.compiler.cfg_flags()].concat()
    }

    /// Compiles and links the bundle as the judge does. At the same time it makes IR, once for each
    /// of the `ways`.
    pub fn build(&self, printed: &Printed, ways: &[&IrOptions]) -> Result<Compiled> {
        let scratch = Scratch::new(&self.job.problem.workspace.target_dir)?;
        files::write(&scratch.file(SOURCE_NAME), &printed.text)?;

        let mut ir_commands = Vec::new();
        let mut ir_files = Vec::new();
        for (at, way) in ways.iter().enumerate() {
            let path = scratch.file(&format!("way{at}.ll"));
            ir_commands.push(self.ir_command(way, &scratch, &path));
            ir_files.push(path);
        }

        // The judge's build takes longest. Clippy starts late, so that it does not hold that up.
        let clippy = self.clippy_command(&scratch)?;
        let (judges_output, (outputs, clippys_output)) = parallel::both(
            || toolchain::output_of(&mut self.judges_command(&scratch)),
            || {
                let outputs = parallel::map(&mut ir_commands, toolchain::output_of);
                (outputs, clippy.and_then(|mut clippy| toolchain::output_of(&mut clippy).ok()))
            },
        );

        for output in outputs.into_iter().chain([judges_output]) {
            let output = output?;
            if !output.status.success() {
                return Ok(Compiled::Failed(report::errors(&output, printed)));
            }
        }
        Ok(Compiled::Done(Outputs {
            texts: ir_files.iter().map(|path| files::read_text(path)).collect::<Result<_>>()?,
            too_new: clippys_output.and_then(|output| report::lints(&output, TOO_NEW, printed)),
        }))
    }

    /// The errors in a `copy` of the bundle `printed`, which has each token at the same offset, when
    /// these `cfgs` are set too.
    pub fn errors_in_copy(
        &self,
        copy: &str,
        printed: &Printed,
        cfgs: &[String],
    ) -> Result<Vec<Message>> {
        let workspace = self.job.problem.workspace;
        let scratch = Scratch::new(&workspace.target_dir)?;
        files::write(&scratch.file(SOURCE_NAME), copy)?;

        let compiler = self.job.options.settings.compiler.command(workspace.rustc());
        let mut rustc = on_bundle(compiler, &scratch, &scratch.file("copy.rmeta"));
        rustc.args(self.judges_flags()).args(["--emit=metadata", "--cap-lints=allow"]);
        rustc.args(cfgs.iter().map(|cfg| format!("--cfg={cfg}")));
        let output = toolchain::output_of(&mut rustc)?;
        Ok(if output.status.success() { Vec::new() } else { report::errors(&output, printed) })
    }

    /// The command that finds uses of std that are newer than the judge's Rust, if one is needed.
    fn clippy_command(&self, scratch: &Scratch) -> Result<Option<Command>> {
        let (VersionCheck::ByClippy(version) | VersionCheck::AtLeast(version)) =
            self.job.options.settings.version_check
        else {
            return Ok(None);
        };
        files::write(&scratch.file("clippy.toml"), format!("msrv = \"{version}\""))?;
        let mut clippy =
            on_bundle(Command::new("clippy-driver"), scratch, &scratch.file("clippy.rmeta"));
        clippy.env("CLIPPY_CONF_DIR", scratch.folder());
        clippy.args(self.judges_flags());
        clippy.args([
            "--emit=metadata",
            "--cap-lints=allow",
            "-Aclippy::all",
            "--force-warn",
            TOO_NEW,
        ]);
        Ok(Some(clippy))
    }

    /// The command that compiles and links the bundle as the judge does.
    fn judges_command(&self, scratch: &Scratch) -> Command {
        let program =
            self.job.product.map_or(scratch.file("program"), |product| product.path.clone());
        let compiler =
            self.job.options.settings.compiler.command(self.job.problem.workspace.rustc());
        let mut rustc = on_bundle(compiler, scratch, &program);
        rustc.args(self.judges_flags());
        rustc.args(self.job.product.iter().flat_map(|product| product.flags));
        rustc
    }

    /// The command that writes the bundle's IR to `output`, with cargo's compiler.
    fn ir_command(&self, way: &IrOptions, scratch: &Scratch, output: &Path) -> Command {
        let mut rustc = on_bundle(self.job.problem.workspace.rustc().command(), scratch, output);
        for (name, value) in &way.variables {
            match value {
                Some(value) => rustc.env(name, value),
                None => rustc.env_remove(name),
            };
        }
        rustc.arg(format!("--edition={}", self.edition)).args(&way.flags);
        rustc
    }
}

/// `rustc` on the bundle in `scratch`, with its errors as JSON.
fn on_bundle(rustc: Command, scratch: &Scratch, output: &Path) -> Command {
    let mut rustc = rustc_on(rustc, scratch.folder());
    // Judges optimise, which turns debug assertions off.
    rustc.args(["--error-format=json", "-Awarnings", "-Cdebug-assertions=off"]);
    rustc.arg("-o").arg(output);
    rustc
}
