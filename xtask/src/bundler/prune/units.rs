//! Splits a program into *units*, the pieces that stay or go one by one.
//! `impl A { fn f() {} fn g() {} }` is three: the impl, and a member for each function.

use super::crates::Crates;
use super::cut::id_of;
use super::expansions::Call;
use super::headers::{Header, Headers};
use super::platforms::Platforms;
use super::restore::Missed;
use crate::bundler::index::index_type;
use crate::bundler::model::Live;
use crate::bundler::names::{ModuleId, Names};
use crate::bundler::syntax::items::{Item, ItemKind, items};
use crate::bundler::syntax::tree::{Node, NodeId};
use std::collections::{HashMap, HashSet};

index_type! {
    /// An index into [`Units::all`].
    UnitId
}

/// How much the check sees of a piece of code. The variants go from best to worst, so `max` gives
/// the worse of two. The worse it is, the more that code keeps.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Coverage {
    /// Cargo's build compiled this code to IR, so we know which functions it calls.
    Checked,
    /// It stays although it never runs. To compile, it needs all that its names could mean.
    Unchecked,
    /// The IR does not show it, but it may run on the judge, and call generic code with other
    /// types there.
    OtherPlatform,
}

/// An item, or a member of an impl or a trait. Modules and imports are no units.
pub struct Unit<'a> {
    /// The token that stands for it when it is cut.
    pub token: NodeId,
    pub item: Item<'a>,
    pub module: ModuleId,
    /// The impl or trait that it is a member of.
    pub owner: Option<UnitId>,
    pub members: Vec<UnitId>,
    /// Its header, if it is an impl.
    pub header: Header,
    /// The macro call that makes it.
    pub made_by: Option<UnitId>,
    /// What it makes, if it is a macro call that we could expand.
    pub expansion: Option<Expansion<'a>>,
    /// The IR may not show all that it needs, since it depends on the platform.
    pub is_conditional: bool,
    /// Cargo's build can run it, or a function inside it.
    pub is_live: bool,
    pub coverage: Coverage,
}

/// The items that a macro call makes, which we call its *products*.
pub struct Expansion<'a> {
    pub call: &'a Call,
    pub units: Vec<UnitId>,
    pub modules: Vec<ModuleId>,
}

impl<'a> Unit<'a> {
    /// Its tokens, without those of its members.
    pub fn own_nodes(&self) -> &'a [Node] {
        let has_members = matches!(self.item.kind, ItemKind::Impl | ItemKind::Trait);
        &self.item.nodes[..self.item.nodes.len() - usize::from(has_members)]
    }

    /// What its users can see of it: all but a function's body.
    pub fn signature(&self) -> &'a [Node] {
        let nodes = self.own_nodes();
        &nodes[..nodes.len() - usize::from(self.is_function())]
    }

    /// Whether it is a function or a method.
    pub fn is_function(&self) -> bool {
        self.item.kind == ItemKind::Function
    }
}

/// All units of a program.
#[derive(Default)]
pub struct Units<'a> {
    pub all: Vec<Unit<'a>>,
    by_token: HashMap<NodeId, UnitId>,
    pub crates: Crates,
    /// The modules that are only for some platforms.
    pub conditional_modules: HashSet<ModuleId>,
    /// The names that are to be put back, each for the code of some module.
    pub restored: Vec<(ModuleId, &'a str)>,
    /// What cargo's build can run. If that is known, the check will verify the cut.
    pub live: Option<&'a Live>,
    /// The program's own traits of which cargo's build can run some method.
    pub running_traits: HashSet<UnitId>,
}

impl<'a> Units<'a> {
    /// Splits the program that `names` are of. `wrapper` is the module that holds its libraries.
    pub fn collect(
        names: &Names<'a>,
        wrapper: &str,
        calls: &'a [Call],
        platforms: &Platforms,
        missed: &'a Missed,
        live: Option<&'a Live>,
    ) -> Units<'a> {
        let items: Vec<Vec<Item>> =
            names.modules.iter().map(|module| items(&module.body.inner)).collect();
        let mut collector = Collector {
            items: &items,
            module_by_body: ModuleId::enumerate(&names.modules)
                .map(|(id, module)| (module.body.id, id))
                .collect(),
            headers: Headers::new(names, &items),
            calls,
            call_by_token: calls.iter().map(|call| (call.id, call)).collect(),
            platforms,
            missed,
            units: Units { crates: Crates::of(names, wrapper), live, ..Units::default() },
        };
        collector.add_module(ModuleId::ROOT);

        let mut units = collector.units;
        let mut running_traits = HashSet::new();
        for owner in units.all.iter().filter(|unit| unit.is_live).filter_map(|unit| unit.owner) {
            running_traits.insert(owner);
            running_traits.extend(units.named_by(&units.all[owner].header.own_trait));
        }
        units.running_traits = running_traits;
        units
    }

    /// The unit that this token stands for.
    pub fn named(&self, token: NodeId) -> Option<UnitId> {
        self.by_token.get(&token).copied()
    }

    /// The units that these tokens stand for.
    pub fn named_by(&self, tokens: &[NodeId]) -> impl Iterator<Item = UnitId> {
        tokens.iter().filter_map(|&token| self.named(token))
    }

    /// The members of an impl or a trait.
    pub fn members(&self, owner: &Unit) -> impl Iterator<Item = &Unit<'a>> {
        owner.members.iter().map(|&member| &self.all[member])
    }
}

