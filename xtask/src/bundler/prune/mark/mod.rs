//! Marks the units that stay in a bundle. A unit is an item, or a member of an impl or a trait.
//!
//! Two steps alternate until neither adds anything. We *read* the code of each unit that stays, and
//! note the names that it uses. Then we ask the `rules` about every other unit, given those names.
//!
//! With each use of a name goes the [`Coverage`] of the code that has it: `Checked` if it runs in
//! cargo's build, `Unchecked` if it only compiles there, and else `OtherPlatform`. The less the
//! check sees of some code, the more its names keep.
//!
//! `read` has the first step, and `why` explains the result.

mod read;
mod why;

use super::imports::Imports;
use super::rules::{self, Rule};
use super::units::Coverage::{self, Checked, OtherPlatform, Unchecked};
use super::units::{Unit, UnitId, Units};
use crate::bundler::names::{ModuleId, Names};
use crate::bundler::syntax::items::ItemKind;
use crate::bundler::syntax::shapes::arguments_of;
use crate::bundler::syntax::tree::NodeId;
use read::{Part, Reading};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// What stays of a program, and what the code that stays uses.
pub struct Marks<'m, 'a> {
    pub units: &'m Units<'a>,
    names: &'m Names<'a>,
    /// For each unit that stays, why.
    reasons: Vec<Option<Reason>>,
    /// For each unit, the coverage of the least checked code that names it.
    namers: Vec<Coverage>,
    /// For each name of a member, the crates that use it, with their least checked use.
    member_uses: HashMap<String, BTreeMap<ModuleId, Coverage>>,
    /// For each word of a path, the crates that spell it.
    words: HashMap<String, BTreeSet<ModuleId>>,
    imports: Imports<'m, 'a>,
    /// The units that are no members, for a path that we cannot follow.
    items_by_name: HashMap<&'a str, Vec<UnitId>>,
    /// Every word that is handed to any macro.
    macro_arguments: BTreeSet<&'a str>,
    /// All code that has been due for reading, and the part of it that is still unread.
    readings: HashSet<Reading>,
    unread: Vec<Reading>,
}

/// Why a unit stays.
#[derive(Clone, Copy)]
struct Reason {
    rule: Rule,
    /// The unit that was being read or kept when the rule applied.
    cause: Option<UnitId>,
}

impl<'m, 'a> Marks<'m, 'a> {
    /// Marks all that stays.
    pub fn of(units: &'m Units<'a>, names: &'m Names<'a>) -> Self {
        let mut marks = Marks::empty(units, names);
        for (id, unit) in UnitId::enumerate(&units.all) {
            if let Some(rule) = rules::at_start(&marks, unit) {
                marks.keep(id, rule, None);
            }
        }
        for &(module, name) in &units.restored {
            marks.restore(name, module);
        }
        marks.apply_rules();

        for call in rules::shorter_calls(&marks) {
            marks.keep(call, Rule::ShorterCall, None);
        }
        marks.apply_rules();
        marks
    }

    /// The state in which nothing stays yet.
    fn empty(units: &'m Units<'a>, names: &'m Names<'a>) -> Self {
        let mut items_by_name: HashMap<&str, Vec<UnitId>> = HashMap::new();
        for (id, unit) in UnitId::enumerate(&units.all) {
            if unit.owner.is_none() && unit.item.kind != ItemKind::MacroCall {
                items_by_name.entry(unit.item.name()).or_default().push(id);
            }
        }
        let mut macro_arguments = BTreeSet::new();
        names.modules[ModuleId::ROOT].body.scan(&mut |nodes, at| {
            if arguments_of(nodes, at).is_some() {
                nodes[at].visit(&mut |word| macro_arguments.extend(word.name()));
            }
        });
        Marks {
            units,
            names,
            reasons: vec![None; units.all.len()],
            namers: vec![Checked; units.all.len()],
            member_uses: HashMap::new(),
            words: HashMap::new(),
            imports: Imports::new(units, names),
            items_by_name,
            macro_arguments,
            readings: HashSet::new(),
            unread: Vec::new(),
        }
    }

