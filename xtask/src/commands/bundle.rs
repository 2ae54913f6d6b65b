//! `cargo xtask bundle`: one problem as one file.

use super::{BUILD_FLAGS, build_options, warn_of_size};
use crate::bundler::{Bundle, Options, bundle, is_bundle};
use crate::cli::{Args, Command, Flag, Names};
use crate::error::{Context, Error, Result, fail};
use crate::files::{self, Inputs};
use crate::judging::saved;
use crate::project::Workspace;
use crate::terminal;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

const ALL: Flag = Flag::new("--all", "Bundle every problem");
const OUTPUT: Flag = Flag::new("-o FILE", "Write to FILE and nowhere else");
const KEEP_UNUSED: Flag =
    Flag::new("--keep-unused", "Keep the library code that the program does not use");
const MINIFY: Flag = Flag::new("--minify", "Drop comments and needless blanks");
const NO_CHECK: Flag =
    Flag::new("--no-check", "Never run rustc on the bundle; implies --keep-unused");

pub const COMMAND: Command = Command {
    name: "bundle",
    names: Names::AtMostOne,
    summary: "Turn a problem into one file to submit",
    details: "Writes target/bundle/NAME.rs, once it is known to compile. When standard output\n\
              is a file or a pipe, the source goes there too.",
    flags: &[&[ALL, OUTPUT, KEEP_UNUSED, MINIFY, NO_CHECK], BUILD_FLAGS],
    run,
};

fn run(args: &Args) -> Result<()> {
    let (all, chosen_path) = (args.has(ALL), args.path(OUTPUT));
    if all && (args.name().is_some() || chosen_path.is_some()) {
        return Err(Error::Usage("--all takes neither a name nor -o".into()));
    }
    if let Some(path) = &chosen_path {
        check_replaceable(path)?;
    }
    let workspace = Workspace::current()?;
    let problems = match all {
        true => workspace.problems(None)?,
        false => vec![workspace.problem(args.name(), "--all or a problem's name")?],
    };
    for problem in problems {
        let (keep_unused, minify, no_check) =
            (args.has(KEEP_UNUSED), args.has(MINIFY), args.has(NO_CHECK));
        let options = Options { keep_unused, minify, no_check, ..build_options(args, problem) };
        let inputs = Inputs::default();
        let Bundle { text, warnings, .. } = bundle(problem, &options, &inputs, None)?;
        warnings.iter().for_each(terminal::warn);
        let path = chosen_path.clone().unwrap_or(problem.bundle_path());
        if chosen_path.is_some() {
            files::write(&path, &text)?;
        } else {
            problem.save_bundle(&text)?;
        }
        if !all && chosen_path.is_none() && !io::stdout().is_terminal() {
            match io::stdout().write_all(text.as_bytes()) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
                result => result.context("cannot write to standard output")?,
            }
        }
        terminal::note(format_args!("{}: {} bytes", files::shown(&path), text.len()));
        warn_of_size(&text, &options);
    }
    Ok(())
}

/// `-o` overwrites only a bundle or an empty file, so that it never destroys anyone's work.
fn check_replaceable(path: &Path) -> Result<()> {
    if !path.exists() || files::is_stream(path) {
        return Ok(());
    }
    let text = saved::read(path)?;
    if text.trim_ascii().is_empty() || is_bundle(&text) {
        return Ok(());
    }
    fail(format_args!(
        "{} is not a bundle, so it is left as it is; delete it, or give -o another name",
        files::shown(path)
    ))
}
