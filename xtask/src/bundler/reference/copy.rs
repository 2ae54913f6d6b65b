//! Compiles a changed copy of a crate in place of the crate: lifted to a newer edition,
//! or with proc macros that log their work. The user's own files stay as they are.

use super::call::{Call, DEP_INFO, LINTS};
use super::instrument::instrument;
use crate::bundler::editions::{Advice, respell};
use crate::bundler::syntax::lexer::normalise;
use crate::bundler::syntax::print::print;
use crate::bundler::syntax::tree::{self, Place};
use crate::error::{Context, Result};
use crate::files;
use crate::project::{Edition, toolchain};
use std::env;
use std::path::{self, Component, Path, PathBuf};

/// Returns whether the copy has compiled. `prepare` has the last word on rustc's command.
pub fn compile(
    call: &Call,
    stem: &Path,
    [from, to]: [Edition; 2],
    prepare: &dyn Fn(&mut std::process::Command),
) -> Result<bool> {
    let folder = stem.with_extension("copy");
    let _ = std::fs::remove_dir_all(&folder);
    let Some((lints, dep_info)) = lint(call, &folder, from.migration_lints(to))? else {
        return Ok(false);
    };
    files::write(&stem.with_extension(LINTS), &lints)?;
    let mut advice = Advice::default();
    advice.add(&lints, "".as_ref());

    let mut call = call.clone();
    let root = PathBuf::from(call.source().cloned().unwrap_or_default());
    for file in toolchain::prerequisites(&dep_info) {
        let mut bytes = files::read(&file)?;
        if files::name(&file).ends_with(".rs")
            && let Ok(text) = str::from_utf8(&bytes)
        {
            let text =
                advice.apply(&file.canonicalize().context("no such file")?, &normalise(text));
            let mut code = tree::parse(&text, Place::start_of(&file), 0)?;
            respell(&mut code, from, to);
            bytes = match call.value("--crate-name") {
                Some(name) if call.is_proc_macro() && file == root => instrument(code, name),
                _ => print("", &code).text,
            }
            .into();
        }
        files::write(&within(&folder, &file), bytes)?;
    }

    if let Some(source) = call.source() {
        *source = within(&folder, &root).display().to_string();
    }
    call.set("--edition", to);
    call.set("--cap-lints", "allow");
    // Positions are to name the original files, as cargo spells them.
    let top = root.ancestors().last().unwrap_or(&root);
    let remap = format!("{}={}", within(&folder, top).display(), top.display());
    call.args.extend(["--remap-path-prefix".into(), remap]);
    let mut rustc = call.command()?;
    if let Some(generated) = env::var_os("OUT_DIR") {
        rustc.env("OUT_DIR", within(&folder, generated.as_ref()));
    }
    prepare(&mut rustc);
    let has_compiled = rustc.output().context("cannot run rustc")?.status.success();
    // Cargo is to watch the originals.
    files::write(&stem.with_extension(DEP_INFO), dep_info)?;
    Ok(has_compiled)
}

/// Checks the original crate. If it compiles, returns rustc's messages and its `dep-info`.
fn lint(
    call: &Call,
    folder: &Path,
    lints: impl Iterator<Item = String>,
) -> Result<Option<(String, String)>> {
    let mut call = call.clone();
    call.set("--emit", "dep-info,metadata");
    call.set("--json", "diagnostic-short");
    call.set("--cap-lints", "allow");
    call.set("--out-dir", folder.display());
    call.args.extend(lints);
    files::create_folder(folder)?;
    let output = call.command()?.output().context("cannot run rustc")?;
    let (Some(stem), true) = (call.stem(), output.status.success()) else { return Ok(None) };
    let messages = String::from_utf8_lossy(&output.stderr).into_owned();
    Ok(Some((messages, files::read_text(&stem.with_extension(DEP_INFO))?)))
}

/// Where the copy of `path` goes. Whole paths are mirrored, so that `../a.rs` still works.
fn within(folder: &Path, path: &Path) -> PathBuf {
    let whole = path::absolute(Path::new(".").join(path)).unwrap_or_default();
    let is_root = |part: &Component| matches!(part, Component::Prefix(_) | Component::RootDir);
    folder.components().chain(whole.components().skip_while(is_root)).collect()
}
