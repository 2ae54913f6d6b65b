//! Leaves out the library code that the program does not use.
//!
//! For `fn main() { kit::f() }`, of `pub fn f() {} pub fn g() {}` only `f` stays.
//!
//! 1. **Mark.** `expansions` shows what macro calls make, and `units` splits the
//!    program into pieces. Every function that cargo's build can run is needed. `mark`
//!    adds what needed code mentions, and `rules` what no name leads to, such as impls.
//! 2. **Cut** all that is not marked.
//! 3. If the check finds a flaw, **put back** what may mend it: first what rustc's error
//!    names, then all that the flawed item could need. The last resort is the whole program.
//!
//! Marking guesses, and relies on the check to notice a wrong guess. Code that cargo's
//! build does not show has no check behind it, so there marking is cautious.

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

use super::model::Live;
use super::names::macros::Macros;
use super::names::{Names, Unknowns};
use super::rustc::Message;
use super::syntax::print::Printed;
use super::syntax::tree::Node;
use units::Suspects;

/// Rustc finds errors in stages, so putting back can take a few rounds.
const MAX_ROUNDS: usize = 8;

/// How boldly to cut.
pub struct Plan<'a> {
    whole: &'a Node,
    /// The module that holds the libraries.
    wrapper: &'a str,
    /// Without it, names alone decide.
    live: Option<&'a Live>,
    suspects: Suspects,
    pub keeps_all: bool,
    rounds: usize,
}

impl<'a> Plan<'a> {
    pub fn new(whole: &'a Node, wrapper: &'a str, live: Option<&'a Live>) -> Self {
        let keeps_all = !whole.has_pair("mod", wrapper);
        Plan { whole, wrapper, live, suspects: Suspects::default(), keeps_all, rounds: 0 }
    }

    pub fn cut(&self) -> Node {
        if self.keeps_all {
            return self.whole.clone();
        }
        let macros = Macros::of(std::slice::from_ref(self.whole));
        let unknowns =
            Unknowns::of(self.whole, &macros, self.live.map_or(&[], |live| &live.varied_cfgs));
        let (mut revealed, calls) = expansions::reveal(self.whole, macros);
        let names = Names::of(&revealed);
        let units =
            units::collect(&names, self.wrapper, &calls, &unknowns, &self.suspects, self.live);
        let doomed = mark::unneeded(&units, &names);
        cut::cut(&mut revealed, &doomed);
        revealed
    }

    /// Makes the next cut keep more. Returns false if the last one kept everything.
    pub fn put_back(&mut self, flaws: &[Message], printed: &Printed) -> bool {
        if self.keeps_all {
            return false;
        }
        self.rounds += 1;
        let (earlier, Suspects { names, distrusted }) = (self.suspects.clone(), &mut self.suspects);
        for flaw in flaws {
            let Some(token) = flaw.offset.and_then(|offset| printed.id_at(offset)) else {
                continue;
            };

            if flaw.names.is_subset(earlier.names.get(&token).unwrap_or(&Default::default())) {
                distrusted.insert(token);
            }
            names.entry(token).or_default().extend(flaw.names.iter().cloned());
        }
        let has_news = self.suspects != earlier && self.rounds < MAX_ROUNDS;
        if !has_news && self.live.take().is_none() {
            self.keeps_all = true;
        }
        true
    }
}
