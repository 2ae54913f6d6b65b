//! Says what keeps each unit, import and module when no path leads to it.
//! `impl Drop for A` stays with `A`, and `A::len` when `A` stays and `len` is called.

use super::calls;
use super::facts::{Fact, Facts};
use super::headers::{Header, Meanings};
use super::units::Coverage::{Conditional, Seen, Unseen};
use super::units::{Unit, UnitId, Units};
use crate::bundler::names::{ImportId, Names, Target, Visibility};
use crate::bundler::syntax::imports::leaves;
use crate::bundler::syntax::items::ItemKind;
use crate::bundler::syntax::tree::{Node, follows};
use std::collections::HashSet;

/// Attributes that make an item matter though nothing names it.
const LINKED: &[&str] = &["no_mangle", "export_name", "link_section", "used", "global_allocator"];

pub struct Rules<'r, 'a> {
    pub units: &'r Units<'a>,
    pub names: &'r Names<'a>,
    pub facts: Facts,
    /// The program's own traits of which cargo's build can run some method.
    pub running_traits: HashSet<UnitId>,
}

impl<'r, 'a> Rules<'r, 'a> {
    pub fn new(units: &'r Units<'a>, names: &'r Names<'a>) -> Self {
        let mut running_traits = HashSet::new();
        for owner in units.all.iter().filter(|unit| unit.is_live).filter_map(|unit| unit.owner) {
            running_traits.insert(owner);
            running_traits.extend(units.traits_of(&units.all[owner].header));
        }
        let mut rules = Rules { units, names, facts: Facts::default(), running_traits };
        (0..units.all.len()).for_each(|id| rules.unit(id));
        calls::add_rules(units, &mut rules.facts);
        for (id, module) in names.modules.iter().enumerate() {
            if id == 0 || !module.name.is_empty() {
                if units.crates.is_solution(id) {
                    rules.facts.add(Fact::Module(id));
                }
                module.imports.iter().for_each(|&import| rules.import(import));
            }
        }
        rules
    }

    fn unit(&mut self, id: UnitId) {
        let (unit, needed) = (&self.units.all[id], Fact::Needed(id));
        let is_solution = self.units.crates.is_solution(unit.module);
        if is_solution || unit.is_live {
            self.facts.add(needed.clone());
        } else if is_linked(unit.own_nodes()) {
            // An item that only the linker uses, such as an allocator, always stays. If it is
            // for another platform, it stays only if its crate does.
            let condition = unit.is_conditional.then(|| self.crate_stays(unit));
            self.facts.rule(needed.clone(), condition);
        }
        if let Some(owner) = unit.owner {
            self.facts.rule(Fact::Needed(owner), [needed.clone()]);
        }
        if unit.call.is_some() {
            return;
        }
        if let Some(owner) = unit.owner {
            return self.member(id, owner);
        }
        match unit.item.kind {
            ItemKind::Impl => self.implementation(id),
            // We cannot see inside these. Keep them whenever their crate stays.
            ItemKind::MacroCall | ItemKind::ExternBlock => {
                self.facts.rule(needed, [self.crate_stays(unit)]);
            }
            ItemKind::ExternCrate => self.facts.rule(needed, [Fact::Module(unit.module)]),
            ItemKind::Value if unit.item.name() == "_" => {
                self.facts.rule(needed, [Fact::Module(unit.module)])
            }
            ItemKind::Use => {
                let made = Vec::from_iter(leaves(unit.item.use_tree()).iter().map(|leaf| leaf.id));
                for &import in &self.names.modules[unit.module].imports {
                    if made.contains(&self.names.imports[import].leaf.id) {
                        self.facts.rule(needed.clone(), [Fact::Import(import)]);
                    }
                }
            }
            _ => {}
        }
    }

