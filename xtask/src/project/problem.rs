//! Which programs are problems, what they are called, and where their files are.

use super::{Package, Target, TargetKind, Workspace};
use crate::error::{Error, Result, fail};
use crate::{files, spelling};
use std::path::{Path, PathBuf};
use std::process::Command;

/// How the name of a problem's test kit ends.
const KIT_SUFFIX: &str = "-testkit";

/// A binary or an example of a workspace member.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub workspace: &'a Workspace,
    pub package: &'a Package,
    pub target: &'a Target,
    pub name: &'a str,
}

/// Cargo's three flags for choosing features.
#[derive(Clone, Default, Hash, PartialEq)]
pub struct FeatureFlags {
    pub named: Vec<String>,
    pub all: bool,
    pub no_default: bool,
}

impl FeatureFlags {
    pub fn arguments(&self) -> Vec<String> {
        let switches = [(self.all, "--all-features"), (self.no_default, "--no-default-features")];
        let switches =
            switches.into_iter().filter(|(is_on, _)| *is_on).map(|(_, flag)| flag.into());
        self.named.iter().map(|name| format!("--features={name}")).chain(switches).collect()
    }
}

impl Workspace {
    /// The problems that `name` stands for, or without a name all binaries, or
    /// failing that all examples. There is at least one.
    pub fn problems(&self, name: Option<&str>) -> Result<Vec<Problem<'_>>> {
        let all = self.all_problems();
        let among = |wanted: &dyn Fn(&Problem) -> bool| {
            binaries_first(all.iter().copied().filter(wanted).collect())
        };
        let is_listed = |problem: &Problem| problem.package.name != env!("CARGO_PKG_NAME");
        let Some(name) = name else {
            return match among(&is_listed) {
                none if none.is_empty() => {
                    fail(format_args!("no package in {} has a binary", self.root.display()))
                }
                listed => Ok(listed),
            };
        };

        // No problem's name has a dot.
        if name.contains('.') && Path::new(name).is_file() {
            return self.problem_of_file(Path::new(name)).map(|problem| vec![problem]);
        }
        let home = self.current_package().map(|package| &package.id);
        let in_package = among(&|p| p.package.is_called(name));
        // A package's name means the binary that `cargo run` would pick.
        let is_default = |p: &&Problem| {
            in_package.len() == 1 || p.package.default_run.as_deref() == Some(p.name)
        };
        let choices = [
            among(&|p| p.full_name() == name),
            among(&|p| p.name == name && Some(&p.package.id) == home && p.package.name != name),
            in_package.iter().filter(is_default).filter(|p| !p.is_example()).copied().collect(),
            among(&|p| p.name == name),
        ];
        match choices.into_iter().find(|found| !found.is_empty()) {
            Some(found) if found.len() == 1 => Ok(found),
            Some(found) => Err(Error::Usage(format!(
                "several packages have a problem `{name}`; expected one of: {}",
                Vec::from_iter(found.iter().map(Problem::full_name)).join(", ")
            ))),
            None if !in_package.is_empty() => Ok(in_package),
            None => {
                let labels =
                    Vec::from_iter(all.iter().filter(|p| is_listed(p)).map(Problem::label));
                Err(spelling::unknown("problem", name, labels.iter().map(String::as_str)))
            }
        }
    }

    /// The problems of the contest whose folder we are in, unless that is the whole workspace.
    pub fn contest_at_hand(&self) -> Option<Vec<Problem<'_>>> {
        let package = self.current_package().filter(|package| package.folder() != self.root)?;
        let mut problems = self.all_problems();
        problems.retain(|problem| problem.package.id == package.id);
        problems.iter().any(Problem::is_in_contest).then(|| binaries_first(problems))
    }

    /// The one problem that `name` stands for.
    pub fn problem(&self, name: Option<&str>, expected: &str) -> Result<Problem<'_>> {
        match self.problems(name)?[..] {
            [problem] => Ok(problem),
            ref several => {
                let labels = Vec::from_iter(several.iter().map(Problem::label)).join(", ");
                Err(Error::Usage(format!("expected {expected}: {labels}")))
            }
        }
    }

    /// The problem whose root file is `path`, or that has this name if there is no such file.
    pub fn problem_at(&self, path: &Path) -> Option<Problem<'_>> {
        if !path.is_file() {
            return self.problem(Some(path.to_str()?.trim_end_matches('/')), "a problem").ok();
        }
        let file = path.canonicalize().ok();
        self.all_problems()
            .into_iter()
            .find(|problem| problem.target.root.canonicalize().ok() == file)
    }

    /// The problem that `path` is a source of, in its program or in its test kit.
    fn problem_of_file(&self, path: &Path) -> Result<Problem<'_>> {
        let file = path.canonicalize().unwrap_or_default();
        let mut owners = Vec::new();
        for problem in self.all_problems() {
            for program in [Some(problem), problem.kit()].into_iter().flatten() {
                // The file is the root itself, or a module in the root's folder or below.
                let root = program.target.root.canonicalize().unwrap_or_default();
                if let Some(place) = root.ancestors().take(2).find(|place| file.starts_with(place))
                {
                    owners.push((place.components().count(), problem));
                }
            }
        }
        let nearest = owners.iter().map(|(depth, _)| *depth).max();
        owners.retain(|(depth, _)| Some(*depth) == nearest);
        let labels = Vec::from_iter(owners.iter().map(|(_, problem)| problem.label())).join(", ");
        match owners[..] {
            [(_, problem)] => Ok(problem),
            [] => Err(Error::Usage(format!("{} is no source of a problem", path.display()))),
            _ => Err(Error::Usage(format!(
                "{} may belong to several problems: {labels}",
                path.display()
            ))),
        }
    }

    fn all_problems(&self) -> Vec<Problem<'_>> {
        let mut all = Vec::from_iter(self.packages.iter().flat_map(|package| {
            let targets = package.programs();
            targets.map(move |target| Problem::new(self, package, target))
        }));
        all.retain(|problem| !problem.is_kit());
        all.sort_by_key(|problem| (problem.name, &problem.package.name));
        all
    }

    /// The innermost package around the current folder.
    fn current_package(&self) -> Option<&Package> {
        let here = std::env::current_dir().ok()?;
        let around = self.packages.iter().filter(|package| here.starts_with(package.folder()));
        around.max_by_key(|package| package.folder())
    }
}

