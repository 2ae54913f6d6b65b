//! Splits a program into *units*, the pieces that stay or go one by one.
//! `impl A { fn f() {} fn g() {} }` is three: the impl, and a member for each function.

use super::cut::id_of;
use super::expansions::Call;
use super::headers::{Header, Headers};
use crate::bundler::model::Live;
use crate::bundler::names::{Crates, ModuleId, Names, Unknowns};
use crate::bundler::syntax::items::{Item, ItemKind, items};
use crate::bundler::syntax::tree::{Node, NodeId};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

/// An index into [`Units::all`].
pub type UnitId = usize;

/// How much the IR tells about a piece of code.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Hash)]
pub enum Coverage {
    /// A macro call whose products are units of their own. It needs only its macros.
    Expanded,
    /// Cargo's build compiled this code to IR, so we know which functions it calls.
    Seen,
    /// It stays although it never runs. To compile, it needs all that its names could mean.
    Unseen,
    /// The IR does not show it, but it may run on a judge, and call kept generic code
    /// with other types there.
    Conditional,
}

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
    /// The IR may not show all that it needs: something unknown affects it, or it is distrusted.
    pub is_conditional: bool,
    /// Cargo's build can run it, or a function inside it.
    pub is_live: bool,
    pub coverage: Coverage,
    /// For a macro call whose products are known.
    pub call: Option<&'a Call>,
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

/// What the check has found wrong with earlier cuts, by the tokens at which it did.
#[derive(Clone, Default, PartialEq)]
pub struct Suspects {
    /// What rustc's errors have quoted.
    pub names: HashMap<NodeId, BTreeSet<String>>,
    /// Where putting those back has not helped.
    pub distrusted: HashSet<NodeId>,
}

#[derive(Default)]
pub struct Units<'a> {
    pub all: Vec<Unit<'a>>,
    pub by_id: HashMap<NodeId, UnitId>,
    pub crates: Crates,
    /// The modules under a `cfg`.
    pub conditional_modules: HashSet<ModuleId>,
    /// Each module that a macro call makes, with that call.
    pub made_modules: Vec<(ModuleId, UnitId)>,
    /// The names that are to be put back, each for the code of some module.
    pub pinned: Vec<(ModuleId, &'a str)>,
    /// What cargo's build can run. If that is known, the check will verify the cut.
    pub live: Option<&'a Live>,
}

impl<'a> Units<'a> {
    pub fn named(&self, token: NodeId) -> Option<UnitId> {
        self.by_id.get(&token).copied()
    }

    pub fn members(&self, owner: UnitId) -> &[Unit<'a>] {
        &self.all[self.all[owner].members.clone()]
    }

    /// The program's own traits that an impl may be of.
    pub fn traits_of(&self, header: &Header) -> Vec<UnitId> {
        header.own_trait.iter().flatten().filter_map(|&token| self.named(token)).collect()
    }
}

pub fn collect<'a>(
    names: &Names<'a>,
    wrapper: &str,
    calls: &'a [Call],
    unknowns: &Unknowns,
    suspects: &'a Suspects,
    live: Option<&'a Live>,
) -> Units<'a> {
    let modules = Vec::from_iter(names.modules.iter().map(|module| items(&module.body.inner)));
    let mut collector = Collector {
        modules: &modules,
        module_of_body: names.modules.iter().map(|module| module.body.id).zip(0..).collect(),
        headers: Headers::new(names, &modules),
        calls,
        call_by_id: calls.iter().map(|call| (call.id, call)).collect(),
        unknowns,
        suspects,
        units: Units { crates: Crates::of(names, wrapper), live, ..Units::default() },
    };
    collector.module(0, false);
    collector.units
}

struct Collector<'c, 'a> {
    modules: &'c [Vec<Item<'a>>],
    module_of_body: HashMap<NodeId, ModuleId>,
    headers: Headers<'c, 'a>,
    calls: &'a [Call],
    call_by_id: HashMap<NodeId, &'a Call>,
    unknowns: &'c Unknowns,
    suspects: &'a Suspects,
    units: Units<'a>,
}

