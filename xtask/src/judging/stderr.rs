//! Reads what a Rust program leaves on standard error: a panic, a failed read, and its own prints.

use super::quote;
use std::fmt::{self, Display};
use std::path::Path;

/// In a build for diagnosis, common-io adds this line and a backtrace to the error of a read.
const FAILED_READ: &str = "\nthe read failed at:";

/// A panic of the solution.
#[derive(Clone)]
pub struct Panic {
    /// The first line of its message.
    pub cause: String,
    /// `FILE:LINE`, in the user's own code if a backtrace leads there.
    pub place: String,
    /// Only a build with overflow checks or debug assertions panics so. The judge's does not.
    pub needs_checks: bool,
}

impl Panic {
    /// The first panic in `stderr`. `root` is the workspace's folder.
    pub fn find(stderr: &[u8], root: &Path) -> Option<Panic> {
        let stderr = String::from_utf8_lossy(stderr);
        let (_, rest) = stderr.split_once(" panicked at ")?;
        let (first_line, below) = rest.split_once('\n').unwrap_or((rest, ""));
        // Before Rust 1.73 the cause came first, in quotes.
        let old_form = first_line.strip_prefix('\'').and_then(|rest| rest.rsplit_once("', "));
        let new_form = (below.lines().next().unwrap_or_default(), first_line.trim_end_matches(':'));
        let (cause, place) = old_form.unwrap_or(new_form);

        let own_place =
            place_in(root, place).or_else(|| frames(below).find_map(|frame| place_in(root, frame)));
        // The message of `read().unwrap()` quotes the error, with any backtrace in it.
        let cause = cause.split(&FAILED_READ.replace('\n', "\\n")).next().unwrap_or(cause);
        Some(Panic {
            cause: cause.into(),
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
        write!(f, "{} at {}", quote::shortened(&self.cause), self.place)
    }
}

/// The `FILE:LINE` of the user's code whose read has failed, if `stderr` shows one.
pub fn failed_read(stderr: &[u8], root: &Path) -> Option<String> {
    let stderr = String::from_utf8_lossy(stderr);
    let (_, backtrace) = stderr.split_once(FAILED_READ)?;
    let mut callers =
        frames(backtrace).filter(|frame| !frame.replace('\\', "/").contains("common-io/src/"));
    callers.find_map(|frame| place_in(root, frame))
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

/// The places in a backtrace, innermost first.
fn frames(backtrace: &str) -> impl Iterator<Item = &str> {
    backtrace.lines().filter_map(|line| line.trim_start().strip_prefix("at "))
}

/// `FILE:LINE` for a `place` such as `src/main.rs:8:5`, if that file is in the workspace at `root`.
fn place_in(root: &Path, place: &str) -> Option<String> {
    let (stem, numbers) = place.rsplit_once(".rs:")?;
    let line = numbers.split(':').next()?;
    // A backtrace shortens the paths below the current folder.
    let file = match stem.strip_prefix("./") {
        Some(stem) => std::env::current_dir().ok()?.join(format!("{stem}.rs")),
        None => root.join(format!("{stem}.rs")),
    };
    let shown = file.strip_prefix(root).ok()?.display();
    file.is_file().then(|| format!("{shown}:{line}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_placed_in_the_users_own_file() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        for stderr in [
            "debug\nthread 'main' panicked at src/main.rs:8:\nno\n",
            "thread 'main' panicked at 'no', src/main.rs:8:5\n",
            "thread 'main' panicked at /rustc/a.rs:1:2:\nno\n  0: f\n   at /rustc/b.rs:3:4\n  1: g\n   at ./src/main.rs:8:5\n",
        ] {
            assert_eq!(
                Panic::find(stderr.as_bytes(), root).unwrap().to_string(),
                "no at src/main.rs:8"
            );
        }
        assert!(Panic::find(b"all is well", root).is_none());
    }
}
