//! Stage 5: leaves out the library code that the program does not use.
//!
//! For `fn main() { kit::f() }`, of `pub fn f() {} pub fn g() {}` only `f` stays.
//! It is one loop of four phases:
//!
//! 1. **Mark.** `expansions` shows what macro calls make, and `units` splits the
//!    program into pieces. Every function that cargo's build can run is needed. `mark`
//!    adds what needed code mentions, and `rules` what no name leads to, such as impls.
//! 2. **Cut** all that is not marked.
//! 3. **Check** that the rest compiles, and to the same code as under cargo.
//! 4. **Put back** what the check suspects, and go round again. The last resort
//!    is the whole program.
//!
//! So a wrong guess in the first phase costs time, and never a wrong bundle. Only
//! code for other platforms has no check behind it, and there marking is cautious.

mod calls;
mod cut;
mod expansions;
mod facts;
mod headers;
mod mark;
mod mentions;
mod rules;
#[cfg(test)]
mod tests;
mod units;

use super::check::{self, Checked, Checker};
use super::editions;
use super::model::names::Names;
use super::model::{Live, Refusals};
use super::reference::trail::refuse_unbundlable;
use super::syntax::tree::Node;
use crate::error::Result;
use std::collections::BTreeSet;

/// Rustc finds errors in stages, so putting back can take a few rounds.
const MAX_ROUNDS: usize = 5;

/// How boldly to cut.
#[derive(Default)]
struct Plan<'a> {
    /// Without it, names alone decide.
    live: Option<&'a Live>,
    /// Whatever has one of these names stays.
    pinned: BTreeSet<String>,
    keeps_all: bool,
}

pub fn prune(
    mut whole: Node,
    refusals: &Refusals,
    live: Option<&Live>,
    checker: &Checker,
) -> Result<Checked> {
    let Checker { job, layout, compiler, reference, .. } = *checker;
    let used = first_cut(&whole, &layout.wrapper, live);
    refuse_unbundlable(&used, refusals, layout, reference, &job.problem.workspace.root)?;
    if job.options.no_check {
        return Ok(Checked::unchecked(whole, layout, job));
    }
    let keeps_all = job.options.keep_unused || layout.crates.len() == 1;
    let mut plan = Plan { live, keeps_all, ..Plan::default() };
    let mut candidate = if keeps_all { whole.clone() } else { used };
    let mut failures = Vec::new();
    loop {
        let mut checked = checker.check(candidate)?;
        if !checked.errors.is_empty()
            && editions::mend(&mut whole, &checked.program, layout, compiler)?
        {
            checked = checker.check(plan.cut(&whole, &layout.wrapper))?;
        }
        if checked.is_flawless() {
            return Ok(checked);
        }
        let is_settled = failures.last().is_some_and(|last| checked.repeats_doubts_of(last));
        let has_put_back = plan.put_back_primitives(&checked)
            || plan.put_back(&checked.suspects, failures.len() + 1);
        failures.push(checked);
        if is_settled || !has_put_back {
            return check::settle(failures, checker);
        }
        candidate = plan.cut(&whole, &layout.wrapper);
    }
}

/// The boldest cut, unchecked. `wrapper` is the module that holds the libraries.
pub fn first_cut(program: &Node, wrapper: &str, live: Option<&Live>) -> Node {
    Plan { live, ..Plan::default() }.cut(program, wrapper)
}

impl Plan<'_> {
    fn cut(&self, program: &Node, wrapper: &str) -> Node {
        if self.keeps_all || !program.has_pair("mod", wrapper) {
            return program.clone();
        }
        let (mut revealed, calls) = expansions::reveal(program);
        let names = Names::of(&revealed);
        let units = units::collect(&names, wrapper, &calls, self.live);
        let doomed = mark::unneeded(&units, &names, &self.pinned);
        cut::cut(&mut revealed, &doomed);
        revealed
    }

    /// Inference leads to types that no code names, as `unsigned_abs` does to `u64`. Their
    /// impls are far less code than an error's other words bring, so they are tried first.
    fn put_back_primitives(&mut self, checked: &Checked) -> bool {
        if self.keeps_all || !self.pinned.is_empty() || checked.errors.is_empty() {
            return false;
        }
        self.pinned
            .extend(checked.suspects.iter().filter(|name| mark::is_primitive(name)).cloned());
        !self.pinned.is_empty()
    }

    /// Makes the next cut keep more. Returns false if the last one kept everything.
    fn put_back(&mut self, suspects: &BTreeSet<String>, rounds: usize) -> bool {
        if self.keeps_all {
            return false;
        }
        let has_news = !suspects.is_subset(&self.pinned) && rounds < MAX_ROUNDS;
        self.pinned.extend(suspects.iter().cloned());
        if !has_news && self.live.take().is_none() {
            self.keeps_all = true;
        }
        true
    }
}
