//! Gives each module the names that cargo and `extern crate` gave its crate.
//!
//! A dependency's name is imported, not rewritten where it is used. So rustc
//! still decides what shadows it, and macros see their arguments unchanged.

use super::exports::Export;
use super::link::Layout;
use super::names::{ModuleId, Names, Target};
use super::preludes::Prelude;
use super::syntax::items::{Item, ItemKind, items};
use super::syntax::tree::{Node, NodeId, code, follows, macro_call, precedes, rules_of};
use super::syntax::{attributes, is_keyword};
use std::collections::{BTreeSet, HashMap};

/// Adds to each module of `program` the imports that replace its prelude.
pub fn import(program: &mut Node, layout: &Layout, preludes: &[Prelude], exported: &[Vec<Export>]) {
    program.number();
    let mut names = Names::new(program);
    let roots = Vec::from_iter(
        (0..preludes.len()).map(|krate| names.module_at(&layout.path(krate)).unwrap_or(0)),
    );
    for (prelude, &root) in preludes.iter().zip(&roots) {
        let target = |path| names.module_at(path).map_or(Target::Foreign, Target::Module);
        let known = prelude.crates.iter().map(|(name, (path, _))| (name.clone(), target(path)));
        names.modules[root].prelude = Some(known.collect());
    }
    names.resolve_imports();

    let mut in_rules = Mentions::default();
    program.visit(&mut |group| {
        let rules = (0..group.inner.len()).filter(|&at| rules_of(&group.inner, at).is_some());
        rules.for_each(|at| in_rules.add(&group.inner[at].inner));
    });
    let planner = Planner { names: &names, layout, roots: &roots, exported, in_rules };
    let mut plan = Plan::default();
    let wrapper = names.module_at(&format!("crate::{}", layout.wrapper));
    for module in (0..names.modules.len()).filter(|&module| Some(module) != wrapper) {
        let krate = roots.iter().position(|&root| root == names.crate_of(module)).unwrap_or(0);
        planner.plan(module, &preludes[krate], &mut plan);
    }
    program.visit_mut(&mut |group| plan.apply(group));
}

/// The names that some code uses, leaving out the modules in it.
#[derive(Default)]
struct Mentions<'a> {
    path_heads: BTreeSet<&'a str>,
    words: BTreeSet<&'a str>,
    macros: BTreeSet<&'a str>,
}

impl<'a> Mentions<'a> {
    fn add(&mut self, nodes: &'a [Node]) {
        for (at, node) in nodes.iter().enumerate() {
            if let Some(name) = node.name().filter(|_| !follows(nodes, at, &["::", "."])) {
                self.words.insert(name);
                self.path_heads.extend(precedes(nodes, at, &["::"]).then_some(name));
                self.macros.extend(macro_call(nodes, at));
            } else if at < 2 || !nodes[at - 2].is("mod") {
                self.add(&node.inner);
            }
        }
    }
}

#[derive(Default)]
struct Plan {
    /// The first tokens of `use` paths, with the paths that replace them.
    heads: HashMap<NodeId, String>,
    /// Module bodies, with the lines that they gain.
    imports: HashMap<NodeId, String>,
}

impl Plan {
    fn apply(&mut self, group: &mut Node) {
        for at in (0..group.inner.len()).rev() {
            if let Some(path) = self.heads.remove(&group.inner[at].id) {
                let path = code(&path, &group.inner[at].place);
                group.replace(at..at + 1, path);
            }
        }
        if let Some(lines) = self.imports.remove(&group.id).filter(|lines| !lines.is_empty()) {
            let first_use = items(&group.inner).into_iter().find(|item| item.kind == ItemKind::Use);
            let at = first_use.map_or(attributes::after_inner(&group.inner), |item| item.range.end);
            group.insert(at, &lines);
        }
    }
}

struct Planner<'a> {
    names: &'a Names<'a>,
    layout: &'a Layout<'a>,
    roots: &'a [ModuleId],
    exported: &'a [Vec<Export>],
    /// What any macro's rules use: a module that calls one may need it.
    in_rules: Mentions<'a>,
}

impl Planner<'_> {
    fn plan(&self, module: ModuleId, prelude: &Prelude, plan: &mut Plan) {
        let body = self.names.modules[module].body;
        let is_free = |name: &str, except| {
            !self.names.lookup(module, name, except).iter().any(|t| t.is_type())
        };
        for import in &self.names.modules[module].imports {
            let head = import.leaf.path.first().filter(|head| is_free(head, Some(import.leaf.id)));
            if let Some((path, _)) = head.and_then(|head| prelude.crates.get(head)) {
                // Alone, the name is also what the import binds.
                let alone =
                    import.leaf.binding.as_ref().filter(|_| import.leaf.head == import.leaf.id);
                plan.heads.insert(
                    import.leaf.head,
                    alone.map_or(path.clone(), |name| bound_as(path, name)),
                );
            }
        }

        let mut own = Mentions::default();
        let found = items(&body.inner);
        found.iter().filter(|item| item.kind != ItemKind::Use).for_each(|item| own.add(item.rest));
        if found.is_empty() {
            own.add(&body.inner);
        }
        let calls_macros = found.iter().any(|item| {
            item.kind != ItemKind::Module && item.rest.iter().any(|node| node.holds(&["!"]))
        });
        let lines = plan.imports.entry(body.id).or_default();
        for (name, (path, cfgs)) in prelude.crates.iter().filter(|(name, _)| is_free(name, None)) {
            let is_sure = own.path_heads.contains(&**name);
            if is_sure
                || own.words.contains(&**name)
                || calls_macros && self.in_rules.path_heads.contains(&**name)
            {
                let allow = if is_sure { "" } else { "#[allow(unused_imports)] " };
                *lines += &format!("\n{cfgs}{allow}use {};", bound_as(path, name));
            }
        }

        let reexported =
            self.names.modules[module].imports.iter().filter_map(|import| import.leaf.path.first());
        own.macros.extend(reexported.map(String::as_str));
        let mut settled = BTreeSet::new();
        for macro_use in &prelude.macro_uses {
            for (name, cfgs, path) in self.macros_of(macro_use.krate) {
                let is_used = own.macros.contains(name)
                    || calls_macros && self.in_rules.macros.contains(name);
                let is_listed =
                    macro_use.only.is_empty() || macro_use.only.iter().any(|only| only == name);
                let is_overridden =
                    settled.iter().any(|&(other, krate)| other == name && krate != macro_use.krate);
                if is_used && is_listed && !is_overridden && !self.has_own_macro(module, name) {
                    *lines +=
                        &format!("\n{}{cfgs}#[allow(unused_imports)] use {path};", macro_use.cfgs);
                    settled.extend(macro_use.cfgs.is_empty().then_some((name, macro_use.krate)));
                }
            }
        }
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
        found.iter().any(|target| matches!(target, Target::Item(_, ItemKind::MacroRules)))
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

/// The `use` path that imports `path` under `name`.
fn bound_as(path: &str, name: &str) -> String {
    match (path.ends_with(&format!("::{name}")), is_keyword(name) || name == "gen") {
        (true, _) => path.into(),
        (false, true) => format!("{path} as r#{name}"),
        (false, false) => format!("{path} as {name}"),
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
            _ => item.attribute("macro_use").is_some() && inside(),
        }
}
