//! The rules that keep a *unit* in a bundle. A unit is an item, or a member of an impl or a trait.
//! Each rule has an example here, and a test of its name in `tests.rs`.
//!
//! Code is `Checked` if it runs in cargo's build, whose IR then shows all that it calls. It is
//! `Unchecked` if it stays without running, and `OtherPlatform` if it may run only on the judge. A
//! later one compares as greater, and keeps more.
//!
//! The functions of this file only ask what has been kept and used so far. `mark` applies them,
//! and reads the code of each unit that they keep.

use super::headers::Header;
use super::mark::Marks;
use super::units::Coverage::{self, Checked, OtherPlatform, Unchecked};
use super::units::{Expansion, Unit, UnitId};
use crate::bundler::syntax::imports::leaves;
use crate::bundler::syntax::items::ItemKind;
use crate::bundler::syntax::shapes::{count_tokens, follows};
use crate::bundler::syntax::tree::{Node, NodeId};

/// The attributes that make an item matter though nothing names it.
const LINKER_ATTRIBUTES: &[&str] =
    &["no_mangle", "export_name", "link_section", "used", "global_allocator"];

/// The traits that std hardly ever asks for without calling them, as it does for `Eq`. Each may
/// also end in `Assign`.
#[rustfmt::skip]
const TRAITS_THAT_RUN_IF_USED: &[&str] = &[
    "Add", "Sub", "Mul", "Div", "Rem", "Neg", "Not", "Shl", "Shr", "BitAnd", "BitOr", "BitXor",
    "Sum", "Product", "From", "TryFrom", "FromStr", "FromIterator", "Extend", "Default",
    "Binary", "Octal", "LowerHex", "UpperHex", "LowerExp", "UpperExp",
];

