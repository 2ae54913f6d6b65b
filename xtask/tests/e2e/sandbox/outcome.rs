//! Runs a program, and asserts on what came of it.

use std::io::Write;
use std::process::{Command, Stdio};

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    /// The standard output of a success.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    /// Likewise, without a warning.
    #[track_caller]
    pub fn quietly_ok(self) -> String {
        let mut warnings = self.stderr.lines().filter(|line| line.contains("warning"));
        // Without clippy, which the tests do not require, this one is due.
        let is_due =
            |line: &str| line.contains("Rust was not checked") && !is_installed("clippy-driver");
        assert!(warnings.all(is_due), "{}", self.stderr);
        self.ok()
    }

    /// Asserts that standard output holds each of `texts`.
    #[track_caller]
    pub fn says(&self, texts: &[&str]) -> &Self {
        for text in texts {
            assert!(self.stdout.contains(text), "no {text:?} in\n{}{}", self.stdout, self.stderr);
        }
        self
    }

    /// The verdicts in the rows of `judge`, as "AC first, WA second".
    pub fn verdicts(&self) -> String {
        let rows = self
            .stdout
            .lines()
            .filter(|row| !row.starts_with(' '))
            .map(|row| row.split_whitespace().collect::<Vec<_>>());
        let rows = rows.filter(|cells| cells.get(2) == Some(&"ms"));

        rows.map(|cells| format!("{} {}", cells[0], cells[5])).collect::<Vec<_>>().join(", ")
    }

    /// Asserts that `judge` has failed, and has added no error to its report.
    #[track_caller]
    pub fn is_not_accepted(&self) {
        assert!(self.code == Some(1) && !self.stderr.contains("xtask: "), "{self:#?}");
    }

    #[track_caller]
    pub fn fails(&self, code: i32, message: &str) {
        assert!(self.code == Some(code) && self.stderr.contains(message), "{message}\n{self:#?}");
    }
}

pub fn run(command: &mut Command, input: &[u8]) -> Outcome {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // A program may stop before it has read everything.
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    Outcome { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// Whether an optional tool is there. The tests need only Rust, but `.ci/run` installs every
/// such tool, so there a missing one fails the test.
pub fn is_installed(program: &str) -> bool {
    let output = Command::new(program).arg("--version").output();
    let is_installed = output.is_ok_and(|output| output.status.success());
    if !is_installed {
        assert!(std::env::var_os("CI").is_none(), "{program} is missing");
        // This passes by the capture of a test's output.
        let _ = writeln!(std::io::stderr(), "skipping a check, since {program} is missing");
    }
    is_installed
}

/// Whether something `holds` within a minute.
#[cfg(unix)]
pub fn eventually(holds: impl Fn() -> bool) -> bool {
    (0..6000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        holds()
    })
}

/// Whether the process with this `id` has ended. One that nobody has waited for has no command.
#[cfg(target_os = "linux")]
pub fn has_ended(id: &str) -> bool {
    std::fs::read(format!("/proc/{}/cmdline", id.trim())).unwrap_or_default().is_empty()
}
