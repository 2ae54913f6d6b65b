//! Spreads liveness from the solution through the libraries.

use super::mentions::{ALL_FORMS, Form, Mention};
use super::units::{Graph, Keeper, Unit};
use crate::bundler::model::compiler::Unused;
use crate::bundler::model::names::{Import, ModuleId, Names, Target};
use crate::bundler::syntax::tree::NodeId;
use std::collections::{BTreeSet, HashMap};

#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Eq, Ord)]
pub enum Need {
    #[default]
    None,
    /// By code that rustc checked, so rustc knows better whether it is used.
    Seen,
    /// By code that rustc skipped or took for dead, so the name alone decides.
    Unseen,
}

/// Works out how much each unit is needed. `pinned` names count as mentioned.
pub fn mark<'a>(
    graph: &'a Graph,
    names: &'a Names,
    unused: &'a Unused,
    pinned: &'a BTreeSet<String>,
) -> Marker<'a> {
    let mut marker = Marker {
        graph,
        names,
        unused,
        mentioned: HashMap::new(),
        needs: HashMap::new(),
        trusts_rustc: true,
    };
    // Under a `cfg`, a whole module can take another's place.
    marker.trusts_rustc = !marker.imports().any(|(_, import)| {
        let is_module = import.targets.iter().any(|target| matches!(target, Target::Module(_)));
        is_module && graph.conditional_imports.contains(&import.leaf.id)
    });
    for name in pinned {
        marker.mentioned.extend(ALL_FORMS.map(|form| ((&**name, form), Need::Unseen)));
    }
    marker.spread();

    marker
}

pub struct Marker<'a> {
    pub graph: &'a Graph<'a>,
    pub names: &'a Names<'a>,
    pub unused: &'a Unused,
    mentioned: HashMap<(&'a str, Form), Need>,
    needs: HashMap<NodeId, Need>,
    trusts_rustc: bool,
}

