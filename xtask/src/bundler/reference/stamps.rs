//! Tells which crates of a build folder are stale, where cargo cannot.
//!
//! Cargo goes by dates, so it misses an older copy of a file that is put back with `mv`.
//! Nor does it know what xtask, as its wrapper around rustc, has done to a crate. So the wrapper
//! leaves a small file for each crate, its *stamp*, and before a build we delete the crates whose
//! stamps no longer hold.

use crate::error::Result;
use crate::files::{self, Inputs, digest};
use std::path::{Path, PathBuf};

/// What the wrapper does to a crate. A later variant also satisfies a request for an earlier one.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Treatment {
    /// It is compiled from an empty source, since the program does not use it.
    Skip,
    /// It is compiled as it is.
    Keep,
    /// It is migrated to the bundle's edition.
    Migrate,
}

/// Writes the stamp of one crate in the build `folder`. `stem` is the path of its outputs without
/// their extensions, and `root` is its root file.
///
/// A stamp has a line each for `stem`, `root` and `treatment`, and then a record of the `sources`.
pub fn leave(
    folder: &Path,
    stem: &Path,
    root: &Path,
    treatment: Treatment,
    sources: &[PathBuf],
) -> Result<()> {
    let inputs = Inputs::default();
    for file in sources {
        inputs.note(&std::path::absolute(file).unwrap_or_default());
    }
    let record = inputs.record().unwrap_or_default();
    let text = format!("{}\n{}\n{}\n{record}", stem.display(), root.display(), treatment as u8);
    files::write(&folder.join(format!("stamps/{:x}", digest(stem))), text)
}

/// Deletes the crates in `folder` whose stamps no longer hold. `wanted` gives the treatment for a
/// crate's canonical root file.
pub fn remove_stale(folder: &Path, wanted: &dyn Fn(&Path) -> Treatment) -> Result<()> {
    for stamp in files::list(&folder.join("stamps")).unwrap_or_default() {
        let text = files::read_text(&stamp)?;
        let fields: Vec<&str> = text.splitn(4, '\n').collect();
        let [stem, root, treatment, record] = fields[..] else { continue };

        let is_treated_well = treatment.parse().unwrap_or(0) >= wanted(root.as_ref()) as u8;
        if !is_treated_well || !Inputs::are_unchanged(record) {
            remove_outputs(stem.as_ref());
            let _ = std::fs::remove_file(stamp);
        }
    }
    Ok(())
}

/// Deletes `kit-1a2b.ll`, `libkit-1a2b.rlib` and so on, for the `stem` `kit-1a2b`.
fn remove_outputs(stem: &Path) {
    let name = files::name(stem);
    for output in files::list(stem.parent().unwrap_or(stem)).unwrap_or_default() {
        let own = files::name(&output).split('.').next().unwrap_or_default();
        if own == name || own.strip_prefix("lib") == Some(name) {
            let _ = std::fs::remove_file(output);
        }
    }
}
