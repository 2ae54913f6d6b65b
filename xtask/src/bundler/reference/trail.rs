//! Explains a refusal deep in a library from the user's side: which of their calls leads there.

use super::variant::Variant;
use crate::bundler::model::{Layout, Refusals, loaded_as};
use crate::bundler::rustc::ir::{Ir, SymbolId};
use crate::bundler::syntax::tree::Node;
use crate::error::{Error, Result};
use std::collections::{HashMap, VecDeque};
use std::path::Path;

/// Refuses a `program` that holds code which cannot be bundled.
pub fn refuse_unbundlable(
    program: &Node,
    refusals: &Refusals,
    layout: &Layout,
    variants: &[Variant],
    root: &Path,
) -> Result<()> {
    let Some(error) = refusals.first_in(program, program) else { return Ok(()) };
    let mut libraries = layout.libraries_in(program).into_iter();
    let culprit =
        libraries.find(|(_, body)| refusals.first_in(body, program).as_ref() == Some(&error));
    let (Some((culprit, _)), Some(variant)) = (culprit, variants.first()) else {
        return Err(error);
    };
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
    let Some((end, _)) = ends.min_by_key(|&(_, krate)| std::cmp::Reverse(users(krate))) else {
        return Err(error);
    };

    let callers = HashMap::<_, _>::from_iter(paths);
    let trail =
        Vec::from_iter(std::iter::successors(Some(end), |id| callers.get(id).copied().flatten()));
    let lead = trail.windows(2).find(|pair| crate_of(pair[1]) == Some(0)).and_then(|pair| {
        let (callee, caller) = (pair[0], pair[1]);
        let mut calls = ir.body(caller).into_iter();
        let position =
            ir.position(caller, &calls.find(|call| call.symbols().any(|id| id == callee))?)?;
        let file = position.file.strip_prefix(root).unwrap_or(&position.file).display().to_string();
        let name = ir.symbols[callee].name.split("::<").next()?;
        Some(format!(
            "{file}:{}: cannot bundle: `{name}` leads to the crate `{}`",
            position.line, layout.crates[culprit].package.name
        ))
    });
    let Some(lead) = lead else { return Err(error) };
    let direct = layout.crates[0]
        .dependencies
        .values()
        .filter(|&&direct| layout.depends_on(direct, culprit));
    let names =
        Vec::from_iter(direct.map(|&direct| &*layout.crates[direct].package.name)).join(",");
    let cause = error.to_string();
    let cause = cause.lines().next().unwrap_or_default();
    Err(Error::Failed(format!(
        "{lead}\n{cause}\nif the judge has it, leave it out with --provided {names}"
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
