//! Checks a bundle against the program that it came from.
//!
//! "It compiles" is too weak a test. Without a constant, a pattern that named it
//! matches everything. Without a method, another of its name is called. So the bundle
//! is compiled to IR in each way that the [`Reference`] was, and the two are compared.

mod compare;
mod doubts;
mod older_edition;
mod source;
#[cfg(test)]
mod tests;

use super::editions::Doubts;
use super::model::Layout;
use super::reference::Reference;
use super::rustc::ir::{Ir, SymbolId};
use super::rustc::{self, Compiled, Compiler, Message};
use super::syntax::print::Printed;
use super::syntax::tree::Node;
use super::syntax::words_in;
use crate::error::{Error, Result};
use source::Source;

const MAX_WARNINGS: usize = 3;

pub struct Checker<'a> {
    pub layout: &'a Layout,
    pub compiler: Compiler<'a>,
    /// If it has no variants, a bundle is only compiled.
    pub reference: &'a Reference,
    pub doubts: Doubts,
}

pub enum Finding {
    /// With these warnings.
    Same(Vec<String>),
    Flawed(Flaws),
}

pub struct Flaws {
    pub messages: Vec<Message>,
    /// If so, the messages are differences, and otherwise rustc's errors.
    pub compiles: bool,
}

impl Checker<'_> {
    pub fn check(&self, program: &Node, printed: &Printed) -> Result<Finding> {
        let variants = &self.reference.variants;
        let ways = Vec::from_iter(variants.iter().map(|variant| &variant.options));
        let Compiled { errors, texts, in_older_edition } = self.compiler.build(printed, &ways)?;
        if !errors.is_empty() {
            return Ok(Finding::Flawed(Flaws { messages: errors, compiles: false }));
        }
        let settings = &self.compiler.job.options.settings;
        let source = Source::new(printed, program, self.layout);
        older_edition::check(&in_older_edition, &texts, &source, settings)?;
        let (mut messages, mut warnings) = (Vec::new(), Vec::new());
        for (variant, text) in variants.iter().zip(texts.chunks(1)) {
            let (expected, found) = (Ir::read(&variant.texts), Ir::read(text));
            let Some(differences) = compare::differences(&expected, &found, &source) else {
                let cause = "xtask cannot read the IR of this rustc";
                warnings.push(format!("the bundle was not compared with cargo's build: {cause}"));
                continue;
            };
            for site in differences {
                let place = printed.place_at(site.offset).unwrap_or(&program.place);
                let name = short_name(&found, site.function, &source);
                let text = format!(
                    "{place}: cannot bundle: `{name}` compiles to other code than under cargo"
                );
                let names = words_in(source.line_at(site.offset)).map(String::from).collect();
                messages.push(Message { text, lint: None, offset: Some(site.offset), names });
            }
            let edition = settings.edition_for(self.layout.edition);
            if self.layout.crates.iter().any(|krate| krate.edition() < edition) {
                for (function, place, cause) in
                    doubts::warnings(&found, &source, &self.doubts, edition)
                {
                    let name = short_name(&found, function, &source);
                    warnings.push(format!(
                        "{place}: the bundle may differ: in edition {edition}, `{name}` {cause}"
                    ));
                }
            }
        }
        warnings.sort();
        warnings.dedup();
        warnings.truncate(MAX_WARNINGS);
        Ok(if messages.is_empty() {
            Finding::Same(warnings)
        } else {
            Finding::Flawed(Flaws { messages, compiles: true })
        })
    }
}

/// A function's name under cargo. Type arguments and closures would only make it long.
fn short_name(ir: &Ir, function: SymbolId, source: &Source) -> String {
    let name = source.original_name(ir.symbols[function].name);
    let end = ["::<", "::{"].iter().filter_map(|mark| name.find(mark)).min();
    name[..end.unwrap_or(name.len())].into()
}

/// The error for a program of which every cut was flawed. The last cut is the largest.
pub fn refusal(cuts: &[Flaws]) -> Error {
    if let Some(flaws) = cuts.iter().rfind(|flaws| flaws.compiles) {
        return Error::Failed(flaws.messages[0].text.clone());
    }
    // An error that every cut has is in code that the program uses.
    let is_lasting = |error: &&Message| {
        cuts.iter().all(|cut| cut.messages.iter().any(|own| own.text == error.text))
    };
    let errors = cuts.last().into_iter().flat_map(|largest| &largest.messages);
    let has_lasting = errors.clone().any(|error| is_lasting(&error));
    rustc::refusal(
        "the bundle does not compile",
        errors.filter(|error| !has_lasting || is_lasting(error)),
    )
}
