//! Gives each module the names that cargo and `extern crate` gave its crate.
//!
//! A dependency's name is imported, not rewritten where it is used. So rustc
//! still decides what shadows it, and macros see their arguments unchanged.
//!
//! A module that says `kit::f()` gains `use crate::deps::kit;`.

use super::exports::Export;
use super::macro_use::MacroImports;
use crate::bundler::model::{CrateId, Layout};
use crate::bundler::names::preludes::{KnownCrate, Prelude};
use crate::bundler::names::uses::Uses;
use crate::bundler::names::{Import, ImportId, Module, ModuleId, Names};
use crate::bundler::syntax::items::{Item, ItemKind, items};
use crate::bundler::syntax::tree::{Node, NodeId};
use crate::bundler::syntax::{attributes, is_keyword, reserved_since};
use std::collections::HashMap;

/// Adds the imports to each module of `program`. For each crate, `preludes` has the crates and
/// macros that it could name without an import, and `exported` has the macros that it exports.
pub fn import(program: &mut Node, layout: &Layout, preludes: &[Prelude], exported: &[Vec<Export>]) {
    program.number();
    let Plan { mut new_heads, mut new_lines } = plan(program, layout, preludes, exported);

    program.rewrite(&mut |nodes, at| new_heads.remove(&nodes[at].id));
    program.visit_mut(&mut |body| {
        if let Some(lines) = new_lines.remove(&body.id).filter(|lines| !lines.is_empty()) {
            let first_use = items(&body.inner).into_iter().find(|item| item.kind == ItemKind::Use);
            let at = first_use.map_or(attributes::after_inner(&body.inner), |item| item.range.end);
            body.insert(at, &lines);
        }
    });
}

/// The edits that a program needs. They are planned first, since names borrow the tree.
#[derive(Default)]
struct Plan {
    /// The first tokens of `use` paths, with the paths that replace them.
    new_heads: HashMap<NodeId, String>,
    /// The bodies of modules, with the imports to add.
    new_lines: HashMap<NodeId, String>,
}

/// Works out the edits for every module but the one that wraps the libraries.
fn plan(program: &Node, layout: &Layout, preludes: &[Prelude], exported: &[Vec<Export>]) -> Plan {
    let preludes_by_root: Vec<(String, &Prelude)> = CrateId::enumerate(preludes)
        .map(|(krate, prelude)| (layout.path(krate), prelude))
        .collect();
    let names = Names::with_preludes(program, &preludes_by_root);
    let roots: Vec<ModuleId> = preludes_by_root
        .iter()
        .map(|(root, _)| names.module_at(root).unwrap_or(ModuleId::ROOT))
        .collect();
    let planner = Planner {
        names: &names,
        macros: MacroImports { names: &names, layout, roots: &roots, exported },
        in_rules: Uses::of_rules(program),
    };

    let mut plan = Plan::default();
    let wrapper = names.module_at(&format!("crate::{}", layout.wrapper));
    for (id, module) in ModuleId::enumerate(&names.modules).filter(|(id, _)| Some(*id) != wrapper) {
        let own_root = names.crate_of(id);
        let krate = CrateId::enumerate(&roots).find(|(_, root)| **root == own_root);
        let prelude = &preludes[krate.map_or(CrateId::BINARY, |(krate, _)| krate)];
        plan.new_heads
            .extend(module.imports.iter().filter_map(|&own| planner.new_head(own, prelude)));
        plan.new_lines.insert(module.body.id, planner.new_lines(id, prelude));
    }
    plan
}

/// Works out the edits for one module at a time.
struct Planner<'a> {
    names: &'a Names<'a>,
    macros: MacroImports<'a>,
    /// What any macro's rules use: a module that calls one may need it.
    in_rules: Uses,
}

impl Planner<'_> {
    /// Turns `use kit::f` into `use crate::deps::kit::f`. Returns the token to replace and its new
    /// text, if this import starts at a bundled crate.
    fn new_head(&self, id: ImportId, prelude: &Prelude) -> Option<(NodeId, String)> {
        let Import { module, leaf, .. } = &self.names.imports[id];
        let head = leaf.path.first().filter(|head| self.is_free(*module, head, Some(id)))?;
        let path = &prelude.crates.get(head)?.path;
        // Alone, the name is also what the import binds.
        let is_alone = leaf.head == leaf.id;
        Some((leaf.head, if is_alone { bound_as(path, head) } else { path.clone() }))
    }

    /// The imports that the rest of the module's code needs.
    fn new_lines(&self, module: ModuleId, prelude: &Prelude) -> String {
        let Module { body, imports, .. } = &self.names.modules[module];
        let found = items(&body.inner);
        let own = uses_of(body, &found);
        let mut code =
            found.iter().filter(|item| item.kind != ItemKind::Module).flat_map(|item| item.rest);
        let may_call_macros = code.any(|node| node.holds(&["!"]));

        let mut lines = String::new();
        for (name, KnownCrate { path, cfgs }) in &prelude.crates {
            let is_possible =
                own.words.contains(name) || may_call_macros && self.in_rules.heads.contains(name);
            if is_possible && self.is_free(module, name, None) {
                let is_sure = own.heads.contains(name);
                let allow = if is_sure { "" } else { "#[allow(unused_imports)] " };
                lines += &format!("\n{cfgs}{allow}use {};", bound_as(path, name));
            }
        }

        let may_call = |name: &str| {
            let is_passed_on = imports.iter().any(|&id| self.names.imports[id].leaf.path == [name]);
            let is_in_rules = may_call_macros && self.in_rules.macros.contains(name);
            own.macros.contains(name) || is_passed_on || is_in_rules
        };
        lines + &self.macros.lines(module, &prelude.macro_uses, may_call)
    }

    /// Whether nothing in `module` shadows a crate called `name`.
    fn is_free(&self, module: ModuleId, name: &str, except: Option<ImportId>) -> bool {
        !self.names.lookup(module, name, except).iter().any(|target| target.is_type())
    }
}

/// What the `items` of a module's `body` use, apart from its imports and its own modules.
fn uses_of(body: &Node, items: &[Item]) -> Uses {
    let mut uses = Uses::default();
    for item in items.iter().filter(|item| item.kind != ItemKind::Use) {
        uses.add_outside_modules(item.nodes);
    }
    // In a macro's rules, a module's body need not be items yet.
    if items.is_empty() {
        uses.add_outside_modules(&body.inner);
    }
    uses
}

/// The `use` path that imports `path` under `name`.
fn bound_as(path: &str, name: &str) -> String {
    if path.ends_with(&format!("::{name}")) {
        path.into()
    } else if is_keyword(name) || reserved_since(name).is_some() {
        format!("{path} as r#{name}")
    } else {
        format!("{path} as {name}")
    }
}
