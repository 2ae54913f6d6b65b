//! The control flow within one function: which instructions can run after which.

use super::{Instruction, Token};
use crate::graph::reachable;
use std::collections::{BTreeSet, HashMap};

/// A function's signature comes first in its body, and then the label where it starts.
const ENTRY: usize = 1;

/// The control-flow graph of a function. Instructions go by their index in its body.
pub struct Flow {
    successors: Vec<Vec<usize>>,
}

impl Flow {
    /// Reads the jumps of a function's `body`.
    pub fn of(body: &[Instruction]) -> Flow {
        let mut labels = HashMap::new();
        for (at, instruction) in body.iter().enumerate() {
            if let Some(label) = instruction.label() {
                labels.insert(label, at);
            }
        }

        let mut successors = Vec::new();
        for (at, instruction) in body.iter().enumerate() {
            let mut next = Vec::new();
            for pair in instruction.tokens.windows(2) {
                if let [Token::Word("label"), Token::Local(label)] = pair {
                    next.extend(labels.get(label));
                }
            }
            // A block never runs on into the next one: it ends in a jump or a return.
            if body.get(at + 1).is_some_and(|following| following.label().is_none()) {
                next.push(at + 1);
            }
            successors.push(next);
        }
        Flow { successors }
    }

    /// The same graph without the jumps back to the start of a loop. In it, "after" means later
    /// in the same round of the loop.
    pub fn without_back_edges(mut self) -> Flow {
        let mut is_visited = vec![false; self.successors.len()];
        let mut is_on_path = vec![false; self.successors.len()];
        // A depth-first search. Each step is an instruction, and how many of its jumps are done.
        let mut path = vec![(ENTRY, 0)];
        while let Some((at, done)) = path.pop() {
            let Some(successors) = self.successors.get_mut(at) else { break };
            is_visited[at] = true;
            is_on_path[at] = true;
            match successors.get(done) {
                None => is_on_path[at] = false,
                Some(&next) if is_on_path[next] => {
                    successors.remove(done);
                    path.push((at, done));
                }
                Some(&next) => {
                    path.push((at, done + 1));
                    if !is_visited[next] {
                        path.push((next, 0));
                    }
                }
            }
        }
        self
    }

    /// The instructions that can run right after the one at this index.
    pub fn successors(&self, at: usize) -> &[usize] {
        &self.successors[at]
    }

    /// The instructions that can run after one of `starts`.
    pub fn after(&self, starts: &[usize]) -> BTreeSet<usize> {
        self.after_until(starts, &|_| false)
    }

    /// Like [`Flow::after`], but a path ends at an instruction that `is_end`.
    pub fn after_until(&self, starts: &[usize], is_end: &dyn Fn(usize) -> bool) -> BTreeSet<usize> {
        let next = starts.iter().flat_map(|&at| self.successors[at].clone());
        reachable(next, |&at| if is_end(at) { Vec::new() } else { self.successors[at].clone() })
    }
}
