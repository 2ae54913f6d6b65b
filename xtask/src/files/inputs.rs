//! The files that a build has read, to tell later whether it is stale.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// The files that one build depends on.
#[derive(Default)]
pub struct Inputs {
    /// A digest of what each file held, or of its absence.
    files: RefCell<HashMap<PathBuf, u64>>,
    /// The build also depends on something that is no file we know.
    is_incomplete: Cell<bool>,
}

/// A hash of `value`, which is the same in every run of this xtask.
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

    /// Notes what a file holds, or that it is missing.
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
        files.retain(|path, old| *old == digest_of_file(path));
        files.len() < count
    }

    /// The list as text, with a digest and a path on each line, unless it is incomplete.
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
        record.lines().all(|line| match line.split_once(' ') {
            Some((old, path)) => old == digest_of_file(path.as_ref()).to_string(),
            None => false,
        })
    }
}

fn digest_of_file(path: &Path) -> u64 {
    digest(fs::read(path).ok().as_ref())
}
