//! Puts into words why no cut of a program can be bundled.

use super::editions::{Difference, Kind};
use super::source::Source;
use super::{Checker, Failure, call_chain, compare, rust_version};
use crate::bundler::model::{Crate, Job, Layout, Refusal, Refusals, Role, crate_at};
use crate::bundler::reference::BuildFailure;
use crate::bundler::rustc::ir::{Ir, SymbolId};
use crate::bundler::rustc::{self, Message};
use crate::bundler::syntax::place::Place;
use crate::bundler::syntax::tree::Node;
use crate::bundler::syntax::words_in;
use crate::error::{Error, Result, fail};
use crate::project::Edition;
use std::collections::BTreeSet;

impl Checker<'_> {
    /// Fails if `cut` holds code that an earlier stage has refused, or if cargo cannot build the
    /// program.
    pub fn check_before_compiling(&self, cut: &Node, refusals: &Refusals) -> Result<()> {
        let build_error = self.reference.failure().map(|failure| self.build_error(failure));
        let Some(refusal) = self.refusal_in(cut, refusals) else {
            return match build_error {
                Some(error) if !self.job.options.no_check => Err(error),
                _ => Ok(()),
            };
        };

        // Without cargo's build no proc macro is expanded, which may be the real cause.
        let has_proc_macros = self.layout.crates.iter().any(|krate| krate.target.is_proc_macro());
        match build_error {
            Some(error) if has_proc_macros => fail(format_args!("{error}\n{refusal}")),
            _ => Err(refusal),
        }
    }

    /// The first of the `refusals` whose code is in `cut`. If that code is a library's, the error
    /// starts with the user's own call that leads there.
    fn refusal_in(&self, cut: &Node, refusals: &Refusals) -> Option<Error> {
        let error = refusals.first_in(cut, cut)?;
        let holds_it = |body: &Node| refusals.first_in(body, cut).as_ref() == Some(&error);
        if let Some((library, _)) =
            self.layout.libraries_in(cut).into_iter().find(|(_, body)| holds_it(body))
            && let Some(variant) = self.reference.variants().first()
        {
            let from_users_call =
                call_chain::explain(&error, library, self.layout, variant, self.job);
            return Some(from_users_call.unwrap_or(error));
        }
        Some(error)
    }

    fn build_error(&self, failure: &BuildFailure) -> Error {
        match failure {
            BuildFailure::AsWritten(error) => error.clone(),
            BuildFailure::OnceMigrated { krate, edition, errors } => error_of_edition(
                &self.layout.crates[*krate],
                *edition,
                &errors.to_string(),
                self.job,
            ),
        }
    }

    /// The error for a program whose cuts had these `failures`. The last cut was the whole program.
    pub fn explain(&self, failures: &[Failure]) -> Error {
        if let Some(Failure::NeedsOurSystem(_)) = failures.last() {
            return Error::Failed(errors_that_matter(failures)[0].text.clone());
        }

        let last_difference =
            failures.iter().rfind(|failure| matches!(failure, Failure::Differs(_)));
        let error = match last_difference {
            Some(differences) => Error::Failed(differences.errors()[0].text.clone()),
            None => self.compile_error(&errors_that_matter(failures)),
        };

        // Cargo builds the program, so whatever is wrong may come from an expansion.
        let all = self.layout.crates.iter().flat_map(|krate| &krate.expanded_proc_macros);
        let proc_macros: BTreeSet<&str> = all.map(String::as_str).collect();
        if proc_macros.is_empty() {
            return error;
        }
        Error::Failed(format!(
            "{error}\nthe bundle holds the output of the proc macro `{}` as plain text, which loses \
             its hygiene. If the judge has the crate that you take it from, name that in --provided",
            proc_macros.into_iter().collect::<Vec<_>>().join("`, `")
        ))
    }

    /// Rustc's `errors`. If cargo compiles their code in another edition, that is named too.
    fn compile_error(&self, errors: &[&Message]) -> Error {
        let mut places = errors.iter().filter_map(|error| error.place.as_ref());
        let changed = places.find_map(|place| crate_of_other_edition(self.layout, place));
        let details = rustc::summary(errors) + &rust_version::hint(self.job);
        match changed {
            Some(krate) if !self.reference.variants().is_empty() => {
                error_of_edition(krate, self.layout.edition, &details, self.job)
            }
            _ => Error::Failed(format!("the bundle does not compile\n{details}")),
        }
    }
}