    fn implementation(&mut self, id: UnitId) {
        let Units { live, crates, .. } = self.units;
        let (unit, members) = (&self.units.all[id], self.units.members(id));
        let (header, traits) = (&unit.header, self.units.traits_of(&unit.header));
        let base = self.base_of(header);
        // Code that the IR does not show may use it, and then its bounds meet other types too.
        let named = [traits.clone(), self.subjects(header)].concat();
        for &own in &named {
            self.facts
                .rule(Fact::Named(id, Unseen), [Fact::Needed(id), Fact::Named(own, Conditional)]);
        }
        let Some(trait_name) = &header.trait_name else { return };
        let parameters = header.parameters.iter().filter_map(|meanings| self.needed(meanings));
        let parameters = Vec::from_iter(parameters);
        let under_cfg =
            if traits.is_empty() { [&base[..], &parameters].concat() } else { base.clone() };
        for &own in &named {
            self.keep_if(id, &under_cfg, [Fact::Named(own, Conditional)]);
        }

        // If the check will verify this cut, drop an impl for `i8` unless kept code names `i8`.
        let live = if unit.is_conditional { None } else { *live };
        let is_unknown =
            |word: &&String| *word != trait_name && live.is_some_and(|live| !live.has_word(word));
        let home =
            crates.root_of(traits.first().map_or(unit.module, |&own| self.units.all[own].module));
        let words =
            header.words.iter().filter(is_unknown).map(|word| Fact::Word(word.clone(), home));
        let in_play = Vec::from_iter(words.chain(base.iter().cloned()));
        let can_apply = [&in_play[..], &parameters].concat();
        for &own_trait in &traits {
            self.keep_if(id, &in_play, [Fact::Named(own_trait, Unseen)]);
            self.facts
                .rule(Fact::Named(id, Unseen), [Fact::Needed(id), Fact::Named(own_trait, Unseen)]);
        }
        let called = |member: &Unit| {
            Fact::Member(member.item.name().into(), Unseen, crates.root_of(unit.module))
        };
        let is_function = |member: &Unit| member.item.kind == ItemKind::Function;
        if !traits.is_empty() {
            // The IR tells whether an impl is used only if using it runs one of its functions.
            let runs_if_used = !unit.is_conditional
                && traits.iter().any(|own_trait| self.running_traits.contains(own_trait))
                && !members.is_empty()
                && members.iter().all(is_function);
            if !runs_if_used {
                self.keep_if(id, &can_apply, []);
            }
        } else if live.is_some() && runs_if_required(trait_name) {
            for &krate in crates.visible_from(unit.module) {
                self.keep_if(id, &can_apply, [Fact::Word(trait_name.clone(), krate)]);
            }
            for member in members.iter().filter(|member| is_function(member)) {
                self.keep_if(id, &can_apply, [called(member)]);
            }
        } else {
            self.keep_if(id, &can_apply, []);
            // Unseen code may leave rustc to infer the parameters from this very impl.
            for member in members.iter().filter(|member| !base.is_empty() && takes_self(member)) {
                self.keep_if(id, &base, [called(member)]);
            }
        }
    }

    fn member(&mut self, id: UnitId, owner: UnitId) {
        let (unit, Unit { header, item: owner_item, .. }) =
            (&self.units.all[id], &self.units.all[owner]);
        let (needed, name) = (Fact::Needed(id), unit.item.name().to_string());
        let krate = self.units.crates.root_of(unit.module);
        let called = |coverage| Fact::Member(name.clone(), coverage, krate);
        for reached in [id, owner] {
            for coverage in [Unseen, Conditional] {
                self.facts.rule(Fact::Named(reached, coverage), [needed.clone(), called(coverage)]);
            }
        }
        if header.trait_name.is_some() {
            return self.member_of_trait_impl(id, owner);
        }
        let holder = if owner_item.kind == ItemKind::Impl {
            self.base_of(header)
        } else {
            vec![Fact::Needed(owner)]
        };
        if !matches!(unit.item.kind, ItemKind::Function | ItemKind::Value) {
            self.facts.rule(needed, holder);
        } else if unit.is_conditional || unit.item.is_constant() {
            self.keep_if(id, &holder, [called(Seen)]);
        } else {
            self.keep_if(id, &holder, [called(Unseen)]);
            for subject in self.subjects(header) {
                self.keep_if(id, &holder, [called(Seen), Fact::Named(subject, Conditional)]);
            }
        }
    }

