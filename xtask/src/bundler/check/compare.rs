//! Walks cargo's build and the bundle's in step, from `main` through all that it calls.
//!
//! Two functions agree if their instructions do, whatever their symbols are called.
//! The functions that they refer to are then compared in the same way.

use super::drops::{self, Drops};
use super::outline::{Outline, Shortfall};
use super::source::Source;
use crate::bundler::ir::{Block, Instruction, Ir, SymbolId, Token, is_mangled};
use std::collections::{BTreeMap, HashSet, VecDeque};

pub struct Difference {
    /// The nearest function that is the user's own or a library's, as the bundle names it.
    pub function: SymbolId,
    /// The offset in the bundle.
    pub offset: usize,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// It calls other functions, or computes something else.
    OtherCode,
    /// A value whose `Drop` does something is dropped at another moment.
    MovedDrop,
    /// Likewise, but we cannot tell whether the program notices.
    MaybeMovedDrop,
    /// Its instructions differ in a way that may be harmless.
    Unclear,
}

/// A function of cargo's build, and the bundle's in its place.
#[derive(Clone, Copy)]
struct Pair {
    expected: SymbolId,
    found: SymbolId,
    /// Where the bundle's own code led to them.
    caller: (SymbolId, usize),
}

/// `None` if the IR is in a form that we cannot read.
pub fn differences(expected: &Ir, found: &Ir, source: &Source) -> Option<Vec<Difference>> {
    let reached = found.reachable(found.main());
    let main = reached.iter().find(|&&id| found.symbols[id].name == "main::main");
    // `main` may also be imported from a library.
    let start =
        *main.or_else(|| reached.iter().find(|&&id| source.offset_of(found, id).is_some()))?;
    let caller = (start, source.offset_of(found, start)?);
    expected.main()?;
    let mut walk = Walk {
        expected,
        found,
        source,
        drops: Drops::of(expected),
        queue: VecDeque::new(),
        differences: Vec::new(),
    };
    walk.pair_roots(caller);
    let mut seen = HashSet::new();
    let mut has_met_own_code = false;
    while let Some(pair) = walk.queue.pop_front() {
        if seen.insert((pair.expected, pair.found)) {
            has_met_own_code |= pair.found == start && found.body(start).len() > 1;
            walk.compare(pair);
        }
    }
    (has_met_own_code || !walk.differences.is_empty()).then_some(walk.differences)
}

struct Walk<'a> {
    expected: &'a Ir<'a>,
    found: &'a Ir<'a>,
    source: &'a Source<'a>,
    drops: Drops<'a>,
    queue: VecDeque<Pair>,
    differences: Vec<Difference>,
}

