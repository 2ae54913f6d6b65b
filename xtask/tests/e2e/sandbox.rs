//! Throwaway workspaces, and running things in them.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub fn project_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

#[derive(Debug, PartialEq)]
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

pub struct Sandbox {
    pub root: PathBuf,
}

impl Sandbox {
    /// Every path in it has a space and another script.
    pub fn new(name: &str) -> Sandbox {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("sand 箱").join(name);
        let _ = fs::remove_dir_all(&root);
        fs::create_dir_all(&root).unwrap();
        Sandbox { root }
    }

    /// A workspace of one binary, `app`.
    pub fn with_program(name: &str, metadata: &str, source: &str) -> Sandbox {
        let sandbox = Sandbox::new(name);
        sandbox.write("Cargo.toml", format!("{}[workspace]\n{metadata}", manifest("app", "2021")));
        sandbox.write("src/main.rs", source);
        sandbox
    }

    /// A copy of this project with just these members.
    pub fn with_members(name: &str, members: &[&str]) -> Sandbox {
        let sandbox = Sandbox::new(name);
        for entry in members.iter().chain(&["Cargo.lock"]) {
            copy(&project_root().join(entry), &sandbox.root.join(entry));
        }
        let manifest = fs::read_to_string(project_root().join("Cargo.toml")).unwrap();
        let (before, rest) = manifest.split_once("members = [").unwrap();
        sandbox.write(
            "Cargo.toml",
            format!("{before}members = {members:?}{}", rest.split_once(']').unwrap().1),
        );
        sandbox
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    #[cfg(unix)]
    pub fn write_script(&self, path: &str, commands: &str) {
        // A file that this process has open for writing could not be run.
        self.write("script.txt", format!("#!/bin/sh\n{commands}\n"));
        run(self.command("install").args(["script.txt", path]), b"").ok();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).env("CARGO_TARGET_DIR", self.root.join("target"));
        command.env("CARGO_NET_OFFLINE", "true");
        command
    }

    pub fn xtask(&self, words: &str) -> Outcome {
        self.xtask_in(".", words)
    }

    pub fn xtask_in(&self, folder: &str, words: &str) -> Outcome {
        run(self.xtask_command(words).current_dir(self.root.join(folder)), b"")
    }

    pub fn xtask_command(&self, words: &str) -> Command {
        let mut xtask = self.command(env!("CARGO_BIN_EXE_xtask"));
        xtask.args(words.split_whitespace());
        xtask
    }

    pub fn has(&self, path: &str) -> bool {
        self.root.join(path).exists()
    }

    pub fn append(&self, path: &str, text: &str) {
        self.write(path, self.read(path) + text);
    }

    pub fn write_case(&self, stem: &str, input: &str, answer: &str) {
        self.write(&format!("{stem}.in"), input);
        self.write(&format!("{stem}.ans"), answer);
    }

    /// Makes these lines all of `[package.metadata.judge]`, which must end the manifest.
    pub fn set_judge(&self, lines: &str) {
        let (table, manifest) = ("[package.metadata.judge]", self.read("Cargo.toml"));
        self.write(
            "Cargo.toml",
            format!("{}{table}\n{lines}\n", manifest.split(table).next().unwrap()),
        );
    }

    /// Compiles `source` with nothing but `flags`, and returns the program's path.
    #[track_caller]
    pub fn compile(&self, name: &str, source: &str, flags: &[&str]) -> PathBuf {
        self.write(&format!("target/judge/{name}.rs"), source);
        let folder = self.root.join("target/judge");
        run(self.command("rustc").current_dir(&folder).arg(format!("{name}.rs")).args(flags), b"")
            .ok();
        folder.join(name)
    }
}

/// A failed test leaves its files to be looked at.
impl Drop for Sandbox {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            let _ = fs::remove_dir_all(&self.root);
        }
    }
}

pub fn manifest(name: &str, edition: &str) -> String {
    format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"{edition}\"\n")
}

pub fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        fs::create_dir_all(to).unwrap();
        for entry in from.read_dir().unwrap().map(Result::unwrap) {
            copy(&entry.path(), &to.join(entry.file_name()));
        }
    } else {
        fs::copy(from, to).unwrap();
    }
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
