//! Keeps what was built for as long as nothing that went into it changes.

use crate::error::{Context, Result};
use crate::files::{self, Inputs, Scratch, digest};
use std::fs::{self, File};
use std::hash::Hash;
use std::path::{Path, PathBuf};

/// Lists what went into the files beside it.
const STAMP: &str = "stamp";

/// Returns a private copy of what `build` puts into the folder that it is given, and calls `build`
/// only if the cache does not have that.
///
/// Each `slot` holds one build. That is used again if it had the same `key`,
/// by the same xtask, and the files that it noted are as they were.
pub fn fetch(
    scratch: &Scratch,
    slot: impl Hash,
    key: impl Hash,
    build: impl FnOnce(&Path, &Inputs) -> Result<()>,
) -> Result<PathBuf> {
    let (_only_us, built) = refresh(scratch, &slot, key, build)?;
    // Another run may replace the build while this one uses it.
    let own = scratch.file(&name_of(&slot));
    let _ = fs::remove_dir_all(&own);
    files::mirror(&built, &own, &files::link_or_copy)?;
    Ok(own)
}

/// Like [`fetch`], but gives the cache's own folder, whose path is the same in every run.
/// That is safe only where the `slot` alone decides what is built.
pub fn fetch_in_place(
    scratch: &Scratch,
    slot: impl Hash,
    build: impl FnOnce(&Path, &Inputs) -> Result<()>,
) -> Result<PathBuf> {
    refresh(scratch, &slot, (), build).map(|(_, built)| built)
}

/// Brings a slot up to date. Returns the lock on it, and the folder of its build.
fn refresh(
    scratch: &Scratch,
    slot: &impl Hash,
    key: impl Hash,
    build: impl FnOnce(&Path, &Inputs) -> Result<()>,
) -> Result<(File, PathBuf)> {
    let folder = scratch.folder().with_file_name("cache").join(name_of(slot));
    let lock = files::lock(&folder)?;
    let built = folder.join("built");
    let xtask = std::env::current_exe().and_then(|path| path.metadata()?.modified()).ok();
    let key = format!("{}\n", digest((key, xtask)));
    let stamp = fs::read_to_string(built.join(STAMP)).unwrap_or_default();
    if stamp.strip_prefix(&key).is_some_and(Inputs::are_unchanged) {
        return Ok((lock, built));
    }

    // A compiler that has outlived its run can then only write to that run's own folder.
    let draft = scratch.file(&format!("{}-draft", name_of(slot)));
    files::create_folder(&draft)?;
    let inputs = Inputs::default();
    build(&draft, &inputs)?;
    if let Some(record) = inputs.record() {
        files::write(&draft.join(STAMP), key + &record)?;
    }

    let _ = fs::remove_file(built.join(STAMP));
    let _ = fs::remove_dir_all(&built);
    fs::rename(&draft, &built).context(format_args!("cannot write {}", files::shown(&built)))?;
    Ok((lock, built))
}

fn name_of(slot: &impl Hash) -> String {
    format!("{:016x}", digest(slot))
}
