//! Says what keeps each unit, import and module when no path leads to it.
//! `impl Drop for A` stays with `A`, and `A::len` when `A` stays and `len` is called.

use super::Hints;
use super::facts::{Fact, Facts};
use super::headers::{Header, Meanings};
use super::units::{Unit, UnitId, Units};
use crate::bundler::model::names::{ImportId, Names, Target, Visibility};
use crate::bundler::syntax::imports::leaves;
use crate::bundler::syntax::items::ItemKind;
use crate::bundler::syntax::tree::{Node, NodeId, follows};
use std::collections::HashMap;

/// Attributes that make an item matter though nothing names it.
const LINKED: &[&str] =
    &["no_mangle", "export_name", "link_section", "used", "global_allocator", "link"];

pub struct Rules<'r, 'a> {
    pub units: &'r Units<'a>,
    pub names: &'r Names<'a>,
    pub hints: &'r Hints,
    pub facts: Facts,
}

impl Rules<'_, '_> {
    pub fn add_all(&mut self) {
        let Rules { units, names, .. } = *self;
        let mut namesakes = HashMap::<_, usize>::new();
        let key_of = |unit: &Unit<'_>| {
            let header = &units.all[unit.owner?].header;
            (!header.has_trait).then(|| (header.subject.clone(), unit.item.name().to_string()))
        };
        units.all.iter().filter_map(key_of).for_each(|key| *namesakes.entry(key).or_default() += 1);

