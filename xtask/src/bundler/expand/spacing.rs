//! Lays out a proc macro's output. The user's own tokens get their blanks and comments back.

use crate::bundler::syntax::is_keyword;
use crate::bundler::syntax::lexer::{Kind, would_join};
use crate::bundler::syntax::place::Place;
use crate::bundler::syntax::tree::Node;
use std::collections::HashMap;

/// Gives blanks to the tokens of `output`. `replaced` is the code that the macro was given.
pub fn lay_out(output: &mut [Node], replaced: &[Node]) {
    let mut originals = HashMap::new();
    for node in replaced {
        node.visit(&mut |token| {
            originals.insert(&token.place, token);
        });
    }
    lay_out_group(output, "", &originals);
}

/// Lays out the `nodes` inside one `bracket`. `originals` are the user's tokens by their places.
fn lay_out_group(nodes: &mut [Node], bracket: &str, originals: &HashMap<&Place, &Node>) {
    for at in 0..nodes.len() {
        let (before, rest) = nodes.split_at_mut(at);
        let previous = before.last();
        let node = &mut rest[0];
        match originals.get(&node.place) {
            Some(original) if original.text == node.text => {
                node.space = original.space.clone();
                node.tail = original.tail.clone();
            }
            _ => {
                let is_block = node.is("{") && !node.inner.is_empty();
                node.space = usual_space(previous, node, bracket).into();
                node.tail = if is_block { "\n".into() } else { String::new() };
            }
        }

        let needs_space =
            previous.is_some_and(|left| would_join((left.kind, &left.text), &node.text));
        if needs_space && node.space.is_empty() {
            node.space = " ".into();
        }
        lay_out_group(&mut node.inner, &node.text, originals);
    }
}

/// What a person would put between `previous` and `node`, roughly.
fn usual_space(previous: Option<&Node>, node: &Node, bracket: &str) -> &'static str {
    let Some(previous) = previous else { return if bracket == "{" { "\n" } else { "" } };
    let is_name = previous.kind == Kind::Ident && !is_keyword(&previous.text);
    let hugs_left = node.is_any(&[".", ",", ";", "?"]);
    let continues_name = is_name && node.is_any(&["(", "[", "!", ":", "::", "<", ">"]);
    let follows_prefix = previous.is_any(&[".", "::", "!", "#", "$", "&", "<"]);
    if hugs_left || continues_name || follows_prefix {
        ""
    } else if previous.is_any(&[";", "{"]) && !["(", "["].contains(&bracket) {
        "\n"
    } else {
        " "
    }
}
