//! A job made of two strings, for the stages' tests: the binary `app` and its library `kit`.

use super::expand::Expanded;
use super::model::{Crate, CrateId, Job, Layout, Omitted, Options, Refusals, Role, Switches};
use super::syntax::print::plain;
use super::syntax::tree::{Node, sample};
use crate::files::Inputs;
use crate::project::settings::BuildSettings;
use crate::project::{Edition, Package, Problem, Target, TargetKind, Workspace};
use std::path::PathBuf;

/// Calls `stages` on a program with these two texts, as it would come out of `expand`.
pub fn with_job<T>(app: &str, kit: &str, stages: impl FnOnce(Expanded, &Job) -> T) -> T {
    let mut crates = vec![empty_crate("app", Role::Binary)];
    let kit_id = CrateId::next_in(&crates);
    crates.push(empty_crate("kit", Role::Dependency));
    crates[CrateId::BINARY].dependencies.insert("kit".into(), kit_id);

    let Crate { package, target, .. } = crates[CrateId::BINARY].clone();
    let trees = vec![sample(app), sample(kit)];
    let layout = Layout::new(crates, Omitted::default(), &trees[CrateId::BINARY], Edition::E2021);

    let workspace = Workspace::default();
    let problem =
        Problem { workspace: &workspace, package: &package, target: &target, name: "app" };
    let options = Options::new(BuildSettings::default());
    let job = Job { problem, options: &options, inputs: &Inputs::default(), product: None };
    stages(Expanded { layout, trees, refusals: Refusals::default() }, &job)
}

/// A crate of edition 2021 that has no files.
pub fn empty_crate(name: &str, role: Role) -> Crate {
    let target = Target {
        name: name.into(),
        kind: TargetKind::Library,
        edition: Edition::E2021,
        root: PathBuf::new(),
        required_features: Vec::new(),
    };
    Crate::new(role, Package::default(), target, Switches::default())
}

/// A tree's text, with each run of blanks as one space.
pub fn one_line(tree: &Node) -> String {
    plain(&tree.inner).split_whitespace().collect::<Vec<_>>().join(" ")
}
