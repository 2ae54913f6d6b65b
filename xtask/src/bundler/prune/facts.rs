//! Facts about a program, and rules that derive one from others: "the impl is
//! needed if its trait is and its type is". Each rule is looked at once for each
//! of its conditions, so the whole takes linear time.

use super::units::UnitId;
use crate::bundler::model::names::{ImportId, ModuleId};
use std::collections::{HashMap, HashSet};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Coverage {
    /// Cargo's build compiled this code to IR, so we know which functions it calls.
    Seen,
    /// It stays although it never runs. To compile, it needs all that its names could mean.
    Unseen,
    /// It is unseen, and for another platform, where it may hand other types to seen code.
    Conditional,
    /// A macro call whose products are units of their own. It needs only its macros.
    Expanded,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Fact {
    /// The unit stays.
    Needed(UnitId),
    /// Unseen code names the unit, and may use it with other types than the IR shows.
    NamedUnseen(UnitId),
    /// Code for another platform reaches the unit, and may use it with any type at all.
    NamedUnderCfg(UnitId),
    /// Needed code uses a method or an associated item of this name.
    Member(String),
    /// Likewise, in this module. That decides which traits are in scope.
    MemberIn(String, ModuleId),
    /// Likewise, in unseen code that can see the crate with this root.
    UnseenMember(String, ModuleId),
    /// Likewise, in code for another platform.
    ConditionalMember(String, ModuleId),
    /// Needed code spells this name, or the IR has it in the name of a function that runs.
    Word(String),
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
        for condition in conditions.into_iter().filter(|it| !self.known.contains(it)) {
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
