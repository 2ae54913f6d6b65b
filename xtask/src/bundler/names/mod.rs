//! Resolves module-level names through imports and globs. With `use a::*;` and
//! `mod a { pub fn f() {} }`, the path `f` leads to that function.
//!
//! It cannot see items that macros make, so an unknown name resolves to nothing.
//! It knows no namespaces and decides no `cfg`, so a name may resolve to several things.

mod collect;
mod crates;
pub mod macros;
pub mod preludes;
mod unknowns;
pub mod uses;

pub use crates::Crates;
pub use unknowns::Unknowns;

use crate::bundler::syntax::imports::Leaf;
use crate::bundler::syntax::items::ItemKind;
use crate::bundler::syntax::tree::{Node, NodeId};
use preludes::Prelude;
use std::collections::HashMap;

/// Each round follows one more step of a chain of imports.
const MAX_ROUNDS: usize = 32;

/// An index into [`Names::modules`]. The root is 0.
pub type ModuleId = usize;
/// An index into [`Names::imports`].
pub type ImportId = usize;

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

    pub fn module(self) -> Option<ModuleId> {
        if let Target::Module(module) = self { Some(module) } else { None }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    Private,
    /// `pub(super)` or `pub(in ..)`, which we take to mean the whole original crate.
    Restricted,
    Public,
}

/// A name that a module defines or imports.
pub struct Entry {
    pub targets: Vec<Target>,
    pub visibility: Visibility,
    /// It stands under a `cfg`.
    pub is_conditional: bool,
}

pub struct Import {
    pub module: ModuleId,
    pub leaf: Leaf,
    pub entry: Entry,
}

pub struct Module<'a> {
    /// Empty for one that no path leads to.
    pub name: &'a str,
    pub body: &'a Node,
    pub parent: Option<ModuleId>,
    /// At the root of an original crate: the crates that it can name.
    prelude: Option<HashMap<String, Target>>,
    pub imports: Vec<ImportId>,
    imports_by_name: HashMap<String, Vec<ImportId>>,
    globs: Vec<ImportId>,
    defined: HashMap<&'a str, Vec<Entry>>,
}

pub struct Names<'a> {
    pub modules: Vec<Module<'a>>,
    pub imports: Vec<Import>,
    /// Each macro, with the outermost module in which it is in scope.
    macros: HashMap<&'a str, Vec<(Target, ModuleId)>>,
    variants: HashMap<NodeId, Vec<&'a str>>,
}

type IsVisible<'a> = &'a dyn Fn(&Entry) -> bool;

/// Where a path leads, and through what.
#[derive(Default)]
pub struct Trace {
    pub targets: Vec<Target>,
    /// How many segments that took. The rest are members of a type, or unknown.
    pub len: usize,
    pub modules: Vec<ModuleId>,
    /// Without globs.
    pub imports: Vec<ImportId>,
}

impl<'a> Names<'a> {
    /// The names of a numbered tree.
    pub fn of(program: &'a Node) -> Self {
        Names::with_preludes(program, &[])
    }

    /// Also takes the root of each original crate, by its path, with the crates that it can name.
    pub fn with_preludes(program: &'a Node, preludes: &[(String, &Prelude)]) -> Self {
        let mut names = Names::unresolved(program);
        for (root, prelude) in preludes {
            let target = |path| names.module_at(path).map_or(Target::Foreign, Target::Module);
            let known = prelude.crates.iter().map(|(name, (path, _))| (name.clone(), target(path)));
            let known = known.collect();
            if let Some(root) = names.module_at(root) {
                names.modules[root].prelude = Some(known);
            }
        }
        names.resolve_imports();
        names
    }

    fn resolve_imports(&mut self) {
        for _ in 0..MAX_ROUNDS {
            let mut is_changed = false;
            for import in 0..self.imports.len() {
                let targets = self.trace_import(import).targets;
                is_changed |= targets != self.imports[import].entry.targets;
                self.imports[import].entry.targets = targets;
            }
            if !is_changed {
                break;
            }
        }
    }

    pub fn trace_import(&self, import: ImportId) -> Trace {
        let Import { module, leaf, .. } = &self.imports[import];
        self.trace_without(*module, &leaf.path, Some(import))
    }

    /// What `path` means in `module`.
    pub fn trace(&self, module: ModuleId, path: &[String]) -> Trace {
        self.trace_without(module, path, None)
    }

    /// An import never resolves through itself, so it is passed as `except`.
    fn trace_without(&self, module: ModuleId, path: &[String], except: Option<ImportId>) -> Trace {
        let mut trace = Trace { targets: vec![Target::Module(module)], ..Trace::default() };
        for segment in path {
            trace.targets.retain(|target| target.is_type());
            let within = Vec::from_iter(trace.targets.iter().filter_map(|target| target.module()));
            if within.is_empty() {
                return trace;
            }
            trace.targets.retain(|target| target.module().is_none());
            for &from in &within {
                match &**segment {
                    "crate" => trace.targets.push(Target::Module(0)),
                    "self" => trace.targets.push(Target::Module(from)),
                    "super" => trace.targets.extend(self.modules[from].parent.map(Target::Module)),
                    name => self.look_up(module, from, name, except, &mut trace),
                }
            }
            if trace.len == 0 && !trace.targets.iter().any(|target| target.is_type()) {
                let prelude = self.modules[self.crate_of(module)].prelude.as_ref();
                let standard =
                    ["std", "core", "alloc"].contains(&&**segment).then_some(Target::Foreign);
                trace
                    .targets
                    .extend(prelude.and_then(|known| known.get(segment).copied()).or(standard));
            }
            trace.modules.extend(within);
            trace.len += 1;
        }
        if let [name] = path {
            let is_in_scope = |(_, scope): &&(Target, ModuleId)| {
                self.ancestors(module).any(|outer| outer == *scope)
            };
            let in_scope = self.macros.get(&**name).into_iter().flatten().filter(is_in_scope);
            trace.targets.extend(in_scope.map(|(target, _)| target));
        }
        trace
    }

