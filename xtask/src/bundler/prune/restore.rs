//! Learns from a *cut*, a pruned program, that has dropped too much. Rustc's errors say what was
//! missing, and the next cut keeps that.
//!
//! For "cannot find function `g`", all that `g` could mean at that place is put back. If the same
//! error comes again, we stop trusting our reading of the item that has it: every word in the
//! item is put back, and it counts as code for another platform.

use crate::bundler::rustc::Message;
use crate::bundler::syntax::print::Printed;
use crate::bundler::syntax::tree::{Node, NodeId};
use std::collections::{BTreeSet, HashMap, HashSet};

/// What the check has missed, by the tokens at which it did.
#[derive(Clone, Default, PartialEq)]
pub struct Missed {
    /// The names that rustc's errors have quoted.
    names: HashMap<NodeId, BTreeSet<String>>,
    /// The tokens at which putting those back has not helped.
    distrusted: HashSet<NodeId>,
}

/// What is to be put back for one piece of code.
#[derive(Default)]
pub struct Restoration<'a> {
    pub names: Vec<&'a str>,
    /// Putting back names has failed here before.
    pub is_distrusted: bool,
}

impl Missed {
    /// Takes in the `errors` of the cut `printed`. Returns whether they told us anything new.
    pub fn add(&mut self, errors: &[Message], printed: &Printed) -> bool {
        let earlier = self.clone();
        for error in errors {
            let Some(token) = error.offset.and_then(|offset| printed.id_at(offset)) else {
                continue;
            };
            let known = earlier.names.get(&token);
            if error.names.iter().all(|name| known.is_some_and(|known| known.contains(name))) {
                self.distrusted.insert(token);
            }
            self.names.entry(token).or_default().extend(error.names.iter().cloned());
        }
        *self != earlier
    }

    /// What is to be put back for the code in `nodes`.
    pub fn within<'a>(&'a self, nodes: &'a [Node]) -> Restoration<'a> {
        if self.names.is_empty() {
            return Restoration::default();
        }
        let mut tokens = Vec::new();
        for node in nodes {
            node.visit(&mut |token| tokens.push(token));
        }

        let is_distrusted = tokens.iter().any(|token| self.distrusted.contains(&token.id));
        let mut names = Vec::new();
        for token in tokens {
            names.extend(self.names.get(&token.id).into_iter().flatten().map(String::as_str));
            if is_distrusted {
                names.extend(token.name());
            }
        }
        Restoration { names, is_distrusted }
    }
}
