//! A job made of two strings, for the stages' tests: the binary `app` and its library `kit`.

use super::expand::Expanded;
use super::model::{Crate, Job, Layout, Options, Refusals, Role, Switches};
use super::syntax::print::plain;
use super::syntax::tree::{Node, sample};
use crate::files::Inputs;
use crate::project::settings::BuildSettings;
use crate::project::{Edition, Package, Problem, Target, TargetKind, Workspace};
use std::path::PathBuf;

pub fn with_job<T>(app: &str, kit: &str, stages: impl FnOnce(Expanded, &Job) -> T) -> T {
    let [binary, library] =
        [("app", Role::Binary), ("kit", Role::Dependency)].map(|(name, role)| {
            let target = Target {
                name: name.into(),
                kind: TargetKind::Library,
                edition: Edition::E2021,
                root: PathBuf::new(),
                required_features: Vec::new(),
            };
            Crate::new(role, Package::default(), target, Switches::default())
        });
    let (package, target) = (binary.package.clone(), binary.target.clone());
    let binary = Crate { dependencies: [("kit".into(), 1)].into(), ..binary };
    let trees = vec![sample(app), sample(kit)];
    let layout = Layout::new(vec![binary, library], &trees[0], Edition::E2021);

    let workspace = Workspace {
        root: PathBuf::new(),
        target_dir: PathBuf::new(),
        packages: Vec::new(),
        metadata: Default::default(),
        digest: 0,
    };
    let problem =
        Problem { workspace: &workspace, package: &package, target: &target, name: "app" };
    let options = Options::new(BuildSettings::default());
    let job = Job { problem, options: &options, inputs: &Inputs::default() };
    stages(Expanded { layout, trees, refusals: Refusals::default() }, &job)
}

/// A tree's text, with each run of blanks as one space.
pub fn one_line(tree: &Node) -> String {
    Vec::from_iter(plain(&tree.inner).split_whitespace()).join(" ")
}
