//! Turns `#[macro_use] extern crate` into imports of single macros.
//!
//! A module that calls `kit`'s `m!()` gains `use crate::deps::kit::__m::m;`.

use super::exports::Export;
use crate::bundler::model::Layout;
use crate::bundler::names::preludes::MacroUse;
use crate::bundler::names::{ModuleId, Names};
use crate::bundler::syntax::items::{Item, ItemKind, items};
use std::collections::{BTreeSet, HashMap};

pub struct Macros<'a> {
    pub names: &'a Names<'a>,
    pub layout: &'a Layout,
    /// Each crate's root module, and the macros that it exports.
    pub roots: &'a [ModuleId],
    pub exported: &'a [Vec<Export>],
}

impl Macros<'_> {
    /// The lines that give `module` the macros that it `may_call`.
    pub fn imports(
        &self,
        module: ModuleId,
        declarations: &[MacroUse],
        may_call: impl Fn(&str) -> bool,
    ) -> String {
        let (mut lines, mut providers) = (String::new(), HashMap::new());
        for MacroUse { krate, cfgs, only } in declarations {
            for (name, own_cfgs, path) in self.macros_of(*krate) {
                let is_listed = only.is_empty() || only.iter().any(|listed| listed == name);
                let is_overridden = providers.get(name).is_some_and(|other| other != krate);
                if may_call(name)
                    && is_listed
                    && !is_overridden
                    && !self.has_own_macro(module, name)
                {
                    lines += &format!("\n{cfgs}{own_cfgs}#[allow(unused_imports)] use {path};");
                    providers.extend(cfgs.is_empty().then_some((name, *krate)));
                }
            }
        }
        lines
    }

    /// The macros at a crate's root, each with its `cfg` attributes and its path.
    fn macros_of(&self, krate: usize) -> BTreeSet<(&str, &str, String)> {
        let root = self.layout.path(krate);
        let is_own = |name: &str| self.exported[krate].iter().any(|export| export.name == name);
        let own = self.exported[krate]
            .iter()
            .map(|e| (&*e.name, &*e.cfgs, format!("{root}::{}::{}", e.module(), e.name)));
        let others = self.exported.iter().flatten().map(|export| &*export.name);
        let passed_on =
            others.filter(|name| !is_own(name) && self.binds_macro(self.roots[krate], name));
        own.chain(passed_on.map(|name| (name, "", format!("{root}::{name}")))).collect()
    }

    fn binds_macro(&self, module: ModuleId, name: &str) -> bool {
        let found = self.names.lookup(module, name, None);
        found.iter().any(|target| target.is_macro())
    }

    /// Whether `module` imports a macro of that name, or starts in the scope of one.
    fn has_own_macro(&self, module: ModuleId, name: &str) -> bool {
        let inherits = |inner: ModuleId| {
            let (body, parent) = (self.names.modules[inner].body, self.names.modules[inner].parent);
            let siblings = parent
                .map(|parent| items(&self.names.modules[parent].body.inner))
                .unwrap_or_default();
            let mut earlier = siblings
                .iter()
                .take_while(|item| item.body().is_none_or(|other| other.id != body.id));
            earlier.any(|item| defines_macro(item, name))
        };
        let root = self.names.crate_of(module);
        self.binds_macro(module, name)
            || self.names.ancestors(module).take_while(|&inner| inner != root).any(inherits)
    }
}

/// Whether `item` always leaves a macro of that name in scope after it.
fn defines_macro(item: &Item, name: &str) -> bool {
    let inside = || {
        item.body()
            .is_some_and(|body| items(&body.inner).iter().any(|item| defines_macro(item, name)))
    };
    item.attribute("cfg").is_none()
        && match item.kind {
            ItemKind::MacroRules => item.name() == name,
            _ => item.leaks_macros() && inside(),
        }
}
