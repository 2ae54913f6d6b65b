//! `cargo xtask bundle`: one problem as one file.

use super::{BUILD_FLAGS, SUBMIT, build_options, given_name, size_limit, submit};
use crate::bundler::{Bundle, Minify, Options, bundle, is_bundle};
use crate::cli::{Args, Command, Flag, Names};
use crate::error::{Context, Error, Result, fail};
use crate::files::{self, Inputs, saved};
use crate::project::settings::SubmitSettings;
use crate::project::{Problem, Workspace};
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

/// The command, with its help.
pub const COMMAND: Command = Command {
    name: "bundle",
    names: Names::AtMostOne,
    summary: "Turn a problem into one file to submit",
    details: "Writes target/bundle/NAME.rs, once it is known to compile. When standard output\n\
              is a file or a pipe, the source goes there too. --submit runs no case.",
    flags: &[&[ALL, OUTPUT, SUBMIT, KEEP_UNUSED, MINIFY, NO_CHECK], BUILD_FLAGS],
    run,
};

fn run(args: &Args) -> Result<()> {
    let all = args.has(ALL);
    let chosen_path = args.path(OUTPUT);
    if all && (args.name().is_some() || chosen_path.is_some()) {
        return Err(Error::Usage("--all takes neither a name nor -o".into()));
    }
    if args.has(SUBMIT) && (all || args.has(NO_CHECK)) {
        return Err(Error::Usage("--submit takes one problem, and not --no-check".into()));
    }
    if let Some(path) = &chosen_path {
        check_replaceable(path)?;
    }
    let workspace = Workspace::current()?;
    let problems = if all {
        workspace.problems(None)?
    } else {
        vec![
            workspace
                .problem(given_name(args, &workspace).as_deref(), "--all or a problem's name")?,
        ]
    };

    for problem in problems {
        bundle_problem(problem, args)?;
    }
    Ok(())
}

/// Bundles one problem, and sends the text where the flags say.
fn bundle_problem(problem: Problem, args: &Args) -> Result<()> {
    let submit = args.has(SUBMIT).then(|| SubmitSettings::of(problem)).transpose()?;
    let options = Options {
        keep_unused: args.has(KEEP_UNUSED),
        minify: if args.has(MINIFY) { Minify::Everything } else { Minify::Nothing },
        no_check: args.has(NO_CHECK),
        ..build_options(args, problem)
    };
    let bundle = bundle_within_limit(problem, &options)?;
    let chosen_path = args.path(OUTPUT);
    match &chosen_path {
        Some(path) => files::write(path, &bundle.text)?,
        None => problem.save_bundle(&bundle.text)?,
    }
    if !args.has(ALL) && !args.has(SUBMIT) && chosen_path.is_none() {
        print_unless_on_terminal(&bundle.text)?;
    }

    let path = chosen_path.unwrap_or(problem.bundle_path());
    terminal::note(format_args!("{}: {} bytes", files::shown(&path), bundle.text.len()));
    for remark in &bundle.remarks {
        terminal::note_once(remark);
    }
    size_limit::warn_if_large(&bundle, &options);
    if let Some(settings) = submit {
        terminal::note("no case was run");
        submit::submit(problem, &bundle.text, &settings)?;
    }
    Ok(())
}

/// Bundles `problem`, and minifies it if its judge's limit calls for that.
fn bundle_within_limit(problem: Problem, options: &Options) -> Result<Bundle> {
    let bundle = bundle(problem, options, &Inputs::default(), None)?;
    if let Some(minifying) = size_limit::minified(&bundle, options) {
        return bundle_within_limit(problem, &minifying);
    }
    size_limit::check(&bundle, options)?;
    Ok(bundle)
}

fn print_unless_on_terminal(text: &str) -> Result<()> {
    if io::stdout().is_terminal() {
        return Ok(());
    }
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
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
