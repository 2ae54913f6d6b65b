//! The files that a build has read, to tell later whether it is stale.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

#[derive(Default)]
pub struct Inputs {
    /// A digest of what each file held, or of its absence.
    files: RefCell<HashMap<PathBuf, u64>>,
    is_incomplete: Cell<bool>,
}

pub fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Inputs {
    /// Reads a file, and notes what it held or that it is missing.
    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let contents = fs::read(path);
        self.files.borrow_mut().entry(path.into()).or_insert(digest(contents.as_ref().ok()));
        contents
    }

    pub fn note(&self, path: &Path) {
        let _ = self.read(path);
    }

    /// Notes that the build also depends on something that cannot be listed.
    pub fn note_unknown(&self) {
        self.is_incomplete.set(true);
    }

    /// Forgets each file that has changed since it was read. Returns whether there was one.
    pub fn forget_changed(&self) -> bool {
        let mut files = self.files.borrow_mut();
        let count = files.len();
        files.retain(|path, old| *old == digest(fs::read(path).ok().as_ref()));
        files.len() < count
    }

    /// The list as text, unless it is incomplete.
    pub fn record(&self) -> Option<String> {
        if self.is_incomplete.get() {
            return None;
        }
        let files = self.files.borrow();
        let lines =
            files.iter().map(|(path, digest)| Some(format!("{digest} {}\n", path.to_str()?)));
        lines.collect()
    }

    /// Whether every file of a `record` is as it was.
    pub fn are_unchanged(record: &str) -> bool {
        record.lines().all(|line| {
            line.split_once(' ')
                .is_some_and(|(old, path)| old == digest(fs::read(path).ok().as_ref()).to_string())
        })
    }
}
