//! The system calls for Windows. Each program runs in a job object, which measures it and all
//! that it starts, and ends them all when xtask ends. The linker sets the stack.

#![allow(unsafe_code)]

use super::{IfLocked, Reaped};
use std::ffi::c_void;
use std::fs::File;
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle, RawHandle};
use std::os::windows::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::ptr::null;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
const ERROR_SHARING_VIOLATION: i32 = 32;
const THREAD_RESUME_AND_QUERY: u32 = 0x2 | 0x40;
const CREATE_SUSPENDED: u32 = 4;
const INFINITE: u32 = u32::MAX;
const HANDLE_FLAG_INHERIT: u32 = 1;
const STATUS_CONTROL_C_EXIT: u32 = 0xC000_013A;
const JOB_OBJECT_BASIC_ACCOUNTING_INFORMATION: u32 = 1;
const JOB_OBJECT_EXTENDED_LIMIT_INFORMATION: u32 = 9;
/// Without this, a crash could wait for someone to close a dialog box.
const JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION: u32 = 0x400;
const JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE: u32 = 0x2000;

/// A `JOBOBJECT_EXTENDED_LIMIT_INFORMATION`.
#[repr(C)]
#[derive(Default)]
struct JobLimits {
    basic: BasicLimits,
    io_counters: [u64; 6],
    memory_limits: [usize; 2],
    peak_process_memory: usize,
    peak_job_memory: usize,
}

/// A `JOBOBJECT_BASIC_LIMIT_INFORMATION`.
#[repr(C)]
#[derive(Default)]
struct BasicLimits {
    time_limits: [i64; 2],
    flags: u32,
    working_set_limits: [usize; 2],
    process_limit: u32,
    affinity: usize,
    classes: [u32; 2],
}

/// A `JOBOBJECT_BASIC_ACCOUNTING_INFORMATION`. Times are in units of 100 ns.
#[repr(C)]
#[derive(Default)]
struct JobAccounting {
    user_time: u64,
    kernel_time: u64,
    rest: [u64; 4],
}

/// A `PROCESS_MEMORY_COUNTERS`.
#[repr(C)]
#[derive(Default)]
struct MemoryCounters {
    size_and_faults: [u32; 2],
    peak_working_set: usize,
    rest: [usize; 7],
}

// SAFETY: these are the system's signatures. The safe ones check their handle, and
// write only through references.
#[link(name = "kernel32")]
unsafe extern "system" {
    fn CreateJobObjectW(attributes: *const c_void, name: *const u16) -> RawHandle;
    fn SetInformationJobObject(job: RawHandle, class: u32, data: &JobLimits, size: u32) -> i32;
    fn QueryInformationJobObject(
        job: RawHandle,
        class: u32,
        data: *mut c_void,
        size: u32,
        used: Option<&mut u32>,
    ) -> i32;
    fn K32GetProcessMemoryInfo(process: RawHandle, data: &mut MemoryCounters, size: u32) -> i32;
    safe fn AssignProcessToJobObject(job: RawHandle, process: RawHandle) -> i32;
    safe fn TerminateJobObject(job: RawHandle, code: u32) -> i32;
    safe fn WaitForSingleObject(process: RawHandle, milliseconds: u32) -> u32;
    safe fn GetExitCodeProcess(process: RawHandle, code: &mut u32) -> i32;
    safe fn ResumeThread(thread: RawHandle) -> u32;
    safe fn GetThreadTimes(
        thread: RawHandle,
        start: &mut u64,
        end: &mut u64,
        kernel: &mut u64,
        user: &mut u64,
    ) -> i32;
    safe fn SetHandleInformation(handle: RawHandle, mask: u32, flags: u32) -> i32;
    safe fn SetConsoleCtrlHandler(handler: extern "system" fn(u32) -> i32, adds: i32) -> i32;
}

// SAFETY: this is the system's signature. Std does not tell us a child's thread.
#[link(name = "ntdll")]
unsafe extern "system" {
    safe fn NtGetNextThread(
        process: RawHandle,
        previous: usize,
        access: u32,
        attributes: u32,
        flags: u32,
        thread: &mut RawHandle,
    ) -> i32;
}

/// Does nothing, since a job takes the place of a process group.
pub fn detach(_: &mut Command) {}

/// The largest stack that we can give a program as it starts, which is none.
pub fn max_stack_bytes() -> u64 {
    0
}

/// Does nothing, since the linker has set the stack.
pub fn set_stack(_: &mut Command, _bytes: u64) {}

/// Just calls `spawn`, since the linker has set the stack.
pub fn with_stack<T>(_bytes: u64, spawn: impl FnOnce() -> T) -> T {
    spawn()
}

/// Does nothing on Windows.
pub fn stay_on_this_processor() {}

/// Does nothing, since its job already ends a program when we end.
pub fn end_with_us(_: &mut Command) {}

/// Windows does not mark programs, so any file may be one.
pub fn is_executable(_: &Path) -> bool {
    true
}

/// The code that a shell would report.
pub fn exit_code(status: ExitStatus) -> i32 {
    status.code().unwrap_or(1)
}

/// Our standard output, for a child. It closes when that is dropped.
pub fn give_away_stdout() -> Stdio {
    let handle = io::stdout().as_raw_handle();
    // The child would otherwise inherit a second copy, and never close that.
    SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0);
    // SAFETY: the handle is open, and its one caller never prints to it.
    unsafe { Stdio::from_raw_handle(handle) }
}

/// A running program that we can measure, and end with all that it starts.
pub struct Watched {
    child: Child,
    job: OwnedHandle,
    main_thread: OwnedHandle,
    /// The highest readings so far: bytes, and units of 100 ns.
    peak_bytes: AtomicU64,
    cpu_ticks: AtomicU64,
}

