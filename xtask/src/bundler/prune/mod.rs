//! Stage 4: leaves out the library code that the program does not use.
//!
//! For `fn main() { kit::f() }`, of `pub fn f() {} pub fn g() {}` only `f` stays.
//!
//! The first cut goes by names. Paths are resolved module by module, under every
//! `cfg` at once, but a method is known only by its name: `x.len()` keeps the `len`
//! of every type that stays. So rustc checks that cut and says which methods are
//! dead, and the second cut drops those too, with whatever only they needed.

mod cut;
mod editions;
mod expansions;
mod facts;
mod headers;
mod mark;
mod mentions;
mod rules;
#[cfg(test)]
mod tests;
mod units;

use super::link::Linked;
use super::model::compiler::{Compiler, refusal};
use super::model::names::Names;
use super::model::{Job, Layout};
use super::syntax::print::print;
use super::syntax::tree::{Node, NodeId};
use crate::error::Result;
use std::collections::{BTreeSet, HashSet};

/// How often a cut that does not compile is tried again with more kept.
const MAX_RETRIES: usize = 4;

pub struct Pruned {
    pub layout: Layout,
    pub program: Node,
    /// A larger program that rustc has checked, in case `program` does not compile.
    pub fallback: Option<Node>,
}

/// What is known besides the names.
#[derive(Default)]
struct Hints {
    /// Names that a failed cut has shown to be needed.
    pinned: BTreeSet<String>,
    /// The tokens that name what rustc calls dead.
    dead: HashSet<NodeId>,
}

/// Rustc's word on a program.
enum Check {
    Compiles { dead: HashSet<NodeId> },
    Fails { errors: Vec<String>, quoted: BTreeSet<String> },
}

pub fn prune(
    Linked { layout, mut program, mut refusals }: Linked,
    job: &Job,
    compiler: &Compiler,
) -> Result<Pruned> {
    program.number();
    if layout.crates.len() == 1 || job.options.keep_unused || job.options.no_check {
        if !job.options.no_check {
            editions::migrate(&mut program, &layout, compiler, &mut refusals)?;
        }
        if refusals.check(&program).is_err() {
            refusals.check(&without_unused(&program, &layout.wrapper, &Hints::default()))?;
        }
        return Ok(Pruned { layout, program, fallback: None });
    }
    let check = |program: &mut Node| {
        editions::migrate(program, &layout, compiler, &mut refusals)?;
        let printed = print("", program);
        let report = compiler.analyse(&printed)?;
        if report.errors.is_empty() {
            return Ok(Check::Compiles { dead: report.dead_tokens() });
        }
        // Code that cannot be bundled is the likelier cause, and the clearer error.
        refusals.check(program)?;
        Ok(Check::Fails { quoted: report.quoted_names(), errors: report.errors })
    };
    let (program, fallback) = cut_twice(program, &layout.wrapper, check)?;
    refusals.check(&program)?;
    let fallback = fallback.filter(|larger| refusals.check(larger).is_ok());
    Ok(Pruned { layout, program, fallback })
}

/// The smallest program, and a larger one to fall back on unless that one has compiled.
fn cut_twice(
    mut whole: Node,
    wrapper: &str,
    mut check: impl FnMut(&mut Node) -> Result<Check>,
) -> Result<(Node, Option<Node>)> {
    let (mut hints, mut errors_of_cut) = (Hints::default(), Vec::new());
    for _ in 0..=MAX_RETRIES {
        let mut first = without_unused(&whole, wrapper, &hints);
        match check(&mut first)? {
            Check::Compiles { dead } => {
                let second = without_unused(&first, wrapper, &Hints { dead, ..hints });
                return Ok((second, Some(first)));
            }
            // The cut may have gone too far. Keep what the errors name.
            Check::Fails { errors, quoted } => {
                errors_of_cut = errors;
                if quoted.is_subset(&hints.pinned) {
                    break;
                }
                hints.pinned.extend(quoted);
            }
        }
    }
    match check(&mut whole) {
        Ok(Check::Compiles { .. }) => Ok((whole, None)),
        // An error that the cut has too is in code that the program uses.
        Ok(Check::Fails { mut errors, .. }) => {
            if errors.iter().any(|error| errors_of_cut.contains(error)) {
                errors.retain(|error| errors_of_cut.contains(error));
            }
            Err(refusal(&errors))
        }
        Err(_) => Err(refusal(&errors_of_cut)),
    }
}

fn without_unused(program: &Node, wrapper: &str, hints: &Hints) -> Node {
    let (revealed, calls) = expansions::reveal(program);
    let names = Names::of(&revealed);
    let mut smaller = program.clone();
    if let Some(library) = names.module_at(&format!("crate::{wrapper}")) {
        let units = units::collect(&names, library, &calls);
        cut::cut(&mut smaller, &mark::unneeded(&units, &names, hints));
    }
    smaller
}
