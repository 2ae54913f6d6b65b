//! Finds the instructions that a function needs in order to do its work, if its drops do not count.
//!
//! Around each drop, rustc sets flags, tests them and branches. All of that moves when an edition
//! moves the drop. So we start from what has an effect, and add what that depends on: the values
//! that it uses, the writes to the variables that it reads, and the branches that choose between
//! needed instructions. A branch that only chooses whether to drop is never added.

use super::names::Named;
use crate::bundler::check::call_graph::CallGraph;
use crate::bundler::rustc::ir::{Flow, Instruction, SymbolId, Token};
use crate::graph::reachable;
use std::collections::{BTreeSet, HashMap, HashSet};

/// What an instruction is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A call, a return, or a write to memory that is not the function's own.
    Effect,
    /// A write to one of the function's variables or temporaries, which we call its *slots*.
    Write { slot: usize },
    /// It drops the value in a slot, or behind a pointer.
    Drop { dropper: SymbolId, place: Option<usize> },
    /// The call that ends a block by a panic, where it does not matter with which message.
    Panic,
    /// It computes a value, jumps, or prepares such a panic.
    Other,
}

/// Whether the program can tell what a panic carries. Editions differ in that.
#[derive(Clone, Copy, PartialEq)]
pub enum Payloads {
    Read,
    Ignored,
}

/// A compiled function, with what each of its instructions depends on.
pub struct Function<'a> {
    pub graph: &'a CallGraph<'a>,
    pub id: SymbolId,
    pub body: Vec<Instruction<'a>>,
    pub flow: Flow,
    /// One for each instruction.
    pub roles: Vec<Role>,
    /// The instruction that gives each local its value. Slots have none.
    definitions: HashMap<usize, usize>,
    /// The instructions that write to each slot.
    writes: HashMap<usize, Vec<usize>>,
    /// The parameter in which a large result is returned. It counts as a slot.
    result: Option<usize>,
}

impl<'a> Function<'a> {
    /// Reads the function `id`.
    pub fn read(Named { graph, id }: Named<'a>, payloads: Payloads) -> Self {
        let body = graph.ir.body(id);
        let result = locals(&body[0]).next().filter(|_| returns_in_memory(&body[0]));
        let parameters = locals(&body[0]).filter(|&local| Some(local) != result);
        let mut definitions: HashMap<usize, usize> = parameters.map(|local| (local, 0)).collect();
        for (at, instruction) in body.iter().enumerate() {
            if let [Token::Local(local)] | [Token::Local(local), Token::Word("="), ..] =
                instruction.tokens[..]
            {
                definitions.insert(local, at);
            }
        }

        let flow = Flow::of(&body);
        let mut function = Function {
            graph,
            id,
            body,
            flow,
            roles: Vec::new(),
            definitions,
            writes: HashMap::new(),
            result,
        };
        for at in 0..function.body.len() {
            function.roles.push(function.role_of(at));
            if let Some(slot) = function.slot_written_by(at) {
                function.writes.entry(slot).or_default().push(at);
            }
        }
        if payloads == Payloads::Ignored {
            function.ignore_panic_messages();
        }
        function
    }

