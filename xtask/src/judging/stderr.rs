//! Reads what a Rust program leaves on standard error: a panic, a failed read, and its own prints.

use super::quote;
use crate::project::Problem;
use std::fmt::{self, Display};
use std::iter;
use std::path::Path;

/// In a build for diagnosis, common-io adds this line and a backtrace to the error of a read.
const FAILED_READ: &str = "\nthe read failed at:";
/// The line before the backtrace of a panic.
const BACKTRACE: &str = "\nstack backtrace:";

/// Where the user's code is, which the places in a backtrace are compared with.
#[derive(Clone, Copy)]
pub struct UsersCode<'a> {
    /// The workspace's folder. Places are shown from there.
    workspace: &'a Path,
    /// The file or the folder of the solution itself. The rest are libraries.
    solution: &'a Path,
}

/// A panic of the solution.
#[derive(Clone)]
pub struct Panic {
    /// The first line of its message.
    pub cause: String,
    /// `FILE:LINE`, in the user's own code if a backtrace leads there.
    pub place: String,
    /// If that is in one of the user's libraries, the `FILE:LINE` of the solution that called it.
    pub caller: Option<String>,
    /// Only a build with overflow checks or debug assertions panics so. The judge's does not.
    pub needs_checks: bool,
}

impl Panic {
    /// The first panic in `stderr`.
    pub fn find(stderr: &[u8], code: UsersCode) -> Option<Panic> {
        let stderr = String::from_utf8_lossy(stderr);
        let (_, rest) = stderr.split_once(" panicked at ")?;
        let (first_line, below) = rest.split_once('\n').unwrap_or((rest, ""));
        // Before Rust 1.73 the cause came first, in quotes.
        let old_form = first_line.strip_prefix('\'').and_then(|rest| rest.rsplit_once("', "));
        let new_form = (below.lines().next().unwrap_or_default(), first_line.trim_end_matches(':'));
        let (cause, place) = old_form.unwrap_or(new_form);

        let places = || iter::once(place).chain(frames(below));
        let own_place = places().find_map(|place| code.place_in(code.workspace, place));
        let solutions_place = places().find_map(|place| code.place_in(code.solution, place));
        // The message of `read().unwrap()` quotes the error, with any backtrace in it.
        let cause = cause.split(&FAILED_READ.replace('\n', "\\n")).next().unwrap_or(cause);
        Some(Panic {
            cause: cause.into(),
            caller: solutions_place.filter(|caller| Some(caller) != own_place.as_ref()),
            place: own_place.unwrap_or(place.into()),
            needs_checks: false,
        })
    }

    /// Whether it is from arithmetic that overflows.
    pub fn is_overflow(&self) -> bool {
        self.cause.ends_with(" with overflow")
    }
}

impl Display for Panic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} at {}", quote::shortened(&self.cause), self.place)?;
        match &self.caller {
            Some(caller) => write!(f, ", called from {caller}"),
            None => Ok(()),
        }
    }
}

/// The `FILE:LINE` of the user's code whose read has failed, if `stderr` shows one.
pub fn failed_read(stderr: &[u8], code: UsersCode) -> Option<String> {
    let stderr = String::from_utf8_lossy(stderr);
    let (_, backtrace) = stderr.split_once(FAILED_READ)?;
    let mut callers = frames(backtrace).filter(|frame| !is_in_std_or_common_io(frame));
    callers.find_map(|frame| code.place_in(code.workspace, frame))
}

/// What a program has printed itself, before any panic, stack overflow or backtrace.
pub fn own_prints(stderr: &[u8]) -> Vec<u8> {
    let is_own = |line: &&[u8]| {
        !line.starts_with(b"thread '") && !line.starts_with(FAILED_READ.trim().as_bytes())
    };
    let lines: Vec<&[u8]> =
        stderr.split_inclusive(|&byte| byte == b'\n').take_while(is_own).collect();
    lines.concat().trim_ascii_end().into()
}

