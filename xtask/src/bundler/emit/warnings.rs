//! Finds what may surprise in a bundle, but is too useful to refuse.
//!
//! `type_name::<kit::A>()` is `"kit::A"` under cargo, and `"main::deps::kit::A"` in a bundle.

use crate::bundler::model::{Job, Layout};
use crate::bundler::reference::Reference;
use crate::bundler::syntax::tree::{Node, arguments_of, follows, precedes, writes_to_stderr};
use crate::project::Edition::E2021;
use crate::project::toolchain;

pub fn warnings(program: &Node, layout: &Layout, reference: &Reference, job: &Job) -> Vec<String> {
    let mut warnings = Vec::new();
    if job.problem.is_kit() {
        return warnings;
    }
    let judge = &job.options.settings.compiler;
    if let Some(cause) = &reference.failure {
        let cause = cause.lines().next().unwrap_or_default();
        warnings.push(format!("the bundle was not compared with cargo's build: {cause}"));
    }
    of_reflection(program, &mut warnings);
    warnings.extend(of_payload(program, layout));
    let variables = reference.variants.iter().flat_map(|variant| &variant.options.variables);
    let set = variables.filter(|(_, value)| value.is_some());
    warnings.extend(set.filter_map(|(name, _)| of_lost_variable(program, name)));
    let mut lost = toolchain::configured_cfgs();
    lost.retain(|name| !judge.cfg_names().any(|own| own == name));
    warnings.extend(lost.iter().filter_map(|name| of_lost_cfg(program, name)));
    warnings
}

fn of_reflection(group: &Node, warnings: &mut Vec<String>) {
    for (at, node) in group.inner.iter().enumerate() {
        let is_location = node.is("Location") && precedes(&group.inner, at + 1, &["caller"]);
        let is_type_name = node.is_any(&["type_name", "type_name_of_val"])
            && precedes(&group.inner, at, &["::", "("]);
        if is_location || is_type_name {
            warnings.push(format!("{}: `{}` gives other text in a bundle", node.place, node.text));
        } else if !writes_to_stderr(&group.inner, at) {
            of_reflection(node, warnings);
        }
    }
}

/// Lifted to edition 2021, `panic!(text)` carries a `String` where it carried a `&str`.
fn of_payload(program: &Node, layout: &Layout) -> Option<String> {
    let is_lifted =
        layout.edition >= E2021 && layout.crates.iter().any(|krate| krate.edition() < E2021);
    if !is_lifted || !program.holds(&["catch_unwind", "set_hook", "spawn"]) {
        return None;
    }
    let reader = program
        .locate(&|nodes, at| nodes[at].is_any(&["downcast", "downcast_ref", "downcast_mut"]))?;
    Some(format!(
        "{reader}: the bundle may differ: a panic in a crate of an older edition may now carry a `String` in place of a `&str`"
    ))
}

/// Warns at the first `option_env!` that reads `name`.
fn of_lost_variable(program: &Node, name: &str) -> Option<String> {
    let literal = format!("{name:?}");
    let place = program.locate(&|nodes, at| {
        arguments_of(nodes, at) == Some("option_env") && nodes[at].holds(&[&literal])
    })?;
    Some(format!(
        "{place}: the bundle may differ: cargo sets `{name}`, which a bundle cannot carry"
    ))
}

/// Warns at the first condition that tests `name`.
fn of_lost_cfg(program: &Node, name: &str) -> Option<String> {
    let place = program.locate(&|nodes, at| {
        let is_condition =
            follows(nodes, at, &["cfg", "cfg_attr"]) || arguments_of(nodes, at) == Some("cfg");
        is_condition && nodes[at].holds(&[name])
    })?;
    Some(format!(
        "{place}: cargo's rustflags set `--cfg {name}`, which a bundle cannot carry; if the \
             judge sets it, list it in `cfg` under [package.metadata.judge]"
    ))
}
