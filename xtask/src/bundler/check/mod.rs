//! Checks a bundle against the program that it came from.
//!
//! "It compiles" is too weak a test. Without a constant, a pattern that named it
//! matches everything. Without a method, another of its name is called. So the bundle
//! is compiled to IR in each way that the [`Reference`] was, and the two are compared.

mod compare;
mod drops;
mod outline;
mod source;
#[cfg(test)]
mod tests;

use super::emit;
use super::ir::Ir;
use super::model::compiler::{self, Compiler, Product};
use super::model::{Job, Layout};
use super::reference::Reference;
use super::syntax::print::Printed;
use super::syntax::tree::Node;
use crate::error::{Result, fail};
use compare::Kind;
use source::Source;
use std::collections::BTreeSet;

pub struct Checker<'a> {
    pub job: &'a Job<'a>,
    pub layout: &'a Layout,
    pub compiler: &'a Compiler<'a>,
    /// Without one, a bundle is only compiled.
    pub reference: Option<&'a Reference>,
    pub product: Option<&'a Product>,
}

/// A bundle, and what is wrong with it.
pub struct Checked {
    pub program: Node,
    pub printed: Printed,
    /// Rustc's, each at the user's own file and line.
    pub errors: Vec<String>,
    pub differences: Vec<Difference>,
    /// The words that the errors quote, or that the differing functions use.
    pub suspects: BTreeSet<String>,
    /// It compiles, but rustc's IR for it is in a form that we cannot read.
    pub is_unreadable: bool,
}

#[derive(PartialEq)]
pub struct Difference {
    /// Names the file, the line and the function.
    pub message: String,
    /// Otherwise it may be harmless.
    pub is_certain: bool,
}

impl Checked {
    pub fn unchecked(mut program: Node, layout: &Layout, job: &Job) -> Checked {
        let printed = emit::text_of(&mut program, layout, job);
        Checked {
            program,
            printed,
            errors: Vec::new(),
            differences: Vec::new(),
            suspects: BTreeSet::new(),
            is_unreadable: false,
        }
    }

    pub fn is_flawless(&self) -> bool {
        self.errors.is_empty() && self.differences.is_empty()
    }

    fn is_only_doubtful(&self) -> bool {
        self.errors.is_empty() && self.differences.iter().all(|difference| !difference.is_certain)
    }

    /// Whether putting code back has left the same doubts, so that no cut is behind them.
    pub fn repeats_doubts_of(&self, earlier: &Checked) -> bool {
        self.is_only_doubtful() && self.differences == earlier.differences
    }
}

/// Decides on a program of which no cut was flawless. The `failures` are in order of size.
pub fn settle(mut failures: Vec<Checked>, checker: &Checker) -> Result<Checked> {
    let doubtful = (0..failures.len()).filter(|&at| failures[at].is_only_doubtful());
    if let Some(best) = doubtful.min_by_key(|&at| failures[at].differences.len()) {
        let is_stale = checker.product.is_some() && best + 1 < failures.len();
        let best = failures.swap_remove(best);
        return if is_stale { checker.check(best.program) } else { Ok(best) };
    }
    let mut differences = failures.iter().rev().flat_map(|failure| &failure.differences);
    if let Some(difference) = differences.find(|difference| difference.is_certain) {
        return fail(&difference.message);
    }
    // An error that every cut has is in code that the program uses.
    let mut errors = failures.pop().map(|largest| largest.errors).unwrap_or_default();
    let is_lasting = |error: &String| failures.iter().all(|cut| cut.errors.contains(error));
    if errors.iter().any(is_lasting) {
        errors.retain(is_lasting);
    }
    Err(compiler::refusal(&errors))
}

impl Checker<'_> {
    pub fn check(&self, program: Node) -> Result<Checked> {
        let mut checked = Checked::unchecked(program, self.layout, self.job);
        let builds = self.reference.map_or(&[][..], |reference| &reference.builds);
        let variants = Vec::from_iter(
            builds.iter().map(|build| (&build.flags[..], &build.unset_variables[..])),
        );
        let (report, texts) = self.compiler.build(&checked.printed, self.product, &variants)?;
        if !report.errors.is_empty() {
            checked.suspects = report.quoted_names();
            checked.errors = report.errors;
            return Ok(checked);
        }
        let source = Source::new(&checked.printed, &checked.program, self.layout);
        // The judge's environment is not cargo's, and that may be just what the user wants.
        let reads_environment = checked.program.holds(&["option_env"]);
        for (build, text) in builds.iter().zip(texts) {
            let texts = [text];
            let (expected, found) = (Ir::read(&build.texts), Ir::read(&texts));
            let differences = compare::differences(&expected, &found, &source);
            checked.is_unreadable |= differences.is_none();
            for difference in differences.into_iter().flatten() {
                checked.suspects.extend(source.words_of(&found, difference.function));
                let function = source.original_name(found.symbols[difference.function].name);
                // Type arguments and closures only make the name long.
                let function = function
                    .split("::<")
                    .next()
                    .and_then(|name| name.split("::{").next())
                    .unwrap_or_default();
                let place =
                    checked.printed.place_at(difference.offset).unwrap_or(&checked.program.place);
                let (is_certain, cause) = self.explain(difference.kind, &source, reads_environment);
                checked.differences.push(Difference {
                    message: format!(
                        "{place}: {}: `{function}` {cause}",
                        if is_certain { "cannot bundle" } else { "the bundle may differ" }
                    ),
                    is_certain,
                });
            }
        }
        Ok(checked)
    }

    /// Whether a difference is certain, and the rest of a sentence about its function.
    fn explain(&self, kind: Kind, source: &Source, reads_environment: bool) -> (bool, String) {
        let edition = self.layout.edition;
        let mut hint = String::new();
        if reads_environment {
            hint += "; a variable that cargo sets for `option_env!` does not travel with a bundle";
        } else if source.changes_edition {
            hint += &format!("; another crate is in edition {edition}, and so is the bundle");
        }
        match kind {
            Kind::OtherCode => {
                (!reads_environment, format!("compiles to other code than under cargo{hint}"))
            }
            Kind::Unclear => (
                false,
                format!(
                    "has other instructions than under cargo, and their effect could not be compared{hint}"
                ),
            ),
            Kind::MovedDrop | Kind::MaybeMovedDrop => (
                kind == Kind::MovedDrop,
                format!(
                    "drops a value at another moment than under cargo{hint}; binding the value with `let` fixes that moment"
                ),
            ),
        }
    }
}
