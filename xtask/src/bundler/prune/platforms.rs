//! Tells the code that may run differently on the judge's platform than in cargo's build here.
//!
//! The check cannot see such code, so pruning must be cautious with it. There are two kinds:
//!
//! ```text
//! #[cfg(windows)] f();              // A `cfg` that was not built both ways.
//!
//! const WIDE: bool = usize::BITS == 64;
//! if WIDE { f() } else { g() }      // Rustc emits no IR for the side that is not taken.
//! ```
//!
//! Macros and constants pass that on: one that uses such a macro or constant is another.

use crate::bundler::names::macros::{Calls, Macros};
use crate::bundler::syntax::items::{Item, ItemKind, items};
use crate::bundler::syntax::shapes::{arguments_of, follows, precedes};
use crate::bundler::syntax::tree::Node;
use crate::graph::reachable;
use std::collections::{BTreeSet, HashMap};

/// The names in a program that depend on the platform. All are known by name alone.
pub struct Platforms {
    /// The `cfg`s that were built both ways. Every other depends on the platform.
    varied_cfgs: Vec<String>,
    macros: BTreeSet<String>,
    /// Constants and `const fn`s.
    constants: BTreeSet<String>,
    /// Those of the constants that are a `bool`, so that an `if` may test them.
    switches: BTreeSet<String>,
}

/// A constant or a `const fn`.
struct Constant<'a> {
    item: Item<'a>,
    /// A module or an impl around it is only for some platforms.
    is_in_platform_code: bool,
}

impl Platforms {
    /// Finds those names in `program`.
    pub fn of(program: &Node, macros: &Macros, varied_cfgs: &[String]) -> Self {
        let mut platforms = Platforms {
            varied_cfgs: varied_cfgs.into(),
            macros: BTreeSet::new(),
            constants: BTreeSet::new(),
            switches: BTreeSet::new(),
        };
        let constants = platforms.constants_in(program);

        // A constant may call a macro, and a macro may test a constant. So repeat until neither
        // set grows.
        loop {
            let known = platforms.macros.len() + platforms.constants.len();
            platforms.add_macros(macros);
            platforms.add_constants(&constants);
            if platforms.macros.len() + platforms.constants.len() == known {
                return platforms;
            }
        }
    }

    /// Whether the `predicate` of a `cfg` tests something that was not built both ways.
    pub fn is_tested_by(&self, predicate: &[Node]) -> bool {
        let is_unvaried = |name: &str| {
            !["all", "any", "not"].contains(&name)
                && !self.varied_cfgs.iter().any(|cfg| cfg == name)
        };
        predicate
            .iter()
            .any(|node| node.name().is_some_and(is_unvaried) || self.is_tested_by(&node.inner))
    }

    /// Whether the platform can change what `nodes` mean, or which of them can run.
    pub fn affects(&self, nodes: &[Node]) -> bool {
        nodes.iter().enumerate().any(|(at, node)| {
            let tests_platform = is_predicate(nodes, at) && self.is_tested_by(&node.inner);
            let calls_macro =
                arguments_of(nodes, at).is_some_and(|name| self.macros.contains(name));
            let branches_on_constant = self.switches.contains(&node.text)
                || self.changes_value(constant_condition(&nodes[at..]));
            tests_platform || calls_macro || branches_on_constant || self.affects(&node.inner)
        })
    }

    /// Whether the platform can change the value of a constant expression.
    fn changes_value(&self, nodes: &[Node]) -> bool {
        nodes.iter().enumerate().any(|(at, node)| {
            node.is_any(&["option_env", "size_of", "align_of"])
                || node.is_any(&["usize", "isize"]) && precedes(nodes, at, &["::"])
                || self.constants.contains(&node.text)
                || self.changes_value(&node.inner)
        })
    }

    fn add_macros(&mut self, macros: &Macros) {
        let mut direct = macros.whose(|rules| self.affects(&rules.inner));
        direct.push("cfg_select");
        self.macros = macros.with_callers(&direct, Calls::All);
    }

    fn add_constants(&mut self, constants: &[Constant]) {
        let mut direct = Vec::new();
        let mut users_by_word: HashMap<&str, Vec<&str>> = HashMap::new();
        for Constant { item, is_in_platform_code } in constants {
            if *is_in_platform_code || self.affects(item.nodes) || self.changes_value(item.rest) {
                direct.push(item.name());
            }
            for node in item.rest {
                node.visit(&mut |word| {
                    users_by_word.entry(&word.text).or_default().push(item.name())
                });
            }
        }

        let all = reachable(direct, |name| users_by_word.get(name).cloned().unwrap_or_default());
        for Constant { item, .. } in
            constants.iter().filter(|constant| all.contains(constant.item.name()))
        {
            self.constants.insert(item.name().into());
            // The tokens are `const NAME : bool`.
            if item.kind == ItemKind::Value && precedes(item.rest, 2, &["bool"]) {
                self.switches.insert(item.name().into());
            }
        }
    }

    /// The constants in `group`, at any depth.
    fn constants_in<'a>(&self, group: &'a Node) -> Vec<Constant<'a>> {
        let mut constants = Vec::new();
        for item in items(&group.inner) {
            let mut inside = item.body().map(|body| self.constants_in(body)).unwrap_or_default();
            if item.conditions().any(|predicate| self.is_tested_by(predicate)) {
                for constant in &mut inside {
                    constant.is_in_platform_code = true;
                }
            }
            constants.extend(inside);
            if item.is_constant() {
                constants.push(Constant { item, is_in_platform_code: false });
            }
        }
        constants
    }
}

/// Whether `nodes[at]` holds a condition that matters. A conditional `inline` or `allow` does not.
fn is_predicate(nodes: &[Node], at: usize) -> bool {
    let is_conditional_derive = follows(nodes, at, &["cfg_attr"]) && nodes[at].holds(&["derive"]);
    follows(nodes, at, &["cfg"]) || arguments_of(nodes, at) == Some("cfg") || is_conditional_derive
}

/// The path in `match PATH {`, or the block in `const {}`, if `nodes` start with one of those.
fn constant_condition(nodes: &[Node]) -> &[Node] {
    match nodes {
        [keyword, block, ..] if keyword.is("const") && block.is("{") => &block.inner,
        [keyword, rest @ ..] if keyword.is("match") => {
            let len = rest.iter().take_while(|node| node.name().is_some() || node.is("::")).count();
            if rest.get(len).is_some_and(|next| next.is("{")) { &rest[..len] } else { &[] }
        }
        _ => &[],
    }
}
