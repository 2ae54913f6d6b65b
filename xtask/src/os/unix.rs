//! The system calls for Linux and macOS. Each program runs in a process group of its own, so that
//! we can end it with all that it starts.

#![allow(unsafe_code)]

use super::{IfLocked, Reaped};
use std::ffi::{c_int, c_long, c_ulong};
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::{CommandExt, ExitStatusExt, parent_id};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::Duration;

const SIGHUP: c_int = 1;
const SIGINT: c_int = 2;
const SIGKILL: c_int = 9;
const SIGTERM: c_int = 15;
const SIG_DFL: usize = 0;
const SIG_IGN: usize = 1;
const LOCK_EX: c_int = 2;
const LOCK_NB: c_int = 4;
const RLIMIT_STACK: c_int = 3;
/// The bytes in one unit of `max_rss`.
const RSS_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };

/// A `struct rusage`.
#[repr(C)]
#[derive(Default)]
struct Usage {
    /// Seconds and microseconds, in user mode and in the kernel.
    times: [[c_long; 2]; 2],
    max_rss: c_long,
    /// Longer than the rest is on any system.
    rest: [c_long; 32],
}

/// A `struct rlimit`.
#[repr(C)]
#[derive(Default)]
struct Limit {
    soft: c_ulong,
    hard: c_ulong,
}

// SAFETY: these are the C library's signatures, and the safe ones touch no memory.
unsafe extern "C" {
    fn wait4(pid: c_int, status: &mut c_int, options: c_int, usage: &mut Usage) -> c_int;
    fn getrlimit(resource: c_int, limit: &mut Limit) -> c_int;
    fn setrlimit(resource: c_int, limit: &Limit) -> c_int;
    fn signal(signal: c_int, handler: usize) -> usize;
    safe fn kill(pid: c_int, signal: c_int) -> c_int;
    safe fn flock(file: c_int, operation: c_int) -> c_int;
}

/// Gives `command` a process group of its own.
pub fn detach(command: &mut Command) {
    command.process_group(0);
}

/// The largest stack that a program can be given.
pub fn max_stack_bytes() -> u64 {
    stack_limit().hard as _
}

fn stack_limit() -> Limit {
    let mut limit = Limit::default();
    // SAFETY: `Limit` is laid out as the C library expects.
    unsafe { getrlimit(RLIMIT_STACK, &mut limit) };
    limit
}

/// Gives the program of `command` this much stack, or as much as is allowed.
pub fn set_stack(command: &mut Command, bytes: u64) {
    let most = max_stack_bytes();
    let limit = Limit { soft: bytes.min(most) as _, hard: most as _ };
    // The hook also makes std fork. Otherwise the child starts out in our
    // address space, and all of that counts towards its peak.
    // SAFETY: the hook makes one system call, which is safe after a fork.
    unsafe {
        command.pre_exec(move || {
            setrlimit(RLIMIT_STACK, &limit);
            Ok(())
        })
    };
}

/// Like [`set_stack`] for a program that `spawn` starts, but without the slow fork: the
/// program inherits a limit that we take on for a moment.
pub fn with_stack<T>(bytes: u64, spawn: impl FnOnce() -> T) -> T {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let own = stack_limit();
    // SAFETY: `Limit` is laid out as the C library expects.
    let set = |limit: &Limit| unsafe { setrlimit(RLIMIT_STACK, limit) };
    set(&Limit { soft: bytes.min(max_stack_bytes()) as _, hard: own.hard });
    let spawned = spawn();
    set(&own);
    spawned
}

/// Keeps this thread, and the programs that it starts, on the processor that it is on.
#[cfg(target_os = "linux")]
pub fn stay_on_this_processor() {
    // SAFETY: these are the C library's signatures, and the safe one touches no memory.
    unsafe extern "C" {
        safe fn sched_getcpu() -> c_int;
        fn sched_setaffinity(thread: c_int, bytes: usize, mask: *const c_ulong) -> c_int;
    }
    let Ok(processor) = u32::try_from(sched_getcpu()) else { return };
    let mut mask: Vec<c_ulong> = vec![0; (processor / c_ulong::BITS) as usize];
    mask.push(1 << (processor % c_ulong::BITS));
    // SAFETY: the size is that of the mask.
    unsafe { sched_setaffinity(0, size_of_val(&mask[..]), mask.as_ptr()) };
}

/// Does nothing, since only Linux can do this.
#[cfg(not(target_os = "linux"))]
pub fn stay_on_this_processor() {}