    /// What `module` itself has under `name`.
    pub fn lookup(&self, module: ModuleId, name: &str, except: Option<ImportId>) -> Vec<Target> {
        let mut trace = Trace::default();
        self.look_up(module, module, name, except, &mut trace);
        trace.targets
    }

    /// Adds to `trace` what code in `asker` finds in `module` under `name`.
    fn look_up(
        &self,
        asker: ModuleId,
        module: ModuleId,
        name: &str,
        except: Option<ImportId>,
        trace: &mut Trace,
    ) {
        self.search(asker, module, except, &mut |source, is_visible| {
            let named = source.imports_by_name.get(name).into_iter().flatten().copied();
            let named = Vec::from_iter(named.filter(|&id| Some(id) != except && is_visible(&self.imports[id].entry)));
            let defined = source.defined.get(name).into_iter().flatten().filter(|entry| is_visible(entry));
            let mut hides_globs = false;
            for entry in defined.chain(named.iter().map(|&id| &self.imports[id].entry)) {
                // We know no namespaces. A capitalised name is surely a type's, and hides a glob's.
                let is_type = name.starts_with(char::is_uppercase) && entry.targets.iter().any(|target| target.is_type());
                hides_globs |= is_type && !entry.is_conditional;
                add_new(&mut trace.targets, entry.targets.iter().copied());
            }
            trace.imports.extend(named);
            let has_variant = |target: &Target| {
                matches!(target, Target::Item(id, _) if self.variants.get(id).is_some_and(|names| names.contains(&name)))
            };
            let globs = source.globs.iter().map(|&glob| &self.imports[glob].entry).filter(|entry| is_visible(entry));
            add_new(&mut trace.targets, globs.flat_map(|glob| glob.targets.iter().copied()).filter(has_variant));
            !hides_globs
        });
    }

    /// Every definition and named import that is in scope in `module`.
    pub fn scope(&self, module: ModuleId) -> (Vec<Target>, Vec<ImportId>) {
        let (mut defined, mut imports) = (Vec::new(), Vec::new());
        self.search(module, module, None, &mut |source, is_visible| {
            defined.extend(
                source
                    .defined
                    .values()
                    .flatten()
                    .filter(|entry| is_visible(entry))
                    .flat_map(|entry| &entry.targets),
            );
            imports.extend(
                source
                    .imports_by_name
                    .values()
                    .flatten()
                    .filter(|&&id| is_visible(&self.imports[id].entry)),
            );
            true
        });
        (defined, imports)
    }

    /// Visits `module`, and while `visit` says so, the modules that its globs
    /// lead to. Each comes with a test of whether its entries can be seen.
    fn search(
        &self,
        asker: ModuleId,
        module: ModuleId,
        except: Option<ImportId>,
        visit: &mut dyn FnMut(&Module, IsVisible) -> bool,
    ) {
        let (mut seen, mut stack) = (Vec::new(), vec![(module, asker)]);
        while let Some((source, importer)) = stack.pop() {
            let is_inside = self.ancestors(importer).any(|outer| outer == source);
            // A second visit can show more only if it comes from inside.
            if seen.contains(&(source, true)) || seen.contains(&(source, is_inside)) {
                continue;
            }
            seen.push((source, is_inside));
            let is_visible = |entry: &Entry| match entry.visibility {
                Visibility::Private => is_inside,
                Visibility::Restricted => self.crate_of(source) == self.crate_of(importer),
                Visibility::Public => true,
            };
            if visit(&self.modules[source], &is_visible) {
                let globs = self.modules[source].globs.iter().filter(|&&glob| Some(glob) != except);
                let globs =
                    globs.map(|&glob| &self.imports[glob].entry).filter(|glob| is_visible(glob));
                stack.extend(
                    globs
                        .flat_map(|glob| &glob.targets)
                        .filter_map(|target| Some((target.module()?, source))),
                );
            }
        }
    }

    /// Every macro of that name, wherever it is.
    pub fn macros_named(&self, name: &str) -> impl Iterator<Item = Target> {
        self.macros.get(name).into_iter().flatten().map(|(target, _)| *target)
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
        self.trace(0, &path).targets.into_iter().find_map(Target::module)
    }
}

fn add_new(targets: &mut Vec<Target>, found: impl Iterator<Item = Target>) {
    for target in found {
        if !targets.contains(&target) {
            targets.push(target);
        }
    }
}
