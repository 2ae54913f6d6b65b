//! The functions that can run, as cargo's build shows. Pruning starts from these.

use super::CrateId;
use crate::bundler::syntax::place::Place;
use crate::bundler::syntax::tree::Node;
use crate::bundler::syntax::words_in;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;

/// The functions of the program's crates that `main` can reach in cargo's build.
#[derive(Default)]
pub struct Live {
    /// The instances of each such function. One has a full name such as
    /// `<u8 as kit::Read>::read`, unless rustc has left that mangled.
    instances: HashMap<Function, Vec<Option<String>>>,
    /// The words of those full names.
    words: HashSet<String>,
    /// The crates that have such a function.
    pub crates: BTreeSet<CrateId>,
    /// The `cfg`s that were built both ways, so that the IR shows the code under them.
    pub varied_cfgs: Vec<String>,
}

/// A function in the source: its own name, and where its header is.
#[derive(PartialEq, Eq, Hash)]
struct Function {
    name: String,
    file: Rc<Path>,
    line: usize,
}

impl Live {
    /// Starts with no function.
    pub fn new(varied_cfgs: Vec<String>) -> Live {
        Live { varied_cfgs, ..Live::default() }
    }

    /// Adds one instance of the function `name`, whose header is at this `line` of `file`.
    pub fn add(
        &mut self,
        krate: CrateId,
        name: &str,
        full_name: Option<&str>,
        file: &Rc<Path>,
        line: usize,
    ) {
        self.crates.insert(krate);
        self.words.extend(words_in(full_name.unwrap_or_default()).map(String::from));
        let function = Function { name: name.into(), file: file.clone(), line };
        self.instances.entry(function).or_default().push(full_name.map(String::from));
    }

    /// Whether `word` is in the full name of any instance, as `u8` is in the example above.
    pub fn has_word(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    /// Whether `nodes` define a function that can run, at any depth, with all the `types` in its
    /// full name. If a macro has made the nodes, pass its `call`: rustc may place the function
    /// there.
    pub fn is_in(&self, nodes: &[Node], call: Option<&Place>, types: &[String]) -> bool {
        for pair in nodes.windows(2).filter(|pair| pair[0].is("fn")) {
            let Some(name) = pair[1].name() else { continue };
            let mut places = pair.iter().map(|node| &node.place).chain(call);
            if places.any(|place| self.has_instance(name, place, types)) {
                return true;
            }
        }
        nodes.iter().any(|node| self.is_in(&node.inner, call, types))
    }

    /// Whether the function `name` at `place` has an instance whose full name has all the `types`.
    fn has_instance(&self, name: &str, place: &Place, types: &[String]) -> bool {
        let function = Function { name: name.into(), file: place.file.clone(), line: place.line };
        let Some(instances) = self.instances.get(&function) else { return false };
        let has_types = |full_name: &str| {
            types.iter().all(|wanted| words_in(full_name).any(|word| word == wanted))
        };
        instances.iter().any(|full_name| full_name.as_deref().is_none_or(has_types))
    }
}