impl<'a> Marker<'a> {
    fn spread(&mut self) {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for unit in &self.graph.units {
                let need = self.judge(unit);
                if need > self.need(unit.id) {
                    self.needs.insert(unit.id, need);
                    self.mention_all_of(unit, need);
                    changed = true;
                }
            }
            for (_, import) in self.imports() {
                changed |= self.pass_through(import);
            }
        }
    }

    fn judge(&self, unit: &Unit) -> Need {
        let owner = unit.owner.map(|owner| self.need(self.graph.units[owner].id));
        let all_of = |types: &Vec<NodeId>| {
            let needs = types.iter().map(|&id| self.need(id));
            if needs.clone().any(|need| need == Need::None) {
                Need::None
            } else {
                needs.max().unwrap_or(Need::Seen)
            }
        };
        match &unit.keeper {
            _ if owner == Some(Need::None) => Need::None,
            _ if self.graph.implemented.contains(&unit.id) => Need::Unseen,
            Keeper::Always => owner.unwrap_or(Need::Seen),
            Keeper::Products(made) => {
                made.iter().map(|&id| self.need(id)).max().unwrap_or_default()
            }
            Keeper::Header(types) | Keeper::Members(types) => all_of(types),
            Keeper::Declaration(id) if self.need(*id) == Need::None => Need::None,
            Keeper::Declaration(id) => self.need(*id).max(owner.unwrap_or_default()),
            Keeper::Names(names) => {
                // A trait is not what a method's name means while no live type has it.
                let counts = |key: &&(&str, Form)| {
                    key.1 != Form::Member || owner.is_some() || self.has_live_implementor(unit.id)
                };
                let need = names
                    .iter()
                    .filter(|&&key| self.mention(key) > Need::None)
                    .filter(counts)
                    .map(|&key| self.mention(key))
                    .max();
                // Unseen code may choose this type for a call that rustc saw on another.
                let is_doubted =
                    || owner == Some(Need::Unseen) || !self.trusts_rustc || self.has_twin(unit);
                match need.unwrap_or_default() {
                    Need::Seen if self.is_dead(unit) && is_doubted() => Need::Unseen,
                    Need::Seen if self.is_dead(unit) => Need::None,
                    need => need,
                }
            }
        }
    }

    /// Whether another impl of the same type has a member of the same name, as
    /// `impl A<1>` and `impl A<2>` can. A `cfg` may decide between them.
    fn has_twin(&self, member: &Unit) -> bool {
        let types = |unit: &Unit| unit.owner.map(|owner| &self.graph.units[owner].keeper);
        let is_twin = |other: &Unit| other.keeper == member.keeper && types(other) == types(member);
        member.owner.is_some()
            && self.graph.units.iter().any(|other| other.id != member.id && is_twin(other))
    }

    fn has_live_implementor(&self, of: NodeId) -> bool {
        self.graph.units.iter().any(|unit| {
            let Keeper::Header(types) = &unit.keeper else { return false };
            types.contains(&of) && types.iter().all(|&id| id == of || self.need(id) > Need::None)
        })
    }

    fn mention_all_of(&mut self, unit: &'a Unit, need: Need) {
        let owner = unit.owner.map(|owner| &self.graph.units[owner]);
        // rustc takes the impls of a dead type or trait for dead, without saying so.
        let is_implied_dead = |unit: &Unit| match &unit.keeper {
            Keeper::Header(types) => types.iter().any(|id| self.unused.contains(id)),
            Keeper::Declaration(id) => self.unused.contains(id),
            _ => false,
        };
        let is_unseen = unit.is_conditional
            || self.is_dead(unit)
            || is_implied_dead(unit)
            || owner.is_some_and(is_implied_dead);
        let body_need = if is_unseen { Need::Unseen } else { Need::Seen };
        // An impl passes no doubt on: its need may come from just one of its types.
        let is_named = matches!(unit.keeper, Keeper::Names(_));
        if !matches!(unit.keeper, Keeper::Members(_)) {
            self.mention_each(
                &unit.signature,
                if is_named { need.max(body_need) } else { body_need },
            );
        }
        self.mention_each(&unit.body, body_need);
        if let Some(owner) = owner {
            self.mention_each(&owner.signature, body_need);
        }
    }

    fn mention_each(&mut self, mentions: &[Mention<'a>], need: Need) {
        for mention in mentions {
            self.raise(
                (mention.name, mention.form),
                if mention.is_unseen { Need::Unseen } else { need },
            );
        }
    }

    /// A mention of what an import binds is one of what it imports.
    fn pass_through(&mut self, import: &'a Import) -> bool {
        let (Some(binding), Some(original)) = (&import.leaf.binding, import.leaf.path.last())
        else {
            return false;
        };
        let is_conditional = self.graph.conditional_imports.contains(&import.leaf.id);
        let mut changed = false;
        for form in ALL_FORMS {
            let need = self.mention((binding, form));
            changed |= self.raise(
                (original, form),
                if is_conditional && need > Need::None { Need::Unseen } else { need },
            );
        }
        changed
    }

    fn raise(&mut self, key: (&'a str, Form), need: Need) -> bool {
        let is_higher = need > self.mention(key);
        if is_higher {
            self.mentioned.insert(key, need);
        }
        is_higher
    }

    pub fn mention(&self, key: (&str, Form)) -> Need {
        self.mentioned.get(&key).copied().unwrap_or_default()
    }

    pub fn need(&self, id: NodeId) -> Need {
        self.needs.get(&id).copied().unwrap_or_default()
    }

    fn is_dead(&self, unit: &Unit) -> bool {
        self.unused.contains(&unit.id)
    }

    pub fn is_kept(&self, unit: &Unit) -> bool {
        let is_member =
            |other: &&Unit| other.owner.is_some_and(|owner| self.graph.units[owner].id == unit.id);
        let has_member =
            || self.graph.units.iter().filter(is_member).any(|member| self.is_kept(member));
        self.need(unit.id) > Need::None
            && (!matches!(unit.keeper, Keeper::Members(_)) || has_member())
    }

    pub fn imports(&self) -> impl Iterator<Item = (ModuleId, &'a Import)> + use<'a> {
        let modules = self.names.modules.iter().enumerate();
        modules.flat_map(|(id, module)| module.imports.iter().map(move |import| (id, import)))
    }
}
