//! Decides whether the impl of a trait stays. No code names an impl, so we go by its header.
//!
//! In `impl Sum<Fast> for List<Item>`, `List` is the *self type*, and `Fast` and `Item` are the
//! *parameters*. A trait is *own* if the program defines it, and else it is std's or the judge's.
//!
//! An impl goes if its own trait or its self type does. Otherwise the first row that fits keeps it:
//!
//! | When | Rule |
//! |---|---|
//! | Code for another platform names its trait or its self type. | `ImplForOtherPlatform` |
//! | Its types are in use, and it can matter without running, as `Eq` does. | `ImplMayApply` |
//! | Code that never runs may need it in order to compile. | `ImplForUncheckedCode` |
//!
//! An impl whose functions do run needs none of these: it stays as their `Owner`.

use crate::bundler::prune::marks::Marks;
use crate::bundler::prune::rule::Rule;
use crate::bundler::prune::units::Coverage::{OtherPlatform, Unchecked};
use crate::bundler::prune::units::Unit;

/// The traits that std hardly ever asks for without calling them, as it does for `Eq`. Each may
/// also end in `Assign`.
#[rustfmt::skip]
const TRAITS_THAT_RUN_IF_USED: &[&str] = &[
    "Add", "Sub", "Mul", "Div", "Rem", "Neg", "Not", "Shl", "Shr", "BitAnd", "BitOr", "BitXor",
    "Sum", "Product", "From", "TryFrom", "FromStr", "FromIterator", "Extend", "Default",
    "Binary", "Octal", "LowerHex", "UpperHex", "LowerExp", "UpperExp",
];

/// The rule that keeps the impl `unit`, if one does. One without a trait stays only as an `Owner`.
pub fn rule_for(marks: &Marks, unit: &Unit) -> Option<Rule> {
    let header = &unit.header;
    let trait_name = header.trait_name.as_deref()?;
    if !marks.stays(&header.self_type) || !marks.stays(&header.own_trait) {
        None
    } else if is_for_other_platform(marks, unit) {
        Some(Rule::ImplForOtherPlatform)
    } else if can_apply(marks, unit) && !runs_if_used(marks, unit) {
        Some(Rule::ImplMayApply)
    } else if is_for_unchecked_code(marks, unit, trait_name) {
        Some(Rule::ImplForUncheckedCode)
    } else {
        None
    }
}

/// An impl has no name. It is restored if the check has missed two words of its header, as
/// in "the trait `Add` is not implemented for `Point`".
pub fn restored_impl(marks: &Marks, unit: &Unit) -> Option<Rule> {
    let header = &unit.header;
    header.trait_name.as_ref()?;
    let is_restored = |word: &&String| {
        let mut restored = marks.units.restored.iter();
        restored
            .any(|&(scope, name)| name == *word && marks.units.crates.can_see(scope, unit.module))
    };
    let is_missed = header.words.iter().filter(is_restored).count() > 1;
    (is_missed && marks.stays(&header.self_type) && marks.stays(&header.own_trait))
        .then_some(Rule::Restored)
}

fn is_for_other_platform(marks: &Marks, unit: &Unit) -> bool {
    let header = &unit.header;
    let is_named_there = marks.worst_user(&header.own_trait) == OtherPlatform
        || marks.worst_user(&header.self_type) == OtherPlatform;
    is_named_there && (!header.own_trait.is_empty() || parameters_stay(marks, unit))
}

/// Whether code that never runs may need the impl of the trait with this name.
fn is_for_unchecked_code(marks: &Marks, unit: &Unit, trait_name: &str) -> bool {
    let header = &unit.header;
    if !header.own_trait.is_empty() {
        return are_types_in_use(marks, unit) && marks.worst_user(&header.own_trait) >= Unchecked;
    }

    let is_called = |member: &Unit| member.is_function() && marks.has_caller(member, Unchecked);
    let mut members = marks.units.members(unit);
    if runs_if_used(marks, unit) {
        let is_trait_named = marks.is_in_related_crate(trait_name, unit.module);
        return can_apply(marks, unit) && (is_trait_named || members.any(is_called));
    }
    // A call of one of its methods may leave rustc to infer the parameters from this very impl.
    !header.self_type.is_empty() && members.any(|member| takes_self(member) && is_called(member))
}

/// Whether the program has values of all the types that the impl is about.
fn can_apply(marks: &Marks, unit: &Unit) -> bool {
    are_types_in_use(marks, unit) && parameters_stay(marks, unit)
}

fn parameters_stay(marks: &Marks, unit: &Unit) -> bool {
    unit.header.parameters.iter().all(|parameter| marks.stays(parameter))
}

/// Whether each name in an impl's header, such as `i8`, is in kept code or in a running
/// function's type arguments. That is a guess, so it needs the check behind it.
fn are_types_in_use(marks: &Marks, unit: &Unit) -> bool {
    let units = marks.units;
    let Some(live) = units.live.filter(|_| !unit.is_conditional) else { return true };
    let header = &unit.header;
    // Code that cannot see the trait cannot use the impl.
    let trait_module = units
        .named_by(&header.own_trait)
        .next()
        .map_or(unit.module, |own_trait| units.all[own_trait].module);
    header.words.iter().all(|word| {
        header.trait_name.as_ref() == Some(word)
            || live.has_word(word)
            || marks.is_in_dependent_crate(word, trait_module)
    })
}

/// Whether using an impl means running one of its functions, so that the IR tells if it is used.
fn runs_if_used(marks: &Marks, unit: &Unit) -> bool {
    let units = marks.units;
    let header = &unit.header;
    if header.own_trait.is_empty() {
        let name = header.trait_name.as_deref().unwrap_or_default().trim_end_matches("Assign");
        return units.live.is_some() && TRAITS_THAT_RUN_IF_USED.contains(&name);
    }
    let has_only_functions = !unit.members.is_empty() && units.members(unit).all(Unit::is_function);
    let trait_runs = units
        .named_by(&header.own_trait)
        .any(|own_trait| units.running_traits.contains(&own_trait));
    has_only_functions && trait_runs && !unit.is_conditional
}

fn takes_self(member: &Unit) -> bool {
    member.signature().iter().any(|node| node.is("(") && node.holds(&["self"]))
}
