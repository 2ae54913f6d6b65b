//! The hidden command that ends xtask's children when xtask ends, even by SIGKILL.
//!
//! Xtask tells it of each process group that starts or finishes, through a pipe. When
//! that pipe closes, xtask is gone, and the janitor kills the groups that are left.

use crate::os;
use std::collections::HashSet;
use std::io::{self, Write};
use std::process::{ChildStdin, Stdio};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// The hidden command's name.
pub const COMMAND: &str = "__clean-up";

/// The pipe to the janitor, which starts on first use. Without one all still works, unless xtask
/// is killed.
static JANITOR: LazyLock<Option<ChildStdin>> = LazyLock::new(|| {
    // Windows ends the children itself. A unit test's program has no hidden commands.
    if cfg!(windows) || cfg!(test) {
        return None;
    }
    let mut command = super::command(&std::env::current_exe().ok()?);
    command.arg(COMMAND).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    os::detach(&mut command);
    command.spawn().ok()?.stdin
});

/// While this exists, a process group does not outlive xtask.
pub struct GroupGuard(u32);

impl GroupGuard {
    /// Guards the group of the process `leader`.
    pub fn new(leader: u32) -> GroupGuard {
        tell(leader);
        guarded_groups().push(leader);
        GroupGuard(leader)
    }
}

impl Drop for GroupGuard {
    fn drop(&mut self) {
        tell(self.0);
        guarded_groups().retain(|&leader| leader != self.0);
    }
}

fn guarded_groups() -> MutexGuard<'static, Vec<u32>> {
    static LEADERS: Mutex<Vec<u32>> = Mutex::new(Vec::new());
    LEADERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends every guarded group now, and gives the threads that wait for them a moment to see that.
pub fn end_all() {
    for &leader in guarded_groups().iter() {
        os::kill_group(leader);
    }
    let start = Instant::now();
    while !guarded_groups().is_empty() && start.elapsed() < Duration::from_millis(200) {
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// Tells the janitor that a group has started, or if it knows that, that it has finished.
fn tell(leader: u32) {
    if let Some(mut janitor) = JANITOR.as_ref() {
        let _ = janitor.write_all(format!("{leader}\n").as_bytes());
    }
}

/// The janitor's own work: it reads its input to the end, and kills the groups that were named
/// only once.
pub fn clean_up() {
    let mut running = HashSet::new();
    for leader in io::stdin().lines().map_while(|line| line.ok()?.parse::<u32>().ok()) {
        if !running.remove(&leader) {
            running.insert(leader);
        }
    }
    for leader in running {
        os::kill_group(leader);
    }
}
