//! Turns the user's source in C, C++, Python or Rust into a program, for a checker,
//! an interactor, a generator or a brute force.

use super::cache;
use crate::error::{Context, Result, fail};
use crate::files::{self, Scratch};
use crate::process::Program;
use crate::project::{Rustc, library_checker, toolchain};
use crate::{os, terminal};
use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const CPP_EXTENSIONS: &[&str] = &["cc", "cpp", "cxx", "c++"];

/// A compiler or an interpreter that this machine has.
#[derive(Hash)]
struct Installed {
    program: OsString,
    /// What it prints for `--version`.
    version: String,
}

/// Builds the program at `path`: a source file, an executable, or a folder as a problem package
/// has. An error calls it by its `role`.
pub fn build_program(path: &Path, role: &str, rustc: &Rustc, scratch: &Scratch) -> Result<Program> {
    terminal::progress(format_args!("building {}", files::shown(path)));
    let real_path = path.canonicalize().context("cannot read it");
    match real_path.and_then(|path| program(&path, rustc, scratch)) {
        Ok(program) => Ok(program),
        Err(cause) => fail(format_args!("cannot build the {role} {}: {cause}", files::shown(path))),
    }
}

/// Tells the language by the names of the files, and builds them.
fn program(path: &Path, rustc: &Rustc, scratch: &Scratch) -> Result<Program> {
    let all = if path.is_dir() { files::list(path)? } else { vec![path.into()] };
    if path.is_dir() && all.iter().any(|file| ["build", "run"].contains(&files::name(file))) {
        return by_script(path, scratch);
    }

    let cpp = with_extension(&all, CPP_EXTENSIONS);
    if !cpp.is_empty() {
        let compiler = find_installed("a C++ compiler", "CXX", &["c++", "g++", "clang++"])?;
        return compile_c(&cpp, &compiler, ["-xc++", "-std=gnu++2a"], scratch);
    }
    let c = with_extension(&all, &["c"]);
    if !c.is_empty() {
        let compiler = find_installed("a C compiler", "CC", &["cc", "gcc", "clang"])?;
        return compile_c(&c, &compiler, ["-xc", "-std=gnu11"], scratch);
    }
    if let Some(main) = main_file(with_extension(&all, &["py", "py3"])) {
        return python_program(&main);
    }
    if let Some(main) = main_file(with_extension(&all, &["rs"])) {
        return compile_rust(&main, rustc, scratch);
    }

    match &all[..] {
        [only] if only.is_dir() => program(only, rustc, scratch),
        [only] if os::is_executable(only) => Ok(Program::new(only)),
        _ => fail("expected C, C++, Python or Rust, an executable, or a `build` or `run` script"),
    }
}

fn with_extension(paths: &[PathBuf], extensions: &[&str]) -> Vec<PathBuf> {
    let has_one = |path: &&PathBuf| extensions.contains(&usual_extension(path).as_str());
    paths.iter().filter(has_one).cloned().collect()
}

/// The extension of `path` in lower case. Only in `.C` does the capital matter: that is C++.
fn usual_extension(path: &Path) -> String {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    if extension == "C" { "cc".into() } else { extension.to_lowercase() }
}

/// The only one of the `sources`, or else the one that is called `main`.
fn main_file(mut sources: Vec<PathBuf>) -> Option<PathBuf> {
    if sources.len() > 1 {
        sources.retain(|file| {
            file.file_stem().is_some_and(|stem| stem == "main" || stem == "__main__")
        });
    }
    sources.into_iter().next()
}

/// The program that `variable` names, or else the first of `names` that runs. An error says `what`
/// is needed.
fn find_installed(what: &str, variable: &str, names: &[&str]) -> Result<Installed> {
    let candidates: Vec<OsString> = match env::var_os(variable) {
        Some(name) => vec![name],
        None => names.iter().map(OsString::from).collect(),
    };
    for program in &candidates {
        if let Ok(version) = toolchain::stdout_of(Command::new(program).arg("--version")) {
            return Ok(Installed { program: program.clone(), version });
        }
    }
    let tried: Vec<_> = candidates.iter().map(|name| name.to_string_lossy()).collect();
    fail(format_args!(
        "it needs {what}, and none of these runs: {}; install one, or name it in {variable}",
        tried.join(", ")
    ))
}

fn python_program(main: &Path) -> Result<Program> {
    let python = find_installed("Python", "PYTHON", &["python3", "python"])?.program;
    // We look for a syntax error now. Later it would exit with 1, like a wrong answer.
    let parse = "import ast, sys; ast.parse(open(sys.argv[1], 'rb').read(), sys.argv[1])";
    toolchain::stdout_of(Command::new(&python).args(["-c", parse]).arg(main))?;
    Ok(Program::new(python).with(["-B".as_ref(), main.as_os_str()]))
}

/// Compiles C or C++, unless the cache has the result.
fn compile_c(
    sources: &[PathBuf],
    compiler: &Installed,
    language_flags: [&str; 2],
    scratch: &Scratch,
) -> Result<Program> {
    let command = || {
        let mut command = Command::new(&compiler.program);
        if let Some(folder) = library_checker::headers_for(&sources[0]) {
            command.arg("-I").arg(folder);
        }
        command.args(language_flags).args(sources);
        command
    };
    // The preprocessed text is all that the compiler sees, wherever the headers are.
    let text = toolchain::stdout_of(command().arg("-E"))?;
    let folder = cache::fetch(scratch, sources, (compiler, text), |folder, _| {
        toolchain::stdout_of(command().args(["-O2", "-lm", "-o"]).arg(helper_in(folder)))?;
        Ok(())
    })?;
    Ok(Program::new(helper_in(&folder)))
}

/// Compiles a Rust program that needs no crates, unless the cache has the result.
fn compile_rust(source: &Path, rustc: &Rustc, scratch: &Scratch) -> Result<Program> {
    let version = rustc.version()?;
    let folder = cache::fetch(scratch, source, version, |folder, inputs| {
        inputs.note(source);
        let mut rustc = rustc.command();
        rustc.args(["--crate-name=helper", "--edition=2021", "-O", "--emit=link,dep-info"]);
        toolchain::stdout_of(rustc.arg("--out-dir").args([folder, source]))?;
        let rules = files::read_text(&folder.join("helper.d"))?;
        for path in toolchain::prerequisites(&rules) {
            inputs.note(&path);
        }
        Ok(())
    });
    Ok(Program::new(helper_in(&folder?)))
}

/// Runs `build` in a copy of the folder, which must then have `run`.
fn by_script(home: &Path, scratch: &Scratch) -> Result<Program> {
    let folder = cache::fetch(scratch, home, files::digest_of_tree(home)?, |folder, _| {
        files::mirror(home, folder, &|from, to| fs::copy(from, to).map(drop))?;
        if folder.join("build").exists() {
            toolchain::stdout_of(Command::new(folder.join("build")).current_dir(folder))?;
        }
        files::open(&folder.join("run")).map(drop)
    });
    Ok(Program::new(folder?.join("run")))
}

fn helper_in(folder: &Path) -> PathBuf {
    folder.join(format!("helper{EXE_SUFFIX}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_capital_c_changes_the_language() {
        let paths = ["GEN.PY", "gen.c", "gen.C", "GEN.CXX"].map(PathBuf::from);
        assert_eq!(with_extension(&paths, &["py"]), paths[..1]);
        assert_eq!(with_extension(&paths, &["c"]), paths[1..2]);
        assert_eq!(with_extension(&paths, CPP_EXTENSIONS), paths[2..]);
    }
}
