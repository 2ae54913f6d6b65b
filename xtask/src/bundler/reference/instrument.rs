//! Makes the macros of a proc-macro crate log their work with `recorder.rs`.
//!
//! Each macro's function moves inside a new one of its name, which calls it and
//! records the result.

use crate::bundler::load::expand_telling_macros;
use crate::bundler::syntax::attributes;
use crate::bundler::syntax::items::{Item, items};
use crate::bundler::syntax::print::{plain, print};
use crate::bundler::syntax::tree::{Node, code};

/// The new text of the crate's root `file`.
pub fn instrument(mut file: Node, crate_name: &str) -> String {
    expand_telling_macros(&mut file);
    for item in items(&file.inner.clone()).iter().rev() {
        if let Some(nodes) = wrapped(item, crate_name) {
            file.replace(item.range.clone(), nodes);
        }
    }
    print("", &file).text + include_str!("recorder.rs")
}

/// The item with its recording, if it defines a macro.
fn wrapped(item: &Item, crate_name: &str) -> Option<Vec<Node>> {
    let function = &item.name_node()?.text;
    let (kind, names) = if let Some(derive) = item.attribute("proc_macro_derive") {
        // The derive's name, then its helper attributes.
        let mut words = Vec::new();
        derive.arguments().iter().for_each(|node| {
            node.visit(&mut |word| words.extend(word.name().filter(|&word| word != "attributes")))
        });
        ("derive", words.join(" "))
    } else if item.attribute("proc_macro_attribute").is_some() {
        ("attribute", item.name().into())
    } else {
        item.attribute("proc_macro").map(|_| ("function", item.name().into()))?
    };
    let stream = "::proc_macro::TokenStream";
    let (parameter, argument) = if kind == "attribute" {
        (format!("arguments: {stream},"), "arguments,")
    } else {
        Default::default()
    };
    let wrapper = format!(
        " pub fn {function}({parameter} input: {stream}) -> {stream} {{\n{}\n\
         crate::__recorder::record(\"{crate_name} {kind} {names}\", input.clone(), {function}({argument} input))\n}}",
        plain(item.rest)
    );
    let attributes = &item.nodes[..attributes::outer(item.nodes, 0).last()?.range.end];
    Some([attributes.to_vec(), code(&wrapper, &item.rest[0].place)].concat())
}
