//! Gives each module the names that cargo and `extern crate` gave its crate.
//!
//! A dependency's name is imported, not rewritten where it is used. So rustc
//! still decides what shadows it, and macros see their arguments unchanged.
//!
//! A module that says `kit::f()` gains `use crate::deps::kit;`.

use super::exports::Export;
use super::macro_use::Macros;
use crate::bundler::model::Layout;
use crate::bundler::names::preludes::{KnownCrate, Prelude};
use crate::bundler::names::uses::Uses;
use crate::bundler::names::{ImportId, Module, ModuleId, Names};
use crate::bundler::syntax::items::{ItemKind, items};
use crate::bundler::syntax::tree::{Node, NodeId};
use crate::bundler::syntax::{attributes, is_keyword, reserved_since};
use std::collections::HashMap;

/// Adds to each module of `program` the imports that replace its prelude.
pub fn import(program: &mut Node, layout: &Layout, preludes: &[Prelude], exported: &[Vec<Export>]) {
    program.number();
    let preludes_by_root =
        Vec::from_iter((0..).map(|krate| layout.path(krate)).take(preludes.len()).zip(preludes));
    let names = Names::with_preludes(program, &preludes_by_root);
    let roots = Vec::from_iter(
        preludes_by_root.iter().map(|(root, _)| names.module_at(root).unwrap_or(ModuleId::ROOT)),
    );

    let in_rules = Uses::of_rules(program);
    let macros = Macros { names: &names, layout, roots: &roots, exported };
    let planner = Planner { names: &names, macros, in_rules };
    // The first tokens of `use` paths with their new paths, and module bodies with their new lines.
    let (mut heads, mut imports) = (HashMap::new(), HashMap::new());
    let wrapper = names.module_at(&format!("crate::{}", layout.wrapper));
    for (module, _) in
        ModuleId::enumerate(&names.modules).filter(|&(module, _)| Some(module) != wrapper)
    {
        let krate = roots.iter().position(|&root| root == names.crate_of(module)).unwrap_or(0);
        heads.extend(planner.heads(module, &preludes[krate]));
        imports.insert(names.modules[module].body.id, planner.imports(module, &preludes[krate]));
    }
    program.rewrite(&mut |nodes, at| heads.remove(&nodes[at].id));
    program.visit_mut(&mut |group| {
        if let Some(lines) = imports.remove(&group.id).filter(|lines| !lines.is_empty()) {
            let first_use = items(&group.inner).into_iter().find(|item| item.kind == ItemKind::Use);
            let at = first_use.map_or(attributes::after_inner(&group.inner), |item| item.range.end);
            group.insert(at, &lines);
        }
    });
}

struct Planner<'a> {
    names: &'a Names<'a>,
    macros: Macros<'a>,
    /// What any macro's rules use: a module that calls one may need it.
    in_rules: Uses,
}

impl Planner<'_> {
    /// Points the module's own `use` paths at the bundled crates.
    fn heads(&self, module: ModuleId, prelude: &Prelude) -> Vec<(NodeId, String)> {
        let redirect = |&import: &ImportId| {
            let leaf = &self.names.imports[import].leaf;
            let head = leaf.path.first().filter(|head| self.is_free(module, head, Some(import)))?;
            let path = &prelude.crates.get(head)?.path;
            // Alone, the name is also what the import binds.
            let is_alone = leaf.head == leaf.id;
            Some((leaf.head, if is_alone { bound_as(path, head) } else { path.clone() }))
        };
        self.names.modules[module].imports.iter().filter_map(redirect).collect()
    }

    /// The lines that the rest of the module's code needs.
    fn imports(&self, module: ModuleId, prelude: &Prelude) -> String {
        let Module { body, imports, .. } = &self.names.modules[module];
        let found = items(&body.inner);
        let mut own = Uses::default();
        for item in found.iter().filter(|item| item.kind != ItemKind::Use) {
            own.add_outside_modules(item.nodes);
        }
        // In a macro's rules, a module's body need not be items yet.
        if found.is_empty() {
            own.add_outside_modules(&body.inner);
        }
        let mut code =
            found.iter().filter(|item| item.kind != ItemKind::Module).flat_map(|item| item.rest);
        let indirect = code.any(|node| node.holds(&["!"])).then_some(&self.in_rules);

        let mut lines = String::new();
        for (name, KnownCrate { path, cfgs }) in &prelude.crates {
            let is_sure = own.heads.contains(name);
            let is_possible = own.words.contains(name)
                || indirect.is_some_and(|rules| rules.heads.contains(name));
            if is_possible && self.is_free(module, name, None) {
                let allow = if is_sure { "" } else { "#[allow(unused_imports)] " };
                lines += &format!("\n{cfgs}{allow}use {};", bound_as(path, name));
            }
        }
        let may_call = |name: &str| {
            let is_passed_on =
                imports.iter().any(|&import| self.names.imports[import].leaf.path == [name]);
            is_passed_on
                || own.macros.contains(name)
                || indirect.is_some_and(|rules| rules.macros.contains(name))
        };
        lines + &self.macros.imports(module, &prelude.macro_uses, may_call)
    }

    /// Whether nothing in `module` shadows a crate called `name`.
    fn is_free(&self, module: ModuleId, name: &str, except: Option<ImportId>) -> bool {
        !self.names.lookup(module, name, except).iter().any(|target| target.is_type())
    }
}

/// The `use` path that imports `path` under `name`.
fn bound_as(path: &str, name: &str) -> String {
    match (path.ends_with(&format!("::{name}")), is_keyword(name) || reserved_since(name).is_some())
    {
        (true, _) => path.into(),
        (false, true) => format!("{path} as r#{name}"),
        (false, false) => format!("{path} as {name}"),
    }
}