impl<'a> Collector<'_, 'a> {
    fn module(&mut self, module: ModuleId, is_conditional: bool) {
        if is_conditional {
            self.units.conditional_modules.insert(module);
        }
        for item in &self.modules[module] {
            let maker = self.maker_of(id_of(item));
            let is_conditional = is_conditional
                || item.conditions().any(|predicate| self.unknowns.is_unknown_condition(predicate));
            if item.kind == ItemKind::Module {
                if let Some(&inner) = self.module_of_body.get(&id_of(item)) {
                    self.units.made_modules.extend(maker.map(|call| (inner, call)));
                    self.module(inner, is_conditional);
                }
            // An import goes leaf by leaf. It is a unit only so that it can keep its call.
            } else if item.kind == ItemKind::Use && maker.is_none() {
                self.note_suspects(item.nodes, module);
            } else {
                let unit = self.add(item, module, None, is_conditional);
                for member in item.members() {
                    self.units.all[unit].members.end =
                        self.add(&member, module, Some(unit), is_conditional) + 1;
                }
            }
        }
    }

    /// Pins the names that errors in `nodes` have quoted, and returns whether `nodes` are distrusted.
    fn note_suspects(&mut self, nodes: &'a [Node], module: ModuleId) -> bool {
        let Suspects { names, distrusted } = self.suspects;
        if names.is_empty() {
            return false;
        }
        let mut tokens = Vec::new();
        nodes.iter().for_each(|node| node.visit(&mut |token| tokens.push(token)));
        let is_distrusted = tokens.iter().any(|token| distrusted.contains(&token.id));
        for token in tokens {
            let quoted = names.get(&token.id).into_iter().flatten();
            self.units.pinned.extend(quoted.map(|name| (module, &**name)));
            if is_distrusted {
                self.units.pinned.extend(token.name().map(|name| (module, name)));
            }
        }
        is_distrusted
    }

    fn maker_of(&self, token: NodeId) -> Option<UnitId> {
        let call =
            self.calls.get(self.calls.partition_point(|call| *call.products.end() < token))?;
        if call.products.contains(&token) { self.units.named(call.id) } else { None }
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
            is_conditional,
            is_live: false,
            coverage: Coverage::Unseen,
            call: self.call_by_id.get(&id).copied(),
        };
        if item.kind == ItemKind::Impl {
            unit.header = self.headers.read(item.rest, module);
        }
        unit.is_conditional |= self.unknowns.affects(unit.own_nodes());
        unit.is_conditional |= self.note_suspects(unit.own_nodes(), module);
        if let Some(live) = self.units.live
            && item.kind != ItemKind::MacroRules
        {
            // All calls of a macro share its lines, so their impls are told apart by their types.
            let owner = if unit.maker.is_some() { owner } else { None };
            let types = owner.map_or(&[][..], |owner| &self.units.all[owner].header.words);
            let call = unit.maker.map(|call| &self.units.all[call].item.rest[0].place);
            unit.is_live = unit.call.is_none() && live.is_in(unit.own_nodes(), call, types);
            let is_seen = match item.kind {
                ItemKind::Function => item.body().is_none() || unit.is_live,
                // The IR does not show which impls a supertrait or a bound needs.
                ItemKind::Trait | ItemKind::MacroCall => false,
                ItemKind::Alias => unit.owner.is_none(),
                _ => true,
            };
            if unit.is_conditional {
                unit.coverage = Coverage::Conditional;
            } else if is_seen {
                unit.coverage = Coverage::Seen;
            }
        }
        if unit.call.is_some() {
            unit.coverage = Coverage::Expanded;
        }
        self.units.by_id.insert(id, index);
        self.units.all.push(unit);
        index
    }
}