/// Why a unit stays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    /// It is the binary's own.
    /// ```text
    /// fn main() {}
    /// fn spare() {}                       // stays
    /// mod deps { fn spare() {} }          // goes
    /// ```
    Solution,
    /// Cargo's build can run it.
    /// ```text
    /// fn main() { A.len() }
    /// impl A { fn len(&self) {} }         // stays
    /// impl B { fn len(&self) {} }         // goes
    /// ```
    Runs,
    /// Only the linker uses it. One for another platform stays only if its crate does.
    /// ```text
    /// fn main() {}
    /// #[global_allocator] static HEAP: Bump = Bump;   // stays
    /// static SPARE: Bump = Bump;                      // goes
    /// ```
    Linker,
    /// A path in kept code leads to it. The paths in a macro's rules count where it is called.
    /// ```text
    /// fn main() { a::LIMIT }
    /// mod a { const LIMIT: u8 = 1; }      // stays
    /// mod b { const LIMIT: u8 = 2; }      // goes
    /// ```
    Named,
    /// It is the impl or the trait of a member that stays.
    /// ```text
    /// fn main() { A.len() }
    /// impl A { fn len(&self) {} }         // stays
    /// impl A { fn pop(&self) {} }         // goes
    /// ```
    Owner,
    /// It is a member of a kept type or trait, and code uses its name that the check cannot
    /// follow: unchecked code for a function, and any code for a constant.
    /// ```text
    /// fn never_runs() { x.len() }
    /// impl Kept { fn len(&self) {} }      // stays
    /// impl Kept { fn pop(&self) {} }      // goes
    /// ```
    MaybeCalled,
    /// It is a trait that is in scope where one of its members may be called.
    /// ```text
    /// fn never_runs() { 1.twice() }
    /// trait A { fn twice(self); }                 // stays
    /// mod other { trait B { fn twice(self); } }   // goes
    /// ```
    TraitInScope,
    /// A kept impl and its trait must agree on it. Of std's traits we keep every member.
    /// ```text
    /// trait Shape { fn sides(&self); fn area(&self); }    // `area` goes
    /// impl Shape for A { fn sides(&self) { runs } .. }
    /// impl Shape for B { fn sides(&self) {} .. }          // `sides` stays, if this impl does
    /// ```
    Required,
    /// It is an impl whose trait and types all stay, and that can matter without running.
    /// ```text
    /// fn main() { Kept }
    /// impl Eq for Kept {}                 // stays
    /// impl Add for Kept { fn add .. }     // goes: if it were used, it would run
    /// ```
    ImplMayApply,
    /// It is an impl for types that are in use, and code that never runs may need it.
    /// ```text
    /// fn never_runs(x: u8) { x.twice() }
    /// impl Twice for u8 { .. }            // stays
    /// impl Twice for i16 { .. }           // goes: nothing says `i16`
    /// ```
    ImplForUncheckedCode,
    /// It is an impl of a trait or for a type that code for another platform names.
    /// ```text
    /// #[cfg(windows)] fn f(x: impl Twice) {}
    /// impl Twice for u8 { .. }            // stays
    /// impl Twice for i16 { .. }           // stays too
    /// ```
    ImplForOtherPlatform,
    /// We cannot see what it defines, so it stays with its crate, its module or its owner.
    /// ```text
    /// fn main() { kit::f() }
    /// unknown_macro!(x);                  // stays
    /// const _: () = { impl A for B {} };  // stays
    /// ```
    Opaque,
    /// It is a macro call that stays as it is written: all that it makes is needed, or the check
    /// could not vouch for our expansion. Otherwise the needed products replace it.
    /// ```text
    /// fn main() { (A, B, C) }
    /// unit!(A, B);                        // stays
    /// unit!(C, D);                        // becomes `struct C;`
    /// ```
    WholeCall,
    /// It is a macro call that stays because its needed products would be much longer.
    /// ```text
    /// fn main() { (A, B, C) }
    /// macro_rules! long { .. }
    /// long!(A, B, C, D);                  // stays, though `D` is not needed
    /// ```
    ShorterCall,
    /// It is made by a macro call that stays.
    /// ```text
    /// fn main() { #[cfg(windows)] A }
    /// #[cfg(windows)] unit!(A, B: Field);
    /// struct Field;                       // stays, since `B` does
    /// ```
    Product,
    /// The check has missed its name in an earlier cut.
    /// ```text
    /// fn f() { if FAST { .. } else { self.slow() } }
    /// // rustc: no method named `slow`
    /// impl A { fn slow(&self) {} }        // stays in the next cut
    /// ```
    Restored,
}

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
    if unit.maker.is_some_and(|maker| marks.is_kept(maker)) {
        return Some(Rule::Product);
    }
    if let Some(expansion) = &unit.expansion {
        return is_whole_call_needed(marks, expansion).then_some(Rule::WholeCall);
    }
    let crate_stays = || marks.is_module_kept(marks.units.crates.root_of(unit.module));
    if unit.is_conditional && crate_stays() && has_linker_attribute(unit.own_nodes()) {
        return Some(Rule::Linker);
    }
    if let Some(owner) = unit.owner {
        return for_member(marks, unit, owner);
    }

    let is_opaque_and_needed = match unit.item.kind {
        ItemKind::Impl => return for_impl(marks, unit),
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
    let holder_stays = match owner.item.kind {
        ItemKind::Impl => stays(marks, &owner.header.subject),
        _ => marks.is_kept(owner_id),
    };
    if !holder_stays {
        return None;
    }
    if !matches!(member.item.kind, ItemKind::Function | ItemKind::Value) {
        return Some(Rule::Opaque);
    }

    // On another platform, checked code may get a value of this type, and call its method.
    let least = match least_checked_namer(marks, &owner.header.subject) {
        OtherPlatform => Checked,
        _ => coverage_that_keeps(member),
    };
    (marks.least_checked_caller(member) >= Some(least)).then_some(Rule::MaybeCalled)
}

/// From which coverage on a use of a `member`'s name keeps it. The IR shows which functions
/// checked code calls here, but not which constants it uses, or what it calls elsewhere.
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

/// The rule that keeps an impl of a trait, if one does. An inherent impl stays only as an `Owner`.
fn for_impl(marks: &Marks, unit: &Unit) -> Option<Rule> {
    let header = &unit.header;
    let trait_name = header.trait_name.as_deref()?;
    if !stays(marks, &header.subject) || !stays(marks, &header.own_trait) {
        return None;
    }
    let is_own_trait = !header.own_trait.is_empty();
    let parameters_stay = header.parameters.iter().all(|parameter| stays(marks, parameter));

    let traits_namer = least_checked_namer(marks, &header.own_trait);
    let is_named_on_other_platform =
        traits_namer.max(least_checked_namer(marks, &header.subject)) == OtherPlatform;
    if is_named_on_other_platform && (is_own_trait || parameters_stay) {
        return Some(Rule::ImplForOtherPlatform);
    }

    let types_are_in_use = are_types_in_use(marks, unit);
    let can_apply = types_are_in_use && parameters_stay;
    let runs_if_used = runs_if_used(marks, unit);
    if can_apply && !runs_if_used {
        return Some(Rule::ImplMayApply);
    }

    let is_called = |member: &Unit| {
        member.is_function() && marks.least_checked_caller(member) >= Some(Unchecked)
    };
    let mut members = marks.units.members(unit);
    let is_needed = if is_own_trait {
        types_are_in_use && traits_namer >= Unchecked
    } else if runs_if_used {
        can_apply && (marks.is_spelt_near(trait_name, unit.module) || members.any(is_called))
    } else {
        // Such code may leave rustc to infer the parameters from this very impl.
        !header.subject.is_empty() && members.any(|member| takes_self(member) && is_called(member))
    };
    is_needed.then_some(Rule::ImplForUncheckedCode)
}

