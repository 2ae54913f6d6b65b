//! Which original crate each module of a linked program is from, and which crates its code can see.

use super::{ModuleId, Names};
use crate::bundler::syntax::tree::Node;
use crate::graph::reachable;
use std::collections::{BTreeSet, HashMap};

/// A crate goes by its root module. The binary's is 0.
#[derive(Default)]
pub struct Crates {
    /// For each module. The module around the libraries is a root of its own.
    roots: Vec<ModuleId>,
    visible: HashMap<ModuleId, BTreeSet<ModuleId>>,
}

impl Crates {
    /// `wrapper` is the module that holds the libraries.
    pub fn of(names: &Names, wrapper: &str) -> Crates {
        let around = names.module_at(&format!("crate::{wrapper}"));
        let is_root = |&module: &ModuleId| {
            around.is_some_and(|around| {
                module == around || names.modules[module].parent == Some(around)
            })
        };
        let roots = Vec::from_iter(
            (0..names.modules.len())
                .map(|module| names.ancestors(module).find(is_root).unwrap_or(0)),
        );
        let all = BTreeSet::from_iter(roots.iter().copied());
        // Linking has spelt each use of another crate as `deps::name`.
        let mut used: HashMap<_, _> = all.iter().map(|&root| (root, Vec::new())).collect();
        for (&root, used) in &mut used {
            names.modules[root].body.visit(&mut |Node { inner: nodes, .. }| {
                for path in nodes.windows(3).filter(|path| path[0].is(wrapper)) {
                    used.extend(all.iter().find(|&&other| path[2].is(names.modules[other].name)));
                }
            });
        }
        used.insert(0, all.iter().copied().collect());
        let visible = all.iter().map(|&root| (root, reachable([root], |user| used[user].clone())));
        Crates { roots, visible: visible.collect() }
    }

    pub fn root_of(&self, module: ModuleId) -> ModuleId {
        self.roots[module]
    }

    pub fn is_solution(&self, module: ModuleId) -> bool {
        self.roots[module] == 0
    }

    /// The module's own crate, and those that it depends on through any others.
    pub fn visible_from(&self, module: ModuleId) -> &BTreeSet<ModuleId> {
        &self.visible[&self.roots[module]]
    }
}
