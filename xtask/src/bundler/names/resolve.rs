//! Follows a path from module to module, through imports and globs. After `use a::b;`, the path
//! `b::f` goes through that import and the module `b`, and leads to the function `f`.

use super::{Entry, Import, ImportId, Module, ModuleId, Names, Target, Visibility};

/// Each round follows one more step of a chain of imports.
const MAX_ROUNDS: usize = 32;

/// Where a path leads, and through what.
#[derive(Default)]
pub struct Resolution {
    pub targets: Vec<Target>,
    /// How many segments of the path that took. The rest are members of a type, or unknown.
    pub len: usize,
    pub modules: Vec<ModuleId>,
    /// The named imports that it went through. Globs are not listed.
    pub imports: Vec<ImportId>,
}

/// Who asks what a name means.
#[derive(Clone, Copy)]
struct Asker {
    module: ModuleId,
    /// An import never resolves through itself, so the one being resolved is passed over.
    import: Option<ImportId>,
}

/// A module that a search has come to, and how much of it can be seen.
struct View<'n, 'a> {
    module: &'n Module<'a>,
    sees_private: bool,
    sees_restricted: bool,
}

impl View<'_, '_> {
    fn shows(&self, entry: &Entry) -> bool {
        match entry.visibility {
            Visibility::Private => self.sees_private,
            Visibility::Restricted => self.sees_restricted,
            Visibility::Public => true,
        }
    }
}

/// Whether a search goes on from a module into those that its globs import.
#[derive(PartialEq)]
enum Globs {
    Follow,
    Skip,
}

