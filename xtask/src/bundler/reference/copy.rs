//! Compiles a changed copy of a crate in place of the crate: migrated to a newer edition,
//! or with proc macros that log their work. The user's own files stay as they are.

use super::instrument::instrument;
use super::invocation::{DEP_INFO, Invocation, LINTS};
use crate::bundler::migrate::{Fixes, respell};
use crate::bundler::syntax::lexer::normalise;
use crate::bundler::syntax::place::Place;
use crate::bundler::syntax::print::print;
use crate::bundler::syntax::tree;
use crate::error::{Context, Result};
use crate::files;
use crate::project::{Edition, toolchain};
use std::env;
use std::path::{self, Component, Path, PathBuf};
use std::process::Command;

/// The copy of one crate.
pub struct CrateCopy<'a> {
    /// How cargo would compile the original.
    pub original: &'a Invocation,
    /// The path of the crate's outputs, without their extensions.
    pub stem: &'a Path,
    pub from: Edition,
    pub to: Edition,
}

/// What rustc has said about the original crate.
struct Linted {
    /// Its migration lints, as JSON.
    lints: String,
    dep_info: String,
}

impl CrateCopy<'_> {
    /// Makes the copy and returns whether it compiles. `prepare` has the last word on rustc's
    /// command.
    pub fn compile(&self, prepare: &dyn Fn(&mut Command)) -> Result<bool> {
        let _ = std::fs::remove_dir_all(self.folder());
        let Some(Linted { lints, dep_info }) = self.lint_original()? else { return Ok(false) };
        files::write(&self.stem.with_extension(LINTS), &lints)?;

        let mut fixes = Fixes::default();
        fixes.add(&lints, "".as_ref());
        for file in toolchain::prerequisites(&dep_info) {
            files::write(&self.path_of(&file), self.contents_of(&file, &fixes)?)?;
        }

        let mut rustc = self.command()?;
        prepare(&mut rustc);
        let has_compiled = rustc.output().context("cannot run rustc")?.status.success();
        // Cargo is to watch the originals.
        files::write(&self.stem.with_extension(DEP_INFO), dep_info)?;
        Ok(has_compiled)
    }

    /// Checks the original crate with the migration lints on. Gives nothing if it does not compile.
    fn lint_original(&self) -> Result<Option<Linted>> {
        let mut check = self.original.clone();
        check.set("--emit", "dep-info,metadata");
        check.set("--json", "diagnostic-short");
        check.set("--cap-lints", "allow");
        check.set("--out-dir", self.folder().display());
        check.args.extend(self.from.migration_lints(self.to));

        files::create_folder(&self.folder())?;
        let output = check.command()?.output().context("cannot run rustc")?;
        let Some(stem) = check.stem().filter(|_| output.status.success()) else { return Ok(None) };
        Ok(Some(Linted {
            lints: String::from_utf8_lossy(&output.stderr).into_owned(),
            dep_info: files::read_text(&stem.with_extension(DEP_INFO))?,
        }))
    }

    /// What the copy has in place of `file`. Only Rust sources change.
    fn contents_of(&self, file: &Path, fixes: &Fixes) -> Result<Vec<u8>> {
        let bytes = files::read(file)?;
        let is_source = files::name(file).ends_with(".rs");
        let Some(text) = str::from_utf8(&bytes).ok().filter(|_| is_source) else {
            return Ok(bytes);
        };

        let text = fixes.apply(&file.canonicalize().context("no such file")?, &normalise(text));
        let mut code = tree::parse(&text, Place::start_of(file), 0)?;
        respell(&mut code, self.from, self.to);

        let defines_proc_macros = self.original.is_proc_macro() && file == self.root();
        let text = match self.original.value("--crate-name") {
            Some(name) if defines_proc_macros => instrument(code, name),
            _ => print("", &code).text,
        };
        Ok(text.into())
    }

    /// The command that compiles the copy.
    fn command(&self) -> Result<Command> {
        let mut invocation = self.original.clone();
        invocation.set_source(&self.path_of(self.root()));
        invocation.set("--edition", self.to);
        invocation.set("--cap-lints", "allow");

        // Positions are to name the original files, as cargo spells them.
        let top = self.root().ancestors().last().unwrap_or(self.root());
        let remap = format!("{}={}", self.path_of(top).display(), top.display());
        invocation.args.extend(["--remap-path-prefix".into(), remap]);

        let mut rustc = invocation.command()?;
        if let Some(generated) = env::var_os("OUT_DIR") {
            rustc.env("OUT_DIR", self.path_of(generated.as_ref()));
        }
        Ok(rustc)
    }

    /// The original's root file.
    fn root(&self) -> &Path {
        self.original.source().unwrap_or("".as_ref())
    }

    fn folder(&self) -> PathBuf {
        self.stem.with_extension("copy")
    }

    /// Where the copy of `path` goes. Whole paths are mirrored, so that `../a.rs` still works.
    fn path_of(&self, path: &Path) -> PathBuf {
        let whole = path::absolute(Path::new(".").join(path)).unwrap_or_default();
        let is_root = |part: &Component| matches!(part, Component::Prefix(_) | Component::RootDir);
        self.folder().components().chain(whole.components().skip_while(is_root)).collect()
    }
}
