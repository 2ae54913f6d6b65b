//! Windows, through std alone. Ctrl-C reaches every process of the console, so
//! nothing needs to pass it on, and the linker sets the stack.

use super::Reaped;
use std::fs::File;
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;
use std::process::{Child, Command};
use std::time::Duration;

const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
const ERROR_SHARING_VIOLATION: i32 = 32;

pub fn detach(_: &mut Command) {}

pub fn max_stack_bytes() -> u64 {
    0
}

pub fn set_stack(_: &mut Command, _bytes: u64) {}

pub fn with_stack<T>(_bytes: u64, spawn: impl FnOnce() -> T) -> T {
    spawn()
}

pub fn exit_code(status: std::process::ExitStatus) -> i32 {
    status.code().unwrap_or(1)
}

pub struct Watched(std::sync::Mutex<Child>);

impl Watched {
    pub fn spawn(command: &mut Command) -> io::Result<Watched> {
        command.spawn().map(|child| Watched(child.into()))
    }

    pub fn wait(&self) -> io::Result<Reaped> {
        loop {
            if let Some(status) = self.0.lock().unwrap().try_wait()? {
                return Ok(Reaped { status, peak_bytes: None, cpu_time: None });
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    pub fn memory(&self) -> Option<u64> {
        None
    }

    pub fn kill(&self) {
        // That fails only if it has ended already.
        let _ = self.0.lock().unwrap().kill();
    }

    pub fn id(&self) -> u32 {
        self.0.lock().unwrap().id()
    }
}

pub fn kill_group(_leader: u32) {}

pub fn catch_interrupts() {}

pub fn is_interrupted() -> bool {
    false
}

pub fn yield_to_interrupt() {}

/// The program meets a closed pipe instead, or else its time limit.
pub fn interrupt(_process: u32) {}

pub fn is_orphan(_parent: u32) -> bool {
    false
}

/// Locks `folder` until the file is dropped or the process ends. Unless it
/// `waits`, it fails if someone else has the lock.
pub fn lock(folder: &Path, waits: bool) -> io::Result<File> {
    let mut options = File::options();
    options.write(true).create(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    loop {
        match options.open(folder.join(".lock")) {
            Err(error) if waits && error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => {
                std::thread::sleep(Duration::from_millis(20));
            }
            result => return result,
        }
    }
}
