//! Leaves out the library code that the program does not use.
//!
//! The program is split into *units*: items, and the members of impls and traits. A unit stays if
//! one of the rules in `rule.rs` keeps it. We apply them until nothing more is kept, and cut
//! the rest. For `fn main() { kit::Stack::new().push(1) }`:
//!
//! ```text
//! pub struct Stack(Vec<u8>);                      stays: `main` names it
//! impl Stack {                                    stays: it owns a member that stays
//!     pub fn new() -> Self { .. }                 stays: cargo's build runs it
//!     pub fn push(&mut self, x: u8) { .. }        stays: cargo's build runs it
//!     pub fn len(&self) -> usize { .. }           goes
//! }
//! impl Debug for Stack { .. }                     stays: it may apply, since `Stack` stays
//! impl Add for Stack { .. }                       goes: an operator runs if it is used
//! pub struct Queue(Vec<u8>);                      goes, and so do its impls
//! ```
//!
//! We infer no types, so `x.len()` does not tell us which `len` it means. How much such a call
//! keeps depends on the *coverage* of the code that it stands in:
//!
//! - *Checked* code runs in cargo's build. It keeps nothing, since the right `len` runs too.
//! - *Unchecked* code stays but never runs, as that `Debug` impl does. It keeps the `len` of every
//!   type that stays.
//! - Code for *another platform*, as under `cfg(windows)`, may run only on the judge. It keeps the
//!   same, and every impl of the types that it names.
//!
//! The rules may guess wrong about the first two kinds, because the check then fails, and
//! `restore` puts back what rustc has missed. Nothing checks the third, so there they are cautious.
//!
//! To see why a unit stays, bundle with its name in the variable `XTASK_WHY`.

mod crates;
mod cut;
mod expansions;
mod headers;
mod imports;
mod mark;
mod marks;
mod mentions;
mod platforms;
mod restore;
mod rule;
mod rules;
#[cfg(test)]
mod tests;
mod units;
mod why;

use super::model::Live;
use super::names::Names;
use super::names::macros::Macros;
use super::rustc::Message;
use super::syntax::print::Printed;
use super::syntax::tree::Node;
use crate::terminal;
use marks::Marks;
use platforms::Platforms;
use restore::Missed;
use units::Units;

/// Rustc finds errors in stages, so putting back can take a few rounds.
const MAX_ROUNDS: usize = 8;

/// Makes ever larger cuts of one program, until the check passes one.
pub struct Pruner<'a> {
    whole: &'a Node,
    /// The name of the module that holds the libraries.
    wrapper: &'a str,
    strategy: Strategy<'a>,
    missed: Missed,
    rounds: usize,
}

/// How boldly to cut. If putting back does not help, the next one down is tried.
#[derive(Clone, Copy)]
enum Strategy<'a> {
    /// Go by the functions that cargo's build can run.
    ByLiveness(&'a Live),
    /// Take all code for unchecked, so that it keeps all that its names could mean.
    ByNames,
    KeepEverything,
}

impl<'a> Pruner<'a> {
    /// A pruner for the linked program `whole`. `live` is what cargo's build can run, if that is
    /// known.
    pub fn new(whole: &'a Node, wrapper: &'a str, live: Option<&'a Live>) -> Self {
        let strategy = match live {
            _ if !whole.has_pair("mod", wrapper) => Strategy::KeepEverything,
            Some(live) => Strategy::ByLiveness(live),
            None => Strategy::ByNames,
        };
        Pruner { whole, wrapper, strategy, missed: Missed::default(), rounds: 0 }
    }

    /// Makes every later cut the whole program.
    pub fn keep_everything(&mut self) {
        self.strategy = Strategy::KeepEverything;
    }

    /// The program without the code that it seems not to use.
    pub fn cut(&self) -> Node {
        self.cut_and_inspect(|marks| {
            if let Ok(name) = std::env::var("XTASK_WHY") {
                terminal::note(marks.explain(&name));
            }
        })
    }

    /// Makes the cut, and shows its marks to `inspect` on the way.
    fn cut_and_inspect(&self, inspect: impl FnOnce(&Marks)) -> Node {
        let live = match self.strategy {
            Strategy::ByLiveness(live) => Some(live),
            Strategy::ByNames => None,
            Strategy::KeepEverything => return self.whole.clone(),
        };
        let varied_cfgs = live.map_or(&[][..], |live| &live.varied_cfgs);
        let macros = Macros::of(std::slice::from_ref(self.whole));
        let platforms = Platforms::of(self.whole, &macros, varied_cfgs);
        let (mut program, calls) = expansions::expand(self.whole, macros);
        let names = Names::of(&program);
        let units = Units::collect(&names, self.wrapper, &calls, &platforms, &self.missed, live);

        let marks = mark::mark(&units, &names);
        inspect(&marks);
        let unused = marks.unused_tokens();
        cut::cut(&mut program, &unused);
        program
    }

    /// Makes the next cut keep more, after the check has found these `errors` in the `printed`
    /// one. Returns false if that one was the whole program.
    pub fn restore(&mut self, errors: &[Message], printed: &Printed) -> bool {
        self.rounds += 1;
        let has_learnt = self.missed.add(errors, printed) && self.rounds < MAX_ROUNDS;
        self.strategy = match self.strategy {
            Strategy::KeepEverything => return false,
            same if has_learnt => same,
            Strategy::ByLiveness(_) => Strategy::ByNames,
            Strategy::ByNames => Strategy::KeepEverything,
        };
        true
    }
}
