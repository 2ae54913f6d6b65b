//! Resolves module-level names through imports and globs. It cannot see items
//! that macros make, so an unknown name resolves to nothing.

use crate::bundler::syntax::imports::{Leaf, leaves};
use crate::bundler::syntax::items::{Item, ItemKind, items};
use crate::bundler::syntax::tree::{Node, NodeId};
use std::collections::{BTreeMap, HashMap};

/// Each round follows one more step of a chain of imports.
const MAX_ROUNDS: usize = 32;

/// An index into [`Names::modules`]. The root is 0.
pub type ModuleId = usize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Module(ModuleId),
    /// By the token that names it.
    Item(NodeId, ItemKind),
    /// Something from the standard library.
    Foreign,
}

impl Target {
    /// Whether a path can go on from it.
    pub fn is_type(self) -> bool {
        !matches!(
            self,
            Target::Item(_, ItemKind::Function | ItemKind::Value | ItemKind::MacroRules)
        )
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    Private,
    /// Taken to be the original crate.
    Restricted,
    Public,
}

pub struct Import {
    pub leaf: Leaf,
    pub visibility: Visibility,
    pub targets: Vec<Target>,
}

pub struct Module<'a> {
    /// Empty for one that no path leads to.
    pub name: &'a str,
    pub body: &'a Node,
    pub parent: Option<ModuleId>,
    pub imports: Vec<Import>,
    /// At the root of an original crate: the crates that it can name.
    pub prelude: Option<BTreeMap<String, Target>>,
    defined: HashMap<&'a str, Vec<(Target, Visibility)>>,
}

#[derive(Default)]
pub struct Names<'a> {
    pub modules: Vec<Module<'a>>,
    macros: HashMap<&'a str, Vec<Target>>,
}

impl<'a> Names<'a> {
    /// Lists what a numbered tree defines. Imports stay unresolved until
    /// [`Names::resolve_imports`].
    pub fn new(program: &'a Node) -> Self {
        let mut names = Names::default();
        names.add_module("", program, None);
        names
    }

    pub fn resolve_imports(&mut self) {
        for _ in 0..MAX_ROUNDS {
            let mut changed = false;
            for module in 0..self.modules.len() {
                for at in 0..self.modules[module].imports.len() {
                    let leaf = &self.modules[module].imports[at].leaf;
                    let targets = self.resolve(module, &leaf.path, Some(leaf.id));
                    changed |= std::mem::replace(
                        &mut self.modules[module].imports[at].targets,
                        targets.clone(),
                    ) != targets;
                }
            }
            if !changed {
                break;
            }
        }
    }

    /// What `path` means in `module`. An import never resolves through itself,
    /// so it is passed as `except`.
    pub fn resolve(
        &self,
        module: ModuleId,
        path: &[String],
        except: Option<NodeId>,
    ) -> Vec<Target> {
        let mut found = vec![Target::Module(module)];
        for (at, segment) in path.iter().enumerate() {
            let Some(from) = found.iter().copied().find(|target| target.is_type()) else {
                return Vec::new();
            };
            // A variant goes with its enum.
            let Target::Module(from) = from else { return vec![from] };
            found = match &**segment {
                "crate" => vec![Target::Module(0)],
                "self" => vec![Target::Module(from)],
                "super" => Vec::from_iter(self.modules[from].parent.map(Target::Module)),
                name => self.lookup_from(module, from, name, except),
            };
            if at == 0 && !found.iter().any(|target| target.is_type()) {
                let prelude = self.modules[self.crate_of(module)].prelude.as_ref();
                let is_std = ["std", "core", "alloc"].contains(&&**segment);
                found.extend(
                    prelude
                        .and_then(|known| known.get(segment).copied())
                        .or(is_std.then_some(Target::Foreign)),
                );
            }
        }
        if let [name] = path {
            found.extend(self.macros.get(&**name).into_iter().flatten());
        }
        found
    }

    /// What `module` itself has under `name`.
    pub fn lookup(&self, module: ModuleId, name: &str, except: Option<NodeId>) -> Vec<Target> {
        self.lookup_from(module, module, name, except)
    }

