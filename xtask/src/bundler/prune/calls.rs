//! Decides whether a macro call stays as it is written, or its needed products replace it.

use super::facts::{Fact, Facts};
use super::units::{UnitId, Units};
use crate::bundler::syntax::items::ItemKind;
use crate::bundler::syntax::tree::count_tokens;
use std::collections::{HashMap, HashSet};

/// A call stays if all that it makes is needed. It also stays if anything is, where the
/// check cannot vouch for our expansion.
pub fn add_rules(units: &Units, facts: &mut Facts) {
    let mut products = HashMap::<UnitId, Vec<Fact>>::new();
    let mut unchecked = HashSet::new();
    for (id, unit) in units.all.iter().enumerate() {
        let Some(call) = unit.maker else { continue };
        products.entry(call).or_default().push(Fact::Needed(id));
        if unit.is_conditional
            || units.live.is_none()
            || units.all[call].call.is_some_and(|call| !call.is_replaceable)
        {
            unchecked.insert(call);
        }
    }
    for &(module, call) in &units.made_modules {
        products.entry(call).or_default().push(Fact::Module(module));
    }
    for (call, products) in products {
        for product in &products {
            facts.rule(product.clone(), [Fact::Needed(call)]);
            if unchecked.contains(&call) {
                facts.rule(Fact::Needed(call), [product.clone()]);
            }
        }
        if units.all[call].call.is_some_and(|call| !call.has_waste) {
            facts.rule(Fact::Needed(call), products);
        }
    }
}

/// The calls of each macro whose products would be the longer text. Nearly all that
/// these calls make must be needed, or keeping them could bring in much more.
pub fn shorter_than_their_products(units: &Units, facts: &Facts) -> Vec<UnitId> {
    // For each call, the tokens of its needed products and of all of them.
    let mut sizes = HashMap::<UnitId, (usize, usize)>::new();
    for (id, unit) in units.all.iter().enumerate() {
        if let Some(call) = unit.maker.filter(|&call| !facts.holds(&Fact::Needed(call))) {
            let ((needed, all), size) =
                (sizes.entry(call).or_default(), count_tokens(unit.own_nodes()));
            *all += size;
            *needed += if facts.holds(&Fact::Needed(id)) { size } else { 0 };
        }
    }
    let mut by_macro = HashMap::<&str, Vec<UnitId>>::new();
    for (&call, &(needed, all)) in &sizes {
        if 3 * needed > 2 * all && units.all[call].call.is_some_and(|call| !call.has_waste) {
            by_macro.entry(units.all[call].item.name()).or_default().push(call);
        }
    }
    by_macro.retain(|name, calls| {
        let rules = units.all.iter().filter(|unit| unit.item.kind == ItemKind::MacroRules);
        let rules = rules
            .filter(|unit| unit.item.name() == *name)
            .map(|unit| count_tokens(unit.item.nodes));
        // The rules may bring other macros with them.
        calls.iter().map(|call| sizes[call].0).sum::<usize>() > 2 * rules.sum::<usize>()
    });
    by_macro.into_values().flatten().collect()
}
