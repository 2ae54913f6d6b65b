//! Splits a program into *units*, the pieces that stay or go one by one.
//! `impl A { fn f() {} fn g() {} }` is three: the impl, and a member for each function.

use super::cut::id_of;
use super::expansions::Call;
use super::headers::{Header, Headers};
use crate::bundler::model::names::{ModuleId, Names};
use crate::bundler::syntax::items::{Item, ItemKind, items};
use crate::bundler::syntax::lexer::Kind;
use crate::bundler::syntax::tree::{Node, NodeId, arguments_of, follows, macro_call};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// An index into [`Units::all`].
pub type UnitId = usize;

pub struct Unit<'a> {
    pub id: NodeId,
    pub item: Item<'a>,
    pub module: ModuleId,
    /// The impl or trait that it is a member of.
    pub owner: Option<UnitId>,
    pub members: Range<UnitId>,
    /// The macro call that makes it.
    pub maker: Option<UnitId>,
    /// Its own header if it is an impl.
    pub header: Header,
    /// The impls inside it, which take effect whether it is used or not.
    pub nested: Vec<Header>,
    /// Some of it depends on a `cfg`, so rustc may not have seen it.
    pub is_conditional: bool,
    /// It is a macro call whose products are known.
    pub is_revealed: bool,
}

impl<'a> Unit<'a> {
    /// Its tokens, without those of its members.
    pub fn own_nodes(&self) -> &'a [Node] {
        let has_members = matches!(self.item.kind, ItemKind::Impl | ItemKind::Trait);
        &self.item.nodes[..self.item.nodes.len() - usize::from(has_members)]
    }

    /// What its users can see of it: all but a function's body.
    pub fn signature(&self) -> &'a [Node] {
        let nodes = self.own_nodes();
        &nodes[..nodes.len() - usize::from(self.item.kind == ItemKind::Function)]
    }
}

#[derive(Default)]
pub struct Units<'a> {
    pub all: Vec<Unit<'a>>,
    pub by_id: HashMap<NodeId, UnitId>,
    /// For each module, whether it is part of a library.
    pub is_library: Vec<bool>,
    /// The modules under a `cfg`.
    pub conditional_modules: HashSet<ModuleId>,
    /// Each module that a macro call makes, with that call.
    pub made_modules: Vec<(ModuleId, UnitId)>,
}

pub fn collect<'a>(names: &Names<'a>, library: ModuleId, calls: &[Call]) -> Units<'a> {
    let modules = Vec::from_iter(names.modules.iter().map(|module| items(&module.body.inner)));
    let of_kind = |kind| {
        let all =
            modules.iter().enumerate().flat_map(|(at, items)| items.iter().map(move |it| (at, it)));
        all.filter(move |(_, item)| item.kind == kind)
    };
    let macros = Vec::from_iter(of_kind(ItemKind::MacroRules).map(|(_, item)| item));
    let aliases =
        of_kind(ItemKind::Alias).map(|(module, item)| (id_of(item), (module, item.clone())));
    let is_library =
        (0..modules.len()).map(|it| names.ancestors(it).any(|outer| outer == library)).collect();
    let mut collector = Collector {
        modules: &modules,
        module_of_body: names.modules.iter().enumerate().map(|(at, it)| (it.body.id, at)).collect(),
        headers: Headers { names, aliases: aliases.collect() },
        calls,
        revealed: calls.iter().map(|call| call.id).collect(),
        macros: &macros,
        conditional_macros: macros_holding(&macros, CONDITIONS),
        impl_macros: macros_holding(&macros, &["impl"]),
        units: Units { is_library, ..Units::default() },
    };
    collector.module(0, false);
    collector.units
}

const CONDITIONS: &[&str] = &["cfg", "cfg_attr", "cfg_select"];

/// The names of the macros whose rules hold one of `words`, or call such a macro.
fn macros_holding<'a>(macros: &[&Item<'a>], words: &[&str]) -> HashSet<&'a str> {
    let (mut callers, mut stack) = (HashMap::<&str, Vec<&str>>::new(), Vec::new());
    for (name, rules) in macros.iter().filter_map(|item| Some((item.name(), item.body()?))) {
        stack.extend(rules.holds(words).then_some(name));
        for_each_call(&rules.inner, &mut |callee| callers.entry(callee).or_default().push(name));
    }
    let mut found = HashSet::new();
    while let Some(name) = stack.pop() {
        if found.insert(name) {
            stack.extend(callers.get(name).into_iter().flatten());
        }
    }
    found
}

fn for_each_call<'a>(nodes: &'a [Node], visit: &mut dyn FnMut(&'a str)) {
    for (at, node) in nodes.iter().enumerate() {
        macro_call(nodes, at).into_iter().for_each(&mut *visit);
        for_each_call(&node.inner, visit);
    }
}

struct Collector<'c, 'a> {
    modules: &'c [Vec<Item<'a>>],
    module_of_body: HashMap<NodeId, ModuleId>,
    headers: Headers<'c, 'a>,
    calls: &'c [Call],
    revealed: HashSet<NodeId>,
    macros: &'c [&'c Item<'a>],
    conditional_macros: HashSet<&'a str>,
    impl_macros: HashSet<&'a str>,
    units: Units<'a>,
}

