//! `cargo xtask run`: the program itself, built quickly, on the judge's stack.

use super::{ALL_FEATURES, FEATURES, NO_DEFAULT_FEATURES, build_options, limits};
use crate::cli::{Args, Command, Names};
use crate::error::{Context, Error, Result};
use crate::files::{self, Scratch, interrupts};
use crate::judging::{Incremental, Stage};
use crate::project::Workspace;
use crate::project::settings::JudgeSettings;
use crate::{os, terminal};
use std::io::{self, Write};
use std::process::Stdio;

pub const COMMAND: Command = Command {
    name: "run",
    names: Names::OneAndFile,
    summary: "Build a problem quickly, and run it on FILE or on standard input",
    details: "It is cargo's debug build, with the judge's stack and no other limit. The output\n\
              and the exit code are the program's own.",
    flags: &[&[FEATURES, ALL_FEATURES, NO_DEFAULT_FEATURES]],
    run,
};

fn run(args: &Args) -> Result<()> {
    let workspace = Workspace::current()?;
    let problem = workspace.problem(args.name(), "one problem's name")?;
    let mut file = args.names.get(1).map(|path| files::open(path.as_ref())).transpose()?;
    let (options, settings) = (build_options(args, problem), JudgeSettings::of(problem)?);
    let (stack_bytes, scratch) =
        (limits(&settings).stack_bytes, Scratch::new(&workspace.target_dir)?);
    let mut program =
        Incremental { problem, options: &options, stack_bytes, scratch: &scratch }.debug()?;

    let stage = Stage::new(&settings.files, &scratch)?;
    let mut is_supplied = false;
    if let Some(stage) = &stage {
        program = stage.enter(&program);
        is_supplied = match &mut file {
            Some(file) => stage.supply(file)?,
            None => stage.supply(&mut io::stdin())?,
        };
    }
    let stdin =
        if is_supplied { Stdio::null() } else { file.map_or(Stdio::inherit(), Stdio::from) };
    let mut command = program.command();
    os::set_stack(command.stdin(stdin), stack_bytes);
    let status = command.status().context(format_args!("cannot run {}", problem.name))?;
    interrupts::obey();
    if let Some(output) = stage.and_then(|stage| stage.output()) {
        let _ = io::stdout().write_all(&output);
    }
    if status.code().is_none() {
        terminal::note(format_args!("{} ended by {status}", problem.name));
    }
    if status.success() { Ok(()) } else { Err(Error::PassedOn(os::exit_code(status))) }
}
