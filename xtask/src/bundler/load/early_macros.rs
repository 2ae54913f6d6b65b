//! Expands the macros that must be expanded before a file is loaded. Those are the ones that hide
//! the definition of a proc macro, or the name of a feature, as in `#[cfg(feature = $name)]`.

use crate::bundler::names::macros::Macros;
use crate::bundler::syntax::items::{Item, ItemKind, items, under_conditions};
use crate::bundler::syntax::macros;
use crate::bundler::syntax::tree::Node;

/// Expands each call of such a macro that `file` both defines and calls as an item.
pub fn expand_early_macros(file: &mut Node) {
    if file.locate(&matters_to_loading).is_some() {
        expand_calls(file, &Macros::of(std::slice::from_ref(file)));
    }
}

/// Whether `nodes[at]` starts `feature = $name`, or is the attribute of a proc macro.
fn matters_to_loading(nodes: &[Node], at: usize) -> bool {
    matches!(&nodes[at..], [key, _, value, ..] if key.is("feature") && value.is("$"))
        || nodes[at].is_any(&["proc_macro", "proc_macro_attribute", "proc_macro_derive"])
}

/// Expands such calls among the items of `module`, and of the modules inside it.
fn expand_calls(module: &mut Node, known: &Macros) {
    let original = module.inner.clone();
    for item in items(&original).iter().rev() {
        if let Some(body) = item.module_body() {
            expand_calls(&mut module.inner[body], known);
        } else if let Some(products) = early_expansion(item, known) {
            let mut products = module.with_inner(under_conditions(item.nodes, products));
            // A refusal is keyed by a token's place. New places keep those of the rules from
            // applying.
            products.visit_mut(&mut |token| token.place = token.place.whole_line());
            module.replace(item.range.clone(), products.inner);
        }
    }
}

/// What `item` expands to, if it calls such a macro.
fn early_expansion(item: &Item, known: &Macros) -> Option<Vec<Node>> {
    if item.kind != ItemKind::MacroCall {
        return None;
    }
    let rules = &known.only(item.name())?.rules;
    rules.locate(&matters_to_loading)?;
    macros::expand(&rules.inner, &item.body()?.inner)
}
