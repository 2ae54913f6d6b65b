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
    /// The code that has led to them.
    user: Site,
}

/// Where the bundle's IR, `found`, differs from the `expected` one. `None` if it is in a form that
/// we cannot read.
pub fn differences(expected: &Ir, found: &Ir, source: &Source) -> Option<Vec<Site>> {
    let function = own_main(found, source)?;
    let start = Site { function, offset: source.offset_of(found, function)? };
    // Without a `main`, cargo's IR is in no form that we can read either.
    expected.main()?;

    let mut walk = Walk {
        expected,
        found,
        source,
        queue: VecDeque::new(),
        partners_in_bundle: HashMap::new(),
        partners_under_cargo: HashMap::new(),
    };
    let mut differences = Vec::new();
    differences.extend(walk.pair_roots(start).err());
    let mut seen = HashSet::new();
    // If we could not read the IR, we might compare nothing, and so find no difference.
    let mut has_met_own_code = false;
    while let Some(pair) = walk.queue.pop_front() {
        if seen.insert((pair.expected, pair.found)) {
            has_met_own_code |= pair.found == function && found.body(function).len() > 1;
            differences.extend(walk.compare(pair).err());
        }
    }
    (has_met_own_code || !differences.is_empty()).then_some(differences)
}

/// The bundle's `fn main`. If that is imported from a library, any function of the bundle will do.
fn own_main(ir: &Ir, source: &Source) -> Option<SymbolId> {
    let reached = ir.reachable(ir.main());
    let main = reached.iter().find(|&&id| ir.symbols[id].name == "main::main");
    main.or_else(|| reached.iter().find(|&&id| source.offset_of(ir, id).is_some())).copied()
}

/// A comparison that is under way. Each of its methods fails with the site of a difference.
struct Walk<'a> {
    expected: &'a Ir<'a>,
    found: &'a Ir<'a>,
    source: &'a Source<'a>,
    /// The pairs that are still to be compared.
    queue: VecDeque<Pair>,
    /// For each static of cargo's build the bundle's, and the other way round.
    partners_in_bundle: HashMap<SymbolId, SymbolId>,
    partners_under_cargo: HashMap<SymbolId, SymbolId>,
}

impl Walk<'_> {
    /// Queues the roots of both programs. Those are in no order, so they are paired by name.
    fn pair_roots(&mut self, start: Site) -> Result<(), Site> {
        let sorted = |ir: &Ir, rename: &dyn Fn(&str) -> String| {
            let mut roots = ir.roots();
            // A mangled name differs between the builds, except for its end. So we sort by that.
            roots.sort_by_key(|&id| match rename(ir.symbols[id].name) {
                name if is_mangled(&name) => name.chars().rev().collect(),
                name => name,
            });
            roots
        };
        let found = sorted(self.found, &|name| self.source.original_name(name));
        self.pair_all(sorted(self.expected, &str::to_string), found, start)
    }

    /// Queues two lists of symbols, first with first and so on.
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

    /// Compares the two symbols of a `pair`, and queues those that they refer to.
    fn compare(&mut self, pair: Pair) -> Result<(), Site> {
        let expected = &self.expected.symbols[pair.expected];
        let found = &self.found.symbols[pair.found];
        let own_offset = self.source.offset_of(self.found, pair.found);
        let here = own_offset.map_or(pair.user, |offset| Site { function: pair.found, offset });
        let name = self.source.original_name(found.name);
        let has_same_name = name == expected.name || is_mangled(&name) || is_mangled(expected.name);

        // One build may call a ready-made copy of a function that the other compiles itself.
        if !self.expected.is_defined(pair.expected) || !self.found.is_defined(pair.found) {
            let is_same =
                if found.is_function { has_same_name } else { found.name == expected.name };
            return if is_same { Ok(()) } else { Err(here) };
        }
        if !found.is_function && !self.are_partners(pair) {
            return Err(here);
        }
        // The same code of std for the same types can differ only in what it calls, and by design
        // in `type_name` and `TypeId`.
        if found.is_function && own_offset.is_none() && has_same_name {
            return self.pair_all(
                self.expected.uses(pair.expected),
                self.found.uses(pair.found),
                here,
            );
        }
        self.compare_instructions(pair, here)
    }

    /// Compares the two bodies of a `pair`, whose own site is `here`.
    fn compare_instructions(&mut self, pair: Pair, here: Site) -> Result<(), Site> {
        let expected = self.expected.body(pair.expected);
        let found = self.found.body(pair.found);
        for (wanted, given) in expected.iter().zip(&found) {
            let is_equal = shape(wanted).eq(shape(given));
            if is_equal && given.symbols().next().is_none() {
                continue;
            }
            let offset = self.source.offset_in(self.found, pair.found, given);
            let site = Site { offset: offset.unwrap_or(here.offset), ..here };

            // A message for standard error may quote code, which bundling respells.
            let is_excused =
                || self.source.is_diagnostic(site.offset) && differ_only_in_words(wanted, given);
            if !is_equal && !is_excused() {
                return Err(site);
            }
            self.pair_all(wanted.symbols().collect(), given.symbols().collect(), site)?;
        }
        if expected.len() == found.len() { Ok(()) } else { Err(here) }
    }

    /// Whether two statics have been paired with no others. Two with equal contents are still two.
    fn are_partners(&mut self, pair: Pair) -> bool {
        let Pair { expected, found, .. } = pair;
        *self.partners_in_bundle.entry(expected).or_insert(found) == found
            && *self.partners_under_cargo.entry(found).or_insert(expected) == expected
    }
}

/// The tokens of an instruction, with all symbols alike.
fn shape<'t>(instruction: &Instruction<'t>) -> impl Iterator<Item = Token<'t>> {
    instruction.tokens.iter().map(|&token| match token {
        Token::Symbol(_) => Token::Symbol(0),
        _ => token,
    })
}

/// Whether two instructions do the same with the same locals, though their texts or numbers differ.
fn differ_only_in_words(first: &Instruction, second: &Instruction) -> bool {
    let is_no_word = |token: &Token| !matches!(token, Token::Word(_));
    first.operation() == second.operation()
        && shape(first).filter(is_no_word).eq(shape(second).filter(is_no_word))
}
