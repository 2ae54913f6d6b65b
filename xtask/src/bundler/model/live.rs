//! The functions that can run, as cargo's build shows.

use crate::bundler::syntax::tree::{Node, Place};
use crate::bundler::syntax::words_in;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

pub struct Live {
    root: PathBuf,
    /// By a function's own name and the line of its header.
    functions: HashMap<(String, usize), Vec<Instance>>,
    /// The words of their full names.
    words: HashSet<String>,
    /// The `cfg`s that were built both ways, so that code under them is no unknown.
    pub varied_cfgs: Vec<String>,
}

struct Instance {
    file: PathBuf,
    /// Such as `<u8 as kit::Read>::read`, unless rustc has left it mangled.
    full_name: Option<String>,
}

impl Live {
    /// Places are relative to `root`.
    pub fn new(root: &Path, varied_cfgs: Vec<String>) -> Live {
        Live { root: root.into(), functions: HashMap::new(), words: HashSet::new(), varied_cfgs }
    }

    pub fn add(&mut self, name: String, full_name: Option<&str>, file: &Path, line: usize) {
        // Std's own code uses every type.
        if !file.starts_with("/rustc") {
            self.words.extend(full_name.into_iter().flat_map(words_in).map(String::from));
        }
        let instance =
            Instance { file: self.root.join(file), full_name: full_name.map(String::from) };
        self.functions.entry((name, line)).or_default().push(instance);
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
        let Some(instances) = self.functions.get(&(name.into(), place.line)) else { return false };
        let own = self.root.join(&place.file);
        let is_own = |file: &Path| {
            *file == own
                || file
                    .canonicalize()
                    .is_ok_and(|file| own.canonicalize().is_ok_and(|own| own == file))
        };
        let has_types = |full_name: &str| {
            types.iter().all(|wanted| words_in(full_name).any(|word| word == wanted))
        };
        instances.iter().any(|instance| {
            instance.full_name.as_deref().is_none_or(has_types) && is_own(&instance.file)
        })
    }
}
