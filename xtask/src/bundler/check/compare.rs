//! Walks cargo's build and the bundle's in step, from `main` through all that it uses.
//!
//! Two functions agree if their instructions do, whatever their symbols are called.
//! The functions and statics that they refer to are then compared in the same way.

use super::source::Source;
use crate::bundler::rustc::ir::{Instruction, Ir, SymbolId, Token, is_mangled};
use std::collections::{HashMap, HashSet, VecDeque};

/// The place of a difference in the bundle. For one inside std, the call that leads there.
#[derive(Clone, Copy)]
pub struct Site {
    pub function: SymbolId,
    /// In the bundle's text.
    pub offset: usize,
}

/// A symbol of cargo's build, and the bundle's in its place.
#[derive(Clone, Copy)]
struct Pair {
    expected: SymbolId,
    found: SymbolId,
    user: Site,
}

/// `None` if the IR is in a form that we cannot read.
pub fn differences(expected: &Ir, found: &Ir, source: &Source) -> Option<Vec<Site>> {
    let reached = found.reachable(found.main());
    let main = reached.iter().find(|&&id| found.symbols[id].name == "main::main");
    // `main` may also be imported from a library.
    let function =
        *main.or_else(|| reached.iter().find(|&&id| source.offset_of(found, id).is_some()))?;
    let start = Site { function, offset: source.offset_of(found, function)? };
    expected.main()?;
    let mut walk =
        Walk { expected, found, source, queue: VecDeque::new(), statics: Default::default() };
    let mut differences = Vec::from_iter(walk.pair_roots(start).err());
    let mut seen = HashSet::new();
    let mut has_met_own_code = false;
    while let Some(pair) = walk.queue.pop_front() {
        if seen.insert((pair.expected, pair.found)) {
            has_met_own_code |= pair.found == function && found.body(function).len() > 1;
            differences.extend(walk.compare(pair).err());
        }
    }
    (has_met_own_code || !differences.is_empty()).then_some(differences)
}

struct Walk<'a> {
    expected: &'a Ir<'a>,
    found: &'a Ir<'a>,
    source: &'a Source<'a>,
    queue: VecDeque<Pair>,
    /// For each side, the partners of its statics.
    statics: [HashMap<SymbolId, SymbolId>; 2],
}

impl Walk<'_> {
    /// The roots are in no order, so they are paired by name.
    fn pair_roots(&mut self, start: Site) -> Result<(), Site> {
        let sorted = |ir: &Ir, rename: &dyn Fn(&str) -> String| {
            let mut roots = ir.roots();
            // A static's own name is the end of its mangled one.
            roots.sort_by_key(|&id| match rename(ir.symbols[id].name) {
                name if is_mangled(&name) => name.chars().rev().collect(),
                name => name,
            });
            roots
        };
        let found = sorted(self.found, &|name| self.source.original_name(name));
        self.pair_all(sorted(self.expected, &str::to_string), found, start)
    }

    fn pair_all(
        &mut self,
        expected: Vec<SymbolId>,
        found: Vec<SymbolId>,
        user: Site,
    ) -> Result<(), Site> {
        if expected.len() != found.len() {
            return Err(user);
        }
        let pairs = expected.into_iter().zip(found);
        self.queue.extend(pairs.map(|(expected, found)| Pair { expected, found, user }));
        Ok(())
    }

    fn compare(&mut self, pair: Pair) -> Result<(), Site> {
        let (expected, found) =
            (&self.expected.symbols[pair.expected], &self.found.symbols[pair.found]);
        let own_offset = self.source.offset_of(self.found, pair.found);
        let here = own_offset.map_or(pair.user, |offset| Site { function: pair.found, offset });
        let name = self.source.original_name(found.name);
        let has_same_name = name == expected.name || is_mangled(&name) || is_mangled(expected.name);
        if !self.expected.is_defined(pair.expected) || !self.found.is_defined(pair.found) {
            // One build may call a ready-made copy of a function that the other compiles itself.
            let is_same =
                if found.is_function { has_same_name } else { found.name == expected.name };
            return if is_same { Ok(()) } else { Err(here) };
        } else if !found.is_function && !self.are_partners(pair) {
            return Err(here);
        }
        if found.is_function && own_offset.is_none() && has_same_name {
            // The same code of std for the same types. It can differ only in what it calls, and
            // by design in `type_name` and `TypeId`.
            return self.pair_all(
                self.expected.uses(pair.expected),
                self.found.uses(pair.found),
                here,
            );
        }
        let (expected, found) = (self.expected.body(pair.expected), self.found.body(pair.found));
        for (wanted, given) in expected.iter().zip(&found) {
            let site = || {
                let offset = self.source.offset_in(self.found, pair.found, given);
                Site { offset: offset.unwrap_or(here.offset), ..here }
            };
            let is_same = shape(wanted, true).eq(shape(given, true))
                || wanted.operation() == given.operation()
                    && self.source.is_diagnostic(site().offset)
                    && shape(wanted, false).eq(shape(given, false));
            if !is_same {
                return Err(site());
            } else if given.symbols().next().is_some() {
                self.pair_all(wanted.symbols().collect(), given.symbols().collect(), site())?;
            }
        }
        if expected.len() == found.len() { Ok(()) } else { Err(here) }
    }

    /// Two statics with equal contents are still two, so each has just one partner.
    fn are_partners(&mut self, Pair { expected, found, .. }: Pair) -> bool {
        *self.statics[0].entry(expected).or_insert(found) == found
            && *self.statics[1].entry(found).or_insert(expected) == expected
    }
}

/// The tokens of an instruction, with all symbols alike. Leaving out the words too makes two
/// messages for standard error equal if only their text differs.
fn shape<'t>(instruction: &Instruction<'t>, has_words: bool) -> impl Iterator<Item = Token<'t>> {
    instruction.tokens.iter().filter_map(move |&token| match token {
        Token::Word(_) if !has_words => None,
        Token::Symbol(_) => Some(Token::Symbol(0)),
        _ => Some(token),
    })
}
