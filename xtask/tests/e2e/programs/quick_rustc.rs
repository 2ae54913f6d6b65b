//! Passes its arguments on to rustc, and makes that as quick as it can.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

fn main() {
    let arguments: Vec<String> = env::args().skip(1).collect();
    // Every run of xtask asks this, and rustc takes long to load.
    if arguments == ["-vV"] {
        return print!("{}", env!("REAL_VERSION"));
    }

    let arguments = quickened(arguments);
    let Some(BundleBuild { output, cached }) = BundleBuild::of(&arguments) else {
        return compile(&arguments);
    };
    // An earlier output may be a link into the cache, so it must not be written over.
    let _ = fs::remove_file(output);
    if fs::hard_link(&cached, output).is_err() {
        compile(&arguments);
        // This fails if another test has been quicker.
        let _ = fs::hard_link(output, &cached);
    }
}

/// The `arguments` without those that only cost time here.
fn quickened(mut arguments: Vec<String>) -> Vec<String> {
    // The next test has another program, so incremental compilation would only add work.
    if let Some(at) = arguments.iter().position(|argument| argument.starts_with("incremental=")) {
        arguments.drain(at - 1..=at);
    }
    // Besides optimising, `-O` only turns the debug assertions off.
    if let Some(at) = arguments.iter().position(|argument| argument == "-O") {
        arguments[at] = "-Cdebug-assertions=off".into();
    }
    arguments
}

/// Runs rustc, and exits if that fails.
fn compile(arguments: &[String]) {
    let mut rustc = Command::new(env!("REAL_RUSTC"));
    // Splitting a crate for several cores only adds work while other tests are using those.
    rustc.args(arguments).arg("-Ccodegen-units=1");
    if cfg!(target_os = "linux") {
        // Copying std into a small program takes as long as compiling it.
        rustc.args(["-Cprefer-dynamic", concat!("-Clink-arg=-Wl,-rpath,", env!("STD_FOLDER"))]);
        // With huge pages, rustc's allocator causes half as many page faults.
        rustc.env("MALLOC_CONF", "narenas:1,thp:always");
    }

    let status = rustc.status().unwrap();
    if !status.success() {
        std::process::exit(status.code().unwrap_or(1));
    }
}

/// A compilation of a bundle that depends on nothing but its text and its flags. Many tests make
/// the same bundle, such as that of a new test kit, so rustc compiles it only for the first.
struct BundleBuild<'a> {
    output: &'a Path,
    /// The place of that output in the cache.
    cached: PathBuf,
}

impl BundleBuild<'_> {
    fn of(arguments: &[String]) -> Option<BundleBuild<'_>> {
        let source = arguments.iter().find(|argument| argument.ends_with("solution.rs"))?;
        let output = arguments.iter().skip_while(|argument| *argument != "-o").nth(1)?;
        let text = fs::read_to_string(source).ok()?;
        let uses_crates = arguments.iter().any(|argument| argument.starts_with("--extern"));
        if uses_crates || text.contains("env!") {
            return None;
        }

        let is_flag = |argument: &&String| {
            ![source, output].contains(argument) && !argument.starts_with("--remap-path-prefix")
        };
        let flags: BTreeSet<&String> = arguments.iter().filter(is_flag).collect();
        // The opening comments name the problem. Only the number of their lines counts.
        let code: Vec<&str> = text.split('\n').skip_while(|line| line.starts_with("//")).collect();
        let mut key = DefaultHasher::new();
        (flags, code, text.lines().count()).hash(&mut key);
        let cached = Path::new(env!("CACHE_FOLDER")).join(key.finish().to_string());
        Some(BundleBuild { output: output.as_ref(), cached })
    }
}
