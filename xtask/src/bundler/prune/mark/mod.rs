//! Marks the units that stay in a bundle. A unit is an item, or a member of an impl or a trait.
//!
//! Two steps alternate until neither adds anything. We `read` the code of each unit that stays, and
//! note the names that it uses. Then we ask the `rules` about every other unit, given those names.

mod read;

use super::marks::Marks;
use super::rule::Rule;
use super::rules;
use super::units::Coverage::{OtherPlatform, Unchecked};
use super::units::{Unit, UnitId, Units};
use crate::bundler::names::Names;
use read::Reader;

/// Marks all that stays.
pub fn mark<'m, 'a>(units: &'m Units<'a>, names: &'m Names<'a>) -> Marks<'m, 'a> {
    let mut reader = Reader::new(units, names);
    for (id, unit) in UnitId::enumerate(&units.all) {
        if let Some(rule) = rules::at_start(&reader.marks, unit) {
            reader.keep(id, rule, None);
        }
    }
    for &(module, name) in &units.restored {
        reader.restore(name, module);
    }
    apply_rules(&mut reader);

    for call in rules::shorter_calls(&reader.marks) {
        reader.keep(call, Rule::ShorterCall, None);
    }
    apply_rules(&mut reader);
    reader.marks
}

/// Goes over all units again and again, until a round adds nothing.
fn apply_rules(reader: &mut Reader) {
    loop {
        reader.read_all();
        let progress = reader.progress();
        let Marks { imports, reasons, .. } = &mut reader.marks;
        for id in imports.update(&|id| reasons[id].is_some()) {
            reader.keep(id, Rule::Named, None);
        }
        for (id, unit) in UnitId::enumerate(&reader.marks.units.all) {
            let marks = &reader.marks;
            if marks.is_kept(id) {
                note_unnamed_users(reader, id, unit);
            } else if let Some(rule) =
                rules::by_now(marks, unit).or_else(|| rules::restored_impl(marks, unit))
            {
                reader.keep(id, rule, None);
            }
            reader.read_all();
        }
        if reader.progress() == progress {
            return;
        }
    }
}

/// No path leads to a member or an impl. So for a kept one, this notes which code may use it.
fn note_unnamed_users(reader: &mut Reader, id: UnitId, unit: &Unit) {
    if let Some(owner) = unit.owner.filter(|_| unit.expansion.is_none())
        && let Some(coverage) = reader.marks.worst_caller(unit)
    {
        reader.note_user(id, coverage);
        reader.note_user(owner, coverage);
    }

    // Code that names an impl's trait or its type may use the impl.
    let trait_coverage = reader.marks.worst_user(&unit.header.own_trait);
    let type_coverage = reader.marks.worst_user(&unit.header.self_type);
    if trait_coverage >= Unchecked || type_coverage == OtherPlatform {
        reader.note_user(id, Unchecked);
    }
}
