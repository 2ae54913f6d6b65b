//! Measures the time and the memory of programs on one input. A solution is timed in a *race*
//! against the *floor*, a program that only reads the input.

use crate::error::{Context, Result, fail};
use crate::files::{self, Scratch};
use crate::judging::{Fault, Launch, Launcher, quote};
use crate::process::{self, Limits, Program};
use std::fs::File;
use std::io::{PipeWriter, Read, Write};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

/// A race goes on for this long, and for at least `MIN_ROUNDS`.
const RACE: Duration = Duration::from_millis(700);
const MIN_ROUNDS: usize = 7;
const MEMORY_ROUNDS: usize = 5;

/// How a program gets its input.
#[derive(Clone, Copy)]
pub enum Feed {
    File,
    Pipe,
}

impl Feed {
    /// What the table calls it.
    pub fn name(self) -> &'static str {
        match self {
            Feed::File => "file",
            Feed::Pipe => "pipe",
        }
    }
}

/// A program to measure, with the way to start it.
pub struct Runner<'a> {
    pub program: Program,
    pub launcher: &'a Launcher,
}

/// One input, and all else that is the same for the programs that run on it.
pub struct Input<'a> {
    pub path: &'a Path,
    pub feed: Feed,
    pub stack_bytes: u64,
    pub scratch: &'a Scratch,
}

/// The medians over the rounds of a race, in seconds.
pub struct Times {
    pub floor: f64,
    pub solution: f64,
    /// It is taken within each round, so that changes in the machine's speed cancel out.
    pub ratio: f64,
}

impl Input<'_> {
    /// Runs the two programs in alternation. They take turns to go first.
    pub fn race(&self, floor: &Runner, solution: &Runner) -> Result<Times> {
        let start = Instant::now();
        let mut floor_times = Vec::new();
        let mut solution_times = Vec::new();
        while floor_times.len() < MIN_ROUNDS || start.elapsed() < RACE {
            if floor_times.len().is_multiple_of(2) {
                floor_times.push(self.time(floor)?);
                solution_times.push(self.time(solution)?);
            } else {
                solution_times.push(self.time(solution)?);
                floor_times.push(self.time(floor)?);
            }
        }
        let ratios = solution_times.iter().zip(&floor_times).map(|(ours, floor)| ours / floor);
        Ok(Times {
            ratio: median(ratios.collect()),
            floor: median(floor_times),
            solution: median(solution_times),
        })
    }

    /// The median peak of memory, in bytes. This runs under limits, so it can go first to show
    /// that a race will end.
    pub fn peak_memory(&self, runner: &Runner) -> Result<Option<u64>> {
        let limits = Limits { stack_bytes: self.stack_bytes, ..Limits::GENEROUS };
        let mut peaks = Vec::new();
        for _ in 0..MEMORY_ROUNDS {
            let run = self.with_launch(runner, |launch| launch.run(limits, self.scratch))?;
            if let Some(Fault { verdict, details }) = Fault::of(&run, limits) {
                let said = quote::ending(&run.stderr);
                return fail(
                    format!("{verdict} on the generated input: {details}\n{said}").trim_end(),
                );
            }
            peaks.push(run.peak_bytes);
        }
        Ok(median(peaks))
    }

    /// The seconds from before the start of the process to after its end. The output goes to a
    /// new file, as on a judge. Our own work would flatter the ratio, so it is done beforehand.
    fn time(&self, runner: &Runner) -> Result<f64> {
        let output = self.scratch.file("output");
        let _ = std::fs::remove_file(&output);
        let stdout = files::create(&output)?;
        let stderr = files::create(&self.scratch.file("errors"))?;
        self.with_launch(runner, |launch| {
            let mut start = Instant::now();
            let mut child = launch.start(self.stack_bytes, |command| {
                command.env_clear().envs(runner.program.variables.iter().copied());
                command.stdout(stdout).stderr(stderr);
                start = Instant::now();
            })?;
            let status = child.wait().context("cannot wait for the program")?;
            let seconds = start.elapsed().as_secs_f64();
            if status.success() {
                Ok(seconds)
            } else {
                fail(format_args!("a timed run failed ({status})"))
            }
        })
    }

    /// Gives `run` the program with its input in place, and feeds its pipe meanwhile.
    fn with_launch<T>(&self, runner: &Runner, run: impl FnOnce(Launch) -> Result<T>) -> Result<T> {
        let mut launch = runner.launcher.prepare(&runner.program, Some(self.path), self.scratch)?;
        let Feed::Pipe = self.feed else { return run(launch) };
        let file = files::open(self.path)?;
        let (reader, writer) = process::pipe()?;
        launch.stdin = reader.into();
        thread::scope(|scope| {
            scope.spawn(|| pour(file, writer));
            run(launch)
        })
    }
}

/// Copies `file` into `pipe`. `io::copy` may splice, which is not how a judge writes.
fn pour(mut file: File, mut pipe: PipeWriter) {
    let mut piece = vec![0; 64 << 10];
    while let Ok(len @ 1..) = file.read(&mut piece) {
        if pipe.write_all(&piece[..len]).is_err() {
            return;
        }
    }
}

fn median<T: Copy + PartialOrd>(mut values: Vec<T>) -> T {
    values.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
    values[values.len() / 2]
}
