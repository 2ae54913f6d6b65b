//! Explains a refusal deep in a library from the user's side: which of their calls leads there.

use super::variant::Variant;
use crate::bundler::model::{Layout, Refusals, loaded_as};
use crate::bundler::rustc::ir::{Ir, Position, SymbolId};
use crate::bundler::syntax::tree::Node;
use crate::error::Error;
use std::collections::{HashMap, VecDeque};
use std::path::Path;

/// The error for a `program` that holds code which cannot be bundled.
pub fn refusal(
    program: &Node,
    refusals: &Refusals,
    layout: &Layout,
    variants: &[Variant],
    root: &Path,
) -> Option<Error> {
    let error = refusals.first_in(program, program)?;
    let mut libraries = layout.libraries_in(program).into_iter();
    let culprit =
        libraries.find(|(_, body)| refusals.first_in(body, program).as_ref() == Some(&error));
    let explained =
        culprit.and_then(|(culprit, _)| explain(&error, culprit, layout, variants.first()?, root));
    Some(explained.unwrap_or(error))
}

/// `error` after the user's call that leads to the crate `culprit`, if the IR shows one.
fn explain(
    error: &Error,
    culprit: usize,
    layout: &Layout,
    variant: &Variant,
    root: &Path,
) -> Option<Error> {
    let ir = Ir::read(&variant.texts);
    let crate_of = |id: SymbolId| {
        Some(loaded_as(&layout.crates, &root.join(ir.definition(id)?.1.file)).first()?.0)
    };
    // A crate such as libc has only declarations, so the trail may end in its nearest user.
    let users = |krate: usize| {
        (0..layout.crates.len()).filter(|&other| layout.depends_on(other, krate)).count()
    };
    let paths = shortest_paths(&ir);
    let ends = paths.iter().filter_map(|(id, _)| Some((*id, crate_of(*id)?)));
    let ends = ends.filter(|&(_, krate)| krate > 0 && layout.depends_on(krate, culprit));
    let (mut callee, _) = ends.min_by_key(|&(_, krate)| std::cmp::Reverse(users(krate)))?;
    let callers = HashMap::<_, _>::from_iter(paths);
    let mut caller = callers[&callee]?;
    while crate_of(caller) != Some(0) {
        (callee, caller) = (caller, callers[&caller]?);
    }
    let call = ir.body(caller).into_iter().find(|call| call.symbols().any(|id| id == callee))?;
    let Position { file, line, .. } = ir.position(caller, &call)?;
    let file = file.strip_prefix(root).unwrap_or(&file).display();
    let function = ir.symbols[callee].name.split("::<").next()?;

    let name_of = |&krate: &usize| &*layout.crates[krate].package.name;
    let direct = layout.crates[0].dependencies.values();
    let leading = direct.filter(|&&direct| layout.depends_on(direct, culprit));
    Some(Error::Failed(format!(
        "{file}:{line}: cannot bundle: `{function}` leads to the crate `{}`\n{}\n\
         if the judge has it, leave it out with --provided {}",
        name_of(&culprit),
        error.to_string().lines().next()?,
        Vec::from_iter(leading.map(name_of)).join(",")
    )))
}

/// Each symbol that `main` reaches, nearest first, with the one that first refers to it.
fn shortest_paths(ir: &Ir) -> Vec<(SymbolId, Option<SymbolId>)> {
    let mut is_seen = vec![false; ir.symbols.len()];
    let mut queue = VecDeque::from_iter(ir.main().map(|main| (main, None)));
    let mut paths = Vec::new();
    while let Some((id, caller)) = queue.pop_front() {
        if !std::mem::replace(&mut is_seen[id], true) {
            paths.push((id, caller));
            queue.extend(ir.references(id).into_iter().map(|callee| (callee, Some(id))));
        }
    }
    paths
}
