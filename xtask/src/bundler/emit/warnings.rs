//! Warns of what differs in a bundle but is too useful to refuse.
//!
//! `type_name::<kit::A>()` is `"kit::A"` under cargo, and `"main::deps::kit::A"` in a bundle.

use crate::bundler::syntax::tree::{Node, arguments_of, follows, precedes, writes_to_stderr};
use crate::project::toolchain::{self, JudgeCompiler};
use crate::terminal;

pub fn give(program: &Node, judge: &JudgeCompiler) {
    of_reflection(program);
    let mut lost = toolchain::configured_cfgs();
    lost.retain(|name| !judge.cfg_names().any(|own| own == name));
    for name in lost {
        of_lost_cfg(program, &name);
    }
}

fn of_reflection(group: &Node) {
    for (at, node) in group.inner.iter().enumerate() {
        let is_location = node.is("Location") && precedes(&group.inner, at + 1, &["caller"]);
        let is_type_name = node.is_any(&["type_name", "type_name_of_val"])
            && precedes(&group.inner, at, &["::", "("]);
        if is_location || is_type_name {
            terminal::warn(format_args!(
                "{}: `{}` gives other text in a bundle",
                node.place, node.text
            ));
        } else if !writes_to_stderr(&group.inner, at) {
            of_reflection(node);
        }
    }
}

/// Warns at the first condition that tests `name`.
fn of_lost_cfg(program: &Node, name: &str) {
    let mut first = None;
    program.visit(&mut |Node { inner: nodes, .. }| {
        let is_condition = |&at: &usize| {
            follows(nodes, at, &["cfg", "cfg_attr"]) || arguments_of(nodes, at) == Some("cfg")
        };
        let test = (0..nodes.len()).filter(is_condition).find(|&at| nodes[at].holds(&[name]));
        first = first.or(test.map(|at| &nodes[at].place));
    });
    if let Some(place) = first {
        terminal::warn(format_args!(
            "{place}: cargo's rustflags set `--cfg {name}`, which a bundle cannot carry; if the \
             judge sets it, list it in `cfg` under [package.metadata.judge]"
        ));
    }
}
