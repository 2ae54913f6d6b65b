//! Temporary workspaces, and running things in them.

mod outcome;
mod pool;

pub use outcome::*;
pub use pool::Files;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// A compiler that leaves out `-O`, since optimising a bundle takes twice as long as all the rest.
/// `programs/quick_rustc.rs` says what else it saves.
static QUICK_RUSTC: LazyLock<PathBuf> = LazyLock::new(|| {
    let ask = |flag| run(Command::new("rustc").arg(flag), b"").ok();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let mut rustc = Command::new("rustc");
    rustc.env("REAL_RUSTC", Path::new(ask("--print=sysroot").trim_end()).join("bin/rustc"));
    rustc.env("REAL_VERSION", ask("-vV"));
    rustc.env("STD_FOLDER", ask("--print=target-libdir").trim_end());
    rustc.env("CACHE_FOLDER", pool::new_folder("compiled-bundles"));
    rustc.arg(project_root().join("xtask/tests/e2e/programs/quick_rustc.rs"));
    run(rustc.args(["--edition=2021", "--out-dir"]).arg(folder), b"").ok();
    folder.join(format!("quick_rustc{}", std::env::consts::EXE_SUFFIX))
});

pub fn project_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A workspace for one test. Every path in it has a space and another script.
pub struct Sandbox {
    pub root: PathBuf,
    /// The pool that it goes back to, if it is from one.
    pool: Option<&'static str>,
}

impl Sandbox {
    /// An empty folder in which nothing has been built. It is for a test of the caches or the path.
    pub fn fresh(name: &str) -> Sandbox {
        Sandbox { root: pool::new_folder(name), pool: None }
    }

    /// A folder that has just these `files`, and the builds that earlier tests of this `pool` have
    /// left.
    pub fn from_pool(pool: &'static str, files: &Files) -> Sandbox {
        Sandbox { root: pool::take(pool, files), pool: Some(pool) }
    }

    /// A folder with no files.
    pub fn empty() -> Sandbox {
        Sandbox::from_pool("plain", &Files::new())
    }

    /// A workspace of one binary, `app`.
    pub fn with_program(metadata: &str, source: &str) -> Sandbox {
        Sandbox::from_pool("plain", &program(metadata, source))
    }

    /// A copy of this project whose only member is common-io.
    pub fn with_common_io() -> Sandbox {
        Sandbox::with_members(&["common-io"])
    }

    /// Likewise, after `new round/a`. More `files` are added, or take the place of its own.
    pub fn with_contest(files: &[(&str, &str)]) -> Sandbox {
        static CONTEST: LazyLock<Files> = LazyLock::new(|| {
            let sandbox = Sandbox::with_common_io();
            sandbox.xtask("new round/a").ok();
            let made = ["Cargo.toml", "round/Cargo.toml", "round/src/bin/a.rs"];
            let mut files = project(&["common-io"]);
            files.extend(made.map(|path| (path.into(), sandbox.read(path).into())));
            files
        });
        let mut all = CONTEST.clone();
        all.extend(files.iter().map(|&(path, text)| (path.into(), text.into())));
        let sandbox = Sandbox::from_pool("project", &all);
        fs::create_dir_all(sandbox.root.join("round/cases/a")).unwrap();
        sandbox
    }

    /// A copy of this project with just these members.
    pub fn with_members(members: &[&str]) -> Sandbox {
        Sandbox::from_pool("project", &project(members))
    }

    /// The same folder with more `files`.
    pub fn with(self, files: &Files) -> Sandbox {
        for (path, contents) in files {
            self.write(path, contents);
        }
        self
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
        // Even offline, cargo reads every certificate, which takes half the time of a short command.
        command.env("SSL_CERT_FILE", "/dev/null");
        // Whoever runs the tests may have this set, and backtraces are slow.
        command.env_remove("RUST_BACKTRACE");
        // The rest makes builds quicker.
        command.env("RUSTC", &*QUICK_RUSTC);
        command.env("CARGO_PROFILE_DEV_DEBUG", "line-tables-only");
        command.env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0");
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
        let mut rustc = Command::new(&*QUICK_RUSTC);
        run(rustc.current_dir(&folder).arg(format!("{name}.rs")).args(flags), b"").ok();
        folder.join(name)
    }
}

/// A failed test leaves its files to be looked at.
impl Drop for Sandbox {
    fn drop(&mut self) {
        match self.pool {
            _ if std::thread::panicking() => eprintln!("its files are in {}", self.root.display()),
            Some(pool) => pool::give_back(pool, &self.root),
            None => _ = fs::remove_dir_all(&self.root),
        }
    }
}

/// The files of a workspace of one binary, `app`.
pub fn program(metadata: &str, source: &str) -> Files {
    let manifest = format!("{}[workspace]\n{metadata}", manifest("app", "2021"));
    Files::from([("Cargo.toml".into(), manifest.into()), ("src/main.rs".into(), source.into())])
}

/// The files of this project with just these members.
pub fn project(members: &[&str]) -> Files {
    let mut files = Files::new();
    for entry in members.iter().chain(&["Cargo.lock"]) {
        files.extend(stored(entry, entry));
    }
    let manifest = fs::read_to_string(project_root().join("Cargo.toml")).unwrap();
    let (before, rest) = manifest.split_once("members = [").unwrap();
    let (_, after) = rest.split_once(']').unwrap();
    files.insert("Cargo.toml".into(), format!("{before}members = {members:?}{after}").into());
    files
}

/// The project's file or folder at `path`, under the name `to`.
pub fn stored(path: &str, to: &str) -> Files {
    let Ok(entries) = project_root().join(path).read_dir() else {
        return Files::from([(to.into(), fs::read(project_root().join(path)).unwrap())]);
    };
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.flat_map(|name| stored(&format!("{path}/{name}"), &format!("{to}/{name}"))).collect()
}

pub fn manifest(name: &str, edition: &str) -> String {
    format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"{edition}\"\n")
}
