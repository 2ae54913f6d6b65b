//! The passes, in order.

use super::check::Compiler;
use super::crates::Role;
use super::syntax::print::{minify, print};
use super::{
    crates, docs, editions, exports, externs, link, load, localise, preludes, prune, spacing,
};
use crate::error::{Context, Result};
use crate::terminal;
use crate::workspace::{Problem, Workspace};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{panic, thread};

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
    let crates = crates::resolve(workspace, problem)?;
    let edition = editions::newest(&crates)?;

    let (mut trees, mut sources) = (Vec::new(), BTreeSet::new());
    for krate in &crates {
        let mut tree = load::load(&workspace.root, krate, &mut sources)?;
        docs::strip(&mut tree, options.minify || krate.role == Role::Dependency);
        editions::escape_keywords(&mut tree, krate, edition);
        trees.push(tree);
    }
    let layout = link::Layout::new(&crates, &trees);
    let preludes =
        Vec::from_iter((0..).zip(&trees).map(|(krate, tree)| preludes::read(&layout, krate, tree)));
    localise::localise(&workspace.root, &layout, &preludes, &mut trees)?;
    let exported = exports::reexport(&mut trees);
    (0..)
        .zip(&mut trees)
        .for_each(|(krate, tree)| preludes::convert_declarations(&layout, krate, tree));
    let mut program = link::link(&layout, trees);
    externs::import(&mut program, &layout, &preludes, &exported);
    if crates.len() > 1 {
        spacing::tidy(&mut program);
    }

    let header = header(problem, edition, options);
    if !options.no_check {
        let compiler = Compiler::new(workspace, edition, &header)?;
        let unused = compiler.check(&mut program)?.or_refuse()?;
        if !options.keep_unused {
            program = prune::prune(program, &layout.wrapper, unused, &compiler)?;
        }
        editions::check(workspace, problem, &crates, edition, &program)?;
        if options.minify {
            minify(&mut program);
            compiler.check(&mut program)?.or_refuse()?;
        }
    } else if options.minify {
        minify(&mut program);
    }
    localise::warn_of_reflection(&program);
    let text = print(&header, &program).text;
    Ok(Bundle { text, edition: edition.into(), sources })
}

fn header(problem: Problem, edition: &str, options: Options) -> String {
    let Options { keep_unused, minify, no_check } = options;
    let flags = [(keep_unused, " --keep-unused"), (minify, " --minify"), (no_check, " --no-check")];
    let flags = String::from_iter(flags.iter().filter(|(is_on, _)| *is_on).map(|(_, flag)| *flag));
    format!("// Rust {edition}. Regenerate with `cargo xtask bundle {}{flags}`.\n", problem.name)
}