    fn member_of_trait_impl(&mut self, id: UnitId, owner: UnitId) {
        let Units { all, .. } = self.units;
        let (unit, holder) = (&all[id], [Fact::Needed(owner)]);
        let mut is_declared = false;
        for own_trait in self.units.traits_of(&all[owner].header) {
            for declared in all[own_trait]
                .members
                .clone()
                .filter(|&other| all[other].item.name() == unit.item.name())
            {
                is_declared = true;
                self.facts.rule(Fact::Needed(declared), [Fact::Needed(id)]);
                let overrides = all[declared].item.body().is_some() && !unit.is_conditional;
                let reason = overrides.then_some(Fact::Named(own_trait, Unseen));
                self.keep_if(id, &holder, reason.into_iter().chain([Fact::Needed(declared)]));
            }
        }
        // We do not know which members a foreign trait requires.
        if !is_declared {
            self.keep_if(id, &holder, []);
        }
    }

    fn crate_stays(&self, unit: &Unit) -> Fact {
        Fact::Module(self.units.crates.root_of(unit.module))
    }

    fn keep_if(&mut self, id: UnitId, base: &[Fact], more: impl IntoIterator<Item = Fact>) {
        self.facts.rule(Fact::Needed(id), base.iter().cloned().chain(more));
    }

    fn subjects(&self, header: &Header) -> Vec<UnitId> {
        header.subject.iter().flatten().filter_map(|&token| self.units.named(token)).collect()
    }

    /// What an impl cannot apply without: its trait and its subject.
    pub fn base_of(&mut self, header: &Header) -> Vec<Fact> {
        let subject = header.subject.as_ref().and_then(|meanings| self.needed(meanings));
        for own_trait in self.units.traits_of(header) {
            self.facts.rule(Fact::Implemented(own_trait), subject.clone());
        }
        let own_trait = header.own_trait.as_ref().and_then(|meanings| self.needed(meanings));
        own_trait.into_iter().chain(subject).collect()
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

    fn import(&mut self, id: ImportId) {
        let import = &self.names.imports[id];
        if import.leaf.binding.is_some() {
            if self.units.crates.is_solution(import.module) {
                self.keep_import(id);
            }
            return;
        }
        let offer = |target: &Target| target.module().map(Fact::Offers).or(self.exists(*target));
        let mut offers = Vec::from_iter(import.entry.targets.iter().map(offer));
        if offers.is_empty() {
            offers.push(None);
        }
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
            Target::Item(id, _) => self.units.named(id).map(Fact::Needed),
            Target::Foreign => None,
        }
    }

    pub fn is_conditional(&self, import: ImportId) -> bool {
        let import = &self.names.imports[import];
        import.entry.is_conditional || self.units.conditional_modules.contains(&import.module)
    }
}

/// Whether one of the [`LINKED`] attributes stands anywhere in `nodes`, under a `cfg_attr` too.
fn is_linked(nodes: &[Node]) -> bool {
    let is_rules = nodes.iter().any(|node| node.is("macro_rules"));
    let is_one =
        |at: usize| nodes[at].is("[") && follows(nodes, at, &["#"]) && nodes[at].holds(LINKED);
    (0..nodes.len()).any(|at| is_one(at) || !is_rules && is_linked(&nodes[at].inner))
}

/// Whether std hardly ever asks for this trait without calling it, as it does for `Eq`.
fn runs_if_required(trait_name: &str) -> bool {
    const TRAITS: &str = "Add Sub Mul Div Rem Neg Not Shl Shr BitAnd BitOr BitXor Sum Product \
        From TryFrom FromStr FromIterator Extend Default Binary Octal LowerHex UpperHex LowerExp UpperExp";
    TRAITS.split(' ').any(|name| name == trait_name.trim_end_matches("Assign"))
}

fn takes_self(member: &Unit) -> bool {
    member.signature().iter().any(|node| node.is("(") && node.holds(&["self"]))
}