impl Names<'_> {
    /// What `path` means in `module`.
    pub fn resolve(&self, module: ModuleId, path: &[String]) -> Resolution {
        self.resolve_for(Asker { module, import: None }, path)
    }

    /// What the path of an import means.
    pub fn resolve_import(&self, import: ImportId) -> Resolution {
        let Import { module, leaf, .. } = &self.imports[import];
        self.resolve_for(Asker { module: *module, import: Some(import) }, &leaf.path)
    }

    /// What `module` itself has under `name`, apart from the import `except`.
    pub fn lookup(&self, module: ModuleId, name: &str, except: Option<ImportId>) -> Vec<Target> {
        let mut found = Resolution::default();
        self.add_meanings(Asker { module, import: except }, module, name, &mut found);
        found.targets
    }

    /// Every definition and every named import that is in scope in `module`.
    pub fn scope(&self, module: ModuleId) -> (Vec<Target>, Vec<ImportId>) {
        let mut defined = Vec::new();
        let mut imports = Vec::new();
        self.search(Asker { module, import: None }, module, &mut |view| {
            for entry in view.module.defined.values().flatten().filter(|entry| view.shows(entry)) {
                defined.extend(&entry.targets);
            }
            let named = view.module.imports_by_name.values().flatten();
            imports.extend(named.filter(|&&id| view.shows(&self.imports[id].entry)));
            Globs::Follow
        });
        (defined, imports)
    }

    /// Resolves every import again and again, until none changes.
    pub(super) fn resolve_imports(&mut self) {
        let imports: Vec<ImportId> = ImportId::enumerate(&self.imports).map(|(id, _)| id).collect();
        for _ in 0..MAX_ROUNDS {
            let mut has_changed = false;
            for &import in &imports {
                let targets = self.resolve_import(import).targets;
                has_changed |= targets != self.imports[import].entry.targets;
                self.imports[import].entry.targets = targets;
            }
            if !has_changed {
                break;
            }
        }
    }

    /// Follows `path` one segment at a time, starting in the module of the `asker`.
    fn resolve_for(&self, asker: Asker, path: &[String]) -> Resolution {
        let mut found =
            Resolution { targets: vec![Target::Module(asker.module)], ..Resolution::default() };
        for segment in path {
            found.targets.retain(|target| target.is_type());
            let within: Vec<ModuleId> =
                found.targets.iter().filter_map(|target| target.module()).collect();
            // The path has reached a type or nothing, so its other segments are no names of ours.
            if within.is_empty() {
                return found;
            }

            found.targets.retain(|target| target.module().is_none());
            for &from in &within {
                match segment.as_str() {
                    "crate" => found.targets.push(Target::Module(ModuleId::ROOT)),
                    "self" => found.targets.push(Target::Module(from)),
                    "super" => found.targets.extend(self.modules[from].parent.map(Target::Module)),
                    name => self.add_meanings(asker, from, name, &mut found),
                }
            }
            // A first segment that the module does not have may be a crate.
            if found.len == 0 && !found.targets.iter().any(|target| target.is_type()) {
                found.targets.extend(self.crate_named(segment, asker.module));
            }
            found.modules.extend(within);
            found.len += 1;
        }
        if let [name] = path {
            found.targets.extend(self.macros_in_scope(name, asker.module));
        }
        found
    }

    /// The crate that code in `module` means by `name`.
    fn crate_named(&self, name: &str, module: ModuleId) -> Option<Target> {
        let prelude = self.modules[self.crate_of(module)].prelude.as_ref();
        let standard = ["std", "core", "alloc"].contains(&name).then_some(Target::Foreign);
        prelude.and_then(|crates| crates.get(name).copied()).or(standard)
    }

    /// The macros of this `name` that code in `module` can call without a path.
    fn macros_in_scope(&self, name: &str, module: ModuleId) -> impl Iterator<Item = Target> {
        let all = self.macros.get(name).into_iter().flatten();
        let in_scope =
            all.filter(move |(_, scope)| self.ancestors(module).any(|outer| outer == *scope));
        in_scope.map(|(target, _)| *target)
    }

    /// Adds to `found` what the `asker` finds in `module` under `name`.
    fn add_meanings(&self, asker: Asker, module: ModuleId, name: &str, found: &mut Resolution) {
        self.search(asker, module, &mut |view| {
            let mut entries: Vec<&Entry> =
                view.module.defined.get(name).into_iter().flatten().collect();
            entries.retain(|entry| view.shows(entry));
            for &import in view.module.imports_by_name.get(name).into_iter().flatten() {
                let entry = &self.imports[import].entry;
                if Some(import) != asker.import && view.shows(entry) {
                    entries.push(entry);
                    found.imports.push(import);
                }
            }

            let own = entries.iter().flat_map(|entry| entry.targets.iter().copied());
            for target in own.chain(self.enums_with_variant(view, name)) {
                if !found.targets.contains(&target) {
                    found.targets.push(target);
                }
            }
            if entries.iter().any(|entry| hides_globs(name, entry)) {
                Globs::Skip
            } else {
                Globs::Follow
            }
        });
    }

    /// The enums that have a variant of this `name`, and that a module has a glob of.
    fn enums_with_variant(&self, view: &View, name: &str) -> Vec<Target> {
        let mut enums = Vec::new();
        for &glob in &view.module.globs {
            let entry = &self.imports[glob].entry;
            for &target in entry.targets.iter().filter(|_| view.shows(entry)) {
                if let Target::Item(token, _) = target
                    && self.variants.get(&token).is_some_and(|variants| variants.contains(&name))
                {
                    enums.push(target);
                }
            }
        }
        enums
    }

    /// Visits `start`, and for as long as `visit` says so, the modules that its globs lead to.
    fn search(&self, asker: Asker, start: ModuleId, visit: &mut dyn FnMut(&View) -> Globs) {
        let mut visited = Vec::new();
        // Each module to visit, with the one that imports from it.
        let mut stack = vec![(start, asker.module)];
        while let Some((source, importer)) = stack.pop() {
            let is_inside = self.ancestors(importer).any(|outer| outer == source);
            // A second visit can show more only if it comes from inside.
            if visited.contains(&(source, true)) || visited.contains(&(source, is_inside)) {
                continue;
            }
            visited.push((source, is_inside));

            let view = View {
                module: &self.modules[source],
                sees_private: is_inside,
                sees_restricted: self.crate_of(source) == self.crate_of(importer),
            };
            if visit(&view) == Globs::Skip {
                continue;
            }
            for &glob in &view.module.globs {
                let entry = &self.imports[glob].entry;
                if Some(glob) != asker.import && view.shows(entry) {
                    let modules = entry.targets.iter().filter_map(|target| target.module());
                    stack.extend(modules.map(|module| (module, source)));
                }
            }
        }
    }
}

/// Whether `entry` surely shadows what globs import under `name`. We know no namespaces, but a
/// capitalised name is a type's.
fn hides_globs(name: &str, entry: &Entry) -> bool {
    let is_type =
        name.starts_with(char::is_uppercase) && entry.targets.iter().any(|target| target.is_type());
    is_type && !entry.is_conditional
}
