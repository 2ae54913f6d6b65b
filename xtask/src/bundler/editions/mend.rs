//! Mends older code that no longer compiles, where only rustc can tell how:
//! `&Trait` becomes `&dyn Trait`.
//!
//! Each of rustc's migration lints fires only in the editions before its own. So
//! the whole bundle is checked under each older edition, which also shows what an
//! older library's macros do where they are called.

use crate::bundler::model::Layout;
use crate::bundler::model::compiler::{Compiler, Suggestion};
use crate::bundler::syntax::attributes::after_inner;
use crate::bundler::syntax::items::{ItemKind, items};
use crate::bundler::syntax::print::print;
use crate::bundler::syntax::tree::{self, Node, NodeId, Place, code};
use crate::error::Result;
use crate::project::Edition::{self, E2018, E2021, E2024};
use std::collections::{BTreeSet, HashMap};

/// The lints whose suggestions keep the code's meaning, each with the edition that needs them.
const LINTS: [(Edition, &str); 3] = [
    (E2021, "bare_trait_objects"),
    (E2021, "non_fmt_panics"),
    (E2024, "rust_2024_incompatible_pat"),
];

/// What later editions add to the prelude, for the newer crates' own use.
const LATER_PRELUDE: &str = "\nmod __prelude { pub use std::{convert::{TryFrom, TryInto}, \
    future::{Future, IntoFuture}, iter::FromIterator}; }";

/// Rustc finds errors in stages, so emptying what fails takes a few rounds.
const MAX_ROUNDS: usize = 4;

/// Mends in `whole` what rustc suggests for `used`, which is a cut of it.
/// Returns whether there was anything.
pub fn mend(whole: &mut Node, used: &Node, layout: &Layout, compiler: &Compiler) -> Result<bool> {
    let mut editions = HashMap::new();
    for (krate, body) in [(0, used)].into_iter().chain(layout.libraries_in(used)) {
        // Edition 2015 has been respelt as 2018.
        let edition = layout.crates[krate].edition().max(E2018);
        body.visit(&mut |node| _ = editions.insert(node.id, edition));
    }
    let mut suggestions = HashMap::new();
    for &edition in BTreeSet::from_iter(editions.values().copied()).range(..layout.edition) {
        let is_of_edition = |id: NodeId| editions.get(&id) == Some(&edition);
        let crossed =
            LINTS.iter().filter(|(since, _)| edition < *since && *since <= layout.edition);
        let lints = Vec::from_iter(crossed.map(|(_, lint)| *lint));
        let mut copy = used.clone();
        lend_prelude(&mut copy, &|id| !is_of_edition(id));
        copy.insert(after_inner(&copy.inner), LATER_PRELUDE);
        for _ in 0..MAX_ROUNDS {
            let printed = print("", &copy);
            let report = compiler.lint(&printed, edition, &lints)?;
            let own = report.suggestions(&lints).into_iter().filter(|it| is_of_edition(it.before));
            suggestions.extend(own.map(|suggestion| (suggestion.before, suggestion)));
            if !empty_functions(&mut copy, &report.error_tokens()) {
                break;
            }
        }
    }
    // What a macro made has ids of its own, but the places of the macro's rules.
    let mut by_place = HashMap::new();
    used.visit(&mut |node| {
        by_place.extend(suggestions.remove(&node.id).map(|it| (node.place.clone(), it)))
    });
    apply(whole, &by_place);
    whole.number();
    Ok(!by_place.is_empty())
}

/// Leaves out a suggestion that would cut across brackets. Rustc then reports the code.
fn apply(program: &mut Node, suggestions: &HashMap<Place, Suggestion>) {
    program.visit_mut(&mut |group| {
        for at in (0..group.inner.len()).rev() {
            let Some(Suggestion { removed, text, .. }) = suggestions.get(&group.inner[at].place)
            else {
                continue;
            };
            if at > 0 && group.inner[at - 1].place == group.inner[at].place {
                continue;
            }
            let old = group.inner[at..].iter().take(removed + 1);
            if old.clone().take(*removed).all(|node| node.inner.is_empty())
                && old.len() > *removed
                && tree::parse(text, group.place.clone(), 0).is_ok()
            {
                let mut new = code(text, &group.inner[at].place);
                new.push(group.inner[at + removed].clone().spaced(" "));
                group.replace(at..at + removed + 1, new);
            }
        }
    });
}

fn lend_prelude(module: &mut Node, is_newer: &dyn Fn(NodeId) -> bool) {
    for body in Vec::from_iter(items(&module.inner).iter().filter_map(|item| item.module_body())) {
        lend_prelude(&mut module.inner[body], is_newer);
    }
    if is_newer(module.id) {
        module.insert(module.inner.len(), "\nuse crate::__prelude::*;");
    }
}

/// Empties the functions that hold one of the `errors`, such as a newer
/// edition's syntax, so that the rest can be checked. Returns whether there was one.
fn empty_functions(group: &mut Node, errors: &[NodeId]) -> bool {
    let bodies =
        Vec::from_iter(items(&group.inner).iter().map(|item| (item.kind, item.range.end - 1)));
    let mut is_changed = false;
    for (kind, at) in bodies {
        let body = &mut group.inner[at];
        let mut has_error = false;
        if kind != ItemKind::Function {
            is_changed |= empty_functions(body, errors);
            continue;
        }
        body.visit(&mut |node| has_error |= errors.contains(&node.id));
        if has_error {
            body.inner = code("loop {}", &body.place);
            is_changed = true;
        }
    }
    is_changed
}
