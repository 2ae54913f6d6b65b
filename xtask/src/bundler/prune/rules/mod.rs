//! Decides which [`Rule`] keeps a *unit*: an item, or a member of an impl or a trait. These
//! functions change nothing. They only ask the [`Marks`] what is kept and used so far.
//!
//! ```text
//! impl Shape for Square {     the *owner* of `area`. Its *self type* is `Square`.
//!     fn area(&self) {}       a *member*
//! }
//! ```
//!
//! Much depends on the [`Coverage`] of the code that uses a name. `Checked` code runs in cargo's
//! build, whose IR shows all that it calls. `Unchecked` code stays without running, and
//! `OtherPlatform` code may run only on the judge. That is from best to worst, and worse is greater.
//!
//! The rules for whole `impls` and for `macro_calls` have their own files.

mod impls;
mod macro_calls;

pub use impls::restored_impl;
pub use macro_calls::shorter_calls;

use super::headers::Header;
use super::marks::Marks;
use super::rule::Rule;
use super::units::Coverage::{self, Checked, OtherPlatform, Unchecked};
use super::units::{Unit, UnitId};
use crate::bundler::syntax::imports::leaves;
use crate::bundler::syntax::items::ItemKind;
use crate::bundler::syntax::shapes::follows;
use crate::bundler::syntax::tree::Node;

/// The attributes that make an item matter though nothing names it.
const LINKER_ATTRIBUTES: &[&str] =
    &["no_mangle", "export_name", "link_section", "used", "global_allocator"];

/// The rule that keeps `unit` from the start, if one does.
pub fn at_start(marks: &Marks, unit: &Unit) -> Option<Rule> {
    if marks.units.crates.is_solution(unit.module) {
        Some(Rule::Solution)
    } else if unit.is_live {
        Some(Rule::Runs)
    } else {
        (has_linker_attribute(unit.own_nodes()) && !unit.is_conditional).then_some(Rule::Linker)
    }
}

/// The rule that keeps `unit`, given all that is kept so far. `Named`, `Owner` and `TraitInScope`
/// are not among them: `mark` applies those as it reads the code.
pub fn by_now(marks: &Marks, unit: &Unit) -> Option<Rule> {
    if unit.made_by.is_some_and(|call| marks.is_kept(call)) {
        return Some(Rule::Product);
    }
    if let Some(expansion) = &unit.expansion {
        return macro_calls::is_needed_whole(marks, expansion).then_some(Rule::WholeCall);
    }
    let crate_stays = || marks.is_module_kept(marks.units.crates.root_of(unit.module));
    if unit.is_conditional && crate_stays() && has_linker_attribute(unit.own_nodes()) {
        return Some(Rule::Linker);
    }
    if let Some(owner) = unit.owner {
        return for_member(marks, unit, owner);
    }

    let is_opaque_and_needed = match unit.item.kind {
        ItemKind::Impl => return impls::rule_for(marks, unit),
        ItemKind::Use => return has_kept_import(marks, unit).then_some(Rule::Named),
        ItemKind::MacroCall | ItemKind::ExternBlock => crate_stays(),
        ItemKind::ExternCrate => marks.is_module_kept(unit.module),
        ItemKind::Value => unit.item.name() == "_" && marks.is_module_kept(unit.module),
        _ => false,
    };
    is_opaque_and_needed.then_some(Rule::Opaque)
}

/// The rule that keeps a `member` of an impl or a trait, if one does.
fn for_member(marks: &Marks, member: &Unit, owner_id: UnitId) -> Option<Rule> {
    let owner = &marks.units.all[owner_id];
    if owner.header.trait_name.is_some() {
        return (marks.is_kept(owner_id) && is_required(marks, member, &owner.header))
            .then_some(Rule::Required);
    }
    let type_or_trait_stays = match owner.item.kind {
        ItemKind::Impl => marks.stays(&owner.header.self_type),
        _ => marks.is_kept(owner_id),
    };
    if !type_or_trait_stays {
        return None;
    }
    if !matches!(member.item.kind, ItemKind::Function | ItemKind::Value) {
        return Some(Rule::Opaque);
    }

    // On another platform, checked code may get a value of this type, and call its method.
    let threshold = match marks.worst_user(&owner.header.self_type) {
        OtherPlatform => Checked,
        _ => coverage_that_keeps(member),
    };
    marks.has_caller(member, threshold).then_some(Rule::MaybeCalled)
}

/// A use of the name of `member` keeps it if the using code has this coverage or worse. The IR shows
/// which functions checked code calls here, but not which constants it uses, or what it calls
/// on another platform.
pub fn coverage_that_keeps(member: &Unit) -> Coverage {
    if member.is_conditional || member.item.is_constant() || !member.is_function() {
        Checked
    } else {
        Unchecked
    }
}

/// Whether a kept impl with this `header` needs its `member`.
fn is_required(marks: &Marks, member: &Unit, header: &Header) -> bool {
    let mut declarations = declarations_of(marks, member, header).peekable();
    // We do not know which members a foreign trait requires.
    declarations.peek().is_none() || declarations.any(|declared| marks.is_kept(declared))
}

/// The members of the program's own traits that `member` of an impl with this `header` implements.
pub fn declarations_of<'m>(
    marks: &'m Marks,
    member: &'m Unit,
    header: &'m Header,
) -> impl Iterator<Item = UnitId> + 'm {
    let units = marks.units;
    let all = units.named_by(&header.own_trait).flat_map(|own_trait| &units.all[own_trait].members);
    all.copied().filter(|&declared| units.all[declared].item.name() == member.item.name())
}

/// Whether a `use` that a macro has made imports something that stays.
fn has_kept_import(marks: &Marks, unit: &Unit) -> bool {
    leaves(unit.item.use_tree()).iter().any(|leaf| marks.is_import_kept(leaf.id))
}

/// Whether one of the [`LINKER_ATTRIBUTES`] stands anywhere in `nodes`, under a `cfg_attr` too.
fn has_linker_attribute(nodes: &[Node]) -> bool {
    let is_macro_rules = nodes.iter().any(|node| node.is("macro_rules"));
    nodes.iter().enumerate().any(|(at, node)| {
        let is_attribute = node.is("[") && follows(nodes, at, &["#"]);
        is_attribute && node.holds(LINKER_ATTRIBUTES)
            || !is_macro_rules && has_linker_attribute(&node.inner)
    })
}
