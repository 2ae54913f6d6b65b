//! Folders that last as long as a run.

use super::{create_folder, interrupts, list, lock, name};
use crate::error::Result;
use crate::os::{self, IfLocked};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A folder that no other run shares, removed when dropped.
pub struct Scratch {
    path: PathBuf,
    /// Shows other runs that its owner is alive.
    owner: Option<File>,
}

impl Scratch {
    /// Makes a folder below `target_dir`, and removes those of runs that were killed.
    pub fn new(target_dir: &Path) -> Result<Scratch> {
        static MADE: AtomicUsize = AtomicUsize::new(0);
        let parent = target_dir.join("xtask");
        let _one_at_a_time = lock(&parent)?;
        for other in list(&parent)? {
            // A scratch folder is named after its process, which locks it for as long as it lives.
            let is_scratch = name(&other).starts_with(|c: char| c.is_ascii_digit());
            if is_scratch && os::lock(&other, IfLocked::Fail).is_ok() {
                let _ = fs::remove_dir_all(&other);
            }
        }
        let path =
            parent.join(format!("{}-{}", process::id(), MADE.fetch_add(1, Ordering::Relaxed)));
        interrupts::remove_on_interrupt(&path);
        interrupts::finishing(|| create_folder(&path))?;
        Ok(Scratch { owner: Some(lock(&path)?), path })
    }

    /// The folder itself.
    pub fn folder(&self) -> &Path {
        &self.path
    }

    /// The path for a file of this `name` in the folder.
    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        drop(self.owner.take());
        let _ = fs::remove_dir_all(&self.path);
    }
}
