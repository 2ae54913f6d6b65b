//! Deals with the older code that stays, where only rustc can tell what the
//! bundle's edition does to it. `&Trait` is mended to `&dyn Trait`, but
//! `[1].into_iter()`, which 2021 turns from references to values, is refused.
//!
//! Each of rustc's migration lints fires only in the editions before its own. So
//! the whole bundle is checked under each older edition, which also shows what an
//! older library's macros do where they are called.

use crate::bundler::model::compiler::{Compiler, Suggestion};
use crate::bundler::model::{Layout, Refusals};
use crate::bundler::syntax::attributes::after_inner;
use crate::bundler::syntax::items::{ItemKind, items};
use crate::bundler::syntax::print::print;
use crate::bundler::syntax::tree::{self, Node, NodeId, code};
use crate::error::Result;
use crate::project::Edition::{self, E2018, E2021, E2024};
use crate::terminal;
use std::collections::{BTreeSet, HashMap};

/// The lints for code that still compiles in an edition, but acts differently.
/// Loading has respelt what else would; the other changes only cause errors.
const SILENT_CHANGES: [(Edition, &str); 8] = [
    (E2021, "array_into_iter"),
    (E2021, "non_fmt_panics"),
    (E2021, "rust_2021_prefixes_incompatible_syntax"),
    (E2021, "rust_2021_prelude_collisions"),
    (E2024, "boxed_slice_into_iter"),
    (E2024, "dependency_on_unit_never_type_fallback"),
    (E2024, "never_type_fallback_flowing_into_unsafe"),
    (E2024, "rust_2024_prelude_collisions"),
];

/// The lints for code that drops a value at another moment. They fire for any
/// generic value, so they count only in a program that could tell.
const DROP_CHANGES: [(Edition, &str); 3] = [
    (E2021, "rust_2021_incompatible_closure_captures"),
    (E2024, "if_let_rescope"),
    (E2024, "tail_expr_drop_order"),
];

/// What a program needs in order to tell when a value is dropped.
const DROP_WITNESSES: &[&str] = &[
    "Drop",
    "BufWriter",
    "LineWriter",
    "Weak",
    "downgrade",
    "strong_count",
    "try_unwrap",
    "try_borrow",
    "try_borrow_mut",
    "try_lock",
    "try_read",
    "try_write",
    "thread",
    "mpsc",
];

/// The lints for code that stops compiling, and whose suggestions keep its meaning.
const MENDABLE: [(Edition, &str); 2] =
    [(E2021, "bare_trait_objects"), (E2024, "rust_2024_incompatible_pat")];

/// What later editions add to the prelude, for the newer crates' own use.
const LATER_PRELUDE: &str = "\nmod __prelude { pub use std::{convert::{TryFrom, TryInto}, \
    future::{Future, IntoFuture}, iter::FromIterator}; }";

/// Rustc finds errors in stages, so emptying what fails takes a few rounds.
const MAX_ROUNDS: usize = 4;

/// Mends what it can of a numbered `program`, and adds the rest to the `refusals`.
pub fn migrate(
    program: &mut Node,
    layout: &Layout,
    compiler: &Compiler,
    refusals: &mut Refusals,
) -> Result<()> {
    // Edition 2015 has been respelt as 2018.
    let edition_of = |krate: usize| layout.crates[krate].edition().max(E2018);
    let libraries = layout.libraries_in(program);
    let present = libraries.iter().map(|(krate, _)| *krate).chain([0]);
    let older = BTreeSet::from_iter(present.map(edition_of).filter(|it| *it < layout.edition));
    let mut origins = HashMap::new();
    for (krate, body) in [(0, &*program)].into_iter().chain(libraries).filter(|_| !older.is_empty())
    {
        body.visit(&mut |node| {
            drop(origins.insert(node.id, (edition_of(krate), node.place.clone())))
        });
    }

    let newest = layout.edition;
    for edition in older {
        let crossed = |lints: &[(Edition, &'static str)]| {
            Vec::from_iter(
                lints
                    .iter()
                    .filter(|(since, _)| edition < *since && *since <= newest)
                    .map(|it| it.1),
            )
        };
        let (mut silent, mendable) = (crossed(&SILENT_CHANGES), crossed(&MENDABLE));
        if program.holds(DROP_WITNESSES) || !layout.provided_flags.is_empty() {
            silent.extend(crossed(&DROP_CHANGES));
        }
        let place_of = |id: NodeId| {
            origins.get(&id).filter(|(own, _)| *own == edition).map(|(_, place)| place)
        };
        let mut copy = program.clone();
        lend_prelude(&mut copy, &|id| place_of(id).is_none());
        copy.insert(after_inner(&copy.inner), LATER_PRELUDE);
        for round in 1.. {
            let printed = print("", &copy);
            let report = compiler.lint(&printed, edition, &[&silent[..], &mendable].concat())?;
            for (id, cause) in report.warnings(&silent) {
                place_of(id).into_iter().for_each(|it| {
                    refusals
                        .add(it, format_args!("another crate is in edition {newest}, and {cause}"))
                });
            }
            if report.errors.is_empty() {
                let mends =
                    report.mends(&mendable).into_iter().filter(|it| place_of(it.before).is_some());
                apply(program, &mends.map(|mend| (mend.before, mend)).collect());
                break;
            } else if round == MAX_ROUNDS || !empty_functions(&mut copy, &report.error_tokens()) {
                // Unless the program has an error in any edition, which is reported next.
                if compiler.analyse(&print("", program))?.errors.is_empty() {
                    terminal::warn(format_args!(
                        "cannot check that edition {newest} leaves the code of edition {edition} as it is"
                    ));
                }
                break;
            }
        }
    }
    Ok(())
}

/// Leaves out a mend that would cut across brackets. Rustc then reports the code.
fn apply(program: &mut Node, mends: &HashMap<NodeId, Suggestion>) {
    program.visit_mut(&mut |group| {
        for at in (0..group.inner.len()).rev() {
            let Some(Suggestion { removed, text, .. }) = mends.get(&group.inner[at].id) else {
                continue;
            };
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