impl<'a> Collector<'_, 'a> {
    fn module(&mut self, module: ModuleId, is_conditional: bool) {
        self.units.conditional_modules.extend(is_conditional.then_some(module));
        for item in &self.modules[module] {
            let maker = self.maker_of(id_of(item));
            let is_conditional = is_conditional
                || item.conditions().next().is_some()
                || maker.is_some_and(|call| self.units.all[call].is_conditional);
            if item.kind == ItemKind::Module {
                if let Some(&inner) = self.module_of_body.get(&id_of(item)) {
                    self.units.made_modules.extend(maker.map(|call| (inner, call)));
                    self.module(inner, is_conditional);
                }
            // An import that is written out goes leaf by leaf, and is no unit.
            } else if item.kind != ItemKind::Use || maker.is_some() {
                let unit = self.add(item, module, None, is_conditional);
                let body =
                    item.body().filter(|_| matches!(item.kind, ItemKind::Impl | ItemKind::Trait));
                for member in body.map(|body| items(&body.inner)).unwrap_or_default() {
                    self.units.all[unit].members.end =
                        self.add(&member, module, Some(unit), is_conditional) + 1;
                }
            }
        }
    }

    fn maker_of(&self, token: NodeId) -> Option<UnitId> {
        let call =
            self.calls.get(self.calls.partition_point(|call| *call.products.end() < token))?;
        self.units.by_id.get(&call.id).copied().filter(|_| call.products.contains(&token))
    }

    fn add(
        &mut self,
        item: &Item<'a>,
        module: ModuleId,
        owner: Option<UnitId>,
        is_conditional: bool,
    ) -> UnitId {
        let (id, index) = (id_of(item), self.units.all.len());
        let mut unit = Unit {
            id,
            item: item.clone(),
            module,
            owner,
            members: index + 1..index + 1,
            maker: self.maker_of(id),
            header: Header::default(),
            nested: Vec::new(),
            is_conditional,
            is_revealed: self.revealed.contains(&id),
        };
        let nodes = unit.own_nodes();
        unit.is_conditional |= nodes.iter().any(|node| node.holds(CONDITIONS));
        for_each_call(nodes, &mut |name| {
            unit.is_conditional |= self.conditional_macros.contains(name)
        });
        match item.kind {
            ItemKind::Impl => unit.header = self.headers.read(item.rest, module),
            ItemKind::MacroRules | ItemKind::MacroCall => {}
            _ => nodes.iter().for_each(|node| self.add_nested(node, &mut unit)),
        }
        self.units.by_id.insert(id, index);
        self.units.all.push(unit);
        index
    }

    /// Notes the impls within `group` that are not for a type of the unit's own.
    fn add_nested(&self, group: &Node, unit: &mut Unit) {
        let nodes = &group.inner;
        let is_local = |name: &Node| {
            let declares = |node: &Node| {
                ["struct", "enum", "union", "trait"].iter().any(|it| node.has_pair(it, &name.text))
            };
            name.kind == Kind::Ident && unit.item.nodes.iter().any(declares)
        };
        let mut found = Vec::new();
        for (at, node) in nodes.iter().enumerate() {
            let starts_item = at == 0 || follows(nodes, at, &[";", "{", "[", "unsafe"]);
            if group.is("{")
                && node.is("impl")
                && starts_item
                && let Some(item) = Item::at(nodes, at)
            {
                let header = &item.rest[..item.rest.len() - 1];
                found.extend(
                    (!header.iter().any(is_local))
                        .then(|| self.headers.read(item.rest, unit.module)),
                );
            } else if arguments_of(nodes, at).is_some_and(|name| self.impl_macros.contains(name)) {
                // The macro may implement anything for a type that it is handed, or names itself.
                let mut starts = Vec::from_iter((0..node.inner.len()).map(|at| &node.inner[at..]));
                self.add_subjects_in_rules(&nodes[at - 2], &mut starts, &mut HashSet::new());
                let subjects =
                    starts.iter().filter_map(|it| self.headers.subject_at(it, unit.module));
                found.extend(
                    subjects.map(|subject| Header { subject: Some(subject), ..Header::default() }),
                );
            }
        }
        unit.nested.append(&mut found);
        nodes
            .iter()
            .filter(|node| node.kind == Kind::Open)
            .for_each(|node| self.add_nested(node, unit));
    }

    /// Adds the code after each `for` in the rules of the macro `name`, and of those that it calls.
    fn add_subjects_in_rules<'n>(
        &'n self,
        name: &'n Node,
        starts: &mut Vec<&'n [Node]>,
        seen: &mut HashSet<&'n str>,
    ) {
        if !self.impl_macros.contains(&*name.text) || !seen.insert(&name.text) {
            return;
        }
        for rules in self.macros.iter().filter(|it| name.is(it.name())).filter_map(|it| it.body()) {
            rules.visit(&mut |Node { inner: nodes, .. }| {
                for at in 0..nodes.len() {
                    let is_crate = nodes[at].is("crate")
                        && follows(nodes, at, &["$"])
                        && follows(nodes, at - 1, &["for"]);
                    if is_crate || follows(nodes, at, &["for"]) {
                        starts.push(&nodes[at..]);
                    } else if macro_call(nodes, at).is_some() {
                        self.add_subjects_in_rules(&nodes[at], starts, seen);
                    }
                }
            });
        }
    }
}