    /// As much of that as code in `asker` can see.
    fn lookup_from(
        &self,
        asker: ModuleId,
        module: ModuleId,
        name: &str,
        except: Option<NodeId>,
    ) -> Vec<Target> {
        let (mut found, mut seen, mut stack) = (Vec::new(), vec![module], vec![(module, asker)]);
        while let Some((source, importer)) = stack.pop() {
            let is_visible = |visibility| match visibility {
                Visibility::Private => self.ancestors(importer).any(|outer| outer == source),
                Visibility::Restricted => self.crate_of(source) == self.crate_of(importer),
                Visibility::Public => true,
            };
            let Module { defined, imports, .. } = &self.modules[source];
            let imports = imports
                .iter()
                .filter(|import| Some(import.leaf.id) != except && is_visible(import.visibility));
            let named =
                imports.clone().filter(|import| import.leaf.binding.as_deref() == Some(name));
            let defined = defined
                .get(name)
                .into_iter()
                .flatten()
                .filter(|(_, visibility)| is_visible(*visibility));
            let own = Vec::from_iter(
                defined.map(|(target, _)| target).chain(named.flat_map(|import| &import.targets)),
            );
            if !own.iter().any(|target| target.is_type()) {
                for glob in imports.filter(|import| import.leaf.binding.is_none()) {
                    for &target in &glob.targets {
                        if let Target::Module(next) = target
                            && !seen.contains(&next)
                        {
                            seen.push(next);
                            stack.push((next, source));
                        }
                    }
                }
            }
            for &target in own {
                if !found.contains(&target) {
                    found.push(target);
                }
            }
        }
        found
    }

    /// `module`, its parent, and so on up to the root.
    pub fn ancestors(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(module), |&inner| self.modules[inner].parent)
    }

    /// The root of the original crate that holds `module`.
    pub fn crate_of(&self, module: ModuleId) -> ModuleId {
        self.ancestors(module).find(|&outer| self.modules[outer].prelude.is_some()).unwrap_or(0)
    }

    /// The module at a path such as `crate::a::b`.
    pub fn module_at(&self, path: &str) -> Option<ModuleId> {
        let path = Vec::from_iter(path.split("::").map(String::from));
        self.resolve(0, &path, None).into_iter().find_map(|target| match target {
            Target::Module(module) => Some(module),
            _ => None,
        })
    }

    fn add_module(&mut self, name: &'a str, body: &'a Node, parent: Option<ModuleId>) -> ModuleId {
        let module = self.modules.len();
        self.modules.push(Module {
            name,
            body,
            parent,
            imports: Vec::new(),
            prelude: None,
            defined: HashMap::new(),
        });
        for item in items(&body.inner) {
            let visibility = visibility(&item);
            let named = item.name_node().map(|name| Target::Item(name.id, item.kind));
            let target = match (item.kind, item.body()) {
                (ItemKind::Module, Some(body)) => {
                    Some(Target::Module(self.add_module(item.name(), body, Some(module))))
                }
                (ItemKind::Use, _) => {
                    let found = leaves(item.use_tree()).into_iter();
                    self.modules[module].imports.extend(found.map(|leaf| Import {
                        leaf,
                        visibility,
                        targets: Vec::new(),
                    }));
                    None
                }
                (ItemKind::ExternCrate, _) => Some(Target::Foreign),
                (ItemKind::MacroRules, _) => {
                    self.macros.entry(item.name()).or_default().extend(named);
                    None
                }
                (ItemKind::MacroCall, _) => None,
                _ => named,
            };
            if let Some(target) = target {
                self.modules[module]
                    .defined
                    .entry(item.name())
                    .or_default()
                    .push((target, visibility));
            }
            if item.kind != ItemKind::Module {
                self.add_hidden_modules(item.rest, module);
            }
        }
        module
    }

    /// Adds the modules inside functions and macros, which no path leads to.
    fn add_hidden_modules(&mut self, nodes: &'a [Node], parent: ModuleId) {
        for (at, node) in nodes.iter().enumerate() {
            let keyword = nodes[..at].iter().rev().filter(|node| !node.is("$")).nth(1);
            if node.is("{") && keyword.is_some_and(|keyword| keyword.is("mod")) {
                self.add_module("", node, Some(parent));
            } else {
                self.add_hidden_modules(&node.inner, parent);
            }
        }
    }
}

fn visibility(item: &Item) -> Visibility {
    match item.visibility {
        [] => Visibility::Private,
        [_, scope] => match &scope.inner[..] {
            [word] if word.is("crate") => Visibility::Public,
            _ => Visibility::Restricted,
        },
        _ => Visibility::Public,
    }
}
