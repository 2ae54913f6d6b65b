//! Turns the user's source in C, C++, Python or Rust into a program, for a checker,
//! an interactor, a generator or a brute force.

use super::cache;
use crate::error::{Context, Result, fail};
use crate::files::{self, Scratch};
use crate::process::Program;
use crate::project::{library_checker, toolchain};
use crate::terminal;
use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const CPP_EXTENSIONS: &[&str] = &["cc", "cpp", "cxx", "c++", "C"];

/// From a source file, an executable, or a folder as a problem package has.
pub fn build(path: &Path, role: &str, scratch: &Scratch) -> Result<Program> {
    terminal::progress(format_args!("building {}", files::shown(path)));
    let built =
        path.canonicalize().context("cannot read it").and_then(|path| program(&path, scratch));
    built.or_else(|cause| {
        fail(format_args!("cannot build the {role} {}: {cause}", files::shown(path)))
    })
}

fn program(path: &Path, scratch: &Scratch) -> Result<Program> {
    let all = if path.is_dir() { files::list(path)? } else { vec![path.into()] };
    let named = |names: &[&str]| all.iter().find(|file| names.contains(&files::name(file)));
    let ending_in = |extensions: &[&str]| {
        let has_one = |file: &&PathBuf| {
            extensions.iter().any(|extension| file.extension() == Some(extension.as_ref()))
        };
        Vec::from_iter(all.iter().filter(has_one).cloned())
    };
    let is_main =
        |file: &PathBuf| file.file_stem().is_some_and(|stem| stem == "main" || stem == "__main__");
    let main_of = |mut sources: Vec<PathBuf>| {
        if sources.len() == 1 { sources.pop() } else { sources.into_iter().find(is_main) }
    };
    let (cpp, c) = (ending_in(CPP_EXTENSIONS), ending_in(&["c"]));
    if path.is_dir() && named(&["build", "run"]).is_some() {
        by_script(path, scratch)
    } else if !cpp.is_empty() {
        let compiler = tool("a C++ compiler", "CXX", &["c++", "g++", "clang++"])?;
        compile_c(&cpp, &compiler, "-std=gnu++2a", scratch)
    } else if !c.is_empty() {
        compile_c(&c, &tool("a C compiler", "CC", &["cc", "gcc", "clang"])?, "-std=gnu11", scratch)
    } else if let Some(main) = main_of(ending_in(&["py", "py3"])) {
        let (python, _) = tool("Python", "PYTHON", &["python3", "python"])?;
        // A syntax error would exit with 1, like a wrong answer.
        let parse = "import ast, sys; ast.parse(open(sys.argv[1], 'rb').read(), sys.argv[1])";
        toolchain::stdout_of(Command::new(&python).args(["-c", parse]).arg(&main))?;
        Ok(Program::new(python).with(["-B".as_ref(), main.as_os_str()]))
    } else if let Some(main) = main_of(ending_in(&["rs"])) {
        compile_rust(&main, scratch)
    } else if let [only] = &all[..] {
        if only.is_dir() { program(only, scratch) } else { Ok(Program::new(only)) }
    } else {
        fail("expected C, C++, Python or Rust, an executable, or a `build` or `run` script")
    }
}

/// The program that `variable` names or else the first of `names` that runs, and its version.
fn tool(what: &str, variable: &str, names: &[&str]) -> Result<(OsString, String)> {
    let candidates =
        env::var_os(variable).map_or(names.iter().map(Into::into).collect(), |name| vec![name]);
    let version = |name: &OsString| {
        Some((name.clone(), toolchain::stdout_of(Command::new(name).arg("--version")).ok()?))
    };
    candidates.iter().find_map(version).ok_or_else(|| {
        let tried = Vec::from_iter(candidates.iter().map(|name| name.to_string_lossy())).join(", ");
        format!("it needs {what}, and none of these runs: {tried}; install one, or name it in {variable}").into()
    })
}

fn compile_c(
    sources: &[PathBuf],
    compiler: &(OsString, String),
    standard: &str,
    scratch: &Scratch,
) -> Result<Program> {
    let headers = library_checker::headers_for(&sources[0]);
    let run = |flags: &[&OsStr]| {
        let mut command = Command::new(&compiler.0);
        if let Some(folder) = &headers {
            command.arg("-I").arg(folder);
        }
        toolchain::stdout_of(command.arg(standard).args(sources).args(flags))
    };
    // The preprocessed text is all that the compiler sees, wherever the headers are.
    let text = run(&["-E".as_ref()])?;
    let folder = cache::fetch(scratch, sources, (compiler, text), |folder, _| {
        run(&["-O2".as_ref(), "-lm".as_ref(), "-o".as_ref(), helper_in(folder).as_ref()]).map(drop)
    });
    Ok(Program::new(helper_in(&folder?)))
}

fn compile_rust(source: &Path, scratch: &Scratch) -> Result<Program> {
    let version = toolchain::version()?;
    let folder = cache::fetch(scratch, source, version, |folder, inputs| {
        inputs.note(source);
        let mut rustc = toolchain::rustc();
        rustc.args(["--crate-name=helper", "--edition=2021", "-O", "--emit=link,dep-info"]);
        toolchain::stdout_of(rustc.arg("--out-dir").args([folder, source]))?;
        let rules = files::read_text(&folder.join("helper.d"))?;
        toolchain::prerequisites(&rules).iter().for_each(|path| inputs.note(path));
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
