//! Decides whether a bundle is right for its judge. It passes, or it is refused.
//!
//! "It compiles" is too weak a test. Without a constant, a pattern that named it matches
//! everything. Without a method, another of its name is called. So rustc compiles the bundle to
//! unoptimised LLVM IR, in which every name is resolved, and we check that:
//!
//! 1. `compare`: it is the same code as the [`Reference`], which is cargo's build in the bundle's
//!    edition. If not, pruning may have cut too much, and gets another try.
//! 2. `editions`: in the judge's edition it acts as cargo's own build does.
//! 3. `buffered_output`: nothing overtakes or loses what `common_io::run` buffers.
//! 4. `surroundings`: it needs nothing from cargo's configuration.
//! 5. `rust_version`: it needs no newer Rust than the judge has.

mod buffered_output;
mod call_graph;
mod compare;
mod debug_prints;
mod editions;
mod remarks;
mod rust_version;
mod source;
mod surroundings;
#[cfg(test)]
mod tests;

pub use editions::Change;
pub use remarks::Remark;

use super::model::{Job, Layout, loaded_as};
use super::reference::Reference;
use super::rustc::ir::{Ir, SymbolId};
use super::rustc::{self, Compiled, Compiler, Message, SOURCE_NAME};
use super::syntax::print::Printed;
use super::syntax::tree::Node;
use super::syntax::words_in;
use crate::error::{Error, Result};
use call_graph::CallGraph;
use source::Source;
use std::collections::HashMap;
use std::path::Path;

/// Checks the cuts of one program.
pub struct Checker<'a> {
    pub job: &'a Job<'a>,
    pub layout: &'a Layout,
    pub compiler: Compiler<'a>,
    pub reference: &'a Reference,
}

/// What the check has found in a cut that it does not refuse outright.
pub enum Finding {
    Passed(Vec<Remark>),
    /// A larger cut may be without these errors.
    DoesNotCompile(Vec<Message>),
    /// A larger cut may be without these differences from cargo's build.
    Differs(Vec<Message>),
}

impl Checker<'_> {
    /// Checks `program`, whose text is `printed`. An error is a refusal that no cut can mend.
    pub fn check(&self, program: &Node, printed: &Printed) -> Result<Finding> {
        let variants = self.reference.variants();
        let ways: Vec<_> = variants.iter().map(|variant| &variant.options).collect();
        let (texts, judges_text, too_new) = match self.compiler.build(printed, &ways)? {
            Compiled::Done { texts, judges_text, too_new } => (texts, judges_text, too_new),
            Compiled::Failed(errors) => return Ok(Finding::DoesNotCompile(errors)),
            Compiled::FailedInOlderEdition(errors) => {
                return Err(self.compile_error(&errors.iter().collect::<Vec<_>>()));
            }
        };
        if self.job.problem.is_kit() {
            return Ok(Finding::Passed(Vec::new()));
        }

        let source = Source::new(printed, program, self.layout);
        let mut remarks = surroundings::remarks(program, self.layout, self.job);
        remarks.extend(rust_version::check(too_new.as_deref(), &program.place, self.job)?);
        let mut differences = Vec::new();
        for (variant, text) in variants.iter().zip(texts.chunks(1)) {
            let found = Ir::read(text);
            let Some(sites) = compare::differences(&Ir::read(&variant.texts), &found, &source)
            else {
                remarks.push(Remark::UnreadableIr);
                return Ok(Finding::Passed(remarks));
            };
            differences.extend(sites.into_iter().map(|site| describe(site, &found, &source)));
        }
        if !differences.is_empty() {
            return Ok(Finding::Differs(differences));
        }

        if let Some(text) = judges_text.as_ref().or(texts.first()) {
            remarks.extend(self.check_behaviour(text, program, &source)?);
        }
        surroundings::check_variables(program, self.reference)?;
        Ok(Finding::Passed(remarks))
    }

    /// Checks what the bundle does on the judge, from the IR of the judge's build.
    fn check_behaviour(
        &self,
        text: &String,
        program: &Node,
        source: &Source,
    ) -> Result<Vec<Remark>> {
        let ir = Ir::read(std::slice::from_ref(text));
        let rename = |name: &str| source.original_name(name);
        let bundle = CallGraph::new(&ir, &rename, &mut |file| file.ends_with(SOURCE_NAME));

        let edition = self.job.options.settings.edition_for(self.layout.edition);
        let changes_edition = self.layout.crates.iter().any(|krate| krate.edition() != edition);
        if changes_edition && let Some(original) = self.reference.original() {
            let ir = Ir::read(&original.texts);
            editions::check(&self.call_graph_of_cargos_build(&ir), &bundle, source, self.job)?;
        }
        let mut remarks = debug_prints::find(&bundle, source);
        remarks.extend(buffered_output::check(&bundle, program, source, self.job)?);
        Ok(remarks)
    }

    fn call_graph_of_cargos_build<'i>(&self, ir: &'i Ir) -> CallGraph<'i> {
        let root = &self.job.problem.workspace.root;
        let mut known = HashMap::new();
        let mut is_own_file = |file: &Path| {
            let is_loaded = || !loaded_as(&self.layout.crates, &root.join(file)).is_empty();
            *known.entry(file.to_path_buf()).or_insert_with(is_loaded)
        };
        CallGraph::new(ir, &str::to_string, &mut is_own_file)
    }

    /// The error for a program of which no cut has passed. The last cut is the largest.
    pub fn refusal(&self, findings: &[Finding]) -> Error {
        let mut failures = Vec::new();
        for finding in findings.iter().rev() {
            match finding {
                Finding::Differs(differences) => return Error::Failed(differences[0].text.clone()),
                Finding::DoesNotCompile(errors) => failures.push(errors),
                Finding::Passed(_) => {}
            }
        }

        // An error that every cut has is in code that the program uses.
        let is_in_every_cut = |error: &Message| {
            failures.iter().all(|errors| errors.iter().any(|own| own.text == error.text))
        };
        let mut errors: Vec<&Message> = failures.first().copied().into_iter().flatten().collect();
        if errors.iter().any(|error| is_in_every_cut(error)) {
            errors.retain(|error| is_in_every_cut(error));
        }
        self.compile_error(&errors)
    }

    /// Rustc's `errors`. If cargo compiles their code in another edition, that is named too.
    fn compile_error(&self, errors: &[&Message]) -> Error {
        let edition = self.job.options.settings.edition_for(self.layout.edition);
        let mut places = errors.iter().filter_map(|error| error.place.as_ref());
        let changed =
            places.find_map(|place| editions::crate_of_other_edition(self.layout, place, edition));
        let details = rustc::summary(errors) + &rust_version::hint(self.job);
        let Some(krate) = changed.filter(|_| self.reference.original().is_some()) else {
            return Error::Failed(format!("the bundle does not compile\n{details}"));
        };
        let Change { cause, cure } = Change::of(krate, edition, self.job);
        Error::Failed(format!(
            "the bundle does not compile, where {cause}\n{details}\n\nmend that for both editions, or {cure}"
        ))
    }
}

/// The message for a difference between the bundle's IR and cargo's.
fn describe(site: compare::Site, ir: &Ir, source: &Source) -> Message {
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
