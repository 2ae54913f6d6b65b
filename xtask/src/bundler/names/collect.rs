//! Fills in [`Names`]: lists what each module of a tree defines and imports. For
//! `mod a { pub fn f() {} use b::g; }`, the module `a` defines `f` and imports `g`.

use super::{Entry, Import, ImportId, Module, ModuleId, Names, Target, Visibility};
use crate::bundler::syntax::imports::leaves;
use crate::bundler::syntax::items::{Item, ItemKind, items};
use crate::bundler::syntax::shapes::list;
use crate::bundler::syntax::tree::Node;
use std::collections::HashMap;

impl<'a> Names<'a> {
    /// The names of `program`, with imports that lead nowhere yet.
    pub(super) fn unresolved(program: &'a Node) -> Self {
        let mut names = Names {
            modules: Vec::new(),
            imports: Vec::new(),
            macros: HashMap::new(),
            variants: HashMap::new(),
        };
        names.add_module("", program, None, None);
        names
    }

    /// Adds a module and all inside it. `macro_scope` is the outer module that its macros leak
    /// into, if any.
    fn add_module(
        &mut self,
        name: &'a str,
        body: &'a Node,
        parent: Option<ModuleId>,
        macro_scope: Option<ModuleId>,
    ) -> ModuleId {
        let module = ModuleId::next_in(&self.modules);
        let macro_scope = macro_scope.unwrap_or(module);

        self.modules.push(Module {
            name,
            body,
            parent,
            prelude: None,
            imports: Vec::new(),
            imports_by_name: HashMap::new(),
            globs: Vec::new(),
            defined: HashMap::new(),
        });
        for item in items(&body.inner) {
            let target = self.add_item(&item, module, macro_scope);
            if let Some(target) = target {
                let entry = entry_of(&item, vec![target]);
                self.modules[module].defined.entry(item.name()).or_default().push(entry);
            }
            if item.kind != ItemKind::Module {
                self.add_hidden_modules(item.rest, module);
            }
        }
        module
    }

    /// Takes in one item of `module`. Returns what its name means there, if it defines one.
    fn add_item(
        &mut self,
        item: &Item<'a>,
        module: ModuleId,
        macro_scope: ModuleId,
    ) -> Option<Target> {
        if item.kind == ItemKind::Use {
            self.add_imports(item, module);
            return None;
        }
        let token = item.name_node()?.id;
        let named = Target::Item(token, item.kind);
        match (item.kind, item.body()) {
            (ItemKind::Module, Some(body)) => {
                let macro_scope = item.leaks_macros().then_some(macro_scope);
                Some(Target::Module(self.add_module(item.name(), body, Some(module), macro_scope)))
            }
            (ItemKind::ExternCrate, _) => Some(Target::Foreign),
            (ItemKind::MacroRules, _) => {
                self.macros.entry(item.name()).or_default().push((named, macro_scope));
                None
            }
            (ItemKind::MacroCall, _) => None,
            (ItemKind::Data, Some(body)) if item.rest[0].is("enum") => {
                let variants =
                    list(&body.inner).filter_map(|variant| variant.iter().find_map(Node::name));
                self.variants.insert(token, variants.collect());
                Some(named)
            }
            _ => Some(named),
        }
    }

    /// Adds an import for each name or glob in the `use` that is `item`.
    fn add_imports(&mut self, item: &Item, module: ModuleId) {
        for leaf in leaves(item.use_tree()) {
            let id = ImportId::next_in(&self.imports);
            let owner = &mut self.modules[module];
            owner.imports.push(id);
            match &leaf.binding {
                Some(name) => owner.imports_by_name.entry(name.clone()).or_default().push(id),
                None => owner.globs.push(id),
            }
            self.imports.push(Import { module, leaf, entry: entry_of(item, Vec::new()) });
        }
    }

    /// Adds the modules inside functions and macros, which no path leads to.
    fn add_hidden_modules(&mut self, nodes: &'a [Node], parent: ModuleId) {
        for (at, node) in nodes.iter().enumerate().filter(|(_, node)| !node.inner.is_empty()) {
            let keyword = nodes[..at].iter().rev().filter(|node| !node.is("$")).nth(1);
            if node.is("{") && keyword.is_some_and(|keyword| keyword.is("mod")) {
                self.add_module("", node, Some(parent), None);
            } else {
                self.add_hidden_modules(&node.inner, parent);
            }
        }
    }
}

/// The entry for an `item` that means these `targets`, with the item's visibility.
fn entry_of(item: &Item, targets: Vec<Target>) -> Entry {
    let visibility = match item.visibility {
        [] => Visibility::Private,
        [_, scope] if !matches!(&scope.inner[..], [word] if word.is("crate")) => {
            Visibility::Restricted
        }
        _ => Visibility::Public,
    };
    Entry { targets, visibility, is_conditional: item.conditions().next().is_some() }
}
