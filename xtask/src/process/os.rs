//! What std cannot do portably: peak memory, and stopping a program together
//! with its children. All of xtask's Unix calls and `unsafe` are here.

pub use platform::{Watched, detach};

#[cfg(unix)]
#[allow(unsafe_code)]
mod platform {
    use std::ffi::{c_int, c_long};
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Command, ExitStatus};
    use std::{fs, io};

    const WNOHANG: c_int = 1;
    const SIGKILL: c_int = 9;
    /// Where `ru_maxrss` is in a `struct rusage`, counted in longs.
    const MAX_RSS: usize = 4;
    const RSS_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };

    // SAFETY: these are the C library's signatures. `kill` touches no memory.
    unsafe extern "C" {
        fn wait4(pid: c_int, status: *mut c_int, options: c_int, usage: *mut c_long) -> c_int;
        safe fn kill(pid: c_int, signal: c_int) -> c_int;
    }

    /// Gives `command` a process group of its own.
    pub fn detach(command: &mut Command) {
        command.process_group(0);
    }

    pub struct Watched(c_int);

    impl Watched {
        pub fn spawn(command: &mut Command) -> io::Result<Watched> {
            detach(command);
            // A hook makes std fork. Otherwise the child starts out in our
            // address space, and all of that counts towards its peak.
            // SAFETY: the hook does nothing, so it is safe after a fork.
            unsafe { command.pre_exec(|| Ok(())) };
            Ok(Watched(command.spawn()?.id() as c_int))
        }

        /// The exit status and the peak resident bytes, once it has ended.
        pub fn try_reap(&mut self) -> io::Result<Option<(ExitStatus, Option<u64>)>> {
            let (mut status, mut usage) = (0, [0; 64]);
            // SAFETY: both pointers are to live locals, and `usage` is larger
            // than the 18 longs of a `struct rusage`.
            match unsafe { wait4(self.0, &mut status, WNOHANG, usage.as_mut_ptr()) } {
                0 => Ok(None),
                -1 => Err(io::Error::last_os_error()),
                _ => {
                    Ok(Some((ExitStatus::from_raw(status), Some(usage[MAX_RSS] as u64 * RSS_UNIT))))
                }
            }
        }

        /// The resident bytes right now. Only Linux tells.
        pub fn memory(&self) -> Option<u64> {
            let status = fs::read_to_string(format!("/proc/{}/status", self.0)).ok()?;
            let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
            Some(line.trim_end_matches("kB").trim().parse::<u64>().ok()? * 1024)
        }

        pub fn kill(&mut self) {
            kill(-self.0, SIGKILL);
        }
    }
}

#[cfg(not(unix))]
mod platform {
    use std::io;
    use std::process::{Child, Command, ExitStatus};

    pub fn detach(_: &mut Command) {}

    pub struct Watched(Child);

    impl Watched {
        pub fn spawn(command: &mut Command) -> io::Result<Watched> {
            command.spawn().map(Watched)
        }

        pub fn try_reap(&mut self) -> io::Result<Option<(ExitStatus, Option<u64>)>> {
            Ok(self.0.try_wait()?.map(|status| (status, None)))
        }

        pub fn memory(&self) -> Option<u64> {
            None
        }

        pub fn kill(&mut self) {
            // That fails only if it has ended already.
            let _ = self.0.kill();
        }
    }
}
