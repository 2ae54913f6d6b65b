//! Finds code that depends on surroundings which do not travel with a bundle: cargo's
//! configuration, and the program's own paths and lines.

use super::remarks::Remark;
use crate::bundler::model::{Job, Layout, Refusal, is_users_code};
use crate::bundler::reference::Reference;
use crate::bundler::syntax::place::Place;
use crate::bundler::syntax::shapes::{arguments_of, follows, precedes, writes_to_stderr};
use crate::bundler::syntax::tree::Node;

/// Refuses an `option_env!` that finds a variable under cargo, and would find none on the judge.
pub fn check_variables(program: &Node, reference: &Reference) -> Result<(), Refusal> {
    let variables = reference.variants().iter().flat_map(|variant| &variant.options.variables);
    for (name, _) in variables.filter(|(_, value)| value.is_some()) {
        let literal = format!("{name:?}");
        let reader = program.locate(&|nodes, at| {
            arguments_of(nodes, at) == Some("option_env") && nodes[at].holds(&[&literal])
        });
        if let Some(place) = reader {
            return Err(Refusal::new(
                place,
                format!("cargo's [env] sets `{name}`, and the judge does not"),
                "make it a constant, or put code that is only for your machine under \
                 `cfg(debug_assertions)`",
            ));
        }
    }
    Ok(())
}

/// Warns of reflection in the user's own code, and of `cfg`s that only this machine sets.
pub fn remarks(program: &Node, layout: &Layout, job: &Job) -> Vec<Remark> {
    let mut remarks = Vec::new();
    find_reflection(program, layout, &mut remarks);

    let judge = &job.options.settings.compiler;
    for name in job.problem.workspace.rustc().configured_cfgs() {
        if !judge.cfg_names().any(|own| own == name)
            && let Some(place) = first_test_of(program, &name)
        {
            remarks.push(Remark::LocalCfg { place: place.clone(), name });
        }
    }
    remarks
}

/// `type_name::<kit::A>()` is `"kit::A"` under cargo, and `"main::deps::kit::A"` in a bundle.
/// Published crates use it for their messages, so only the user's own code counts.
fn find_reflection(group: &Node, layout: &Layout, remarks: &mut Vec<Remark>) {
    let nodes = &group.inner;
    for (at, node) in nodes.iter().enumerate() {
        let is_location = node.is("Location") && precedes(nodes, at + 1, &["caller"]);
        let is_type_name =
            node.is_any(&["type_name", "type_name_of_val"]) && precedes(nodes, at, &["::", "("]);
        if is_location || is_type_name {
            if is_users_code(&layout.crates, &node.place) {
                let place = node.place.clone();
                remarks.push(Remark::Reflection { place, function: node.text.clone() });
            }
        } else if !writes_to_stderr(nodes, at) {
            find_reflection(node, layout, remarks);
        }
    }
}

/// The first condition that tests the `cfg` of this name.
fn first_test_of<'a>(program: &'a Node, name: &str) -> Option<&'a Place> {
    program.locate(&|nodes, at| {
        let is_condition =
            follows(nodes, at, &["cfg", "cfg_attr"]) || arguments_of(nodes, at) == Some("cfg");
        is_condition && nodes[at].holds(&[name])
    })
}
