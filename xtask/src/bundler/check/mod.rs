//! Decides whether a bundle is right for its judge. It passes, or it is refused.
//!
//! "It compiles" is too weak a test. Without a constant, a pattern that named it matches
//! everything. Without a method, another of its name is called. So rustc compiles the bundle to
//! unoptimised LLVM IR, in which every name is resolved, and we check that:
//!
//! 1. `compare`: it is the same code as the [`Reference`], which is cargo's build in the bundle's
//!    edition. If not, pruning may have cut too much, and gets another try.
//! 2. `editions`: code that is written in another edition acts the same in the judge's.
//! 3. `buffered_output`: nothing overtakes or loses what common-io buffers.
//! 4. `surroundings`: it needs nothing from cargo's configuration.
//! 5. `rust_version`: it needs no newer Rust than the judge has.
//! 6. `other_system`: it compiles on the judge's operating system too.
//! 7. `threads`: it starts none on a judge that allows none.
//!
//! `explain` words the refusals that do not come from one of those, and `remarks` holds all that
//! is said about a bundle that passes.

mod buffered_output;
mod call_chain;
mod call_graph;
mod compare;
mod debug_prints;
mod editions;
mod explain;
mod newer_syntax;
mod other_system;
mod remarks;
mod rust_version;
mod source;
mod surroundings;
#[cfg(test)]
mod tests;
mod threads;

pub use remarks::Remark;

use super::emit::Emitted;
use super::model::{Crate, CrateId, Job, Layout, loaded_as};
use super::reference::{Reference, Variant};
use super::rustc::ir::Ir;
use super::rustc::{Compiled, Compiler, Message, Outputs, SOURCE_NAME};
use super::syntax::tree::Node;
use crate::error::{Result, fail};
use call_graph::CallGraph;
use source::Source;
use std::collections::HashMap;
use std::path::Path;

/// Checks the cuts of one program.
pub struct Checker<'a> {
    job: &'a Job<'a>,
    reference: &'a Reference,
    pub layout: &'a Layout,
    pub compiler: Compiler<'a>,
}

/// What the check has found in a cut that it does not refuse outright.
pub enum Finding {
    Passed(Vec<Remark>),
    Failed(Failure),
}

/// What is wrong with a cut, and may be right in a larger one.
pub enum Failure {
    DoesNotCompile(Vec<Message>),
    /// It compiles to other code than cargo's build.
    Differs(Vec<Message>),
    /// It compiles here, and not on the judge's operating system.
    NeedsOurSystem(Vec<Message>),
}

impl Failure {
    /// The errors or the differences. There is at least one.
    pub fn errors(&self) -> &[Message] {
        match self {
            Failure::DoesNotCompile(errors)
            | Failure::Differs(errors)
            | Failure::NeedsOurSystem(errors) => errors,
        }
    }
}

impl<'a> Checker<'a> {
    /// A checker that compares the program of `layout` with the `reference`.
    pub fn new(layout: &'a Layout, reference: &'a Reference, job: &'a Job<'a>) -> Self {
        let mut linking_flags = layout.omitted.provided_flags.clone();
        linking_flags.extend(reference.variants().first().and_then(|built| built.linker.clone()));
        let compiler = Compiler { job, edition: layout.edition, linking_flags };
        Checker { job, reference, layout, compiler }
    }

    /// Checks one `cut`. An error is a refusal that no other cut can mend.
    pub fn check(&self, cut: &Emitted) -> Result<Finding> {
        if self.job.options.no_check {
            return Ok(Finding::Passed(Vec::new()));
        }
        // `option_env!` reads the compiler's environment, so no cache may keep what we compile.
        if cut.program.holds(&["option_env"]) {
            self.job.inputs.note_unknown();
        }

        let ways: Vec<_> =
            self.reference.variants().iter().map(|variant| &variant.options).collect();
        match self.compiler.build(&cut.printed, &ways)? {
            Compiled::Done(_) if self.job.problem.is_kit() => Ok(Finding::Passed(Vec::new())),
            Compiled::Done(outputs) => self.check_compiled(cut, &outputs),
            Compiled::Failed(errors) => Ok(Finding::Failed(Failure::DoesNotCompile(errors))),
        }
    }

