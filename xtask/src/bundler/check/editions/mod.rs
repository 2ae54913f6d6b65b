//! Checks that the program means the same in the judge's edition as in its own.
//!
//! Cargo compiles each crate in that crate's edition, and the judge compiles the whole bundle in
//! one. We compare the two compiled programs, function by function. So it makes no difference
//! whether the edition goes up or down, or whether the code came from a macro, where rustc's
//! migration lints do not look.
//!
//! The instructions differ in many harmless ways, so only two things are compared:
//!
//! - `calls`: each function must call the same functions. `array.into_iter()` gives references
//!   up to edition 2018, and values since 2021.
//! - `drops`: no drop may move past something that can notice it. In `if let Some(x) =
//!   cell.borrow().get(0) {..} else {..}`, edition 2024 ends the borrow before the `else`, and
//!   2021 after it. `effects` says what can notice a drop.

mod calls;
mod drops;
mod effects;

use super::call_graph::CallGraph;
use super::source::Source;
use crate::bundler::model::{Crate, CrateId, Job, Layout, Refusal, Role, crate_at};
use crate::bundler::rustc::ir::{self, SymbolId};
use crate::bundler::syntax::place::Place;
use crate::files;
use crate::project::Edition;
use effects::Effects;
use std::collections::BTreeMap;

/// One way in which a function of the bundle acts differently from cargo's.
struct Difference {
    kind: Kind,
    /// The bundle's function.
    function: SymbolId,
    /// The index of the instruction to blame, if there is one.
    instruction: Option<usize>,
}

/// What an edition has changed.
#[derive(Clone, Copy)]
enum Kind {
    /// A value is dropped at another moment.
    Drop,
    /// A method call means another function.
    Call,
    /// A panic carries another payload.
    Payload,
}

/// One function as a build has it. A name may stand for several instances: cargo's build has a
/// copy of an inline function in each crate, and rustc does not spell out very long names. So
/// whatever we count, we take the highest count among the instances.
struct Function<'a> {
    graph: &'a CallGraph<'a>,
    instances: Vec<SymbolId>,
}

/// Compares `cargo`'s own build with the `bundle` as the judge compiles it.
pub fn check(
    cargo: &CallGraph,
    bundle: &CallGraph,
    source: &Source,
    job: &Job,
) -> Result<(), Refusal> {
    let cargo_functions = functions_by_name(cargo);
    let cargo_effects = Effects::of(cargo);
    let bundle_effects = Effects::of(bundle);
    let payloads = calls::Payloads::of(cargo);

    let mut differences = Vec::new();
    for (name, found) in functions_by_name(bundle) {
        let Some(expected) = cargo_functions.get(&name) else { continue };
        differences.extend(calls::difference(expected, &found, payloads));
        differences.extend(drops::differences(expected, &cargo_effects, &found, &bundle_effects));
    }

    // One change can show in several places. The most useful is in code of another edition.
    let layout = source.layout();
    let edition = job.options.settings.edition_for(layout.edition);
    let placed = differences.iter().map(|difference| {
        let place = source.place_of(bundle.ir, difference.function, difference.instruction);
        (difference.kind, place)
    });
    let first =
        placed.min_by_key(|(_, place)| crate_of_other_edition(layout, place, edition).is_none());
    match first {
        Some((kind, place)) => Err(refusal(kind, place, layout, job)),
        None => Ok(()),
    }
}

/// The program's own functions, under names that are equal in every edition.
fn functions_by_name<'a>(graph: &'a CallGraph) -> BTreeMap<String, Function<'a>> {
    let mut functions = BTreeMap::new();
    for &id in graph.own_functions() {
        let name = match graph.ir.definition(id) {
            Some((short_name, _)) if ir::is_mangled(graph.name(id)) => short_name,
            _ => comparable_name(graph.name(id)),
        };
        let function = functions.entry(name).or_insert(Function { graph, instances: Vec::new() });
        function.instances.push(id);
    }
    functions
}

/// The type of `|| loop {}` is `!` in edition 2024 and `()` before, which changes nothing else.
fn comparable_name(name: &str) -> String {
    name.replace('!', "()")
}

fn refusal(kind: Kind, place: &Place, layout: &Layout, job: &Job) -> Refusal {
    let (consequence, remedy) = match kind {
        Kind::Drop => (
            "a value here is dropped at another moment, and the program can notice that",
            "bind the value with `let`",
        ),
        Kind::Call => (
            "this calls another function",
            "say which one is meant, as with `iter()` or `IntoIterator::into_iter(..)`",
        ),
        Kind::Payload => (
            "this panic carries another payload, and the program reads payloads",
            "use `std::panic::panic_any`",
        ),
    };
    let change = Change::at(place, layout, job);
    let cause = format!("{}, so {consequence}", change.cause);
    Refusal::new(place, cause, format!("{remedy}, or {}", change.cure))
}

/// The change of edition that some code goes through, in words for a refusal.
pub struct Change {
    /// Such as "this code is written in edition 2024 and Kattis compiles 2021".
    pub cause: String,
    /// How to do without the change.
    pub cure: String,
}

impl Change {
    /// The change for the code at `place`.
    fn at(place: &Place, layout: &Layout, job: &Job) -> Change {
        let edition = job.options.settings.edition_for(layout.edition);
        // A macro of another edition may have put the code there.
        let any_other = layout.crates.iter().find(|krate| krate.edition() != edition);
        let krate = crate_of_other_edition(layout, place, edition).or(any_other);
        Change::of(krate.unwrap_or(&layout.crates[CrateId::BINARY]), edition, job)
    }

    /// The change for `krate`, whose code is compiled in `edition`.
    pub fn of(krate: &Crate, edition: Edition, job: &Job) -> Change {
        let settings = &job.options.settings;
        let own = krate.edition();
        let target = if settings.editions.is_empty() {
            format!("the bundle has {edition}, like its newest crate")
        } else {
            format!("{} compiles {edition}", settings.judge_name())
        };
        let cure = if krate.role == Role::ThirdParty {
            format!("leave `{}` out with --provided if the judge has it", krate.package.name)
        } else {
            let manifest = files::shown(&krate.package.manifest);
            format!("set `edition = \"{edition}\"` under [package] in {manifest}")
        };
        Change { cause: format!("the code is written in edition {own} and {target}"), cure }
    }
}

/// The crate that has the code at `place`, unless it is written in `edition`.
pub fn crate_of_other_edition<'a>(
    layout: &'a Layout,
    place: &Place,
    edition: Edition,
) -> Option<&'a Crate> {
    let krate = &layout.crates[crate_at(&layout.crates, place)?];
    (krate.edition() != edition).then_some(krate)
}
