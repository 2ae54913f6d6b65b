//! Facts about a program, and rules that derive one from others: "the impl is
//! needed if its trait is and its type is". Each rule is looked at once for each
//! of its conditions, so the whole takes linear time.

use super::units::{Coverage, UnitId};
use crate::bundler::names::{ImportId, ModuleId};
use std::collections::{HashMap, HashSet};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Fact {
    /// The unit stays.
    Needed(UnitId),
    /// Code with at least this coverage names the unit, so it may meet types that the IR does not show.
    Named(UnitId, Coverage),
    /// Code with at least this coverage uses a method or an associated item of this name,
    /// and can see the crate with this root.
    Member(String, Coverage, ModuleId),
    /// Needed code in this module uses such a member. That decides which traits are in scope.
    MemberIn(String, ModuleId),
    /// Needed code spells this name, and can see the crate with this root.
    Word(String, ModuleId),
    /// A type that may exist implements this trait.
    Implemented(UnitId),
    /// The macro is called in this module, so its rules mention that module's names.
    Called(UnitId, ModuleId, Coverage),
    /// The module stays.
    Module(ModuleId),
    /// Needed code stands in this module, so the traits in its scope may be used.
    Scope(ModuleId),
    /// A glob of this module would import something that stays.
    Offers(ModuleId),
    /// The import stays.
    Import(ImportId),
    /// One of several units is needed. They are one name's meanings under different `cfg`s.
    OneOf(Vec<UnitId>),
}

#[derive(Default)]
pub struct Facts {
    known: HashSet<Fact>,
    /// Known, but not yet followed up.
    fresh: Vec<Fact>,
    /// Each rule's conclusion, and how many of its conditions are still unknown.
    rules: Vec<(Fact, usize)>,
    waiting: HashMap<Fact, Vec<usize>>,
    /// The rules whose conditions all hold, and whose conclusions are yet to be added.
    ready: Vec<usize>,
}

impl Facts {
    pub fn holds(&self, fact: &Fact) -> bool {
        self.known.contains(fact)
    }

    pub fn add(&mut self, fact: Fact) {
        if self.known.insert(fact.clone()) {
            for rule in self.waiting.remove(&fact).unwrap_or_default() {
                self.rules[rule].1 -= 1;
                if self.rules[rule].1 == 0 {
                    self.ready.push(rule);
                }
            }
            self.fresh.push(fact);
        }
    }

    /// Makes `conclusion` follow once all `conditions` hold.
    pub fn rule(&mut self, conclusion: Fact, conditions: impl IntoIterator<Item = Fact>) {
        let (rule, mut unknown) = (self.rules.len(), 0);
        for condition in conditions.into_iter().filter(|fact| !self.known.contains(fact)) {
            self.waiting.entry(condition).or_default().push(rule);
            unknown += 1;
        }
        if unknown == 0 { self.add(conclusion) } else { self.rules.push((conclusion, unknown)) }
    }

    /// A fact that has not been returned before.
    pub fn next_fresh(&mut self) -> Option<Fact> {
        while let Some(rule) = self.ready.pop() {
            self.add(self.rules[rule].0.clone());
        }
        self.fresh.pop()
    }
}
