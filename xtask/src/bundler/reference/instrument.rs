//! Makes the macros of a proc-macro crate log their work with `recorder.rs`.
//!
//! Each macro's function moves inside a new one of its name, which calls it and
//! records the result.

use crate::bundler::load::expand_early_macros;
use crate::bundler::syntax::attributes;
use crate::bundler::syntax::items::{Item, items};
use crate::bundler::syntax::print::{plain, print};
use crate::bundler::syntax::tree::{Node, code};

const STREAM: &str = "::proc_macro::TokenStream";

/// The text of the crate's root `file`, with its macros wrapped and the recorder added.
pub fn instrument(mut file: Node, crate_name: &str) -> String {
    expand_early_macros(&mut file);
    let original = file.inner.clone();
    for item in items(&original).iter().rev() {
        if let Some(nodes) = with_recording(item, crate_name) {
            file.replace(item.range.clone(), nodes);
        }
    }
    print("", &file).text + include_str!("recorder.rs")
}

/// The code that replaces `item`, if that defines a macro.
fn with_recording(item: &Item, crate_name: &str) -> Option<Vec<Node>> {
    let about = format!("{crate_name} {}", describe(item)?);
    let name = &item.name_node()?.text;
    let original = plain(item.rest);

    let is_attribute = item.attribute("proc_macro_attribute").is_some();
    let parameter = if is_attribute { format!("arguments: {STREAM},") } else { String::new() };
    let argument = if is_attribute { "arguments," } else { "" };
    let wrapper = format!(
        " pub fn {name}({parameter} input: {STREAM}) -> {STREAM} {{\n{original}\n\
         crate::__recorder::record(\"{about}\", input.clone(), {name}({argument} input))\n}}"
    );

    let attributes = &item.nodes[..attributes::outer(item.nodes, 0).last()?.range.end];
    Some([attributes.to_vec(), code(&wrapper, &item.rest[0].place)].concat())
}

/// The kind and the name of the macro that `item` defines. A derive's helper attributes follow.
fn describe(item: &Item) -> Option<String> {
    if let Some(derive) = item.attribute("proc_macro_derive") {
        // Its arguments are `Name, attributes(helper, ..)`.
        let mut names = Vec::new();
        for node in derive.arguments() {
            node.visit(&mut |word| names.extend(word.name().filter(|&word| word != "attributes")));
        }
        Some(format!("derive {}", names.join(" ")))
    } else if item.attribute("proc_macro_attribute").is_some() {
        Some(format!("attribute {}", item.name()))
    } else if item.attribute("proc_macro").is_some() {
        Some(format!("function {}", item.name()))
    } else {
        None
    }
}
