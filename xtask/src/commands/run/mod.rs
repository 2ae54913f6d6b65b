//! `cargo xtask run`: the program itself, on the judge's stack and with no other limit.

mod new_case;

use super::{ALL_FEATURES, FEATURES, NO_DEFAULT_FEATURES, build_options, given_name};
use crate::bundler::SourceMap;
use crate::cli::{Args, Command, Flag, Names};
use crate::error::{Context, Error, Result, fail};
use crate::files::{self, Scratch, interrupts};
use crate::judging::{Launch, Task, cases};
use crate::project::Workspace;
use crate::{os, terminal};
use new_case::NewCase;
use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};
use std::time::Instant;

const RELEASE: Flag =
    Flag::new("--release", "Run the judge's optimised build, and say how long it took");
const SAVE: Flag = Flag::new("--save CASE", "Keep the input as a new case of this name");

/// The command, with its help.
pub const COMMAND: Command = Command {
    name: "run",
    names: Names::OneAndFile,
    summary: "Build a problem quickly, and run it on FILE or on standard input",
    details: "FILE may also be the name of a case. The build is cargo's debug build, with the\n\
              judge's stack and no other limit. The output and the exit code are the program's own.",
    flags: &[&[RELEASE, SAVE, FEATURES, ALL_FEATURES, NO_DEFAULT_FEATURES]],
    run,
};

fn run(args: &Args) -> Result<()> {
    let workspace = Workspace::current()?;
    let problem =
        workspace.problem(given_name(args, &workspace).as_deref(), "one problem's name")?;
    let task = Task::of(problem)?;
    let mut input = args.names.get(1).map(|word| input_file(word, &task)).transpose()?;
    let new_case = args.text(SAVE).map(|name| NewCase::named(&name, &task)).transpose()?;

    let options = build_options(args, problem);
    let scratch = Scratch::new(&workspace.target_dir)?;
    let builder = task.builder(&options, &scratch);
    let (program, source_map) = if args.has(RELEASE) {
        let built = builder.bundle(None)?;
        terminal::clear_progress();
        (built.program, Some(built.bundle.source_map))
    } else {
        (builder.debug()?, None)
    };

    if let Some(new_case) = new_case {
        input = Some(new_case.save(input.as_deref())?);
    }
    let launch = match input {
        Some(path) => task.launcher.prepare_saved(&program, &path, &scratch)?,
        None => task.launcher.prepare(&program, None, &scratch)?,
    };
    let output_file = launch.output_file.clone();
    let start = Instant::now();
    let status = run_to_end(launch, task.limits.stack_bytes, source_map.as_ref())?;
    let time = start.elapsed();
    interrupts::obey();

    if let Some(output) = output_file.and_then(|path| files::read(&path).ok()) {
        let _ = io::stdout().write_all(&output);
    }
    if status.code().is_none() {
        terminal::note(format_args!("{} ended by {status}", problem.name));
    } else if args.has(RELEASE) {
        terminal::note(format_args!("{} took {} ms", problem.name, time.as_millis()));
    }
    if status.success() { Ok(()) } else { Err(Error::Told(os::exit_code(status))) }
}

/// The file at the path `word`, or else the input of the case with that name.
fn input_file(word: &str, task: &Task) -> Result<PathBuf> {
    let path = PathBuf::from(word);
    let Err(cause) = path.metadata() else { return Ok(path) };
    match cases::named(&task.cases().unwrap_or_default(), word) {
        Ok(case) => Ok(case.input),
        Err(no_case) => fail(format_args!(
            "cannot read {}: {cause}, and there is {no_case}",
            files::shown(&path)
        )),
    }
}

/// Runs the program on our own streams. With a `source_map`, a panic names the user's line and
/// not the bundle's.
fn run_to_end(
    launch: Launch,
    stack_bytes: u64,
    source_map: Option<&SourceMap>,
) -> Result<ExitStatus> {
    let mut child = launch.start(stack_bytes, |command| {
        if source_map.is_some() {
            command.stderr(Stdio::piped());
        }
    })?;
    if let (Some(stderr), Some(source_map)) = (child.stderr.take(), source_map) {
        for line in BufReader::new(stderr).split(b'\n').map_while(io::Result::ok) {
            let _ =
                writeln!(io::stderr(), "{}", source_map.translate(&String::from_utf8_lossy(&line)));
        }
    }
    child.wait().context("cannot wait for the solution")
}