    /// What the instruction at this index calls.
    pub fn callee(&self, at: usize) -> Option<Named<'a>> {
        let id = self.body[at].callee().filter(|_| self.body[at].operation() == "call")?;
        Some(Named { graph: self.graph, id })
    }

    fn role_of(&self, at: usize) -> Role {
        let instruction = &self.body[at];
        if let Some(callee) =
            self.callee(at).filter(|callee| callee.is_drop_glue() || callee.is_destructor())
        {
            let place = locals(instruction).next().map(|pointer| self.base_of(pointer));
            return Role::Drop { dropper: callee.id, place };
        }
        match self.slot_written_by(at) {
            Some(slot) if !returns_in_memory(instruction) => Role::Write { slot },
            _ if has_effect(instruction) => Role::Effect,
            _ => Role::Other,
        }
    }

    /// Whether this `local` is the name of a block.
    pub fn is_label(&self, local: usize) -> bool {
        self.definitions.get(&local).is_some_and(|&at| self.body[at].label().is_some())
    }

    /// Whether it is a call that copies or fills memory.
    pub fn is_bulk_write(&self, at: usize) -> bool {
        self.callee(at).is_some_and(|callee| callee.name().starts_with("@llvm.mem"))
    }

    fn slot_written_by(&self, at: usize) -> Option<usize> {
        let instruction = &self.body[at];
        let mut operands =
            instruction.tokens.iter().filter(|token| !matches!(token, Token::Word(_)));
        let destination = match instruction.operation() {
            "store" => operands.next_back(),
            "call" if self.is_bulk_write(at) || returns_in_memory(instruction) => operands.nth(1),
            _ => None,
        };
        let &Token::Local(pointer) = destination? else { return None };
        Some(self.base_of(pointer)).filter(|base| !self.definitions.contains_key(base))
    }

    /// The local that a `pointer` to one of its fields comes from.
    fn base_of(&self, mut pointer: usize) -> usize {
        while let Some(&at) = self.definitions.get(&pointer)
            && self.body[at].operation() == "getelementptr"
            && let Some(base) = locals(&self.body[at]).nth(1)
        {
            pointer = base;
        }
        pointer
    }

    /// Reduces each block that ends in a panic to that panic.
    fn ignore_panic_messages(&mut self) {
        let mut block_start = 0;
        for at in 0..self.body.len() {
            if self.body[at].label().is_some() {
                block_start = at;
            }
            let never_returns =
                self.body.get(at + 1).is_some_and(|next| next.operation() == "unreachable");
            if never_returns && self.callee(at).is_some_and(Named::starts_panic) {
                self.roles[block_start..at].fill(Role::Other);
                self.roles[at] = Role::Panic;
            }
        }
    }

    /// The instructions that give the one at this index its operands.
    pub fn inputs(&self, at: usize) -> Vec<usize> {
        let instruction = &self.body[at];
        let mut used: Vec<usize> = locals(instruction).collect();
        if instruction.operation() == "ret" {
            used.extend(self.result);
        }
        let mut inputs: Vec<usize> = Vec::new();
        for local in used.iter().filter(|_| self.roles[at] != Role::Panic) {
            inputs.extend(self.definitions.get(local));
            inputs.extend(self.writes.get(local).into_iter().flatten());
        }
        inputs.retain(|&input| input != at && self.body[input].label().is_none());
        inputs
    }

    /// The instructions that it needs. A value whose drop `does_more` than free memory needs its
    /// contents.
    pub fn needed(&self, does_more: &dyn Fn(SymbolId) -> bool) -> BTreeSet<usize> {
        let mut starts = Vec::new();
        for (at, role) in self.roles.iter().enumerate() {
            match *role {
                Role::Effect | Role::Panic => starts.push(at),
                Role::Drop { dropper, place: Some(slot) } if does_more(dropper) => {
                    starts.extend(self.writes.get(&slot).into_iter().flatten());
                }
                _ => {}
            }
        }
        loop {
            let needed = reachable(starts.clone(), |&at| self.inputs(at));
            let known = starts.len();
            let others = (0..self.body.len()).filter(|at| !needed.contains(at));
            starts.extend(others.filter(|&at| self.chooses_among(at, &needed)));
            if starts.len() == known {
                return needed;
            }
        }
    }

    /// Whether it is a branch whose ways lead to different ones of these `instructions`.
    fn chooses_among(&self, at: usize, instructions: &BTreeSet<usize>) -> bool {
        let ways = self.flow.successors(at);
        if ways.len() < 2 {
            return false;
        }
        let ends = ways.iter().map(|&way| self.first_from(way, instructions));
        ends.filter(|ends| !ends.is_empty()).collect::<HashSet<_>>().len() > 1
    }

    /// Those of the `instructions` that can be the first to run from `start` on.
    pub fn first_from(&self, start: usize, instructions: &BTreeSet<usize>) -> BTreeSet<usize> {
        let next = |at: &usize| {
            if instructions.contains(at) { &[][..] } else { self.flow.successors(*at) }
        };
        let mut found = reachable([start], |at| next(at).iter().copied());
        found.retain(|at| instructions.contains(at));
        found
    }
}

/// The locals of an instruction, with its result first.
fn locals(instruction: &Instruction) -> impl Iterator<Item = usize> {
    instruction.tokens.iter().filter_map(|token| match token {
        Token::Local(local) => Some(*local),
        _ => None,
    })
}

/// Whether a call or a signature has a pointer for its result, which is then its first operand.
fn returns_in_memory(instruction: &Instruction) -> bool {
    instruction.tokens.contains(&Token::Word("sret"))
}

/// Whether it is anything but a label, a jump or the mere computing of a value.
fn has_effect(instruction: &Instruction) -> bool {
    let has_result = instruction.tokens.get(1) == Some(&Token::Word("="));
    match instruction.operation() {
        "" | "define" | "br" | "switch" | "unreachable" => false,
        "call" | "atomicrmw" | "cmpxchg" => true,
        _ => !has_result,
    }
}
