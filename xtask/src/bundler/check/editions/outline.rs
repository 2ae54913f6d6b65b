//! Rewrites a function so that the harmless differences between editions vanish.
//!
//! Its *outline* has only the instructions that it `needs`, which we call *steps*, in the order in
//! which a walk from its start meets them. Each step ends with the numbers of those that can come
//! next. So blocks and jumps are gone, and two outlines can be compared as two bodies are.

use super::names::Named;
use super::needs::{Function, Role};
use crate::bundler::rustc::ir::{Instruction, Token};
use crate::graph::reachable;
use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};

/// How much an outline says.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// Each step in full.
    Exact,
    /// Not how values are laid out and moved, which changes with what a closure captures. A step
    /// is then its operation, with the constants and the results of other steps that flow into it.
    WithoutLayout,
}

/// These operations only move a value or a part of it.
const MOVES: [&str; 5] = ["load", "getelementptr", "extractvalue", "insertvalue", "define"];

/// The steps of one function.
pub struct Outline<'a> {
    pub steps: Vec<Instruction<'a>>,
    /// The number of each step, by its index in the function's body.
    pub numbers: HashMap<usize, usize>,
}

impl<'a> Outline<'a> {
    /// The outline of a `function` that has these `needed` instructions.
    pub fn of(function: &Function<'a>, needed: &BTreeSet<usize>, detail: Detail) -> Self {
        let mut shown = needed.clone();
        shown.retain(|&at| detail == Detail::Exact || !only_moves(function, at));
        let next_of = |at: usize| -> Vec<Option<usize>> {
            let ways = function.flow.successors(at).iter();
            ways.map(|&way| function.first_from(way, &shown).pop_first()).collect()
        };

        let mut order = Vec::new();
        let mut numbers = HashMap::new();
        // The signature is at index 0, and the first block starts after it.
        let mut stack = function.first_from(1, &shown).into_iter().collect::<Vec<_>>();
        while let Some(at) = stack.pop() {
            if let Entry::Vacant(number) = numbers.entry(at) {
                number.insert(order.len());
                order.push(at);
                stack.extend(next_of(at).into_iter().flatten());
            }
        }

        let mut locals = HashMap::new();
        let mut steps = Vec::new();
        // The parameters keep their order.
        with_new_locals(function, 0, &mut locals);
        for at in order {
            let mut tokens = match detail {
                _ if function.roles[at] == Role::Panic => vec![Token::Word("panic")],
                Detail::Exact => with_new_locals(function, at, &mut locals),
                Detail::WithoutLayout => without_layout(function, at, &numbers),
            };
            tokens.push(Token::Word("then"));
            tokens.extend(next_of(at).iter().map(|next| match next {
                Some(next) => Token::Local(numbers[next]),
                None => Token::Word("nothing"),
            }));
            steps.push(Instruction { tokens, text: function.body[at].text });
        }
        Outline { steps, numbers }
    }
}

/// The tokens of an instruction without its labels. Its locals are numbered by their first use.
fn with_new_locals<'a>(
    function: &Function<'a>,
    at: usize,
    locals: &mut HashMap<usize, usize>,
) -> Vec<Token<'a>> {
    let mut tokens = Vec::new();
    for &token in &function.body[at].tokens {
        let next = locals.len();
        match token {
            Token::Local(local) if function.is_label(local) => {}
            Token::Local(local) => tokens.push(Token::Local(*locals.entry(local).or_insert(next))),
            _ => tokens.push(token),
        }
    }
    tokens
}

/// Whether an instruction only takes a value from one place to another.
fn only_moves(function: &Function, at: usize) -> bool {
    let instruction = &function.body[at];
    let operation = instruction.operation();
    // A `bool` has one bit in a register, and eight in memory.
    let converts_bool =
        ["zext", "trunc"].contains(&operation) && instruction.tokens.contains(&Token::Word("i1"));
    MOVES.contains(&operation)
        || converts_bool
        || matches!(function.roles[at], Role::Write { .. })
        || function.callee(at).is_some_and(Named::iterates_by_reference)
}

/// An instruction for [`Detail::WithoutLayout`]. `numbers` has those of all steps.
fn without_layout<'a>(
    function: &Function<'a>,
    at: usize,
    numbers: &HashMap<usize, usize>,
) -> Vec<Token<'a>> {
    let instruction = &function.body[at];
    let mut tokens = vec![Token::Word(instruction.operation())];
    tokens.extend(instruction.callee().map(Token::Symbol));
    if ["icmp", "fcmp"].contains(&instruction.operation()) {
        // The comparison comes after `%result = icmp`.
        tokens.extend(instruction.tokens.get(3));
    }

    let through_moves = |input: &usize| {
        if numbers.contains_key(input) { Vec::new() } else { function.inputs(*input) }
    };
    let mut steps = BTreeSet::new();
    let mut constants = constants_in(function, at);
    for input in reachable(function.inputs(at), through_moves) {
        match numbers.get(&input) {
            Some(&step) => _ = steps.insert(step),
            None => constants.extend(constants_in(function, input)),
        }
    }
    constants.sort_by_key(|constant| match *constant {
        Token::Word(word) => Some(word),
        _ => None,
    });
    constants.dedup();
    tokens.extend(constants);
    tokens.extend(steps.into_iter().map(Token::Local));
    tokens
}

/// The addresses, numbers and texts that an instruction takes, without any sizes and offsets.
fn constants_in<'a>(function: &Function<'a>, at: usize) -> Vec<Token<'a>> {
    let instruction = &function.body[at];
    let named = |id| Named { graph: function.graph, id };
    // The vtable of a closure has its size and its glue.
    let has_vtable =
        instruction.symbols().any(|id| Some(id) != instruction.callee() && named(id).has_closure());
    let has_sizes = has_vtable
        || function.is_bulk_write(at)
        || function.callee(at).is_some_and(Named::iterates_by_reference)
        || MOVES.contains(&instruction.operation());

    let mut constants = Vec::new();
    for (index, &token) in instruction.tokens.iter().enumerate() {
        let is_constant = match token {
            Token::Symbol(id) => Some(id) != instruction.callee() && !named(id).is_drop_glue(),
            Token::Word(word) if word.starts_with("c\"") => !has_vtable,
            Token::Word(word) if !has_sizes => {
                let is_of_type = index > 0
                    && matches!(instruction.tokens[index - 1], Token::Word("align" | "["));
                let is_number =
                    word.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
                is_number && !is_of_type || ["true", "false", "null"].contains(&word)
            }
            _ => false,
        };
        if is_constant {
            constants.push(token);
        }
    }
    constants
}
