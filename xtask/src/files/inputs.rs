//! The files that a build has read, to tell later whether it is stale.

use crate::toml::Document;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// The files that one build depends on.
#[derive(Default)]
pub struct Inputs {
    /// A digest of what each file held, or of its absence.
    files: RefCell<HashMap<(Part, PathBuf), u64>>,
    /// The build also depends on something that is no file we know.
    is_incomplete: Cell<bool>,
}

/// How much of a file a build depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Whole,
    /// All of a manifest but its `metadata` tables. A new tolerance or limit needs no new build.
    Manifest,
}

impl Part {
    /// A digest of this part of a file's `contents`, which are missing if it cannot be read.
    fn digest(self, contents: Option<&[u8]>) -> u64 {
        let (Part::Manifest, Some(contents)) = (self, contents) else { return digest(contents) };
        let is_metadata = |path: &[String]| matches!(path, [top, key, ..] if (top == "package" || top == "workspace") && key == "metadata");
        digest(Document::parse(&String::from_utf8_lossy(contents)).contents_without(is_metadata))
    }

    fn digest_of_file(self, path: &Path) -> u64 {
        self.digest(fs::read(path).ok().as_deref())
    }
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
        self.add(Part::Whole, path, Part::Whole.digest(contents.as_deref().ok()));
        contents
    }

    /// Notes what a file holds, or that it is missing.
    pub fn note(&self, path: &Path) {
        let _ = self.read(path);
    }

    /// Notes what a `Cargo.toml` says to cargo. Those of our settings that shape a build are in its
    /// key.
    pub fn note_manifest(&self, path: &Path) {
        self.add(Part::Manifest, path, Part::Manifest.digest_of_file(path));
    }

    fn add(&self, part: Part, path: &Path, digest: u64) {
        self.files.borrow_mut().entry((part, path.into())).or_insert(digest);
    }

    /// Notes that the build also depends on something that cannot be listed.
    pub fn note_unknown(&self) {
        self.is_incomplete.set(true);
    }

    /// Forgets each file that has changed since it was read. Returns whether there was one.
    pub fn forget_changed(&self) -> bool {
        let mut files = self.files.borrow_mut();
        let count = files.len();
        files.retain(|(part, path), old| *old == part.digest_of_file(path));
        files.len() < count
    }

    /// The list as text, with a part, a digest and a path on each line, unless it is incomplete.
    pub fn record(&self) -> Option<String> {
        if self.is_incomplete.get() {
            return None;
        }
        let mut record = String::new();
        for ((part, path), digest) in self.files.borrow().iter() {
            let part = if *part == Part::Manifest { "manifest" } else { "whole" };
            record += &format!("{part} {digest} {}\n", path.to_str()?);
        }
        Some(record)
    }

    /// Whether every file of a `record` is as it was.
    pub fn are_unchanged(record: &str) -> bool {
        record.lines().all(|line| {
            let fields: Vec<&str> = line.splitn(3, ' ').collect();
            let [part, old, path] = fields[..] else { return false };
            let part = if part == "manifest" { Part::Manifest } else { Part::Whole };
            old == part.digest_of_file(path.as_ref()).to_string()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_metadata_of_a_manifest_may_change() {
        let digest = |more: &str| {
            Part::Manifest.digest(Some(format!("[package]\nname = 'a'\n{more}").as_bytes()))
        };
        for same in ["[package.metadata.judge]\ntolerance = 1e-6", "metadata.judge = { a = 1 }"] {
            assert_eq!(digest(same), digest(""), "{same}");
        }
        for other in
            ["edition = '2024'", "[dependencies.metadata]\npath = 'b'", "[package.metadata]\n?"]
        {
            assert_ne!(digest(other), digest(""), "{other}");
        }
    }
}
