//! Turns a problem and the crates that it uses into one file. This file is the
//! pipeline, and the folders are its stages. Each stage takes what the one before
//! returns, and all of them share `syntax` and `model`.

mod check;
mod editions;
mod emit;
mod expand;
mod ir;
mod link;
mod load;
mod model;
mod prune;
mod reference;
mod relocate;
mod syntax;
#[cfg(test)]
mod testing;

pub use emit::{SourceMap, is_bundle};
pub use model::Options;
pub use model::compiler::{Product, SOURCE_NAME, rustc_on};
pub use reference::wrapper;
pub use syntax::is_keyword;

use crate::error::{Error, Result};
use crate::files::Inputs;
use crate::project::{Edition, Problem};
use crate::terminal;
use check::{Checked, Checker};
use link::Linked;
use load::Loaded;
use model::compiler::Compiler;
use model::{Crate, Job, Live};
use reference::Reference;
use std::collections::BTreeSet;
use std::path::PathBuf;

const MAX_WARNINGS: usize = 3;

pub struct Bundle {
    pub text: String,
    pub source_map: SourceMap,
    /// One line each.
    pub warnings: Vec<String>,
    /// The root files of the crates that cargo would build, and that the program does not use.
    pub unused_roots: Vec<PathBuf>,
}

/// Bundles `problem`, and notes each file that it reads among the `inputs`. The
/// bundle is checked by compiling it, into a `product` if one is wanted.
pub fn bundle(
    problem: Problem,
    options: &Options,
    inputs: &Inputs,
    product: Option<&Product>,
) -> Result<Bundle> {
    terminal::progress(format_args!("bundling {}", problem.name));
    let job = Job { problem, options, inputs };
    let mut loaded = load::load(&job)?;
    let unused_roots = loaded.unused_roots.clone();
    if let Some(listener) = product.and_then(|product| product.on_load.as_ref()) {
        let _ = listener.send(unused_roots.clone());
    }
    let has_proc_macros = loaded.crates.iter().any(|krate| krate.target.is_proc_macro());
    // A test kit is never submitted, so it only has to compile.
    let attempt = (!problem.is_kit() && (!options.no_check || has_proc_macros))
        .then(|| Reference::build(&job, &loaded));
    let reference = attempt.as_ref().and_then(|attempt| attempt.as_ref().ok());
    let live = reference.and_then(|reference| reference.live(&problem.workspace.root));

    let expanded =
        reference.map(|reference| expand::expand(&mut loaded, reference, &problem.workspace.root));
    let mut linking_flags = loaded.provided_flags.clone();
    linking_flags.extend(reference.and_then(|reference| reference.linker.clone()));
    let Linked { layout, program, refusals } = assemble(loaded, &job, reference, live.as_ref());
    let compiler = Compiler::new(&job, &layout, linking_flags);
    let checker = Checker { job: &job, layout: &layout, compiler: &compiler, reference, product };
    let Checked { program, printed, differences, is_unreadable, .. } =
        prune::prune(program, &refusals, live.as_ref(), &checker)
            .map_err(|error| blame_proc_macros(error, expanded.unwrap_or_default()))?;

    let mut warnings = Vec::from_iter(
        differences.into_iter().take(MAX_WARNINGS).map(|difference| difference.message),
    );
    let uncompared = "the bundle was not compared with cargo's build";
    if let Some(Err(cause)) = &attempt {
        warnings.push(format!("{uncompared}: {cause}").replace('\n', " "));
    } else if is_unreadable {
        warnings.push(format!("{uncompared}: xtask cannot read the IR of this rustc"));
    }
    warnings.extend(emit::warnings(&program, &layout, &job));
    // `option_env!` reads the environment of each compilation.
    if program.holds(&["option_env"]) {
        inputs.note_unknown();
    }
    let source_map = SourceMap::of(&printed);
    Ok(Bundle { text: printed.text, source_map, warnings, unused_roots })
}

/// Cargo builds the program, so whatever is wrong may come from an expansion.
fn blame_proc_macros(error: Error, expanded: BTreeSet<String>) -> Error {
    if expanded.is_empty() {
        return error;
    }
    let names = Vec::from_iter(expanded).join("`, `");
    Error::Failed(format!(
        "{error}\nthe bundle holds the output of the proc macro `{names}` as plain text, which loses \
         its hygiene. If the judge has the crate that you take it from, name that in --provided"
    ))
}

/// Joins the crates into one tree, in the newest edition among those that the program uses here.
fn assemble(
    loaded: Loaded,
    job: &Job,
    reference: Option<&Reference>,
    live: Option<&Live>,
) -> Linked {
    let join =
        |loaded, edition| link::link(relocate::relocate(editions::upgrade(loaded, edition), job));
    let is_built = |krate: &&Crate| {
        krate.platforms.is_none()
            || reference.is_some_and(|it| it.packages.contains(&krate.package.id))
    };
    let binary = loaded.crates[0].clone();
    let least =
        binary.edition().max(if loaded.crates.len() > 1 { Edition::E2018 } else { Edition::E2015 });
    let edition = editions::newest(&binary, loaded.crates[1..].iter().filter(is_built)).max(least);
    if edition == least || job.options.keep_unused || job.options.no_check {
        return join(loaded, edition);
    }
    let linked = join(loaded.clone(), edition);
    let used = prune::first_cut(&linked.program, &linked.layout.wrapper, live);
    let libraries = linked
        .layout
        .libraries_in(&used)
        .into_iter()
        .map(|(krate, _)| &linked.layout.crates[krate]);
    match editions::newest(&binary, libraries.filter(is_built)).max(least) {
        older if older < edition => join(loaded, older),
        _ => linked,
    }
}
