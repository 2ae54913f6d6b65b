//! Expands the macros of a file that hide what loading has to see: the definition of a
//! proc macro, or the name of a feature, as in `#[cfg(feature = $name)]`.

use crate::bundler::names::macros::Macros;
use crate::bundler::syntax::items::{ItemKind, items, under_conditions};
use crate::bundler::syntax::macros;
use crate::bundler::syntax::tree::Node;

pub fn expand_telling_macros(file: &mut Node) {
    if file.locate(&is_telling).is_some() {
        expand_calls(file, &Macros::of(std::slice::from_ref(file)));
    }
}

fn is_telling(nodes: &[Node], at: usize) -> bool {
    matches!(&nodes[at..], [key, _, value, ..] if key.is("feature") && value.is("$"))
        || nodes[at].is_any(&["proc_macro", "proc_macro_attribute", "proc_macro_derive"])
}

fn expand_calls(module: &mut Node, known: &Macros) {
    for item in items(&module.inner.clone()).iter().rev() {
        if let Some(body) = item.module_body() {
            expand_calls(&mut module.inner[body], known);
        } else if item.kind == ItemKind::MacroCall
            && let Some(definition) = known.resolve(item.name(), true)
            && definition.rules.locate(&is_telling).is_some()
            && let Some(made) =
                item.body().and_then(|call| macros::expand(&definition.rules.inner, &call.inner))
        {
            let mut made = module.with_inner(under_conditions(item.nodes, made));
            // A refusal is keyed by a token's place. New places keep those of the rules from applying.
            made.visit_mut(&mut |token| token.place = token.place.whole_line());
            module.replace(item.range.clone(), made.inner);
        }
    }
}