    fn check_compiled(&self, cut: &Emitted, outputs: &Outputs) -> Result<Finding> {
        let Emitted { program, printed } = cut;
        let source = Source::new(printed, program, self.layout);
        let errors = other_system::errors(cut, &source, &self.compiler)?;
        if !errors.is_empty() {
            return Ok(Finding::Failed(Failure::NeedsOurSystem(errors)));
        }

        let mut remarks = surroundings::remarks(program, self.layout, self.job);
        remarks.extend(rust_version::check(
            outputs.too_new.as_deref(),
            program,
            &source,
            self.job,
        )?);

        let builds: Vec<Ir> = outputs.texts.chunks(1).map(Ir::read).collect();
        let mut differences = Vec::new();
        for (variant, build) in self.reference.variants().iter().zip(&builds) {
            let Some(found) = self.differences(variant, build, program, &source) else {
                remarks.push(Remark::UnreadableIr);
                return Ok(Finding::Passed(remarks));
            };
            differences.extend(found);
        }
        if !differences.is_empty() {
            return Ok(Finding::Failed(Failure::Differs(differences)));
        }

        if let Some(judges_build) = builds.first() {
            remarks.extend(self.check_behaviour(judges_build, program, &source)?);
        }
        surroundings::check_variables(program, self.reference)?;
        Ok(Finding::Passed(remarks))
    }

    /// Where a `build` of the bundle differs from that `variant` of cargo's. `None` if the IR is in
    /// a form that we cannot read.
    fn differences(
        &self,
        variant: &Variant,
        build: &Ir,
        program: &Node,
        source: &Source,
    ) -> Option<Vec<Message>> {
        if self.has_newer_code(program) {
            return self.differences_across_editions(
                variant,
                &call_graph_of_bundle(build, source),
                source,
            );
        }
        let sites = compare::differences(&Ir::read(&variant.texts), build, source)?;
        Some(sites.into_iter().map(|site| explain::difference(site, build, source)).collect())
    }

    /// Whether the reference has some of the `program` in a newer edition than the judge's.
    fn has_newer_code(&self, program: &Node) -> bool {
        let libraries = self.layout.libraries_in(program).into_iter().map(|(id, _)| id);
        let crates = libraries.chain([CrateId::BINARY]).map(|id| &self.layout.crates[id]);
        let editions = crates.filter(|krate| !krate.target.is_proc_macro()).map(Crate::edition);
        editions.chain([self.reference.edition]).any(|edition| edition > self.layout.edition)
    }

    fn differences_across_editions(
        &self,
        variant: &Variant,
        bundle: &CallGraph,
        source: &Source,
    ) -> Option<Vec<Message>> {
        let ir = Ir::read(&variant.texts);
        let differences =
            editions::differences(&self.call_graph_of_cargos_build(&ir), bundle, source)?;
        Some(explain::changes_of_edition(&differences, bundle.ir, source, self.job))
    }

    /// Checks what the bundle does on the judge, from the IR of the judge's build.
    fn check_behaviour(&self, ir: &Ir, program: &Node, source: &Source) -> Result<Vec<Remark>> {
        let bundle = call_graph_of_bundle(ir, source);
        // The bundle is the same as the migrated crates, so no other cut can mend a difference here.
        if let Some(original) = self.reference.original()
            && let Some(differences) = self.differences_across_editions(original, &bundle, source)
            && let Some(first) = differences.first()
        {
            return fail(&first.text);
        }
        threads::check(&bundle, source, self.job)?;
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
}

fn call_graph_of_bundle<'i>(ir: &'i Ir, source: &Source) -> CallGraph<'i> {
    CallGraph::new(ir, &|name| source.original_name(name), &mut |file| file.ends_with(SOURCE_NAME))
}
