//! Lays out a proc macro's output. The user's own tokens get their blanks and comments back.

use crate::bundler::syntax::is_keyword;
use crate::bundler::syntax::lexer::{Kind, would_join};
use crate::bundler::syntax::tree::{Node, Place};
use std::collections::HashMap;

/// `replaced` is the code that the macro was given.
pub fn lay_out(output: &mut [Node], replaced: &[Node]) {
    let mut originals = HashMap::new();
    replaced
        .iter()
        .for_each(|node| node.visit(&mut |node| _ = originals.insert(&node.place, node)));
    lay_out_group(output, "", &originals);
}

fn lay_out_group(nodes: &mut [Node], bracket: &str, originals: &HashMap<&Place, &Node>) {
    for at in 0..nodes.len() {
        let (before, rest) = nodes.split_at_mut(at);
        let (previous, node) = (before.last(), &mut rest[0]);
        if let Some(original) =
            originals.get(&node.place).filter(|original| original.text == node.text)
        {
            (node.space, node.tail) = (original.space.clone(), original.tail.clone());
        } else {
            node.space = usual_space(previous, node, bracket).into();
            node.tail = if node.is("{") && !node.inner.is_empty() { "\n" } else { "" }.into();
        }
        if node.space.is_empty()
            && previous.is_some_and(|left| would_join((left.kind, &left.text), &node.text))
        {
            node.space = " ".into();
        }
        lay_out_group(&mut node.inner, &node.text, originals);
    }
}

fn usual_space(previous: Option<&Node>, node: &Node, bracket: &str) -> &'static str {
    let Some(previous) = previous else { return if bracket == "{" { "\n" } else { "" } };
    let is_name = previous.kind == Kind::Ident && !is_keyword(&previous.text);
    if node.is_any(&[".", ",", ";", "?"])
        || is_name && node.is_any(&["(", "[", "!", ":", "::", "<", ">"])
        || previous.is_any(&[".", "::", "!", "#", "$", "&", "<"])
    {
        ""
    } else if previous.is_any(&[";", "{"]) && !["(", "["].contains(&bracket) {
        "\n"
    } else {
        " "
    }
}
