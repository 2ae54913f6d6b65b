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
pub struct Pair {
    pub expected: SymbolId,
    pub found: SymbolId,
    /// The code that has led to them.
    pub user: Site,
}

/// What comparing two symbols gives: the pairs that they lead to, or the site of a difference.
pub type Compared = Result<Vec<Pair>, Site>;

/// Another way to compare some pairs, each with its own site. For the others it gives `None`.
pub type Override<'o> = &'o mut dyn FnMut(Pair, Site) -> Option<Compared>;

/// Where the bundle's IR, `found`, differs from the `expected` one. `None` if it is in a form that
/// we cannot read.
pub fn differences(expected: &Ir, found: &Ir, source: &Source) -> Option<Vec<Site>> {
    differences_with(expected, found, source, &mut |_, _| None)
}

/// Like [`differences`], but each pair is first offered to `other_way`.
pub fn differences_with(
    expected: &Ir,
    found: &Ir,
    source: &Source,
    other_way: Override,
) -> Option<Vec<Site>> {
    let function = own_main(found, source)?;
    let start = Site { function, offset: source.offset_of(found, function)? };
    // Without a `main`, cargo's IR is in no form that we can read either.
    expected.main()?;

    let mut walk = Walk {
        expected,
        found,
        source,
        partners_in_bundle: HashMap::new(),
        partners_under_cargo: HashMap::new(),
    };
    let mut queue = VecDeque::new();
    let mut differences = Vec::new();
    match walk.pair_roots(start) {
        Ok(roots) => queue.extend(roots),
        Err(site) => differences.push(site),
    }
    let mut seen = HashSet::new();
    // If we could not read the IR, we might compare nothing, and so find no difference.
    let mut has_met_own_code = false;
    while let Some(pair) = queue.pop_front() {
        if !seen.insert((pair.expected, pair.found)) {
            continue;
        }
        has_met_own_code |= pair.found == function && found.body(function).len() > 1;
        let own_offset = source.offset_of(found, pair.found);
        let here = own_offset.map_or(pair.user, |offset| Site { function: pair.found, offset });
        match other_way(pair, here).unwrap_or_else(|| walk.compare(pair, here)) {
            Ok(next) => queue.extend(next),
            Err(site) => differences.push(site),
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

/// A comparison that is under way.
struct Walk<'a> {
    expected: &'a Ir<'a>,
    found: &'a Ir<'a>,
    source: &'a Source<'a>,
    /// For each static of cargo's build the bundle's, and the other way round.
    partners_in_bundle: HashMap<SymbolId, SymbolId>,
    partners_under_cargo: HashMap<SymbolId, SymbolId>,
}

impl Walk<'_> {
    /// Pairs up the roots of both programs. Those are in no order, so they are paired by name.
    fn pair_roots(&self, start: Site) -> Compared {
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
        pair_all(sorted(self.expected, &str::to_string), found, start)
    }

    /// Compares the two symbols of a `pair`, whose own site is `here`.
    fn compare(&mut self, pair: Pair, here: Site) -> Compared {
        let expected = &self.expected.symbols[pair.expected];
        let found = &self.found.symbols[pair.found];
        let name = self.source.original_name(found.name);
        let has_same_name = name == expected.name || is_mangled(&name) || is_mangled(expected.name);

        // One build may call a ready-made copy of a function that the other compiles itself.
        if !self.expected.is_defined(pair.expected) || !self.found.is_defined(pair.found) {
            let is_same =
                if found.is_function { has_same_name } else { found.name == expected.name };
            return if is_same { Ok(Vec::new()) } else { Err(here) };
        }
        if !found.is_function && !self.are_partners(pair) {
            return Err(here);
        }
        // The same code of std for the same types can differ only in what it calls, and by design
        // in `type_name` and `TypeId`.
        let is_own = here.function == pair.found;
        if found.is_function && !is_own && has_same_name {
            return pair_all(self.expected.uses(pair.expected), self.found.uses(pair.found), here);
        }
        let bodies = Bodies {
            expected: &self.expected.body(pair.expected),
            found: &self.found.body(pair.found),
            symbol: pair.found,
        };
        bodies.compare(self.found, self.source, here)
    }

    /// Whether two statics have been paired with no others. Two with equal contents are still two.
    fn are_partners(&mut self, pair: Pair) -> bool {
        let Pair { expected, found, .. } = pair;
        *self.partners_in_bundle.entry(expected).or_insert(found) == found
            && *self.partners_under_cargo.entry(found).or_insert(expected) == expected
    }
}

/// Pairs up two lists of symbols, first with first and so on.
fn pair_all(expected: Vec<SymbolId>, found: Vec<SymbolId>, user: Site) -> Compared {
    if expected.len() != found.len() {
        return Err(user);
    }
    let pairs = expected.into_iter().zip(found);
    Ok(pairs.map(|(expected, found)| Pair { expected, found, user }).collect())
}

/// The instructions of one symbol in both builds.
pub struct Bodies<'b, 't> {
    pub expected: &'b [Instruction<'t>],
    pub found: &'b [Instruction<'t>],
    /// The bundle's.
    pub symbol: SymbolId,
}

impl Bodies<'_, '_> {
    /// Compares them one by one. `ir` is the bundle's, and `here` is the symbol's own site.
    pub fn compare(&self, ir: &Ir, source: &Source, here: Site) -> Compared {
        let mut pairs = Vec::new();
        for (wanted, given) in self.expected.iter().zip(self.found) {
            let is_equal = shape(wanted).eq(shape(given));
            if is_equal && given.symbols().next().is_none() {
                continue;
            }
            let offset = source.offset_in(ir, self.symbol, given);
            let site = Site { offset: offset.unwrap_or(here.offset), ..here };

            // A message for standard error may quote code, which bundling respells.
            let is_excused =
                || source.is_diagnostic(site.offset) && differ_only_in_words(wanted, given);
            if !is_equal && !is_excused() {
                return Err(site);
            }
            pairs.extend(pair_all(wanted.symbols().collect(), given.symbols().collect(), site)?);
        }
        if self.expected.len() == self.found.len() { Ok(pairs) } else { Err(here) }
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
