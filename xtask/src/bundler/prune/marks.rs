//! What is known to stay of a program so far, and which names the code that stays uses. `mark`
//! fills this in, and the `rules` ask it. A *unit* is an item, or a member of an impl or a trait.
//!
//! With each use of a name goes the [`Coverage`] of the code that has it. Of several uses, only the
//! worst matters, since it keeps the most.

use super::imports::Imports;
use super::rule::Rule;
use super::units::Coverage::{self, Checked};
use super::units::{Unit, UnitId, Units};
use crate::bundler::names::{ModuleId, Names};
use crate::bundler::syntax::tree::NodeId;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// What stays of a program, and what the code that stays uses.
pub struct Marks<'m, 'a> {
    pub units: &'m Units<'a>,
    pub names: &'m Names<'a>,
    /// For each unit that stays, why.
    pub reasons: Vec<Option<Reason>>,
    /// For each unit, the worst coverage among the code that uses it.
    pub worst_users: Vec<Coverage>,
    pub imports: Imports<'m, 'a>,
    /// For each name of a member, the crates that use it, with the worst coverage of each one's uses.
    member_uses: HashMap<String, BTreeMap<ModuleId, Coverage>>,
    /// For each word, the crates whose kept code has it in a path.
    words: HashMap<String, BTreeSet<ModuleId>>,
}

/// Why a unit stays.
#[derive(Clone, Copy)]
pub struct Reason {
    pub rule: Rule,
    /// The unit that was being read or kept when the rule applied.
    pub cause: Option<UnitId>,
}

impl<'m, 'a> Marks<'m, 'a> {
    /// The state in which nothing stays yet.
    pub fn empty(units: &'m Units<'a>, names: &'m Names<'a>) -> Self {
        Marks {
            units,
            names,
            reasons: vec![None; units.all.len()],
            worst_users: vec![Checked; units.all.len()],
            imports: Imports::new(units, names),
            member_uses: HashMap::new(),
            words: HashMap::new(),
        }
    }

    /// Notes that kept code in `scope` has `word` in a path.
    pub fn note_word(&mut self, word: &str, scope: ModuleId) {
        self.words.entry(word.into()).or_default().insert(self.units.crates.root_of(scope));
    }

    /// Notes that code of this `coverage` in `scope` uses some member of this `name`.
    pub fn note_member_use(&mut self, name: &str, scope: ModuleId, coverage: Coverage) {
        let uses = self.member_uses.entry(name.into()).or_default();
        let worst = uses.entry(self.units.crates.root_of(scope)).or_insert(coverage);
        *worst = coverage.max(*worst);
    }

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

    /// Whether a type or a trait stays, given its `meanings` under different `cfg`s. One that is
    /// not the program's own has none, and always stays.
    pub fn stays(&self, meanings: &[NodeId]) -> bool {
        let is_kept = |&token: &NodeId| self.units.named(token).is_none_or(|id| self.is_kept(id));
        meanings.is_empty() || meanings.iter().any(is_kept)
    }

    /// The worst coverage among the code that uses a type or a trait. If none does, it is `Checked`.
    pub fn worst_user(&self, meanings: &[NodeId]) -> Coverage {
        self.units.named_by(meanings).map(|id| self.worst_users[id]).max().unwrap_or(Checked)
    }

    /// The worst coverage among the code that uses the name of `member` and can see it, if any does.
    pub fn worst_caller(&self, member: &Unit) -> Option<Coverage> {
        let uses = self.member_uses.get(member.item.name())?.iter();
        let in_sight = uses.filter(|(user, _)| self.units.crates.can_see(**user, member.module));
        in_sight.map(|(_, coverage)| *coverage).max()
    }

    /// Whether some of that code has the coverage `threshold`, or a worse one.
    pub fn has_caller(&self, member: &Unit, threshold: Coverage) -> bool {
        self.worst_caller(member).is_some_and(|worst| worst >= threshold)
    }

    /// Whether `word` is in the kept code of the crate of `module`, or of one that depends on it.
    pub fn is_in_dependent_crate(&self, word: &str, module: ModuleId) -> bool {
        self.crates_with(word).any(|user| self.units.crates.can_see(user, module))
    }

    /// Likewise, or in that of a crate which it depends on.
    pub fn is_in_related_crate(&self, word: &str, module: ModuleId) -> bool {
        let is_dependency = |user| self.units.crates.can_see(module, user);
        self.is_in_dependent_crate(word, module) || self.crates_with(word).any(is_dependency)
    }

    fn crates_with(&self, word: &str) -> impl Iterator<Item = ModuleId> {
        self.words.get(word).into_iter().flatten().copied()
    }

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