/// The binaries among `problems`, unless there are none.
fn binaries_first(mut problems: Vec<Problem>) -> Vec<Problem> {
    if problems.iter().any(|problem| !problem.is_example()) {
        problems.retain(|problem| !problem.is_example());
    }
    problems
}

impl<'a> Problem<'a> {
    /// The problem that `target` of `package` is.
    pub fn new(workspace: &'a Workspace, package: &'a Package, target: &'a Target) -> Self {
        Problem { workspace, package, target, name: &target.name }
    }

    pub fn is_example(&self) -> bool {
        self.target.kind == TargetKind::Example
    }

    pub fn is_kit(&self) -> bool {
        self.is_example() && self.name.ends_with(KIT_SUFFIX)
    }

    pub fn full_name(&self) -> String {
        format!("{}/{}", self.package.title(), self.name)
    }

    /// The shortest name that means this problem in any folder. Letter case
    /// does not tell names apart, since some file systems ignore it.
    pub fn label(&self) -> String {
        let is_rival = |other: &Target| {
            let can_clash = other.kind == TargetKind::Binary || self.is_example();
            can_clash && other.name.eq_ignore_ascii_case(self.name)
        };
        let others = self.workspace.packages.iter().filter(|other| other.id != self.package.id);
        let is_taken = others.flat_map(Package::programs).any(is_rival);
        if is_taken { self.full_name() } else { self.name.into() }
    }

    pub fn bundle_path(&self) -> PathBuf {
        self.workspace.target_dir.join("bundle").join(self.label() + ".rs")
    }

    /// Saves its bundle in the usual place, and removes one from before another
    /// problem took its name, which might be submitted by mistake.
    pub fn save_bundle(&self, text: &str) -> Result<()> {
        let plain = self.workspace.target_dir.join("bundle").join(format!("{}.rs", self.name));
        if plain != self.bundle_path() && !self.is_example() {
            let _ = std::fs::remove_file(plain);
        }
        files::write(&self.bundle_path(), text)
    }

    pub fn kit_name(&self) -> String {
        format!("{}{KIT_SUFFIX}", self.name)
    }

    /// Its test kit, which is built as a problem is.
    pub fn kit(&self) -> Option<Problem<'a>> {
        let kit =
            self.package.targets(TargetKind::Example).find(|kit| kit.name == self.kit_name())?;
        Some(Problem::new(self.workspace, self.package, kit))
    }

    /// Whether it is a crate of its own, and not one of several programs in a package.
    pub fn is_whole_package(&self) -> bool {
        self.name == self.package.name && self.package.binaries().count() == 1
    }

    /// Whether its package has, or is made to have, other problems.
    pub fn has_siblings(&self) -> bool {
        let mut programs = self
            .package
            .programs()
            .map(|target| Problem::new(self.workspace, self.package, target));
        self.is_in_contest() || programs.any(|other| !other.is_kit() && other.name != self.name)
    }

    /// Whether it is in `src/bin`. A contest stays one when all its other problems are deleted.
    pub fn is_in_contest(&self) -> bool {
        self.target.root.starts_with(self.package.folder().join("src/bin"))
    }

    /// Points a cargo command at this package, with the features that the program needs.
    pub fn select<'c>(&self, cargo: &'c mut Command, features: &FeatureFlags) -> &'c mut Command {
        cargo.args(self.target.required_features.iter().map(|name| format!("--features={name}")));
        cargo.args(features.arguments());
        cargo.args(["--package", &self.package.id, "--manifest-path"]).arg(&self.package.manifest)
    }

    /// Cargo's flags for building just this program of its package.
    pub fn target_flags(&self) -> [&'a str; 2] {
        [if self.is_example() { "--example" } else { "--bin" }, self.name]
    }
}