    /// Goes over all units again and again, until a round adds nothing.
    fn apply_rules(&mut self) {
        loop {
            self.read_all();
            let progress = self.progress();
            let reasons = &self.reasons;
            for id in self.imports.update(&|id| reasons[id].is_some()) {
                self.keep(id, Rule::Named, None);
            }
            for (id, unit) in UnitId::enumerate(&self.units.all) {
                if self.is_kept(id) {
                    self.pass_on_coverage(id, unit);
                } else if let Some(rule) =
                    rules::by_now(self, unit).or_else(|| self.restored_impl(unit))
                {
                    self.keep(id, rule, None);
                }
                self.read_all();
            }
            if self.progress() == progress {
                return;
            }
        }
    }

    /// A number that grows whenever anything is marked, so that we can tell when a round adds
    /// nothing.
    fn progress(&self) -> usize {
        let kept = self.reasons.iter().flatten().count();
        let namers: usize = self.namers.iter().map(|&coverage| coverage as usize).sum();
        kept + namers + self.readings.len() + self.imports.progress()
    }

    // What the rules ask.

    /// Whether a unit stays, by what is marked so far.
    pub fn is_kept(&self, id: UnitId) -> bool {
        self.reasons[id].is_some()
    }

    /// Whether a module stays.
    pub fn is_module_kept(&self, module: ModuleId) -> bool {
        self.imports.is_module_kept(module)
    }

    /// Whether the import that ends in this token stays.
    pub fn is_import_kept(&self, token: NodeId) -> bool {
        self.imports.is_kept(token)
    }

    /// The coverage of the least checked code that names a unit. If none does, that is `Checked`.
    pub fn least_checked_namer(&self, id: UnitId) -> Coverage {
        self.namers[id]
    }

    /// The coverage of the least checked code that uses the name of `member`, and can see it.
    pub fn least_checked_caller(&self, member: &Unit) -> Option<Coverage> {
        let uses = self.member_uses.get(member.item.name())?.iter();
        uses.filter(|(user, _)| self.units.crates.can_see(**user, member.module))
            .map(|(_, coverage)| *coverage)
            .max()
    }

    /// Whether kept code that can see `module` spells `word`.
    pub fn is_spelt_for(&self, word: &str, module: ModuleId) -> bool {
        self.words
            .get(word)
            .into_iter()
            .flatten()
            .any(|&user| self.units.crates.can_see(user, module))
    }

    /// Whether kept code that can see `module`, or that `module` can see, spells `word`.
    pub fn is_spelt_near(&self, word: &str, module: ModuleId) -> bool {
        let crates = &self.units.crates;
        self.words
            .get(word)
            .into_iter()
            .flatten()
            .any(|&user| crates.can_see(user, module) || crates.can_see(module, user))
    }

    // Keeping.

    /// Keeps a unit, with what it cannot stand without, and puts its code up for reading.
    fn keep(&mut self, id: UnitId, rule: Rule, cause: Option<UnitId>) {
        if self.is_kept(id) {
            return;
        }
        self.reasons[id] = Some(Reason { rule, cause });
        let unit = &self.units.all[id];
        self.imports.keep_module(unit.module);
        self.note_word(unit.item.name(), ModuleId::ROOT);

        // A macro's rules mean nothing until it is called.
        if unit.item.kind != ItemKind::MacroRules {
            let part = if unit.expansion.is_some() { Part::MacrosOnly } else { Part::Whole };
            self.queue(Reading { unit: id, part, scope: unit.module, coverage: unit.coverage });
        }
        for &module in unit.expansion.iter().flat_map(|expansion| &expansion.modules) {
            self.imports.keep_module(module);
        }
        if let Some(owner) = unit.owner {
            self.keep(owner, Rule::Owner, Some(id));
            let header = &self.units.all[owner].header;
            let declarations: Vec<UnitId> = rules::declarations_of(self, unit, header).collect();
            for declared in declarations {
                self.keep(declared, Rule::Required, Some(id));
            }
        }
    }