/// Whether each name in an impl's header, such as `i8`, is in kept code or in a running
/// function's type arguments. That is a guess, so it needs the check behind it.
fn are_types_in_use(marks: &Marks, unit: &Unit) -> bool {
    let units = marks.units;
    let Some(live) = units.live.filter(|_| !unit.is_conditional) else { return true };
    let header = &unit.header;
    let home = units
        .named_by(&header.own_trait)
        .next()
        .map_or(unit.module, |own_trait| units.all[own_trait].module);
    header.words.iter().all(|word| {
        header.trait_name.as_ref() == Some(word)
            || live.has_word(word)
            || marks.is_spelt_for(word, home)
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

/// Whether [`Rule::WholeCall`] keeps the macro call that has this `expansion`.
fn is_whole_call_needed(marks: &Marks, expansion: &Expansion) -> bool {
    let Expansion { call, units, modules } = expansion;
    let kept_units = units.iter().filter(|&&unit| marks.is_kept(unit)).count();
    let kept = kept_units + modules.iter().filter(|&&module| marks.is_module_kept(module)).count();
    if kept == 0 {
        return false;
    }
    let is_conditional = units.iter().any(|&unit| marks.units.all[unit].is_conditional);
    let can_be_checked = marks.units.live.is_some() && call.is_replaceable && !is_conditional;
    let is_all_needed = kept == units.len() + modules.len() && !call.has_waste;
    is_all_needed || !can_be_checked
}

/// The calls for [`Rule::ShorterCall`]. Keeping them keeps the macro's rules too, so they are
/// chosen for a macro as a whole, once all other rules are done.
pub fn shorter_calls(marks: &Marks) -> Vec<UnitId> {
    let units = marks.units;
    // Each call of which over two thirds are needed, with its macro and the number of needed
    // tokens.
    let mut candidates = Vec::new();
    for (id, unit) in UnitId::enumerate(&units.all).filter(|(id, _)| !marks.is_kept(*id)) {
        let Some(expansion) = unit.expansion.as_ref().filter(|expansion| !expansion.call.has_waste)
        else {
            continue;
        };
        let size = |product: &UnitId| count_tokens(units.all[*product].own_nodes());
        let needed: usize =
            expansion.units.iter().filter(|&&product| marks.is_kept(product)).map(size).sum();
        let total: usize = expansion.units.iter().map(size).sum();
        if 3 * needed > 2 * total {
            candidates.push((id, unit.item.name(), needed));
        }
    }

    let mut calls = Vec::new();
    for definition in units.all.iter().filter(|unit| unit.item.kind == ItemKind::MacroRules) {
        let own = || candidates.iter().filter(|(_, name, _)| *name == definition.item.name());
        // The rules may bring other macros with them, so they count twice.
        let cost_of_rules = 2 * count_tokens(definition.item.nodes);
        let cost_of_products: usize = own().map(|(_, _, needed)| needed).sum();
        if cost_of_products > cost_of_rules {
            calls.extend(own().map(|(id, _, _)| id));
        }
    }
    calls
}

/// Whether a type or a trait stays, given its `meanings` under different `cfg`s. One that is not
/// the program's own has none, and always stays.
pub fn stays(marks: &Marks, meanings: &[NodeId]) -> bool {
    meanings.is_empty()
        || meanings.iter().any(|&token| marks.units.named(token).is_none_or(|id| marks.is_kept(id)))
}

/// The coverage of the least checked code that names a type or a trait.
pub fn least_checked_namer(marks: &Marks, meanings: &[NodeId]) -> Coverage {
    marks.units.named_by(meanings).map(|id| marks.least_checked_namer(id)).max().unwrap_or(Checked)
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

fn takes_self(member: &Unit) -> bool {
    member.signature().iter().any(|node| node.is("(") && node.holds(&["self"]))
}
