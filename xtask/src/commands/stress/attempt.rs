//! One generated input, with what came of it.

use crate::judging::testkit::Recipe;
use crate::judging::{Outcome, Verdict};

/// An input that the solution has been judged on.
pub struct Attempt<'a> {
    pub recipe: Recipe<'a>,
    pub choices: Choices,
    pub input: Vec<u8>,
    /// `None` if no brute force has answered.
    pub answer: Option<Vec<u8>>,
    pub outcome: Outcome,
}

/// Which random choices a generator makes.
#[derive(Clone, Copy, PartialEq)]
pub enum Choices {
    /// Those that follow from its seed.
    Seeded,
    /// The first ones, which are usually lengths, are the highest that it allows.
    Extreme,
    /// Those that shrinking has found.
    Shrunk,
}

impl Attempt<'_> {
    /// Whether the verdict is any but AC.
    pub fn has_failed(&self) -> bool {
        self.outcome.verdict() != Verdict::Accepted
    }

    /// Whether the solution has run out of time, memory or stack.
    pub fn has_broken_a_limit(&self) -> bool {
        matches!(self.outcome.verdict(), Verdict::TimeLimit | Verdict::MemoryLimit)
            || self.outcome.run.has_overflowed_its_stack()
    }

    /// What a report calls the input.
    pub fn title(&self) -> String {
        let choices = match self.choices {
            Choices::Seeded => "",
            Choices::Extreme => ", first choices highest",
            Choices::Shrunk => ", shrunk",
        };
        format!("{}{choices}", self.recipe)
    }
}

impl Choices {
    /// The choices to force before the seed takes over. Each is cut down to the highest possible.
    pub fn script(self) -> &'static [u128] {
        if self == Choices::Extreme { &[u128::MAX; 3] } else { &[] }
    }
}
