//! Turns `#[macro_use] extern crate` into imports of single macros.
//!
//! A module that calls `kit`'s `m!()` gains `use crate::deps::kit::__m::m;`.

use super::exports::Export;
use crate::bundler::model::{CrateId, Layout};
use crate::bundler::names::preludes::MacroUse;
use crate::bundler::names::{Module, ModuleId, Names};
use crate::bundler::syntax::items::{Item, ItemKind, items};
use std::collections::{BTreeSet, HashMap};

/// Works out which macros each module has to import.
pub struct MacroImports<'a> {
    pub names: &'a Names<'a>,
    pub layout: &'a Layout,
    /// For each crate, its root module.
    pub roots: &'a [ModuleId],
    /// For each crate, the macros that it exports.
    pub exported: &'a [Vec<Export>],
}

/// A macro at the root of a crate.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RootMacro<'a> {
    name: &'a str,
    /// The `cfg` attributes under which it exists.
    cfgs: &'a str,
    /// Its path in the bundle.
    path: String,
}

impl MacroImports<'_> {
    /// The lines that give `module` the macros that it `may_call`, of those that its crate's
    /// `declarations` bring in. An earlier declaration overrides a later one.
    pub fn lines(
        &self,
        module: ModuleId,
        declarations: &[MacroUse],
        may_call: impl Fn(&str) -> bool,
    ) -> String {
        let mut lines = String::new();
        // The crate that gives each name its meaning under every `cfg`.
        let mut providers = HashMap::new();
        for MacroUse { krate, cfgs, only } in declarations {
            for RootMacro { name, cfgs: own_cfgs, path } in self.macros_of(*krate) {
                let is_listed = only.is_empty() || only.iter().any(|listed| listed == name);
                let is_overridden = providers.get(name).is_some_and(|other| other != krate);
                let is_wanted = may_call(name) && is_listed && !is_overridden;
                if !is_wanted || self.has_own_macro(module, name) {
                    continue;
                }
                lines += &format!("\n{cfgs}{own_cfgs}#[allow(unused_imports)] use {path};");
                if cfgs.is_empty() {
                    providers.insert(name, *krate);
                }
            }
        }
        lines
    }

    /// The macros that `krate` exports, and those of other crates that it passes on.
    fn macros_of(&self, krate: CrateId) -> BTreeSet<RootMacro<'_>> {
        let root = self.layout.path(krate);
        let own = &self.exported[krate];
        let mut macros = BTreeSet::new();
        for export @ Export { name, cfgs } in own {
            let path = format!("{root}::{}::{name}", export.carrier());
            macros.insert(RootMacro { name, cfgs, path });
        }
        for Export { name, .. } in self.exported.iter().flatten() {
            let is_own = own.iter().any(|export| export.name == *name);
            if !is_own && self.binds_macro(self.roots[krate], name) {
                macros.insert(RootMacro { name, cfgs: "", path: format!("{root}::{name}") });
            }
        }
        macros
    }

    /// Whether `module` imports a macro under this name.
    fn binds_macro(&self, module: ModuleId, name: &str) -> bool {
        let found = self.names.lookup(module, name, None);
        found.iter().any(|target| target.is_macro())
    }

    /// Whether `module` imports a macro of that name, or starts in the scope of one.
    fn has_own_macro(&self, module: ModuleId, name: &str) -> bool {
        let root = self.names.crate_of(module);
        let mut below_root = self.names.ancestors(module).take_while(|&inner| inner != root);
        self.binds_macro(module, name) || below_root.any(|inner| self.follows_macro(inner, name))
    }

    /// Whether the parent of `module` defines a macro of that name above it.
    fn follows_macro(&self, module: ModuleId, name: &str) -> bool {
        let Module { body, parent, .. } = self.names.modules[module];
        let Some(parent) = parent else { return false };
        let siblings = items(&self.names.modules[parent].body.inner);
        let is_other = |item: &&Item| item.body().is_none_or(|other| other.id != body.id);
        siblings.iter().take_while(is_other).any(|item| defines_macro(item, name))
    }
}

/// Whether `item` always leaves a macro of that name in scope after it.
fn defines_macro(item: &Item, name: &str) -> bool {
    if item.attribute("cfg").is_some() {
        return false;
    }
    if item.kind == ItemKind::MacroRules {
        return item.name() == name;
    }
    let Some(body) = item.body().filter(|_| item.leaks_macros()) else { return false };
    items(&body.inner).iter().any(|inner| defines_macro(inner, name))
}
