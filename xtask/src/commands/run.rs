//! `cargo xtask run`: the program itself, on the judge's stack and with no other limit.

use super::{ALL_FEATURES, FEATURES, NO_DEFAULT_FEATURES, build_options, limits};
use crate::bundler::SourceMap;
use crate::cli::{Args, Command, Flag, Names};
use crate::error::{Context, Error, Result};
use crate::files::{self, Scratch, interrupts};
use crate::judging::Builder;
use crate::judging::named_files::RunFolder;
use crate::project::Workspace;
use crate::project::settings::JudgeSettings;
use crate::{os, terminal};
use std::io::{self, BufRead, BufReader, Write};
use std::process::{self, ExitStatus, Stdio};
use std::time::Instant;

const RELEASE: Flag =
    Flag::new("--release", "Run the judge's optimised build, and say how long it took");

pub const COMMAND: Command = Command {
    name: "run",
    names: Names::OneAndFile,
    summary: "Build a problem quickly, and run it on FILE or on standard input",
    details: "It is cargo's debug build, with the judge's stack and no other limit. The output\n\
              and the exit code are the program's own.",
    flags: &[&[RELEASE, FEATURES, ALL_FEATURES, NO_DEFAULT_FEATURES]],
    run,
};

fn run(args: &Args) -> Result<()> {
    let workspace = Workspace::current()?;
    let problem = workspace.problem(args.name(), "one problem's name")?;
    let mut file = args.names.get(1).map(|path| files::open(path.as_ref())).transpose()?;
    let (options, settings) = (build_options(args, problem), JudgeSettings::of(problem)?);
    let (stack_bytes, scratch) =
        (limits(&settings).stack_bytes, Scratch::new(&workspace.target_dir)?);
    let builder = Builder { problem, options: &options, stack_bytes, scratch: &scratch };
    let (mut program, source_map) = if args.has(RELEASE) {
        let built = builder.bundle(None)?;
        terminal::clear_progress();
        (built.program, Some(built.bundle.source_map))
    } else {
        (builder.debug()?, None)
    };

    let folder = RunFolder::new(&settings.files, &scratch)?;
    let mut is_supplied = false;
    if let Some(folder) = &folder {
        program = folder.enter(&program);
        is_supplied = match &mut file {
            Some(file) => folder.supply(file)?,
            None => folder.supply(&mut io::stdin())?,
        };
    }
    let stdin =
        if is_supplied { Stdio::null() } else { file.map_or(Stdio::inherit(), Stdio::from) };
    let mut command = program.command();
    os::set_stack(command.stdin(stdin), stack_bytes);
    let start = Instant::now();
    let status = match source_map {
        Some(source_map) => run_bundle(&mut command, &source_map),
        None => command.status(),
    };
    let (status, time) =
        (status.context(format_args!("cannot run {}", problem.name))?, start.elapsed());
    interrupts::obey();
    if let Some(output) = folder.and_then(|folder| folder.output(u64::MAX)) {
        let _ = io::stdout().write_all(&output);
    }
    if status.code().is_none() {
        terminal::note(format_args!("{} ended by {status}", problem.name));
    } else if args.has(RELEASE) {
        terminal::note(format_args!("{} took {} ms", problem.name, time.as_millis()));
    }
    if status.success() { Ok(()) } else { Err(Error::PassedOn(os::exit_code(status))) }
}

/// A panic is to name the user's line, not the bundle's.
fn run_bundle(command: &mut process::Command, source_map: &SourceMap) -> io::Result<ExitStatus> {
    let mut child = command.stderr(Stdio::piped()).spawn()?;
    for line in child.stderr.take().into_iter().flat_map(|said| BufReader::new(said).split(b'\n')) {
        let _ =
            writeln!(io::stderr(), "{}", source_map.translate(&String::from_utf8_lossy(&line?)));
    }
    child.wait()
}
