//! Decides which imports and modules stay in a bundle. That follows from which *units* stay, which
//! are the other items and the members of impls:
//!
//! - A module stays if something in it does, or if a path in kept code goes through it.
//! - A named import stays if it is *wanted*, and something that it imports stays. It is wanted if
//!   a path goes through it, or if it may bring a trait into the scope of kept code.
//! - A glob stays if its module does, and it imports something that stays.

use super::units::{UnitId, Units};
use crate::bundler::names::{Import, ImportId, ModuleId, Names, Resolution, Target, Visibility};
use crate::bundler::syntax::items::ItemKind;
use crate::bundler::syntax::tree::NodeId;
use std::collections::{HashMap, HashSet};

/// The modules of std that have no trait with methods.
const STD_MODULES_WITHOUT_TRAITS: [&str; 17] = [
    "arch",
    "boxed",
    "cell",
    "collections",
    "env",
    "fs",
    "marker",
    "mem",
    "num",
    "option",
    "path",
    "rc",
    "result",
    "sync",
    "thread",
    "time",
    "vec",
];

/// The imports and modules that stay so far.
pub struct Imports<'m, 'a> {
    units: &'m Units<'a>,
    names: &'m Names<'a>,
    modules: HashSet<ModuleId>,
    /// The modules that go so far, though a glob of them would import something that stays.
    passing_on: HashSet<ModuleId>,
    wanted: HashSet<ImportId>,
    /// The imports that stay, by their last tokens.
    kept: HashSet<NodeId>,
    /// For each module with kept code, the program's own traits that are in scope there.
    traits_in_scope: HashMap<ModuleId, Vec<UnitId>>,
}

impl<'m, 'a> Imports<'m, 'a> {
    /// Starts with the binary's own modules, and wants their imports.
    pub fn new(units: &'m Units<'a>, names: &'m Names<'a>) -> Self {
        let mut imports = Imports {
            units,
            names,
            modules: HashSet::new(),
            passing_on: HashSet::new(),
            wanted: HashSet::new(),
            kept: HashSet::new(),
            traits_in_scope: HashMap::new(),
        };
        for (id, module) in ModuleId::enumerate(&names.modules) {
            if units.crates.is_solution(id) {
                imports.keep_module(id);
                imports.wanted.extend(&module.imports);
            }
        }
        imports
    }

    /// Whether `module` stays.
    pub fn is_module_kept(&self, module: ModuleId) -> bool {
        self.modules.contains(&module)
    }

    /// Whether the import that ends in this token stays.
    pub fn is_kept(&self, token: NodeId) -> bool {
        self.kept.contains(&token)
    }

    /// Whether an import is there only under some `cfg`.
    pub fn is_conditional(&self, id: ImportId) -> bool {
        let import = &self.names.imports[id];
        import.entry.is_conditional || self.units.conditional_modules.contains(&import.module)
    }

    /// A number that grows with all that is kept or wanted.
    pub fn progress(&self) -> usize {
        self.modules.len() + self.passing_on.len() + self.wanted.len() + self.kept.len()
    }

    /// Keeps `module` and those around it.
    pub fn keep_module(&mut self, module: ModuleId) {
        if !self.is_module_kept(module) {
            self.modules.extend(self.names.ancestors(module));
        }
    }

    /// Keeps the modules that a path goes through, and wants its imports.
    pub fn keep_route(&mut self, path: &Resolution) {
        for &module in &path.modules {
            self.keep_module(module);
        }
        self.wanted.extend(&path.imports);
    }

    /// Notes that kept code stands in `module`, and returns the program's own traits that are in
    /// scope there. A trait is used without being named, so every import that may be one is wanted.
    pub fn enter(&mut self, module: ModuleId) -> &[UnitId] {
        self.traits_in_scope.entry(module).or_insert_with(|| {
            let (mut targets, imports) = self.names.scope(module);
            for id in imports.into_iter().filter(|&id| may_be_trait(&self.names.imports[id])) {
                self.wanted.insert(id);
                targets.extend(&self.names.imports[id].entry.targets);
            }
            let traits = targets.into_iter().filter_map(|target| match target {
                Target::Item(token, ItemKind::Trait) => self.units.named(token),
                _ => None,
            });
            traits.collect()
        })
    }

