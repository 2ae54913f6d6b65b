//! `cargo xtask bundle`: one problem as one file.

use crate::bundler::{Options, bundle, usual_path};
use crate::cli::{Args, Command};
use crate::error::{Context, Error, Result, fail};
use crate::project::Workspace;
use crate::{files, terminal};
use std::io::{self, IsTerminal, Write};

/// The smallest source limit among the common judges.
const SOURCE_LIMIT: usize = 64_000;

pub const COMMAND: Command = Command {
    name: "bundle",
    operand: "[NAME]",
    summary: "Turn a problem into one file to submit",
    details: "Writes target/bundle/NAME.rs, once it is known to compile. When standard output\n\
              is a file or a pipe, the source goes there too.",
    flags: &[
        ("--all", "Bundle every problem"),
        ("-o FILE", "Write to FILE and nowhere else"),
        ("--keep-unused", "Keep the library code that the program does not use"),
        ("--minify", "Drop comments and needless blanks"),
        ("--no-check", "Never run rustc; implies --keep-unused"),
    ],
    run,
};

fn run(args: &Args) -> Result<()> {
    let (all, chosen_path) = (args.has("--all"), args.path("-o"));
    if all && (args.name.is_some() || chosen_path.is_some()) {
        return Err(Error::Usage("--all takes neither a name nor -o".into()));
    }
    let workspace = Workspace::current()?;
    let problems = workspace.problems(args.name.as_deref())?;
    if problems.len() > 1 && !all {
        let names = Vec::from_iter(problems.iter().map(|problem| problem.name)).join(", ");
        return Err(Error::Usage(format!("expected --all or a problem's name: {names}")));
    }
    let options = Options {
        keep_unused: args.has("--keep-unused"),
        minify: args.has("--minify"),
        no_check: args.has("--no-check"),
    };

    for problem in problems {
        let bundle = bundle(&workspace, problem, options)?;
        let path = &chosen_path.clone().unwrap_or_else(|| usual_path(&workspace, problem));
        if path.canonicalize().is_ok_and(|path| bundle.sources.contains(&path)) {
            return fail(format_args!("{} is one of the bundle's own sources", files::shown(path)));
        }
        files::write(path, &bundle.text)?;
        if !all && chosen_path.is_none() && !io::stdout().is_terminal() {
            match io::stdout().write_all(bundle.text.as_bytes()) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
                result => result.context("cannot write to standard output")?,
            }
        }
        let size = bundle.text.len();
        terminal::note(format_args!("{}: {size} bytes", files::shown(path)));
        if size > SOURCE_LIMIT {
            let advice = if options.minify { "" } else { "; try --minify" };
            terminal::note(format_args!(
                "warning: many judges refuse more than {SOURCE_LIMIT} bytes{advice}"
            ));
        }
    }
    Ok(())
}