/// Has the system kill the program of `command` if this thread ends first, as when every xtask is
/// killed.
#[cfg(target_os = "linux")]
pub fn end_with_us(command: &mut Command) {
    const PR_SET_PDEATHSIG: c_int = 1;
    // SAFETY: this is the C library's signature.
    unsafe extern "C" {
        fn prctl(option: c_int, ...) -> c_int;
    }
    // SAFETY: the hook makes one system call, which is safe after a fork and takes no pointer.
    unsafe {
        command.pre_exec(|| {
            prctl(PR_SET_PDEATHSIG, SIGKILL as c_ulong);
            Ok(())
        })
    };
}

/// Does nothing, since only Linux can do this.
#[cfg(not(target_os = "linux"))]
pub fn end_with_us(_: &mut Command) {}

/// Whether the file at `path` is marked as a program.
pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.mode() & 0o111 != 0)
}

/// The code that a shell would report.
pub fn exit_code(status: ExitStatus) -> i32 {
    status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or(0))
}

/// Our standard output, for a child. It closes when that is dropped.
pub fn give_away_stdout() -> Stdio {
    // SAFETY: the descriptor is open, and its one caller never prints to it.
    unsafe { Stdio::from_raw_fd(1) }
}

/// A running program that we can measure, and end with all that it starts.
pub struct Watched(Child);

impl Watched {
    /// Starts `command`.
    pub fn spawn(command: &mut Command) -> io::Result<Watched> {
        detach(command);
        command.spawn().map(Watched)
    }

    /// Waits for its end.
    pub fn wait(&self) -> io::Result<Reaped> {
        let mut status = 0;
        let mut usage = Usage::default();
        // SAFETY: `Usage` starts as the C library expects, and is large enough.
        while unsafe { wait4(self.id() as c_int, &mut status, 0, &mut usage) } == -1 {
            let error = io::Error::last_os_error();
            if error.kind() != io::ErrorKind::Interrupted {
                return Err(error);
            }
        }
        // On macOS the microseconds are an `int`, and padding follows.
        let time = |[seconds, micros]: [c_long; 2]| {
            Duration::from_secs(seconds as u64) + Duration::from_micros(u64::from(micros as u32))
        };
        Ok(Reaped {
            status: ExitStatus::from_raw(status),
            peak_bytes: Some(usage.max_rss as u64 * RSS_UNIT),
            cpu_time: Some(usage.times.map(time).iter().sum()),
        })
    }

    /// Waits for its end, and collects what it has printed to pipes.
    pub fn output(self) -> io::Result<Output> {
        self.0.wait_with_output()
    }

    /// The resident bytes right now. Only Linux tells.
    pub fn memory(&self) -> Option<u64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.id())).ok()?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
        Some(line.trim_end_matches("kB").trim().parse::<u64>().ok()? * 1024)
    }

    /// Ends it and all that it has started.
    pub fn kill(&self) {
        kill_group(self.id());
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.0.id()
    }
}

/// Ends the process group of `leader`.
pub fn kill_group(leader: u32) {
    kill(-(leader as c_int), SIGKILL);
}

/// The signal that has asked us to stop, or 0.
static CAUGHT: AtomicI32 = AtomicI32::new(0);

/// From now on, Ctrl-C, a hang-up and requests to stop only make [`is_interrupted`] true.
pub fn catch_interrupts() {
    extern "C" fn note(signal: c_int) {
        CAUGHT.store(signal, Ordering::SeqCst);
    }
    for caught in [SIGHUP, SIGINT, SIGTERM] {
        // SAFETY: the handler only stores to an atomic.
        unsafe {
            // `nohup` has asked us to ignore a hang-up.
            if signal(caught, note as *const () as usize) == SIG_IGN && caught == SIGHUP {
                signal(caught, SIG_IGN);
            }
        }
    }
}

/// Whether the user has asked xtask to stop.
pub fn is_interrupted() -> bool {
    CAUGHT.load(Ordering::SeqCst) != 0
}

/// Dies of the signal that was caught, so that a shell's loop stops too.
pub fn yield_to_interrupt() {
    let caught = CAUGHT.load(Ordering::SeqCst);
    // SAFETY: the default action is always allowed.
    unsafe { signal(caught, SIG_DFL) };
    kill(std::process::id() as c_int, caught);
}

/// Whether `parent`, which started this process, has ended.
pub fn is_orphan(parent: u32) -> bool {
    parent_id() != parent
}

/// Locks `folder` until the file is dropped or the process ends.
pub fn lock(folder: &Path, if_locked: IfLocked) -> io::Result<File> {
    let waits = if_locked == IfLocked::Wait;
    let file = File::open(folder)?;
    match flock(file.as_raw_fd(), if waits { LOCK_EX } else { LOCK_EX | LOCK_NB }) {
        0 => Ok(file),
        // Some network file systems have no locks. Working without is the lesser evil.
        _ if waits => Ok(file),
        _ => Err(io::Error::last_os_error()),
    }
}