        for (id, unit) in units.all.iter().enumerate() {
            let is_pinned = self.hints.pinned.contains(unit.item.name()) && unit.owner.is_none();
            if !units.is_library[unit.module] && unit.maker.is_none()
                || is_pinned
                || is_linked(unit.own_nodes())
            {
                self.facts.add(Fact::Needed(id));
            }
            match unit.owner {
                Some(owner) => {
                    self.member(id, owner, key_of(unit).is_some_and(|key| namesakes[&key] > 1))
                }
                None => self.item(id),
            }
            for header in &unit.nested {
                let conditions = self.base_of(header);
                self.facts.rule(Fact::Needed(id), conditions);
            }
            // A call is printed whole, so all that it makes stays or goes together.
            if let Some(call) = unit.maker {
                self.facts.rule(Fact::Needed(call), [Fact::Needed(id)]);
                self.facts.rule(Fact::Needed(id), [Fact::Needed(call)]);
            }
        }
        for &(module, call) in &units.made_modules {
            self.facts.rule(Fact::Needed(call), [Fact::Module(module)]);
        }
        for (id, module) in names
            .modules
            .iter()
            .enumerate()
            .filter(|(_, it)| !it.name.is_empty() || it.parent.is_none())
        {
            if !units.is_library[id] || self.hints.pinned.contains(module.name) {
                self.facts.add(Fact::Module(id));
            }
            module.imports.iter().for_each(|&import| self.import(import));
        }
        for name in &self.hints.pinned {
            self.facts.add(Fact::Member(name.clone()));
            self.facts.add(Fact::UnseenMember(name.clone()));
        }
    }

    fn item(&mut self, id: UnitId) {
        let (unit, needed) = (&self.units.all[id], Fact::Needed(id));
        match unit.item.kind {
            ItemKind::Impl if unit.header.has_trait => self.trait_impl(id),
            ItemKind::Trait => self.facts.rule(needed, [Fact::Wanted(id), Fact::Implemented(id)]),
            // Whatever these hold, it can matter only through something of their own crate.
            ItemKind::MacroCall | ItemKind::ExternBlock if !unit.is_revealed => {
                let library =
                    self.names.ancestors(unit.module).filter(|&it| self.units.is_library[it]);
                let root = Vec::from_iter(library).into_iter().rev().nth(1);
                self.facts.rule(needed, root.map(Fact::Module));
            }
            ItemKind::ExternCrate => self.facts.rule(needed, [Fact::Module(unit.module)]),
            ItemKind::Use => {
                let made = Vec::from_iter(leaves(unit.item.use_tree()).iter().map(|leaf| leaf.id));
                let imports = self.names.modules[unit.module].imports.iter();
                for &import in imports.filter(|&&it| made.contains(&self.names.imports[it].leaf.id))
                {
                    self.facts.rule(needed.clone(), [Fact::Import(import)]);
                }
            }
            _ => {}
        }
    }

    fn trait_impl(&mut self, id: UnitId) {
        let (unit, needed) = (&self.units.all[id], Fact::Needed(id));
        let (header, base) = (&unit.header, self.base_of(&unit.header));
        let parameters = Vec::from_iter(header.parameters.iter().filter_map(|it| self.needed(it)));
        self.facts.rule(needed.clone(), base.iter().cloned().chain(parameters));
        if self.hints.pinned.iter().any(|name| unit.own_nodes().iter().any(|node| node.is(name))) {
            self.facts.rule(needed.clone(), base.clone());
        }
        // Without the impl, a bound that infers its parameters fails to compile.
        // But a method call would quietly go on to the type behind a `Deref`.
        if !header.parameters.is_empty() && !base.is_empty() {
            for member in self.units.all[unit.members.clone()].iter().filter(|it| takes_self(it)) {
                let name = member.item.name();
                let called = (name != "index").then(|| Fact::Member(name.into()));
                self.facts.rule(needed.clone(), base.iter().cloned().chain(called));
            }
        }
    }

    /// What an impl cannot apply without: its trait and its subject.
    fn base_of(&mut self, header: &Header) -> Vec<Fact> {
        let subject = header.subject.as_ref().and_then(|it| self.needed(it));
        for own_trait in header.own_trait.iter().flatten().filter_map(|it| self.units.by_id.get(it))
        {
            self.facts.rule(Fact::Implemented(*own_trait), subject.clone());
        }
        header
            .own_trait
            .as_ref()
            .and_then(|it| self.needed(it))
            .into_iter()
            .chain(subject)
            .collect()
    }

    /// The fact that one of a name's meanings is needed.
    fn needed(&mut self, meanings: &Meanings) -> Option<Fact> {
        let units: Vec<UnitId> =
            meanings.iter().map(|id| self.units.by_id.get(id).copied()).collect::<Option<_>>()?;
        if let [only] = units[..] {
            return Some(Fact::Needed(only));
        }
        units
            .iter()
            .for_each(|&unit| self.facts.rule(Fact::OneOf(units.clone()), [Fact::Needed(unit)]));
        Some(Fact::OneOf(units))
    }

    /// A member `has_namesake` in another impl of the same type, as `impl A<1>`
    /// and `impl A<2>` can. A `cfg` may decide between them.
    fn member(&mut self, id: UnitId, owner: UnitId, has_namesake: bool) {
        let (Unit { item, .. }, Unit { header, item: owner_item, .. }) =
            (&self.units.all[id], &self.units.all[owner]);
        let (needed, name) = (Fact::Needed(id), item.name().to_string());
        let subjects = header.subject.iter().flatten().filter_map(|it| self.units.by_id.get(it));
        let doubts = Vec::from_iter(subjects.map(|&subject| Fact::Doubted(subject)));
        self.facts.rule(Fact::Needed(owner), [needed.clone()]);
        for doubt in doubts.iter().cloned().chain([Fact::ConditionalMember(name.clone())]) {
            self.facts.rule(Fact::Doubted(id), [needed.clone(), doubt]);
        }

        let is_inherent = owner_item.kind == ItemKind::Impl && !header.has_trait;
        let holder = if is_inherent { self.base_of(header) } else { vec![Fact::Needed(owner)] };
        let is_optional = matches!(item.kind, ItemKind::Function | ItemKind::Value)
            && (!header.has_trait || header.own_trait.is_some());
        if !is_optional {
            return self.facts.rule(needed, holder);
        }
        let called = || holder.iter().cloned().chain([Fact::Member(name.clone())]);
        if is_inherent && !has_namesake && self.hints.dead.contains(&self.units.all[id].id) {
            for reason in doubts.into_iter().chain([Fact::UnseenMember(name.clone())]) {
                self.facts.rule(needed.clone(), called().chain([reason]));
            }
        } else {
            self.facts.rule(needed.clone(), called());
        }
        // A member of a trait stays in the trait and all its impls, or in none.
        if !is_inherent {
            self.facts.rule(Fact::Member(name), [needed]);
        }
    }

    fn import(&mut self, id: ImportId) {
        let import = &self.names.imports[id];
        if let Some(name) = &import.leaf.binding {
            if !self.units.is_library[import.module] || self.hints.pinned.contains(name) {
                self.keep_import(id);
            }
            return;
        }
        let offer = |target: &Target| target.module().map(Fact::Offers).or(self.exists(*target));
        let mut offers = Vec::from_iter(import.entry.targets.iter().map(offer));
        offers.extend(offers.is_empty().then_some(None));
        for offer in offers {
            self.facts
                .rule(Fact::Import(id), offer.iter().cloned().chain([Fact::Module(import.module)]));
            if import.entry.visibility != Visibility::Private {
                self.facts.rule(Fact::Offers(import.module), offer);
            }
        }
    }

    /// Keeps a named import, provided that something it imports stays.
    pub fn keep_import(&mut self, id: ImportId) {
        let targets = &self.names.imports[id].entry.targets;
        if targets.is_empty() {
            self.facts.add(Fact::Import(id));
        }
        for &target in targets {
            self.facts.rule(Fact::Import(id), self.exists(target));
        }
    }

    /// What it takes for `target` to stay, if anything.
    fn exists(&self, target: Target) -> Option<Fact> {
        match target {
            Target::Module(module) => Some(Fact::Module(module)),
            Target::Item(id, _) => self.unit_named(id).map(Fact::Needed),
            Target::Foreign => None,
        }
    }

    pub fn is_conditional(&self, import: ImportId) -> bool {
        let import = &self.names.imports[import];
        import.entry.is_conditional || self.units.conditional_modules.contains(&import.module)
    }

    pub fn unit_named(&self, token: NodeId) -> Option<UnitId> {
        self.units.by_id.get(&token).copied()
    }
}

/// Whether one of the [`LINKED`] attributes stands anywhere in `nodes`, under a `cfg_attr` too.
fn is_linked(nodes: &[Node]) -> bool {
    let is_rules = nodes.iter().any(|node| node.is("macro_rules"));
    let is_one =
        |at: usize| nodes[at].is("[") && follows(nodes, at, &["#"]) && nodes[at].holds(LINKED);
    (0..nodes.len()).any(|at| is_one(at) || !is_rules && is_linked(&nodes[at].inner))
}

fn takes_self(member: &Unit) -> bool {
    member.signature().iter().any(|node| node.is("(") && node.holds(&["self"]))
}