    /// Puts back the imports and modules of this `name` that code in `scope` can see.
    pub fn restore(&mut self, name: &str, scope: ModuleId) {
        let crates = &self.units.crates;
        for (id, import) in ImportId::enumerate(&self.names.imports) {
            if import.leaf.binding.as_deref() == Some(name) && crates.can_see(scope, import.module)
            {
                self.wanted.insert(id);
            }
        }
        for (id, module) in ModuleId::enumerate(&self.names.modules) {
            if module.name == name && crates.can_see(scope, id) {
                self.keep_module(id);
            }
        }
    }

    /// Keeps each import that is now due. Returns the units that must stay for those to resolve.
    pub fn update(&mut self, is_unit_kept: &dyn Fn(UnitId) -> bool) -> Vec<UnitId> {
        let mut needed = Vec::new();
        for (id, import) in ImportId::enumerate(&self.names.imports) {
            // A module inside a function stays or goes whole with that function.
            let is_in_function = import.module != ModuleId::ROOT
                && self.names.modules[import.module].name.is_empty();
            if is_in_function && !self.wanted.contains(&id) || self.is_kept(import.leaf.id) {
                continue;
            }
            if self.is_due(id, import, is_unit_kept) {
                needed.extend(self.keep(id, import));
            }
        }
        needed
    }

    /// Whether an import stays, by the rules at the top of this file. For a public glob, this also
    /// notes that its module passes something on.
    fn is_due(
        &mut self,
        id: ImportId,
        import: &Import,
        is_unit_kept: &dyn Fn(UnitId) -> bool,
    ) -> bool {
        let is_glob = import.leaf.binding.is_none();
        if !is_glob && !self.wanted.contains(&id) {
            return false;
        }
        let stays = |target: &Target| match *target {
            Target::Module(module) => {
                self.is_module_kept(module) || is_glob && self.passing_on.contains(&module)
            }
            Target::Item(token, _) => self.units.named(token).is_none_or(is_unit_kept),
            Target::Foreign => true,
        };
        let targets = &import.entry.targets;
        let imports_something = targets.is_empty() || targets.iter().any(stays);
        if is_glob && imports_something && import.entry.visibility != Visibility::Private {
            self.passing_on.insert(import.module);
        }
        imports_something && (!is_glob || self.is_module_kept(import.module))
    }

    /// Keeps an import with its route. Returns the units that must stay for it to resolve.
    fn keep(&mut self, id: ImportId, import: &Import) -> Vec<UnitId> {
        self.kept.insert(import.leaf.id);
        self.keep_module(import.module);
        let found = self.names.resolve_import(id);
        self.keep_route(&found);

        // It has to resolve under every `cfg`, so each meaning that depends on one stays.
        let has_conditional_route = found.imports.iter().any(|&inner| self.is_conditional(inner));
        let is_only_type = found.targets.iter().all(|target| target.is_type());
        let mut needed = Vec::new();
        for target in found.targets {
            match target {
                Target::Module(module) if import.leaf.binding.is_none() || is_only_type => {
                    self.keep_module(module)
                }
                Target::Item(token, _) => {
                    let unit = self.units.named(token);
                    needed.extend(
                        unit.filter(|&id| {
                            has_conditional_route || self.units.all[id].is_conditional
                        }),
                    );
                }
                _ => {}
            }
        }
        needed
    }
}

/// Whether an import may be of a trait. Of std's items we know only the names.
fn may_be_trait(Import { leaf, entry, .. }: &Import) -> bool {
    let name = leaf.path.last().map_or("", String::as_str);
    let is_camel_case = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
    let is_surely_type =
        leaf.path.len() > 2 && STD_MODULES_WITHOUT_TRAITS.contains(&leaf.path[1].as_str());
    if entry.targets.is_empty() {
        return is_camel_case;
    }
    entry.targets.iter().any(|target| match target {
        Target::Foreign => is_camel_case && !is_surely_type,
        target => matches!(target, Target::Item(_, ItemKind::Trait)),
    })
}
