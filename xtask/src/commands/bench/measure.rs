//! Times and weighs programs on one input.

use crate::error::{Context, Result, fail};
use crate::files::{self, Scratch};
use crate::judging::{Fault, report};
use crate::os;
use crate::process::{self, Limits, Program};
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
    pub stack_bytes: u64,
    pub scratch: &'a Scratch,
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
    pub fn peak_memory(&self, program: &Path) -> Result<Option<u64>> {
        let limits = Limits { stack_bytes: self.stack_bytes, ..Limits::GENEROUS };
        let mut peaks = Vec::new();
        for _ in 0..WEIGHINGS {
            let run =
                self.feeding(|stdin| Program::new(program).run(stdin, limits, self.scratch))?;
            if let Some(Fault { verdict, details }) = Fault::of(&run, limits) {
                let said = report::ending(&run.stderr);
                return fail(
                    format!("{verdict} on the generated input: {details}\n{said}").trim_end(),
                );
            }
            peaks.push(run.peak_bytes);
        }
        Ok(median(peaks))
    }

    /// From before the start of the process to after its end. The output goes to
    /// a new file, as on a judge. Our own work would flatter the ratio, so all
    /// that can be is done beforehand.
    fn time(&self, program: &Path) -> Result<f64> {
        let output = self.scratch.file("output");
        let _ = std::fs::remove_file(&output);
        self.feeding(|stdin| {
            let mut command = process::command(program);
            command
                .env_clear()
                .stdin(stdin)
                .stdout(files::create(&output)?)
                .stderr(files::create(&self.scratch.file("errors"))?);
            let start = Instant::now();
            let status = os::with_stack(self.stack_bytes, || command.status())
                .context("cannot run the program")?;
            let seconds = start.elapsed().as_secs_f64();
            if status.success() {
                Ok(seconds)
            } else {
                fail(format_args!("a timed run failed ({status})"))
            }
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
