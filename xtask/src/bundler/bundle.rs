//! The finished bundle, and its form on disk for the cache of builds.

use super::SOURCE_NAME;
use super::check::{Checker, Remark};
use super::emit::{self, Emitted, SourceMap};
use crate::error::Result;
use crate::files;
use std::path::{Path, PathBuf};

/// The file that holds all of a saved bundle but its text.
const DETAILS: &str = "details";
/// What stands between two fields in that file. No field can hold it.
const SEPARATOR: &str = "\0";

/// One problem as one source file that has passed the check.
pub struct Bundle {
    pub text: String,
    pub source_map: SourceMap,
    /// The check's warnings and notes, in one line each.
    pub remarks: Vec<String>,
    /// The crates that take the most room, each with its size.
    pub largest_crates: Vec<String>,
    /// The root files of the crates that cargo would build, and that the program does not use.
    pub unused_roots: Vec<PathBuf>,
    /// The flags with which the judge's compiler builds the text.
    pub flags: Vec<String>,
}

impl Bundle {
    /// The bundle for an `emitted` text that the `checker` has passed with these `remarks`.
    pub(super) fn new(emitted: Emitted, remarks: &[Remark], checker: &Checker) -> Bundle {
        Bundle {
            source_map: SourceMap::of(&emitted.printed),
            largest_crates: emit::largest_crates(&emitted.program, checker.layout),
            text: emitted.printed.text,
            remarks: remarks.iter().map(Remark::to_string).collect(),
            unused_roots: checker.layout.omitted.unused_roots.clone(),
            flags: checker.compiler.judges_flags(),
        }
    }

    /// Writes it into `folder`, with its text as [`SOURCE_NAME`].
    pub fn save(&self, folder: &Path) -> Result<()> {
        let roots: Vec<_> = self.unused_roots.iter().map(|root| root.to_string_lossy()).collect();
        let fields = [
            self.source_map.0.clone(),
            self.remarks.join("\n"),
            self.largest_crates.join("\n"),
            roots.join("\n"),
            self.flags.join("\n"),
        ];
        files::write(&folder.join(SOURCE_NAME), &self.text)?;
        files::write(&folder.join(DETAILS), fields.join(SEPARATOR))
    }

    /// Reads what [`Bundle::save`] has written.
    pub fn load(folder: &Path) -> Result<Bundle> {
        let path = folder.join(DETAILS);
        let details = files::read_text(&path)?;
        let fields: Vec<&str> = details.split(SEPARATOR).collect();
        let [origins, remarks, largest_crates, roots, flags] = fields[..] else {
            return files::fail_at(&path, "this file is damaged; run `cargo clean`");
        };
        Ok(Bundle {
            text: files::read_text(&folder.join(SOURCE_NAME))?,
            source_map: SourceMap(origins.into()),
            remarks: remarks.lines().map(String::from).collect(),
            largest_crates: largest_crates.lines().map(String::from).collect(),
            unused_roots: roots.lines().map(PathBuf::from).collect(),
            flags: flags.lines().map(String::from).collect(),
        })
    }
}
