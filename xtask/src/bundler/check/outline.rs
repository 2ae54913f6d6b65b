//! What a function does, apart from how its values are laid out and moved: its
//! calls, its arithmetic and its constants, and what comes next to each drop.

use super::drops::{self, Drops};
use crate::bundler::ir::{Block, Instruction, Ir, SymbolId, Token};
use crate::graph::reachable;
use std::collections::{BTreeSet, HashMap};

/// The numbers in these instructions are offsets and sizes.
const LAYOUT: [&str; 7] =
    ["define", "load", "getelementptr", "extractvalue", "br", "trunc", "unreachable"];
/// These count only through the constants and functions in them.
const MOVES: [&str; 4] = ["store", "ret", "insertvalue", "call"];

pub struct Outline {
    steps: Vec<Step>,
    /// Each call, with each that can be the next.
    order: BTreeSet<(String, String)>,
    pub functions: Vec<SymbolId>,
}

struct Step {
    functions: Vec<String>,
    /// The operation and its constants.
    words: Vec<String>,
    /// It is part of a message for standard error, whose text may name code.
    is_diagnostic: bool,
}

pub enum Shortfall {
    Calls,
    Constants,
}

impl Outline {
    /// `rename` gives a function the name that it has in cargo's build.
    pub fn of(
        ir: &Ir,
        blocks: &[Block],
        drops: &Drops,
        rename: &dyn Fn(&str) -> String,
        is_diagnostic: &dyn Fn(&Instruction) -> bool,
    ) -> Outline {
        let mut outline =
            Outline { steps: Vec::new(), order: BTreeSet::new(), functions: Vec::new() };
        let mut calls_by_block = Vec::new();
        for block in blocks {
            let mut calls = Vec::new();
            for instruction in block.instructions.iter().filter(|_| !panics(ir, block)) {
                let ids = Vec::from_iter(instruction.functions());
                let mut names = Vec::from_iter(ids.iter().map(|&id| rename(ir.symbols[id].name)));
                outline.functions.extend(ids);
                if instruction.operation() == "call"
                    && let Some(callee) = names.first()
                {
                    if callee.starts_with("@llvm.mem") || drops.is_harmless(callee) {
                        continue;
                    }
                    if !is_diagnostic(instruction) && !callee.starts_with("<core::fmt::") {
                        calls.push(callee.clone());
                    }
                    if drops::is_glue(callee) {
                        continue;
                    }
                }
                names.retain(|name| !drops::is_glue(name));
                let words = constants(instruction);
                let operation = instruction.operation();
                if !names.is_empty()
                    || !words.is_empty()
                    || !LAYOUT.contains(&operation) && !MOVES.contains(&operation)
                {
                    let words = [vec![operation.into()], words].concat();
                    outline.steps.push(Step {
                        functions: names,
                        words,
                        is_diagnostic: is_diagnostic(instruction),
                    });
                }
            }
            calls_by_block.push(calls);
        }
        outline.order = order(blocks, &calls_by_block);
        outline
    }

    /// How the `bundle`'s outline falls short of this one.
    pub fn shortfall(&self, bundle: &Outline) -> Option<Shortfall> {
        if !self
            .matches(bundle, |step| (!step.functions.is_empty()).then(|| step.functions.clone()))
        {
            Some(Shortfall::Calls)
        } else if !self.matches(bundle, |step| Some([&step.functions[..], &step.words].concat())) {
            Some(Shortfall::Constants)
        } else {
            None
        }
    }

    /// Whether both have the same steps in any order. Each of the bundle's
    /// diagnostic steps may stand for any other.
    fn matches(&self, bundle: &Outline, key: impl Fn(&Step) -> Option<Vec<String>>) -> bool {
        let mut unmatched = HashMap::<_, usize>::new();
        self.steps.iter().filter_map(&key).for_each(|key| *unmatched.entry(key).or_default() += 1);
        let (diagnostic, plain): (Vec<_>, Vec<_>) =
            bundle.steps.iter().partition(|step| step.is_diagnostic);
        let mut take = |key: &Vec<String>| match unmatched.get_mut(key) {
            Some(count @ 1..) => {
                *count -= 1;
                true
            }
            _ => false,
        };
        if !plain.into_iter().filter_map(&key).all(|key| take(&key)) {
            return false;
        }
        let spare = diagnostic.into_iter().filter_map(&key).filter(|key| !take(key)).count();
        unmatched.values().sum::<usize>() <= spare
    }

    /// The drops that have other neighbours in the `bundle`.
    pub fn moved_drops<'a>(&'a self, bundle: &'a Outline) -> impl Iterator<Item = &'a str> {
        let changed = self.order.symmetric_difference(&bundle.order);
        changed.flat_map(|(first, next)| [&**first, &**next]).filter(|name| drops::is_glue(name))
    }
}

/// Whether the block ends the program with a panic, whose message is no result.
fn panics(ir: &Ir, block: &Block) -> bool {
    let [.., call, last] = &block.instructions[..] else { return false };
    last.operation() == "unreachable"
        && call.functions().any(|id| ir.symbols[id].name.contains("panic"))
}

/// The strings and numbers that an instruction works with.
fn constants(instruction: &Instruction) -> Vec<String> {
    let has_numbers = !LAYOUT.contains(&instruction.operation());
    let mut found = Vec::new();
    for pair in instruction.tokens.windows(2) {
        let (before, Token::Word(word)) = (pair[0], pair[1]) else { continue };
        let is_number = word.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
        let is_size = matches!(before, Token::Word("align" | "[" | "(" | "<"));
        let is_predicate = matches!(before, Token::Word("icmp" | "fcmp"));
        if word.starts_with("c\"") || is_predicate || has_numbers && is_number && !is_size {
            found.push(word.to_string());
        }
    }
    // Rustc keeps a flag for each value that may or may not need dropping.
    if let [Token::Word("store"), Token::Word("i8"), Token::Word("0" | "1"), ..] =
        instruction.tokens[..]
    {
        found.clear();
    }
    found
}

fn order(blocks: &[Block], calls: &[Vec<String>]) -> BTreeSet<(String, String)> {
    let successors = |&block: &usize| {
        let tokens = blocks[block].instructions.iter().flat_map(|it| it.tokens.windows(2));
        let labels = tokens.filter(|pair| pair[0] == Token::Word("label")).map(|pair| pair[1]);
        Vec::from_iter(labels.filter_map(|label| blocks.iter().position(|it| it.label == label)))
    };
    let mut order = BTreeSet::new();
    for (block, own) in calls.iter().enumerate() {
        order.extend(own.windows(2).map(|pair| (pair[0].clone(), pair[1].clone())));
        let Some(last) = own.last() else { continue };
        let past_empty =
            |next: &usize| if calls[*next].is_empty() { successors(next) } else { Vec::new() };
        for next in reachable(successors(&block), past_empty) {
            order.extend(calls[next].first().map(|first| (last.clone(), first.clone())));
        }
    }
    // A drop with no neighbour counts too.
    order.extend(calls.iter().flatten().map(|call| (call.clone(), String::new())));
    order
}
