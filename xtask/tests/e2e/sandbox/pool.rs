//! Lends a folder to one test after another, so that each starts from the builds of those before.
//!
//! A folder is never shared: tests that run at the same time each get their own. Only its `target`
//! and its lock file outlive a test, as they outlive a user's edits.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The contents of each file, by its relative path.
pub type Files = BTreeMap<String, Vec<u8>>;

/// The folders that no test is using, each with its pool.
static IDLE: Mutex<Vec<(&str, PathBuf)>> = Mutex::new(Vec::new());

/// An empty folder of this `name`.
pub fn new_folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("sand 箱").join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// A folder of this `pool` that has these `files`. Those that it had already keep their dates, so
/// that cargo does not build them again.
pub fn take(pool: &str, files: &Files) -> PathBuf {
    static MADE: AtomicUsize = AtomicUsize::new(0);
    let idle = IDLE.lock().unwrap().extract_if(.., |(own, _)| *own == pool).next();
    let folder = match idle {
        Some((_, folder)) => folder,
        None => new_folder(&format!("{pool}-{}", MADE.fetch_add(1, Ordering::Relaxed))),
    };

    let _ = fs::remove_dir_all(folder.join("target/bundle"));
    remove_others(&folder, "", files);
    for (path, contents) in files {
        let file = folder.join(path);
        let is_lock = path == "Cargo.lock";
        if !fs::read(&file).is_ok_and(|old| is_lock || old == *contents) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, contents).unwrap();
        }
    }
    folder
}

/// Lets the next test of this `pool` have the `folder`.
pub fn give_back(pool: &'static str, folder: &Path) {
    IDLE.lock().unwrap().push((pool, folder.into()));
}

/// Removes from `folder` what is not among the `files`, whose paths there start with `prefix`.
fn remove_others(folder: &Path, prefix: &str, files: &Files) {
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        let path = format!("{prefix}{}", entry.file_name().display());
        if path == "target" || path == "Cargo.lock" || files.contains_key(&path) {
            continue;
        }
        if entry.file_type().unwrap().is_dir() {
            remove_others(&entry.path(), &format!("{path}/"), files);
            // This fails unless it is empty now.
            let _ = fs::remove_dir(entry.path());
        } else {
            fs::remove_file(entry.path()).unwrap();
        }
    }
}
