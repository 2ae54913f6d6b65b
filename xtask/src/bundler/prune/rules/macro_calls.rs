//! Decides whether a macro call stays as it is written, or gives way to some of its *products*:
//! the items that it makes. If only `A` is needed, `unit!(A, B);` becomes `struct A;`.

use crate::bundler::prune::marks::Marks;
use crate::bundler::prune::units::{Expansion, Unit, UnitId};
use crate::bundler::syntax::items::ItemKind;
use crate::bundler::syntax::shapes::count_tokens;

/// Whether the rule `WholeCall` keeps the macro call that has this `expansion`.
pub fn is_needed_whole(marks: &Marks, expansion: &Expansion) -> bool {
    let Expansion { call, units, modules } = expansion;
    let kept_units = units.iter().filter(|&&unit| marks.is_kept(unit)).count();
    let kept = kept_units + modules.iter().filter(|&&module| marks.is_module_kept(module)).count();
    if kept == 0 {
        return false;
    }
    let is_conditional = units.iter().any(|&unit| marks.units.all[unit].is_conditional);
    let can_be_checked = marks.units.live.is_some() && call.is_replaceable && !is_conditional;
    let is_all_needed = kept == units.len() + modules.len() && !call.has_docs_or_tests;
    is_all_needed || !can_be_checked
}

/// The calls that the rule `ShorterCall` keeps. Keeping one keeps the macro's rules too, so they
/// are chosen for a macro as a whole, once all other rules are done.
pub fn shorter_calls(marks: &Marks) -> Vec<UnitId> {
    let units = &marks.units.all;
    let candidates: Vec<Candidate> =
        UnitId::enumerate(units).filter_map(|(id, unit)| Candidate::of(marks, id, unit)).collect();

    let mut calls = Vec::new();
    for definition in units.iter().filter(|unit| unit.item.kind == ItemKind::MacroRules) {
        let own = || candidates.iter().filter(|call| call.macro_name == definition.item.name());
        // The rules may bring other macros with them, so they count twice.
        let cost_of_rules = 2 * count_tokens(definition.item.nodes);
        let cost_of_products: usize = own().map(|call| call.needed_tokens).sum();
        if cost_of_products > cost_of_rules {
            calls.extend(own().map(|call| call.id));
        }
    }
    calls
}

/// A call that is about to give way to its products, and might be shorter than those.
struct Candidate<'a> {
    id: UnitId,
    macro_name: &'a str,
    /// The size of the products that stay.
    needed_tokens: usize,
}

impl<'a> Candidate<'a> {
    fn of(marks: &Marks, id: UnitId, unit: &Unit<'a>) -> Option<Self> {
        let expansion = unit.expansion.as_ref()?;
        if marks.is_kept(id) || expansion.call.has_docs_or_tests {
            return None;
        }
        let size = |product: &UnitId| count_tokens(marks.units.all[*product].own_nodes());
        let needed = expansion.units.iter().filter(|&&product| marks.is_kept(product));
        let needed_tokens: usize = needed.map(size).sum();
        let all_tokens: usize = expansion.units.iter().map(size).sum();

        // The call would bring back its other products, and all that those use. We do not count
        // that cost, so we accept it only where over two thirds of the call are needed anyway.
        let is_mostly_needed = 3 * needed_tokens > 2 * all_tokens;
        is_mostly_needed.then(|| Candidate { id, macro_name: unit.item.name(), needed_tokens })
    }
}
