//! `type_name::<kit::A>()` is `"kit::A"` under cargo, and `"main::deps::kit::A"` in a bundle.

use crate::bundler::syntax::tree::{Node, precedes, writes_to_stderr};
use crate::terminal;

/// Warns of what differs in a bundle but is too useful in messages to refuse.
pub fn warn(group: &Node) {
    for (at, node) in group.inner.iter().enumerate() {
        let is_location = node.is("Location") && precedes(&group.inner, at + 1, &["caller"]);
        let is_type_name = node.is_any(&["type_name", "type_name_of_val"])
            && precedes(&group.inner, at, &["::", "("]);
        if is_location || is_type_name {
            terminal::note(format_args!(
                "warning: {}: `{}` gives other text in a bundle",
                node.place, node.text
            ));
        } else if !writes_to_stderr(&group.inner, at) {
            warn(node);
        }
    }
}
