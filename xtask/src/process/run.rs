//! What a run of a program may use, and what came of it.

use std::time::Duration;

/// What judges mean by 1 MB.
pub const MEGABYTE: u64 = 1 << 20;

/// The most that a program may print on one stream, unless its [`Limits`] allow more.
pub const OUTPUT_LIMIT: u64 = 64 * MEGABYTE;

/// What a program may use before it is stopped.
#[derive(Clone, Copy)]
pub struct Limits {
    /// By the clock, so that sleeping counts.
    pub time: Duration,
    pub memory_bytes: u64,
    pub stack_bytes: u64,
    /// For standard output, or the output file.
    pub output_bytes: u64,
}

impl Limits {
    /// The limits for a program that is measured or trusted, not judged.
    pub const GENEROUS: Limits = Limits {
        time: Duration::from_secs(20),
        memory_bytes: 4096 * MEGABYTE,
        stack_bytes: 1024 * MEGABYTE,
        output_bytes: OUTPUT_LIMIT,
    };

    /// These limits for a build with checks, or without optimisation.
    pub fn for_slow_build(self) -> Limits {
        Limits { time: self.time * 10, ..self }
    }
}

/// How a run has ended.
#[derive(Clone, Debug, PartialEq)]
pub enum End {
    Exit(i32),
    /// With the signal in words.
    Killed(String),
    OutOfTime,
    OutOfMemory,
    /// It printed more than this many bytes.
    Flood(u64),
}

/// What one run of a program has used and printed.
pub struct Run {
    pub end: End,
    pub time: Duration,
    /// These two are known only where the platform tells.
    pub cpu_time: Option<Duration>,
    pub peak_bytes: Option<u64>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Run {
    /// Whether Rust's runtime has reported a stack overflow.
    pub fn has_overflowed_its_stack(&self) -> bool {
        String::from_utf8_lossy(&self.stderr).contains("overflowed its stack")
    }

    /// Adds `stderr`, and corrects the end for a failed allocation or for too much output.
    /// `flood` is the limit that a stream passed, if one did.
    pub(super) fn with_streams(mut self, flood: Option<u64>, stderr: Vec<u8>) -> Run {
        let has_crashed =
            matches!(self.end, End::Killed(_) | End::Exit(_)) && self.end != End::Exit(0);
        if let Some(limit) = flood {
            self.end = End::Flood(limit);
        } else if has_crashed && String::from_utf8_lossy(&stderr).contains("memory allocation of ")
        {
            self.end = End::OutOfMemory;
        }
        Run { stderr, ..self }
    }
}
