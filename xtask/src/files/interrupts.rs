//! What Ctrl-C does: it lets a change to the user's files finish, ends the compilers,
//! removes the scratch folders, and ends xtask. Each supervisor then stops its program.

use crate::os;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;
use std::{fs, thread};

/// How often we look whether an interrupt has come.
const POLL: Duration = Duration::from_millis(10);

/// The folders to remove. `obey` holds this lock while it clears up, so no change can begin.
static SCRATCH_FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
static END_CHILDREN: OnceLock<fn()> = OnceLock::new();
static CHANGES_UNDER_WAY: AtomicUsize = AtomicUsize::new(0);

/// From now on, an interrupt ends xtask in this way. `end_children` ends the compilers.
pub fn watch(end_children: fn()) {
    let _ = END_CHILDREN.set(end_children);
    os::catch_interrupts();
    thread::spawn(|| {
        loop {
            thread::sleep(POLL);
            obey();
        }
    });
}

/// Ends xtask if it has been interrupted and nothing needs finishing.
pub fn obey() {
    if !os::is_interrupted() {
        return;
    }
    let folders = SCRATCH_FOLDERS.lock().unwrap_or_else(PoisonError::into_inner);
    if CHANGES_UNDER_WAY.load(Ordering::SeqCst) > 0 {
        return;
    }
    if let Some(end_children) = END_CHILDREN.get() {
        end_children();
    }
    for folder in folders.iter() {
        let _ = fs::remove_dir_all(folder);
    }
    os::yield_to_interrupt();
}

/// Adds a `folder` to those that an interrupt removes.
pub fn remove_on_interrupt(folder: &Path) {
    SCRATCH_FOLDERS.lock().unwrap_or_else(PoisonError::into_inner).push(folder.into());
}

/// Runs `change` to its end, whatever interrupts come.
pub fn finishing<T>(change: impl FnOnce() -> T) -> T {
    let not_clearing_up = SCRATCH_FOLDERS.lock();
    CHANGES_UNDER_WAY.fetch_add(1, Ordering::SeqCst);
    drop(not_clearing_up);
    let result = change();
    CHANGES_UNDER_WAY.fetch_sub(1, Ordering::SeqCst);
    result
}