impl Walk<'_> {
    fn report(&mut self, (function, offset): (SymbolId, usize), kind: Kind) {
        self.differences.push(Difference { function, offset, kind });
    }

    fn pair_roots(&mut self, caller: (SymbolId, usize)) {
        let split = |ir: &Ir| -> (Vec<SymbolId>, Vec<SymbolId>) {
            ir.roots().into_iter().partition(|&root| ir.symbols[root].is_function)
        };
        let (mut expected, expected_data) = split(self.expected);
        let (mut found, found_data) = split(self.found);
        let [expected_data, found_data] =
            [(self.expected, expected_data), (self.found, found_data)]
                .map(|(ir, data)| Vec::from_iter(data.into_iter().flat_map(|id| ir.body(id))));
        expected.extend(functions_in(&expected_data));
        found.extend(functions_in(&found_data));
        let words = |blocks: &[Block]| {
            let all = instructions(blocks).flat_map(|it| &it.tokens);
            let mut words = Vec::from_iter(all.filter_map(|it| {
                if let Token::Word(word) = it { Some(word.to_string()) } else { None }
            }));
            words.sort();
            words
        };
        if !self.pair_by_name(expected, found, caller)
            || words(&expected_data) != words(&found_data)
        {
            self.report(caller, Kind::OtherCode);
        }
    }

    fn compare(&mut self, pair: Pair) {
        let own_offset = self.source.offset_of(self.found, pair.found);
        let here = own_offset.map_or(pair.caller, |offset| (pair.found, offset));
        let name = self.source.original_name(self.found.symbols[pair.found].name);
        let wanted = self.expected.symbols[pair.expected].name;
        let has_same_name = name == wanted || is_mangled(&name) || is_mangled(wanted);
        // One build may call a ready-made copy of a function that the other compiles itself.
        if !self.expected.is_defined(pair.expected) || !self.found.is_defined(pair.found) {
            if !has_same_name {
                self.report(here, Kind::OtherCode);
            }
            return;
        }
        let (expected, found) = (self.expected.body(pair.expected), self.found.body(pair.found));
        if own_offset.is_none() && has_same_name {
            // The same code of std for the same types. It can differ only in what it calls, and
            // by design in `type_name` and `TypeId`.
            if !self.pair_by_name(functions_in(&expected), functions_in(&found), here) {
                self.report(
                    here,
                    if drops::is_glue(&name) { Kind::MovedDrop } else { Kind::OtherCode },
                );
            }
        } else if let Err(offset) = self.pair_in_step(pair, &expected, &found, here) {
            if self.mixes_up_variables(&expected, &found) {
                return self.report((here.0, offset), Kind::OtherCode);
            }
            self.compare_outlines(pair, &expected, &found, (here.0, offset));
        }
    }

    /// Fails with the offset of the first instruction that differs.
    fn pair_in_step(
        &mut self,
        pair: Pair,
        expected: &[Block],
        found: &[Block],
        here: (SymbolId, usize),
    ) -> Result<(), usize> {
        let mut callees = Vec::new();
        let mut wanted = instructions(expected);
        for given in instructions(found) {
            let offset = || self.source.offset_in(self.found, pair.found, given).unwrap_or(here.1);
            let wanted = wanted.next().ok_or_else(offset)?;
            if are_alike(wanted, given) {
                for (expected, found) in wanted.functions().zip(given.functions()) {
                    callees.push(Pair { expected, found, caller: (here.0, offset()) });
                }
            } else if wanted.operation() != given.operation()
                || !self.source.is_diagnostic(offset())
            {
                return Err(offset());
            }
        }
        if wanted.next().is_some()
            || !expected.iter().map(|it| it.label).eq(found.iter().map(|it| it.label))
        {
            return Err(here.1);
        }
        self.queue.extend(callees);
        Ok(())
    }

    /// Whether both do the same things in the same order, but to other variables. No
    /// edition does that, except with drops. A macro that has lost its hygiene does.
    fn mixes_up_variables(&self, expected: &[Block], found: &[Block]) -> bool {
        let pairs = || instructions(expected).zip(instructions(found));
        let has_same_shape = |(expected, found): (&Instruction, &Instruction)| {
            let mut tokens = expected.tokens.iter().zip(&found.tokens);
            expected.tokens.len() == found.tokens.len()
                && tokens.all(|pair| match pair {
                    (Token::Function(a), Token::Function(b)) => {
                        self.expected.symbols[*a].name
                            == self.source.original_name(self.found.symbols[*b].name)
                    }
                    _ => matches!(pair, (Token::Local(_), Token::Local(_))) || pair.0 == pair.1,
                })
        };
        let is_drop = |call: &Instruction| {
            call.operation() == "br"
                || call.functions().any(|id| drops::is_glue(self.expected.symbols[id].name))
        };
        instructions(expected).count() == instructions(found).count()
            && pairs().all(has_same_shape)
            && pairs().any(|(expected, found)| !are_alike(expected, found) && !is_drop(expected))
    }

    /// A newer edition compiles closures, temporaries and `panic!` to other
    /// instructions with the same effect. So what counts then is the outline.
    fn compare_outlines(
        &mut self,
        pair: Pair,
        expected: &[Block],
        found: &[Block],
        here: (SymbolId, usize),
    ) {
        let unnamed = self.unnamed(&functions_in(expected), &functions_in(found));
        let shared = |name: String| if unnamed.contains(&name) { String::new() } else { name };
        let wanted =
            Outline::of(self.expected, expected, &self.drops, &|name| shared(name.into()), &|_| {
                false
            });
        let is_diagnostic = |instruction: &Instruction| {
            self.source
                .offset_in(self.found, pair.found, instruction)
                .is_some_and(|it| self.source.is_diagnostic(it))
        };
        let given = Outline::of(
            self.found,
            found,
            &self.drops,
            &|name| shared(self.source.original_name(name)),
            &is_diagnostic,
        );
        let kind = match wanted.shortfall(&given) {
            // Sizes and tags may differ with what closures capture.
            Some(Shortfall::Constants) if self.source.changes_captures => Some(Kind::Unclear),
            Some(_) if !unnamed.is_empty() => Some(Kind::Unclear),
            Some(_) => Some(Kind::OtherCode),
            // Nothing else has a reason to compile to other instructions.
            None if !self.source.changes_edition => Some(Kind::OtherCode),
            None => wanted
                .moved_drops(&given)
                .filter_map(|name| self.drops.effect(name))
                .min_by_key(|&kind| kind != Kind::MovedDrop),
        };
        self.pair_by_name(wanted.functions, given.functions, here);
        if let Some(kind) = kind {
            self.report(here, kind);
        }
    }

    /// Returns whether each has its namesake, leaving aside drops that only free memory.
    fn pair_by_name(
        &mut self,
        expected: Vec<SymbolId>,
        found: Vec<SymbolId>,
        caller: (SymbolId, usize),
    ) -> bool {
        let unnamed = self.unnamed(&expected, &found);
        let mut by_name = BTreeMap::<String, [Vec<SymbolId>; 2]>::new();
        let expected =
            expected.into_iter().map(|id| (self.expected.symbols[id].name.into(), 0, id));
        let found = found
            .into_iter()
            .map(|id| (self.source.original_name(self.found.symbols[id].name), 1, id));
        for (name, side, id) in expected.chain(found) {
            let name = if unnamed.contains(&name) { String::new() } else { name };
            let ids = &mut by_name.entry(name).or_default()[side];
            if !ids.contains(&id) {
                ids.push(id);
            }
        }
        let mut is_complete = true;
        for (name, [expected, found]) in by_name {
            if expected.is_empty() || found.is_empty() {
                is_complete &= self.drops.is_harmless(&name) || name.starts_with("@llvm.");
            }
            self.queue.extend(expected.into_iter().zip(found).map(|(expected, found)| Pair {
                expected,
                found,
                caller,
            }));
        }
        is_complete
    }

    /// The names that cannot be matched because some are mangled. Their functions are paired in order.
    fn unnamed(&self, expected: &[SymbolId], found: &[SymbolId]) -> HashSet<String> {
        let expected = HashSet::<String>::from_iter(
            expected.iter().map(|&id| self.expected.symbols[id].name.into()),
        );
        let found = HashSet::from_iter(
            found.iter().map(|&id| self.source.original_name(self.found.symbols[id].name)),
        );
        let lone = expected.symmetric_difference(&found);
        if lone.clone().any(|name| is_mangled(name)) {
            lone.cloned().collect()
        } else {
            HashSet::new()
        }
    }
}

fn instructions<'b, 't>(blocks: &'b [Block<'t>]) -> impl Iterator<Item = &'b Instruction<'t>> {
    blocks.iter().flat_map(|block| &block.instructions)
}

fn functions_in(blocks: &[Block]) -> Vec<SymbolId> {
    instructions(blocks).flat_map(Instruction::functions).collect()
}

fn are_alike(expected: &Instruction, found: &Instruction) -> bool {
    let mut pairs = expected.tokens.iter().zip(&found.tokens);
    expected.tokens.len() == found.tokens.len()
        && pairs.all(|pair| {
            matches!(pair, (Token::Function(_), Token::Function(_))) || pair.0 == pair.1
        })
}
