//! Lists what can go: dead units, and the imports and modules that they leave empty.

use super::mark::{Marker, Need};
use super::mentions::Form;
use super::units::Unit;
use crate::bundler::model::names::{Import, ModuleId, Target, Visibility};
use crate::bundler::syntax::items::ItemKind;
use crate::bundler::syntax::tree::NodeId;
use std::collections::HashSet;

pub fn doomed(marker: &Marker) -> HashSet<NodeId> {
    let Marker { graph, names, .. } = marker;
    let live_modules = live_modules(marker);
    let units = graph.units.iter().filter(|unit| !marker.is_kept(unit)).map(|unit| unit.id);
    let modules =
        (0..live_modules.len()).filter(|&m| !live_modules[m]).map(|m| names.modules[m].body.id);
    let imports = marker
        .imports()
        .filter(|&(module, import)| !keeps_import(marker, module, import, &live_modules));
    units.chain(modules).chain(imports.map(|(_, import)| import.leaf.id)).collect()
}

fn live_modules(marker: &Marker) -> Vec<bool> {
    let mut live = Vec::from_iter(marker.graph.is_library.iter().map(|is_library| !is_library));
    let mut found = Vec::from_iter(
        marker.graph.units.iter().filter(|unit| marker.is_kept(unit)).map(|unit| unit.module),
    );
    found
        .extend((0..live.len()).filter(|&m| {
            marker.mention((marker.names.modules[m].name, Form::Import)) > Need::None
        }));
    loop {
        found
            .iter()
            .flat_map(|&inner| marker.names.ancestors(inner))
            .for_each(|module| live[module] = true);
        let is_reexport = |&(module, import): &(ModuleId, &Import)| {
            !live[module]
                && import.visibility != Visibility::Private
                && keeps_import(marker, module, import, &live)
        };
        found = marker.imports().filter(is_reexport).map(|(module, _)| module).collect();
        if found.is_empty() {
            return live;
        }
    }
}

fn keeps_import(marker: &Marker, module: ModuleId, import: &Import, live_modules: &[bool]) -> bool {
    let is_gone = |target: &Target| match *target {
        Target::Module(module) => !live_modules[module],
        Target::Item(id, _) => marker.need(id) == Need::None,
        Target::Foreign => false,
    };
    if !import.targets.is_empty() && import.targets.iter().all(is_gone) {
        return false;
    }
    let is_unused = marker.graph.is_library[module] && marker.unused.contains(&import.leaf.id);
    !is_unused || unseen_code_may_use(marker, module, import)
}

fn unseen_code_may_use(marker: &Marker, module: ModuleId, import: &Import) -> bool {
    let binding = import.leaf.binding.as_deref();
    let is_named = binding.is_some_and(|name| marker.mention((name, Form::Word)) == Need::Unseen);
    // A glob or a trait is used without being named.
    let is_capitalised =
        import.leaf.path.last().is_some_and(|name| name.starts_with(char::is_uppercase));
    let may_be_trait = |target: &Target| {
        matches!(target, Target::Item(_, ItemKind::Trait))
            || *target == Target::Foreign && is_capitalised
    };
    let is_silent =
        binding.is_none() || import.targets.is_empty() || import.targets.iter().any(may_be_trait);

    let can_see = |user: ModuleId| {
        import.visibility != Visibility::Private
            || marker.names.ancestors(user).any(|m| m == module)
    };
    let is_doubtful = |unit: &Unit| {
        unit.is_conditional || unit.signature.iter().chain(&unit.body).any(|m| m.is_unseen)
    };
    let has_doubtful_user =
        marker.graph.units.iter().any(|unit| {
            can_see(unit.module) && marker.need(unit.id) > Need::None && is_doubtful(unit)
        });
    let is_passed_on = |(user, other): (ModuleId, &Import)| {
        let goes_through =
            binding.is_none_or(|name| other.leaf.path.iter().any(|segment| segment == name));
        can_see(user) && goes_through && marker.graph.conditional_imports.contains(&other.leaf.id)
    };
    (is_named || is_silent) && has_doubtful_user || marker.imports().any(is_passed_on)
}