/// The errors of the last cut. If some of them are in every cut, those are in code that the program
/// uses, and the others are left out.
fn errors_that_matter(failures: &[Failure]) -> Vec<&Message> {
    let is_in_every_cut = |error: &&Message| {
        failures.iter().all(|failure| failure.errors().iter().any(|own| own.text == error.text))
    };
    let last = failures.last().map_or(&[][..], Failure::errors);
    let constant: Vec<&Message> = last.iter().filter(is_in_every_cut).collect();
    if constant.is_empty() { last.iter().collect() } else { constant }
}

/// The error for a crate that compiles in its own edition, and has these `errors` in `edition`.
fn error_of_edition(krate: &Crate, edition: Edition, errors: &str, job: &Job) -> Error {
    let change = change_of(krate, edition, job);
    let cure = cure_in(krate, "write that in a way that suits both editions", job);
    Error::Failed(format!("the bundle does not compile, where {change}\n{errors}\n\n{cure}"))
}

/// A message for each of the `differences` between editions. `ir` is the bundle's.
pub fn changes_of_edition(
    differences: &[Difference],
    ir: &Ir,
    source: &Source,
    job: &Job,
) -> Vec<Message> {
    let layout = source.layout();
    // One change can show in several places. The most useful is in code of another edition.
    let mut differences: Vec<&Difference> = differences.iter().collect();
    differences.sort_by_key(|one| {
        crate_of_other_edition(layout, source.place_at(one.site.offset)).is_none()
    });

    let mut messages = Vec::new();
    for &Difference { kind, site } in differences {
        let mut message = difference(site, ir, source);
        let place = source.place_at(site.offset);
        // A macro of another edition may have put the code there.
        let any_other = layout.crates.iter().find(|krate| krate.edition() != layout.edition);
        if let Some(krate) = crate_of_other_edition(layout, place).or(any_other) {
            let (consequence, cure) = consequence_and_cure(kind);
            let cause = format!("{}, so {consequence}", change_of(krate, layout.edition, job));
            let holder = crate_at(&layout.crates, place).map_or(krate, |id| &layout.crates[id]);
            message.text =
                Error::from(Refusal::new(place, cause, cure_in(holder, cure, job))).to_string();
        }
        messages.push(message);
    }
    messages
}

fn consequence_and_cure(kind: Kind) -> (&'static str, &'static str) {
    match kind {
        Kind::Drop => (
            "a value here is dropped at another moment, which the program may notice",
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
        Kind::Code => (
            "this compiles to other code",
            "write it in a way that suits both editions; in a macro, `pat` and `expr` match more in \
             a newer one",
        ),
    }
}

/// Such as "the code is written in edition 2024 and Kattis compiles 2021".
fn change_of(krate: &Crate, edition: Edition, job: &Job) -> String {
    let settings = &job.options.settings;
    let target = if settings.editions.is_empty() {
        format!("the bundle has {edition}, like its newest crate")
    } else {
        format!("{} compiles {}", settings.judge_name(), settings.edition_for(edition))
    };
    format!("the code is written in edition {} and {target}", krate.edition())
}

/// The cure for a fault in `krate`. That is an `edit`, if the crate is the user's own. We never
/// advise another edition for it, which would only bring the same fault to cargo's build.
fn cure_in(krate: &Crate, edit: &str, job: &Job) -> String {
    if krate.role != Role::ThirdParty {
        return edit.into();
    }
    job.options.settings.cure_for_crates(&[&krate.package])
}

/// The crate that has the code at `place`, unless it is written in the bundle's edition.
fn crate_of_other_edition<'a>(layout: &'a Layout, place: &Place) -> Option<&'a Crate> {
    let krate = &layout.crates[crate_at(&layout.crates, place)?];
    (krate.edition() != layout.edition).then_some(krate)
}

/// The message for a difference between the bundle's IR and cargo's.
pub fn difference(site: compare::Site, ir: &Ir, source: &Source) -> Message {
    let place = source.place_at(site.offset);
    let name = short_name(ir, site.function, source);
    Message {
        text: format!("{place}: cannot bundle: `{name}` compiles to other code than under cargo"),
        place: Some(place.clone()),
        offset: Some(site.offset),
        names: words_in(source.line_at(site.offset)).map(String::from).collect(),
    }
}

/// A function's name under cargo. Type arguments and closures would only make it long.
fn short_name(ir: &Ir, function: SymbolId, source: &Source) -> String {
    let name = source.original_name(ir.symbols[function].name);
    let end = ["::<", "::{"].iter().filter_map(|mark| name.find(mark)).min();
    name[..end.unwrap_or(name.len())].into()
}