/// `stderr` with each frame of a backtrace on one line, and without those of std and common-io.
pub fn with_short_backtraces(stderr: &[u8]) -> Vec<u8> {
    let stderr = String::from_utf8_lossy(stderr);
    let start = [BACKTRACE, FAILED_READ].iter().filter_map(|title| stderr.find(title)).min();
    let (before, backtraces) = stderr.split_at(start.unwrap_or(stderr.len()));

    let mut text = before.to_string();
    let mut function = "";
    for line in backtraces.lines() {
        let is_numbered = |(number, _): (&str, &str)| number.trim().parse::<u32>().is_ok();
        if line.split_once(": ").is_some_and(is_numbered) {
            function = line;
        } else if let Some(place) = frames(line).next() {
            if !is_in_std_or_common_io(place) {
                text += &format!("{function} at {place}\n");
            }
        } else {
            text += &format!("{line}\n");
        }
    }
    text.into()
}

fn is_in_std_or_common_io(place: &str) -> bool {
    let place = place.replace('\\', "/");
    // Std's places are under `rustlib` if its source is installed.
    ["/rustc/", "/rust/deps/"].iter().any(|folder| place.starts_with(folder))
        || ["/rustlib/src/", "common-io/src/"].iter().any(|folder| place.contains(folder))
}

/// The places in a backtrace, innermost first.
fn frames(backtrace: &str) -> impl Iterator<Item = &str> {
    backtrace.lines().filter_map(|line| line.trim_start().strip_prefix("at "))
}

impl<'a> UsersCode<'a> {
    /// The code of `problem`, and of its workspace.
    pub fn of(problem: Problem<'a>) -> Self {
        UsersCode { workspace: &problem.workspace.root, solution: problem.source() }
    }

    /// `FILE:LINE` for a `place` such as `src/main.rs:8:5`, if that file is in this `part` of the
    /// workspace.
    fn place_in(self, part: &Path, place: &str) -> Option<String> {
        let (stem, numbers) = place.rsplit_once(".rs:")?;
        let line = numbers.split(':').next()?;
        // A backtrace shortens the paths below the current folder.
        let file = match stem.strip_prefix("./") {
            Some(stem) => std::env::current_dir().ok()?.join(format!("{stem}.rs")),
            None => self.workspace.join(format!("{stem}.rs")),
        };
        let shown = file.strip_prefix(self.workspace).ok()?.display();
        (file.starts_with(part) && file.is_file()).then(|| format!("{shown}:{line}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn code() -> UsersCode<'static> {
        UsersCode {
            workspace: Path::new(env!("CARGO_MANIFEST_DIR")),
            solution: Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src/main.rs")),
        }
    }

    #[test]
    fn a_panic_is_placed_in_the_users_own_file() {
        for stderr in [
            "debug\nthread 'main' panicked at src/main.rs:8:\nno\n",
            "thread 'main' panicked at 'no', src/main.rs:8:5\n",
            "thread 'main' panicked at /rustc/a.rs:1:2:\nno\n  0: f\n   at /rustc/b.rs:3:4\n  1: g\n   at ./src/main.rs:8:5\n",
        ] {
            assert_eq!(
                Panic::find(stderr.as_bytes(), code()).unwrap().to_string(),
                "no at src/main.rs:8"
            );
        }
        assert!(Panic::find(b"all is well", code()).is_none());
    }

    #[test]
    fn a_panic_in_a_library_names_its_caller_and_only_the_users_frames() {
        let start = "1: mine\nthread 'main' panicked at src/graph.rs:5:1:\nno\nstack backtrace:\n";
        let frames = [
            "   0: panic\n      at /rustc/1f/library/core/src/panicking.rs:3:4\n",
            "   1: find\n      at ./src/graph.rs:5:1\n",
            "   2: answer\n      at ./src/main.rs:8:5\n",
            "   3: run\n      at ./common-io/src/program/mod.rs:9:1\n",
            "   4: start\n",
        ];
        let stderr = [start, &frames.concat()].concat();
        let panic = Panic::find(stderr.as_bytes(), code()).unwrap();
        assert_eq!(panic.to_string(), "no at src/graph.rs:5, called from src/main.rs:8");
        assert_eq!(
            String::from_utf8(with_short_backtraces(stderr.as_bytes())).unwrap(),
            format!("{start}   1: find at ./src/graph.rs:5:1\n   2: answer at ./src/main.rs:8:5\n")
        );
    }
}
