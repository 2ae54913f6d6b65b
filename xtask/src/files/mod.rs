//! File operations whose errors name the file, and that leave nothing half done.

mod inputs;
pub mod interrupts;
pub mod saved;
mod scratch;

pub use inputs::{Inputs, digest};
pub use scratch::Scratch;

use crate::error::{Context, Result, fail};
use crate::os::{self, IfLocked};
use crate::terminal;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, process};

/// More links in a row than this are taken for a circle.
const MAX_LINKS: usize = 40;

/// An error about the file at `path`.
pub fn fail_at<T>(path: &Path, cause: impl Display) -> Result<T> {
    fail(format_args!("{}: {cause}", shown(path)))
}

/// The bytes of a file.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).context(format_args!("cannot read {}", shown(path)))
}

/// The text of a file that must be UTF-8.
pub fn read_text(path: &Path) -> Result<String> {
    fs::read_to_string(path).context(format_args!("cannot read {}", shown(path)))
}

/// Opens a file for reading.
pub fn open(path: &Path) -> Result<File> {
    File::open(path).context(format_args!("cannot read {}", shown(path)))
}

/// Opens a new or emptied file for writing.
pub fn create(path: &Path) -> Result<File> {
    File::create(path).context(format_args!("cannot write {}", shown(path)))
}

/// Creates a folder and those above it, unless they exist.
pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).context(format_args!("cannot create {}", shown(path)))
}

/// What `folder` holds, in order, without what other tools leave there.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = folder.read_dir().and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = paths.context(format_args!("cannot read {}", shown(folder)))?;
    // macOS leaves a `._NAME` beside each file that it zips.
    paths.retain(|path| !name(path).starts_with("._") && name(path) != ".git");
    paths.sort();
    Ok(paths)
}

/// The last part of `path`, or nothing if that is not Unicode.
pub fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// Whether `name` is a file in the current folder on every system, and safe to show.
pub fn is_plain_name(name: &str) -> bool {
    name.chars().all(|c| c.is_alphanumeric() || "._- ".contains(c))
        && name.contains(char::is_alphanumeric)
}

/// Gives a file a second name, or copies it where the system has no hard links.
pub fn link_or_copy(from: &Path, to: &Path) -> io::Result<()> {
    fs::hard_link(from, to).or_else(|_| fs::copy(from, to).map(drop))
}

/// Keeps other runs of xtask out of `folder` until the result is dropped.
pub fn lock(folder: &Path) -> Result<File> {
    create_folder(folder)?;
    os::lock(folder, IfLocked::Wait).context(format_args!("cannot lock {}", shown(folder)))
}

/// Writes all of `contents`, or leaves `path` as it was. A file keeps its permissions.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let doing = format!("cannot write {}", shown(path));
    // Renaming onto a stream would replace it, or the log behind it.
    if is_stream(path) {
        let file = File::options().append(true).open(path);
        return file.and_then(|mut file| file.write_all(contents.as_ref())).context(doing);
    }
    let path = path.canonicalize().unwrap_or(path.to_path_buf());
    interrupts::finishing(|| {
        let draft = path.with_file_name(format!(".draft-{}", process::id()));
        let written = write_through_draft(&path, &draft, contents.as_ref());
        if written.is_err() {
            let _ = fs::remove_file(&draft);
        }
        written.context(doing)
    })
}

/// Writes `draft`, and then renames it to `path`, which the system does in one step.
fn write_through_draft(path: &Path, draft: &Path, contents: &[u8]) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    fs::write(draft, contents)?;
    if let Ok(old) = fs::metadata(path) {
        fs::set_permissions(draft, old.permissions())?;
    }
    fs::rename(draft, path)
}

/// Writes a scratch file. Overwriting one would make some file systems wait for the disk.
pub fn replace(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let _ = fs::remove_file(path);
    fs::write(path, contents).context(format_args!("cannot write {}", shown(path)))
}

/// Whether `path` is a device, a pipe, or a name for a file that is already open.
pub fn is_stream(path: &Path) -> bool {
    if path.exists() && !path.is_file() {
        return true;
    }
    // `/dev/stdout` is a link to a descriptor, which in turn may be a link to a plain file.
    let target = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let links = std::iter::successors(Some(path.to_path_buf()), target);
    links.take(MAX_LINKS).any(|link| is_descriptor(&link))
}

/// Whether `path` is in a folder such as `/dev/fd` or `/proc/self/fd`.
fn is_descriptor(path: &Path) -> bool {
    let Some(Ok(folder)) = path.parent().map(Path::canonicalize) else { return false };
    folder.ends_with("fd") && (folder.starts_with("/dev") || folder.starts_with("/proc"))
}

/// Does `place` for each file below `from`, with its place below `to`.
pub fn mirror(
    from: &Path,
    to: &Path,
    place: &dyn Fn(&Path, &Path) -> io::Result<()>,
) -> Result<()> {
    create_folder(to)?;
    for path in list(from)? {
        let copy = to.join(path.file_name().unwrap_or_default());
        if path.is_dir() {
            mirror(&path, &copy, place)?;
        } else if name(&path) != ".lock" {
            place(&path, &copy).context(format_args!("cannot copy {}", shown(&path)))?;
        }
    }
    Ok(())
}

/// A number that changes with any name or content below `path`.
pub fn digest_of_tree(path: &Path) -> Result<u64> {
    if !path.is_dir() {
        return Ok(digest((name(path), read(path)?)));
    }
    let parts: Vec<u64> =
        list(path)?.iter().map(|part| digest_of_tree(part)).collect::<Result<_>>()?;
    Ok(digest((name(path), parts)))
}

/// The way to `path` from the current folder.
pub fn relative(path: &Path) -> PathBuf {
    let here = env::current_dir().unwrap_or_default();
    let mut way_up = PathBuf::new();
    for folder in here.ancestors() {
        if let Ok(way_down) = path.strip_prefix(folder) {
            return way_up.join(way_down);
        }
        way_up.push("..");
    }
    path.into()
}

/// `path` as the user would type it: relative, if it is below the current folder.
pub fn shown(path: &Path) -> String {
    let here = env::current_dir().unwrap_or_default();
    let below = path.strip_prefix(here).ok().filter(|rest| *rest != Path::new(""));
    terminal::printable(&below.unwrap_or(path).display().to_string())
}
