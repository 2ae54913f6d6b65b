//! Facts about a program, and rules that derive one from others: "the impl is
//! needed if its trait is and its type is". Each rule is looked at once for each
//! of its conditions, so the whole takes linear time.

use super::units::UnitId;
use crate::bundler::model::names::{ImportId, ModuleId};
use std::collections::{HashMap, HashSet};

/// How far rustc's word on a piece of code can be trusted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sight {
    /// Rustc took it for live, so the methods that it calls are not reported dead.
    Seen,
    /// Rustc may have taken it for dead, and with it the methods that it calls.
    Overlooked,
    /// It depends on a `cfg`. Elsewhere it may hand other types to code that rustc saw.
    Conditional,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Fact {
    Needed(UnitId),
    /// Conditional code can get at it, so its methods may be called on the judge alone.
    Doubted(UnitId),
    /// Needed code uses a method or an associated item of this name.
    Member(String),
    /// Likewise, in this module.
    MemberIn(String, ModuleId),
    /// Likewise, in code that is not [`Sight::Seen`].
    UnseenMember(String),
    /// Likewise, in conditional code.
    ConditionalMember(String),
    /// A method of this trait is called where the trait is in scope.
    Wanted(UnitId),
    /// A type that may exist implements this trait.
    Implemented(UnitId),
    /// The macro's rules take effect in this module.
    Called(UnitId, ModuleId, Sight),
    Module(ModuleId),
    /// Needed code stands in this module, or sees all that it does.
    Scope(ModuleId),
    /// A glob of this module would import something that stays.
    Offers(ModuleId),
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
                self.ready.extend((self.rules[rule].1 == 0).then_some(rule));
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