    /// Notes that code of this `coverage` names a unit. That code may hand it other types than
    /// the IR shows, so the unit's signature is no better checked than that code.
    fn note_namer(&mut self, id: UnitId, coverage: Coverage) {
        let unit = &self.units.all[id];
        if coverage <= self.namers[id] {
            return;
        }
        self.namers[id] = coverage;
        if unit.item.kind != ItemKind::MacroRules && unit.expansion.is_none() {
            // A function that never runs here may run on that other platform.
            let may_run = coverage == OtherPlatform && unit.coverage == Unchecked;
            let part = if may_run { Part::Whole } else { Part::Signature };
            self.queue(Reading { unit: id, part, scope: unit.module, coverage });
        }
    }

    /// Members and impls are used without being named. This notes for a kept one which code may use
    /// it.
    fn pass_on_coverage(&mut self, id: UnitId, unit: &Unit) {
        if let Some(owner) = unit.owner.filter(|_| unit.expansion.is_none())
            && let Some(coverage) = self.least_checked_caller(unit)
        {
            self.note_namer(id, coverage);
            self.note_namer(owner, coverage);
        }

        // Code that names an impl's trait or its type may use the impl.
        let trait_coverage = rules::least_checked_namer(self, &unit.header.own_trait);
        let type_coverage = rules::least_checked_namer(self, &unit.header.subject);
        if trait_coverage >= Unchecked || type_coverage == OtherPlatform {
            self.note_namer(id, Unchecked);
        }
    }

    /// Answers an error of rustc's about `name`: keeps all that it could mean in the crates that
    /// code in `scope` can see.
    fn restore(&mut self, name: &str, scope: ModuleId) {
        self.note_word(name, scope);
        self.note_member(name, scope, Unchecked, None);
        for (id, unit) in UnitId::enumerate(&self.units.all) {
            if unit.owner.is_none()
                && unit.item.name() == name
                && self.units.crates.can_see(scope, unit.module)
            {
                self.keep(id, Rule::Restored, None);
                self.note_namer(id, Unchecked);
            }
        }
        self.imports.restore(name, scope);
    }

    /// An impl has no name. It is restored if the check has missed two words of its header, as
    /// in "the trait `Add` is not implemented for `Point`".
    fn restored_impl(&self, unit: &Unit) -> Option<Rule> {
        let header = &unit.header;
        header.trait_name.as_ref()?;
        let is_restored = |word: &&String| {
            let mut restored = self.units.restored.iter();
            restored.any(|&(scope, name)| {
                name == *word && self.units.crates.can_see(scope, unit.module)
            })
        };
        let is_missed = header.words.iter().filter(is_restored).count() > 1;
        (is_missed && rules::stays(self, &header.subject) && rules::stays(self, &header.own_trait))
            .then_some(Rule::Restored)
    }

    // The result.

    /// The tokens that stand for the units, imports and modules that can go.
    pub fn unused_tokens(&self) -> HashSet<NodeId> {
        let mut unused = HashSet::new();
        for (id, unit) in UnitId::enumerate(&self.units.all) {
            if !self.is_kept(id) {
                unused.insert(unit.token);
            } else if let Some(expansion) = &unit.expansion {
                // A call that stays makes its products itself.
                unused.extend(NodeId::all_in(&expansion.call.products));
            }
        }
        for import in &self.names.imports {
            if !self.is_import_kept(import.leaf.id) {
                unused.insert(import.leaf.id);
            }
        }
        for (id, module) in ModuleId::enumerate(&self.names.modules) {
            if !self.is_module_kept(id) {
                unused.insert(module.body.id);
            }
        }
        unused
    }
}
