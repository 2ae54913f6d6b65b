//! Explains a refusal deep in a library from the user's side: which of their calls leads there.
//!
//! We search cargo's build outwards from `main`, take the nearest function of that library, and
//! follow its chain of callers back to the user's own code.

use crate::bundler::model::{CrateId, Job, Layout, Role, loaded_as};
use crate::bundler::reference::Variant;
use crate::bundler::rustc::ir::{Ir, Position, SymbolId};
use crate::error::Error;
use crate::project::Package;
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, VecDeque};
use std::path::Path;

/// Rewords the `error` about the `refused` crate, so that it starts with the user's own call. Gives
/// `None` if cargo's build, which is `variant`, shows no such call.
pub fn explain(
    error: &Error,
    refused: CrateId,
    layout: &Layout,
    variant: &Variant,
    job: &Job,
) -> Option<Error> {
    let root = &job.problem.workspace.root;
    let ir = Ir::read(&variant.texts);
    let search = Search::from_main(&ir, layout, root);
    let (caller, callee) = search.users_call_leading_to(search.nearest_function_of(refused)?)?;

    let call = ir.body(caller).into_iter().find(|call| call.symbols().any(|id| id == callee))?;
    let Position { file, line, .. } = ir.position(caller, &call)?;
    let file = file.strip_prefix(root).unwrap_or(&file).display();
    let function = ir.symbols[callee].name.split("::<").next()?;

    let name = &layout.crates[refused].package.name;
    let call = format!("{file}:{line}: cannot bundle: `{function}` leads to the crate `{name}`");

    let published = published_crates_leading_to(refused, layout);
    if published.is_empty() {
        return Some(Error::Failed(format!("{call}\n{error}")));
    }
    let cure = job.options.settings.cure_for_crates(&published);
    Some(Error::Failed(format!("{call}\n{}\n{cure}", error.to_string().lines().next()?)))
}

/// The published crates that the user's own code names, and that depend on the `refused` one.
fn published_crates_leading_to(refused: CrateId, layout: &Layout) -> Vec<&Package> {
    let is_published = |krate: CrateId| layout.crates[krate].role == Role::ThirdParty;
    let users_own = layout.crates.iter().filter(|krate| krate.role != Role::ThirdParty);
    let named: BTreeSet<CrateId> =
        users_own.flat_map(|krate| krate.dependencies.values().copied()).collect();
    let leading =
        named.into_iter().filter(|&krate| is_published(krate) && layout.depends_on(krate, refused));
    leading.map(|krate| &layout.crates[krate].package).collect()
}

/// The result of a breadth-first search from `main`.
struct Search<'a> {
    ir: &'a Ir<'a>,
    layout: &'a Layout,
    root: &'a Path,
    /// Each symbol that `main` reaches, nearest first.
    reached: Vec<SymbolId>,
    /// For each of them but `main`, the symbol that has led to it.
    callers: HashMap<SymbolId, SymbolId>,
}

impl<'a> Search<'a> {
    fn from_main(ir: &'a Ir<'a>, layout: &'a Layout, root: &'a Path) -> Self {
        let mut search = Search { ir, layout, root, reached: Vec::new(), callers: HashMap::new() };
        let mut queue: VecDeque<SymbolId> = ir.main().into_iter().collect();
        while let Some(caller) = queue.pop_front() {
            search.reached.push(caller);
            for callee in ir.references(caller) {
                if Some(callee) != ir.main() && !search.callers.contains_key(&callee) {
                    search.callers.insert(callee, caller);
                    queue.push_back(callee);
                }
            }
        }
        search
    }

    /// The nearest function of `library`. A crate such as libc has only declarations, so we may
    /// have to make do with the deepest library above it, which is the one with the most users.
    fn nearest_function_of(&self, library: CrateId) -> Option<SymbolId> {
        let layout = self.layout;
        let count_users = |used: CrateId| {
            let all = CrateId::enumerate(&layout.crates);
            all.filter(|&(user, _)| layout.depends_on(user, used)).count()
        };
        let (function, _) = self
            .reached
            .iter()
            .filter_map(|&function| Some((function, self.crate_of(function)?)))
            .filter(|&(_, krate)| krate != CrateId::BINARY && layout.depends_on(krate, library))
            .min_by_key(|&(_, krate)| Reverse(count_users(krate)))?;
        Some(function)
    }

    /// The last function of the binary on the way to `function`, and what it calls on that way.
    fn users_call_leading_to(&self, function: SymbolId) -> Option<(SymbolId, SymbolId)> {
        let mut callee = function;
        loop {
            let caller = *self.callers.get(&callee)?;
            if self.crate_of(caller) == Some(CrateId::BINARY) {
                return Some((caller, callee));
            }
            callee = caller;
        }
    }

    /// The bundled crate whose source has `function`.
    fn crate_of(&self, function: SymbolId) -> Option<CrateId> {
        let (_, position) = self.ir.definition(function)?;
        let owners = loaded_as(&self.layout.crates, &self.root.join(position.file));
        owners.first().map(|&(krate, _)| krate)
    }
}
