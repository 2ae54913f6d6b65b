//! The functions that can run, as cargo's build shows.

use crate::bundler::syntax::tree::{Node, Place};
use crate::bundler::syntax::words_in;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;

#[derive(Default)]
pub struct Live {
    /// By a function's own name, and the file and line of its header. Each instance has a
    /// full name such as `<u8 as kit::Read>::read`, unless rustc has left that mangled.
    instances: HashMap<(String, Rc<Path>, usize), Vec<Option<String>>>,
    /// The words of those full names.
    words: HashSet<String>,
    /// The crates that have such a function.
    pub crates: BTreeSet<usize>,
    /// The `cfg`s that were built both ways, so that code under them is no unknown.
    pub varied_cfgs: Vec<String>,
}

impl Live {
    pub fn new(varied_cfgs: Vec<String>) -> Live {
        Live { varied_cfgs, ..Live::default() }
    }

    pub fn add(
        &mut self,
        krate: usize,
        name: &str,
        full_name: Option<&str>,
        file: &Rc<Path>,
        line: usize,
    ) {
        self.crates.insert(krate);
        self.words.extend(full_name.into_iter().flat_map(words_in).map(String::from));
        let instances = self.instances.entry((name.into(), file.clone(), line)).or_default();
        instances.push(full_name.map(String::from));
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    /// Whether `nodes` define a live function, at any depth, whose full name has all the
    /// `types`. Rustc places what another crate's macro makes at the `call`.
    pub fn is_in(&self, nodes: &[Node], call: Option<&Place>, types: &[String]) -> bool {
        let defines = |pair: &[Node]| {
            let mut places = pair.iter().map(|node| &node.place).chain(call);
            pair[0].is("fn")
                && pair[1]
                    .name()
                    .is_some_and(|name| places.any(|place| self.has(name, place, types)))
        };
        nodes.windows(2).any(defines)
            || nodes.iter().any(|node| self.is_in(&node.inner, call, types))
    }

    fn has(&self, name: &str, place: &Place, types: &[String]) -> bool {
        let has_types = |full_name: &str| {
            types.iter().all(|wanted| words_in(full_name).any(|word| word == wanted))
        };
        let instances = self.instances.get(&(name.into(), place.file.clone(), place.line));
        instances.into_iter().flatten().any(|full_name| full_name.as_deref().is_none_or(has_types))
    }
}
