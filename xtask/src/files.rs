//! File operations whose errors name the file, and that leave nothing half done.

use crate::error::{Context, Result};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, process};

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).context(format_args!("cannot read {}", shown(path)))
}

pub fn open(path: &Path) -> Result<File> {
    File::open(path).context(format_args!("cannot read {}", shown(path)))
}

pub fn create(path: &Path) -> Result<File> {
    File::create(path).context(format_args!("cannot write {}", shown(path)))
}

/// Writes all of `contents`, or leaves `path` as it was.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let doing = format!("cannot write {}", shown(path));
    // Renaming onto a link or a device would replace it, not write to it.
    if path.exists() && !path.is_file() {
        return fs::write(path, contents).context(doing);
    }
    let path = path.canonicalize().unwrap_or(path.to_path_buf());
    let draft = path.with_file_name(format!(".draft-{}", process::id()));
    let written = fs::create_dir_all(path.parent().unwrap_or(&path))
        .and_then(|()| fs::write(&draft, contents))
        .and_then(|()| fs::rename(&draft, &path));
    written.inspect_err(|_| drop(fs::remove_file(&draft))).context(doing)
}

/// `path` as the user would type it: relative, if it is below the current folder.
pub fn shown(path: &Path) -> String {
    let here = env::current_dir().unwrap_or_default();
    let below = path.strip_prefix(here).ok().filter(|rest| *rest != Path::new(""));
    below.unwrap_or(path).display().to_string()
}

/// A folder that no other run shares, removed when dropped.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new(target_dir: &Path) -> Result<Scratch> {
        static MADE: AtomicUsize = AtomicUsize::new(0);
        let name = format!("{}-{}", process::id(), MADE.fetch_add(1, Ordering::Relaxed));
        let path = target_dir.join("xtask").join(name);
        fs::create_dir_all(&path).context(format_args!("cannot create {}", shown(&path)))?;
        Ok(Scratch(path))
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}