/// Fills in [`Units`].
struct Collector<'c, 'a> {
    /// The items of each module.
    items: &'c [Vec<Item<'a>>],
    module_by_body: HashMap<NodeId, ModuleId>,
    headers: Headers<'c, 'a>,
    calls: &'a [Call],
    call_by_token: HashMap<NodeId, &'a Call>,
    platforms: &'c Platforms,
    missed: &'a Missed,
    units: Units<'a>,
}

impl<'a> Collector<'_, 'a> {
    /// Adds the units of `module` and of the modules inside it.
    fn add_module(&mut self, module: ModuleId) {
        for item in &self.items[module] {
            let made_by = self.call_that_made(id_of(item));
            match item.kind {
                ItemKind::Module => self.add_submodule(item, module, made_by),
                // An import goes leaf by leaf. It is a unit only so that it can keep the call
                // that made it.
                ItemKind::Use if made_by.is_none() => {
                    let restoration = self.missed.within(item.nodes);
                    self.units
                        .restored
                        .extend(restoration.names.iter().map(|&name| (module, name)));
                }
                _ => {
                    let owner = self.add_unit(item, module, None);
                    for member in item.members() {
                        let member = self.add_unit(&member, module, Some(owner));
                        self.units.all[owner].members.push(member);
                    }
                }
            }
        }
    }

    /// Adds the module that `item` declares. `made_by` is the macro call that has made it, if any.
    fn add_submodule(&mut self, item: &Item, parent: ModuleId, made_by: Option<UnitId>) {
        let Some(&module) = self.module_by_body.get(&id_of(item)) else { return };
        if self.is_for_some_platforms(item, parent) {
            self.units.conditional_modules.insert(module);
        }
        if let Some(expansion) = made_by.and_then(|call| self.units.all[call].expansion.as_mut()) {
            expansion.modules.push(module);
        }
        self.add_module(module);
    }

    /// Adds `item` as a unit. `owner` is its impl or trait, if it is a member.
    fn add_unit(&mut self, item: &Item<'a>, module: ModuleId, owner: Option<UnitId>) -> UnitId {
        let token = id_of(item);
        let call = self.call_by_token.get(&token);
        let mut unit = Unit {
            token,
            item: item.clone(),
            module,
            owner,
            members: Vec::new(),
            header: Header::default(),
            made_by: self.call_that_made(token),
            expansion: call.map(|call| Expansion { call, units: Vec::new(), modules: Vec::new() }),
            is_conditional: false,
            is_live: false,
            coverage: Coverage::Unchecked,
        };
        if item.kind == ItemKind::Impl {
            unit.header = self.headers.read(item.rest, module);
        }

        let restoration = self.missed.within(unit.own_nodes());
        self.units.restored.extend(restoration.names.iter().map(|&name| (module, name)));
        let outermost = owner.map_or(item, |owner| &self.units.all[owner].item);
        unit.is_conditional = self.is_for_some_platforms(outermost, module)
            || self.platforms.affects(unit.own_nodes())
            || restoration.is_distrusted;
        if let Some(live) = self.units.live {
            unit.is_live = self.is_live(&unit, live);
            unit.coverage = coverage_of(&unit);
        }

        let id = UnitId::next_in(&self.units.all);
        if let Some(expansion) =
            unit.made_by.and_then(|call| self.units.all[call].expansion.as_mut())
        {
            expansion.units.push(id);
        }
        self.units.by_token.insert(token, id);
        self.units.all.push(unit);
        id
    }

    /// Whether `item` or its `module` stands under a `cfg` that depends on the platform.
    fn is_for_some_platforms(&self, item: &Item, module: ModuleId) -> bool {
        self.units.conditional_modules.contains(&module)
            || item.conditions().any(|predicate| self.platforms.is_tested_by(predicate))
    }

    /// Whether cargo's build can run a function in `unit`.
    fn is_live(&self, unit: &Unit, live: &Live) -> bool {
        if unit.item.kind == ItemKind::MacroRules || unit.expansion.is_some() {
            return false;
        }
        let Some(call) = unit.made_by else { return live.is_in(unit.own_nodes(), None, &[]) };
        // All calls of a macro share its lines, so their impls are told apart by their types.
        let types = unit.owner.map_or(&[][..], |owner| &self.units.all[owner].header.words);
        live.is_in(unit.own_nodes(), Some(&self.units.all[call].item.rest[0].place), types)
    }

    /// The macro call that has made this token.
    fn call_that_made(&self, token: NodeId) -> Option<UnitId> {
        let call =
            self.calls.get(self.calls.partition_point(|call| *call.products.end() < token))?;
        if call.products.contains(&token) { self.units.named(call.id) } else { None }
    }
}

/// The coverage of a unit, where we know what cargo's build runs.
fn coverage_of(unit: &Unit) -> Coverage {
    let is_checked = match unit.item.kind {
        ItemKind::Function => unit.item.body().is_none() || unit.is_live,
        // The IR does not show which impls a supertrait or a bound needs.
        ItemKind::Trait | ItemKind::MacroCall => false,
        ItemKind::Alias => unit.owner.is_none(),
        _ => true,
    };
    if unit.is_conditional {
        Coverage::OtherPlatform
    } else if is_checked {
        Coverage::Checked
    } else {
        Coverage::Unchecked
    }
}