impl Watched {
    /// Starts `command`.
    pub fn spawn(command: &mut Command) -> io::Result<Watched> {
        let job = new_job()?;
        // It may start nothing before it is in the job.
        let mut child = command.creation_flags(CREATE_SUSPENDED).spawn()?;
        let main_thread =
            start_in(&job, child.as_raw_handle()).inspect_err(|_| drop(child.kill()))?;
        Ok(Watched { child, job, main_thread, peak_bytes: 0.into(), cpu_ticks: 0.into() })
    }

    /// Waits for its end.
    pub fn wait(&self) -> io::Result<Reaped> {
        let process = self.child.as_raw_handle();
        let mut code = 0;
        if WaitForSingleObject(process, INFINITE) != 0
            || GetExitCodeProcess(process, &mut code) == 0
        {
            return Err(io::Error::last_os_error());
        }
        let peak_bytes = self.memory();
        let cpu_time = Duration::from_nanos(100 * self.cpu_ticks.load(Ordering::Relaxed));
        Ok(Reaped { status: ExitStatus::from_raw(code), peak_bytes, cpu_time: Some(cpu_time) })
    }

    /// Waits for its end, and collects what it has printed to pipes.
    pub fn output(self) -> io::Result<Output> {
        self.child.wait_with_output()
    }

    /// The peak so far. Wine's jobs count nothing, and it forgets a process that has
    /// ended. So the process and its main thread are asked too, and the highest readings are kept.
    pub fn memory(&self) -> Option<u64> {
        let limits: JobLimits = self.query(JOB_OBJECT_EXTENDED_LIMIT_INFORMATION);
        let accounting: JobAccounting = self.query(JOB_OBJECT_BASIC_ACCOUNTING_INFORMATION);
        let process = self.child.as_raw_handle();
        let mut counters = MemoryCounters::default();
        let mut kernel = 0;
        let mut user = 0;
        GetThreadTimes(self.main_thread.as_raw_handle(), &mut 0, &mut 0, &mut kernel, &mut user);
        // SAFETY: the size is that of `counters`.
        unsafe {
            K32GetProcessMemoryInfo(process, &mut counters, size_of::<MemoryCounters>() as u32)
        };

        let ticks = (kernel + user).max(accounting.kernel_time + accounting.user_time);
        self.cpu_ticks.fetch_max(ticks, Ordering::Relaxed);
        let bytes = limits.peak_job_memory.max(counters.peak_working_set) as u64;
        let peak = self.peak_bytes.fetch_max(bytes, Ordering::Relaxed).max(bytes);
        (peak > 0).then_some(peak)
    }

    /// Asks the job for one `class` of figures. `T` is the structure of plain numbers for that.
    fn query<T: Default>(&self, class: u32) -> T {
        let mut data = T::default();
        // SAFETY: the size is that of `data`, for which any bytes are valid.
        unsafe {
            QueryInformationJobObject(
                self.job.as_raw_handle(),
                class,
                (&raw mut data).cast(),
                size_of::<T>() as u32,
                None,
            )
        };
        data
    }

    /// Ends it and all that it has started.
    pub fn kill(&self) {
        TerminateJobObject(self.job.as_raw_handle(), 1);
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }
}

/// Puts a suspended process into `job`, and lets its one thread run.
fn start_in(job: &OwnedHandle, process: RawHandle) -> io::Result<OwnedHandle> {
    let mut thread = std::ptr::null_mut();
    if AssignProcessToJobObject(job.as_raw_handle(), process) == 0
        || NtGetNextThread(process, 0, THREAD_RESUME_AND_QUERY, 0, 0, &mut thread) < 0
        || ResumeThread(thread) == u32::MAX
    {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the handle is new, so we own it.
    Ok(unsafe { OwnedHandle::from_raw_handle(thread) })
}

/// A job that ends its processes when it is closed.
fn new_job() -> io::Result<OwnedHandle> {
    // SAFETY: null stands for the defaults.
    let handle = unsafe { CreateJobObjectW(null(), null()) };
    if handle.is_null() {
        return Err(io::Error::last_os_error());
    }
    let mut limits = JobLimits::default();
    limits.basic.flags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    // SAFETY: the size is that of `limits`, and the handle is new, so we own it.
    unsafe {
        SetInformationJobObject(
            handle,
            JOB_OBJECT_EXTENDED_LIMIT_INFORMATION,
            &limits,
            size_of::<JobLimits>() as u32,
        );
        Ok(OwnedHandle::from_raw_handle(handle))
    }
}

/// Does nothing, since closing a job ends all that is in it.
pub fn kill_group(_leader: u32) {}

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on, Ctrl-C only makes [`is_interrupted`] true.
pub fn catch_interrupts() {
    extern "system" fn note(_event: u32) -> i32 {
        IS_INTERRUPTED.store(true, Ordering::SeqCst);
        1
    }
    SetConsoleCtrlHandler(note, 1);
}

/// Whether the user has asked xtask to stop.
pub fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Ordering::SeqCst)
}

/// Exits as a program does that Ctrl-C has ended.
pub fn yield_to_interrupt() {
    std::process::exit(STATUS_CONTROL_C_EXIT as i32);
}

/// Whether `parent` has ended. It never has: a supervisor is in a job of xtask's, and ends with it.
pub fn is_orphan(_parent: u32) -> bool {
    false
}

/// Locks `folder` until the file is dropped or the process ends.
pub fn lock(folder: &Path, if_locked: IfLocked) -> io::Result<File> {
    let waits = if_locked == IfLocked::Wait;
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
