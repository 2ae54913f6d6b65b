//! Tells which crate a module came from, once all crates are modules of one tree, and which crates
//! its code can name. `crate::deps::kit::util` came from `kit`, and cannot name the binary's items.

use crate::bundler::names::{ModuleId, Names};
use crate::graph::reachable;
use std::collections::{BTreeSet, HashMap};

/// The crates of a linked program. Each goes by its root module.
#[derive(Default)]
pub struct Crates {
    /// For each module, its crate. The module around the libraries is a crate of its own.
    roots: Vec<ModuleId>,
    /// For each crate, itself and those that it depends on through any others.
    visible: HashMap<ModuleId, BTreeSet<ModuleId>>,
}

impl Crates {
    /// Finds the crates. `wrapper` is the name of the module that holds the libraries.
    pub fn of(names: &Names, wrapper: &str) -> Crates {
        let wrapper_module = names.module_at(&format!("crate::{wrapper}"));
        let is_root = |&module: &ModuleId| {
            let parent = names.modules[module].parent;
            wrapper_module.is_some_and(|wrapper| module == wrapper || parent == Some(wrapper))
        };
        let mut roots = Vec::new();
        for (module, _) in ModuleId::enumerate(&names.modules) {
            roots.push(names.ancestors(module).find(is_root).unwrap_or(ModuleId::ROOT));
        }

        let all: BTreeSet<ModuleId> = roots.iter().copied().collect();
        let mut dependencies = HashMap::new();
        for &root in &all {
            let direct = if root == ModuleId::ROOT {
                all.clone()
            } else {
                crates_named_by(root, &all, names, wrapper)
            };
            dependencies.insert(root, direct);
        }
        let visible =
            all.iter().map(|&root| (root, reachable([root], |user| dependencies[user].clone())));
        Crates { roots, visible: visible.collect() }
    }

    /// The crate that holds `module`.
    pub fn root_of(&self, module: ModuleId) -> ModuleId {
        self.roots[module]
    }

    /// Whether `module` is the binary's own.
    pub fn is_solution(&self, module: ModuleId) -> bool {
        self.roots[module] == ModuleId::ROOT
    }

    /// Whether code in the module `user` can name items of the crate that holds `used`.
    pub fn can_see(&self, user: ModuleId, used: ModuleId) -> bool {
        self.visible[&self.roots[user]].contains(&self.roots[used])
    }
}

/// Those of `all` crates that the crate `root` names. Linking has spelt each as `deps::name`.
fn crates_named_by(
    root: ModuleId,
    all: &BTreeSet<ModuleId>,
    names: &Names,
    wrapper: &str,
) -> BTreeSet<ModuleId> {
    let mut named = BTreeSet::new();
    names.modules[root].body.visit(&mut |group| {
        for path in group.inner.windows(3).filter(|path| path[0].is(wrapper)) {
            named.extend(all.iter().find(|&&other| path[2].is(names.modules[other].name)));
        }
    });
    named
}
