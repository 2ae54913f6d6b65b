//! Lists the folders of a Kattis problem package as a judge sees them.

use crate::error::Result;
use crate::files::{self, shown};
use crate::terminal;
use std::path::{Path, PathBuf};

/// What `folder` holds. The format has a judge ignore every name that is not plain, such as
/// `.gitkeep` or `1 (copy).in`.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for path in files::list(folder)? {
        let name = files::name(&path);
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
        if name.starts_with(['.', '-']) {
            continue;
        }
        if !name.is_empty() && name.chars().all(is_allowed) {
            paths.push(path);
        } else {
            terminal::warn(format_args!(
                "{} is ignored, since a name in a package has only a-z, A-Z, 0-9, _, . and -",
                shown(&path)
            ));
        }
    }
    Ok(paths)
}

/// Whether `path` is a file, or a folder with something in it.
pub fn has_content(path: &Path) -> bool {
    path.is_file() || list(path).is_ok_and(|paths| !paths.is_empty())
}

/// Whether there is a file of this `name` in `folder`, or at most `depth` folders below it.
pub fn holds(folder: &Path, name: &str, depth: usize) -> bool {
    let is_or_holds_it = |path: &PathBuf| {
        files::name(path) == name || depth > 0 && path.is_dir() && holds(path, name, depth - 1)
    };
    list(folder).is_ok_and(|paths| paths.iter().any(is_or_holds_it))
}
