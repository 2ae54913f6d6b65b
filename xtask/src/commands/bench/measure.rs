//! Times and weighs programs on one input.

use crate::error::{Context, Result, fail};
use crate::files::{self, Scratch};
use crate::judging::submission;
use crate::process::{self, Limits};
use crate::project::toolchain;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

/// A race goes on for this long, and for at least `MIN_ROUNDS`.
const RACE: Duration = Duration::from_millis(700);
const MIN_ROUNDS: usize = 7;
const WEIGHINGS: usize = 5;

#[derive(Clone, Copy)]
pub enum Feed {
    File,
    Pipe,
}

impl Feed {
    pub fn name(self) -> &'static str {
        match self {
            Feed::File => "file",
            Feed::Pipe => "pipe",
        }
    }
}

pub struct Input<'a> {
    pub path: &'a Path,
    pub feed: Feed,
}

/// Medians over the rounds, in seconds.
pub struct Times {
    pub floor: f64,
    pub program: f64,
    /// Taken within each round, so that the machine's moods cancel out.
    pub ratio: f64,
}

impl Input<'_> {
    /// Runs the two in alternation, taking turns to go first.
    pub fn race(&self, floor: &Path, program: &Path) -> Result<Times> {
        let (start, mut rounds) = (Instant::now(), Vec::new());
        while rounds.len() < MIN_ROUNDS || start.elapsed() < RACE {
            let mut round = [0.0; 2];
            for runner in [rounds.len() % 2, 1 - rounds.len() % 2] {
                round[runner] = self.time([floor, program][runner])?;
            }
            rounds.push(round);
        }
        let median_of = |figure: fn(&[f64; 2]) -> f64| median(rounds.iter().map(figure).collect());
        Ok(Times {
            floor: median_of(|r| r[0]),
            program: median_of(|r| r[1]),
            ratio: median_of(|r| r[1] / r[0]),
        })
    }

    /// The median peak in bytes. This runs under limits, so it can go first to
    /// show that `race` will end.
    pub fn peak_memory(&self, program: &Path, scratch: &Scratch) -> Result<Option<u64>> {
        let mut peaks = Vec::new();
        for _ in 0..WEIGHINGS {
            let run =
                self.feeding(|stdin| process::run(program, &[], stdin, Limits::GENEROUS, scratch))?;
            if let Some(fault) = submission::abnormal_end(&run, Limits::GENEROUS) {
                return fail(format_args!(
                    "{} on the generated input: {}",
                    fault.verdict, fault.details
                ));
            }
            peaks.push(run.memory);
        }
        Ok(median(peaks))
    }

    /// From before the start of the process to after its end.
    fn time(&self, program: &Path) -> Result<f64> {
        self.feeding(|stdin| {
            let mut command = process::command(program);
            command.stdin(stdin).stdout(Stdio::null()).stderr(Stdio::null());
            let start = Instant::now();
            toolchain::stdout_of(&mut command)?;
            Ok(start.elapsed().as_secs_f64())
        })
    }

    fn feeding<T>(&self, run: impl FnOnce(Stdio) -> Result<T>) -> Result<T> {
        let mut file = files::open(self.path)?;
        let Feed::Pipe = self.feed else { return run(file.into()) };
        let (reader, mut writer) = io::pipe().context("cannot make a pipe")?;
        thread::scope(|scope| {
            // `io::copy` may splice, which is not how a judge writes.
            scope.spawn(move || {
                let mut piece = vec![0; 64 << 10];
                while let Ok(len @ 1..) = file.read(&mut piece)
                    && writer.write_all(&piece[..len]).is_ok()
                {}
            });
            run(reader.into())
        })
    }
}

fn median<T: Copy + PartialOrd>(mut values: Vec<T>) -> T {
    values.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
    values[values.len() / 2]
}
