//! Checks that the program means the same in the judge's edition as in its own.
//!
//! Cargo compiles each crate in that crate's edition, and the judge compiles the whole bundle in
//! one. We make the usual comparison of the two compiled programs, whether the edition goes up or
//! down. It refuses every difference but these, which we know to be harmless:
//!
//! | What may differ | Where that is decided |
//! |---|---|
//! | When plain memory is freed, and when a lock is released that nothing asks for meanwhile | `destructors`, `drops` |
//! | The message of a panic, unless the program reads it | `needs` |
//! | How values are laid out around a closure or such a message, across edition 2021 | `outline` |
//! | An array's `into_iter` that rustc has fixed into `iter` | `outline` |

mod destructors;
mod drops;
mod names;
mod needs;
mod outline;

use super::call_graph::CallGraph;
use super::compare::{self, Bodies, Compared, Pair, Site};
use super::source::Source;
use crate::bundler::rustc::ir::Instruction;
use crate::project::Edition::E2021;
use destructors::Destructors;
use drops::Drops;
use names::Named;
use needs::{Function, Payloads};
use outline::{Detail, Outline};

/// One place at which the bundle may act differently from cargo's build.
pub struct Difference {
    pub kind: Kind,
    pub site: Site,
}

/// What an edition has changed.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A value is dropped at another moment.
    Drop,
    /// A call means another function.
    Call,
    /// A panic carries another payload.
    Payload,
    /// Anything else, as when a macro matches another of its rules.
    Code,
}

/// Where the `bundle`, as the judge compiles it, differs from `cargo`'s build. `None` if the IR is
/// in a form that we cannot read.
pub fn differences(
    cargo: &CallGraph,
    bundle: &CallGraph,
    source: &Source,
) -> Option<Vec<Difference>> {
    let layout = source.layout();
    let captures_fields = layout.edition >= E2021;
    let comparer = Comparer {
        cargo: Build { graph: cargo, destructors: Destructors::of(cargo) },
        bundle: Build { graph: bundle, destructors: Destructors::of(bundle) },
        source,
        payloads: payloads_of(cargo),
        crosses_2021: layout
            .crates
            .iter()
            .any(|krate| (krate.edition() >= E2021) != captures_fields),
    };

    let mut differences = Vec::new();
    let in_statics = compare::differences_with(cargo.ir, bundle.ir, source, &mut |pair, here| {
        let expected = Named { graph: cargo, id: pair.expected };
        let found = Named { graph: bundle, id: pair.found };
        if !found.is_function() {
            return None;
        }
        let compared = comparer.compare(expected, found, here);
        // We go on after a difference, since one further in may show its cause better.
        Some(Ok(compared.unwrap_or_else(|difference| {
            differences.push(difference);
            pair_by_name(expected, found, here)
        })))
    })?;
    differences.extend(in_statics.into_iter().map(|site| Difference { kind: Kind::Code, site }));
    Some(differences)
}

/// A program reads payloads if it both catches panics and downcasts.
fn payloads_of(graph: &CallGraph) -> Payloads {
    let names: Vec<&str> = graph.used_by_own_code().map(|callee| graph.name(callee)).collect();
    let is_called = |part: &str| names.iter().any(|name| name.contains(part));
    let catches =
        ["std::panic::catch_unwind", "::set_hook", "JoinHandle<"].into_iter().any(is_called);
    if catches && is_called(">::downcast") { Payloads::Read } else { Payloads::Ignored }
}

/// One of the two builds.
struct Build<'a> {
    graph: &'a CallGraph<'a>,
    destructors: Destructors,
}

/// Compares the functions of two builds in different editions.
struct Comparer<'a> {
    cargo: Build<'a>,
    bundle: Build<'a>,
    source: &'a Source<'a>,
    payloads: Payloads,
    /// That edition has changed what closures capture, and which messages are formats.
    crosses_2021: bool,
}

impl<'a> Comparer<'a> {
    /// Compares two functions that stand in the same place, and gives the pairs that they lead to.
    fn compare(
        &self,
        expected: Named<'a>,
        found: Named<'a>,
        here: Site,
    ) -> Result<Vec<Pair>, Difference> {
        let is_own = found.graph.own_functions().contains(&found.id);
        if !expected.is_same(found) {
            Err(Difference { kind: Kind::Call, site: here })
        } else if is_own && expected.graph.ir.is_defined(expected.id) {
            self.compare_own(expected, found, here)
        } else {
            Ok(pair_by_name(expected, found, here))
        }
    }

    /// Compares two builds of one of the program's own functions.
    fn compare_own(
        &self,
        expected: Named<'a>,
        found: Named<'a>,
        here: Site,
    ) -> Result<Vec<Pair>, Difference> {
        let old = Function::read(expected, self.payloads);
        let new = Function::read(found, self.payloads);
        // Most functions are the same in every way.
        let exact = self.compare_steps(&old.body, &new.body, here);
        if let Some(pairs) =
            exact.ok().filter(|pairs| pairs.iter().all(|pair| self.has_same_names(pair)))
        {
            return Ok(pairs);
        }

        let exact = self.compare_outlines(&old, &new, Detail::Exact, here);
        if exact.as_ref().is_err_and(|difference| difference.kind != Kind::Drop)
            && self.may_move_otherwise(expected, found)
        {
            return self.compare_outlines(&old, &new, Detail::WithoutLayout, here);
        }
        exact
    }

