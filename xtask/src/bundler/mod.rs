//! The passes, in order.

mod emit;
mod link;
mod load;
mod model;
mod prune;
mod relocate;
mod syntax;

pub use syntax::is_keyword;

use crate::error::{Context, Result};
use crate::project::{Problem, Workspace};
use crate::terminal;
use emit::{editions, reflection, spacing};
use link::Linked;
use model::compiler::Compiler;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{panic, thread};
use syntax::print::{minify, print};

#[derive(Clone, Copy, Default)]
pub struct Options {
    pub keep_unused: bool,
    pub minify: bool,
    pub no_check: bool,
}

pub struct Bundle {
    pub text: String,
    pub edition: String,
    /// The canonical paths of the Rust files that went into it.
    pub sources: BTreeSet<PathBuf>,
}

pub fn bundle(workspace: &Workspace, problem: Problem, options: Options) -> Result<Bundle> {
    // The passes recurse on brackets, and Windows gives the main thread only 1 MB.
    thread::scope(|scope| {
        let roomy = thread::Builder::new().stack_size(32 << 20);
        let passes = roomy.spawn_scoped(scope, || run_passes(workspace, problem, options));
        passes
            .context("cannot start a thread")?
            .join()
            .unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}

fn run_passes(workspace: &Workspace, problem: Problem, options: Options) -> Result<Bundle> {
    terminal::progress(format_args!("bundling {}", problem.name));
    let loaded = load::load(workspace, problem, options.minify)?;
    let (edition, sources) = (&*loaded.edition.clone(), loaded.sources.clone());
    let Linked { layout, mut program } = link::link(relocate::relocate(&workspace.root, loaded)?);
    if layout.crates.len() > 1 {
        spacing::tidy(&mut program);
    }

    let header = header(problem, edition, options);
    if !options.no_check {
        let compiler = Compiler::new(workspace, edition, &header)?;
        let unused = compiler.check(&mut program)?.or_refuse()?;
        if !options.keep_unused {
            program = prune::prune(program, &layout.wrapper, unused, &compiler)?;
        }
        editions::check(workspace, problem, &layout.crates, edition, &program)?;
        if options.minify {
            minify(&mut program);
            compiler.check(&mut program)?.or_refuse()?;
        }
    } else if options.minify {
        minify(&mut program);
    }
    reflection::warn(&program);
    let text = print(&header, &program).text;
    Ok(Bundle { text, edition: edition.into(), sources })
}

fn header(problem: Problem, edition: &str, options: Options) -> String {
    let Options { keep_unused, minify, no_check } = options;
    let flags = [(keep_unused, " --keep-unused"), (minify, " --minify"), (no_check, " --no-check")];
    let flags = String::from_iter(flags.iter().filter(|(is_on, _)| *is_on).map(|(_, flag)| *flag));
    format!("// Rust {edition}. Regenerate with `cargo xtask bundle {}{flags}`.\n", problem.name)
}

pub fn usual_path(workspace: &Workspace, problem: Problem) -> PathBuf {
    workspace.target_dir.join("bundle").join(format!("{}.rs", problem.name))
}