    fn compare_outlines(
        &self,
        old: &Function<'a>,
        new: &Function<'a>,
        detail: Detail,
        here: Site,
    ) -> Result<Vec<Pair>, Difference> {
        let [(expected, expected_drops), (found, found_drops)] =
            [(old, &self.cargo), (new, &self.bundle)].map(
                |(function, Build { destructors, .. })| {
                    let needed = function.needed(&|dropper| destructors.does_more(dropper));
                    let outline = Outline::of(function, &needed, detail);
                    let drops = Drops::of(function, &outline, destructors);
                    (outline.steps, drops)
                },
            );

        if let Some(difference) = self.other_call(&expected, &found, here) {
            return Err(difference);
        }
        let moved = |origin: usize| Difference {
            kind: Kind::Drop,
            site: self.site_of(&new.body[origin], here),
        };
        if let Some(origin) = found_drops.first_unmatched(&expected_drops) {
            return Err(moved(origin));
        }
        let compared = self.compare_steps(&expected, &found, here);
        let mut pairs = compared.map_err(|site| Difference { kind: Kind::Code, site })?;
        if let Some(origin) = found_drops.first_moved(&expected_drops) {
            return Err(moved(origin));
        }
        let droppers = expected_drops.droppers().zip(found_drops.droppers());
        pairs.extend(droppers.map(|(expected, found)| Pair { expected, found, user: here }));
        Ok(pairs)
    }

    fn compare_steps(
        &self,
        expected: &[Instruction<'a>],
        found: &[Instruction<'a>],
        here: Site,
    ) -> Compared {
        Bodies { expected, found, symbol: here.function }.compare(
            self.bundle.graph.ir,
            self.source,
            here,
        )
    }

    /// The first of the `found` steps that calls a function which none of the `expected` ones does.
    fn other_call(
        &self,
        expected: &[Instruction],
        found: &[Instruction],
        here: Site,
    ) -> Option<Difference> {
        let known: Vec<Named> = expected
            .iter()
            .flat_map(Instruction::symbols)
            .map(|id| Named { graph: self.cargo.graph, id })
            .collect();
        found.iter().find_map(|step| {
            let callee = Named { graph: self.bundle.graph, id: step.symbols().next()? };
            let is_call = step.operation() == "call" && !callee.name().starts_with("@llvm.");
            if !is_call || known.iter().any(|other| other.is_same(callee)) {
                return None;
            }
            let panics = found
                .iter()
                .flat_map(Instruction::symbols)
                .any(|id| Named { id, ..callee }.starts_panic());
            let is_message =
                callee.starts_panic() || panics && callee.path().starts_with("core::fmt");
            Some(Difference {
                kind: if is_message { Kind::Payload } else { Kind::Call },
                site: self.site_of(step, here),
            })
        })
    }

    fn has_same_names(&self, pair: &Pair) -> bool {
        let expected = Named { graph: self.cargo.graph, id: pair.expected };
        expected.is_same(Named { graph: self.bundle.graph, id: pair.found })
    }

    /// Whether a function has a known reason to keep and move its values in another way.
    fn may_move_otherwise(&self, expected: Named, found: Named) -> bool {
        let makes_closure = |maker: &Named| {
            let closure = format!("{}::{{closure", maker.name());
            maker.graph.symbols().any(|(_, name)| name.contains(&closure))
        };
        let mut involved = expected.uses().chain([expected]);
        let has_closure = involved.any(|one| one.has_closure() || makes_closure(&one));
        // Only since edition 2021 does `panic!("{x}")` take the address of `x`.
        let count_formatted = |function: Named| {
            function.uses().filter(|used| used.path().starts_with("core::fmt::rt::")).count()
        };
        let has_other_message = count_formatted(expected) != count_formatted(found);

        let has_fix = expected
            .uses()
            .any(|used| used.iterates_by_reference() && used.name().ends_with("into_iter"));
        has_fix || self.crosses_2021 && (has_closure || has_other_message)
    }

    fn site_of(&self, instruction: &Instruction, here: Site) -> Site {
        let offset = self.source.offset_in(self.bundle.graph.ir, here.function, instruction);
        Site { offset: offset.unwrap_or(here.offset), ..here }
    }
}

/// Pairs up what two builds of one of std's functions use. Its code is the same, but the size of a
/// closure may make it copy or drop in another way. So one build may use what the other does not.
fn pair_by_name(expected: Named, found: Named, user: Site) -> Vec<Pair> {
    let mut unpaired: Vec<Named> = expected.uses().collect();
    let mut pairs = Vec::new();
    for used in found.uses() {
        if let Some(at) = unpaired.iter().position(|other| other.is_same(used)) {
            pairs.push(Pair { expected: unpaired.remove(at).id, found: used.id, user });
        }
    }
    pairs
}
