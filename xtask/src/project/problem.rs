//! One problem: what it is called, and where its files are.

use super::{Package, Target, TargetKind, Workspace};
use crate::error::Result;
use crate::files;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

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
    /// The flags as cargo takes them.
    pub fn arguments(&self) -> Vec<String> {
        let mut arguments: Vec<String> =
            self.named.iter().map(|name| format!("--features={name}")).collect();
        if self.all {
            arguments.push("--all-features".into());
        }
        if self.no_default {
            arguments.push("--no-default-features".into());
        }
        arguments
    }
}

impl<'a> Problem<'a> {
    /// The problem that `target` of `package` is.
    pub fn new(workspace: &'a Workspace, package: &'a Package, target: &'a Target) -> Self {
        Problem { workspace, package, target, name: &target.name }
    }

    /// Whether it is one of its package's examples, and not a binary.
    pub fn is_example(&self) -> bool {
        self.target.kind == TargetKind::Example
    }

    /// Whether it is the test kit of another problem.
    pub fn is_kit(&self) -> bool {
        self.is_example() && self.name.ends_with(KIT_SUFFIX)
    }

    /// Its name with that of its package, such as `round/a`.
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

    /// Where its bundle is saved.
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

    /// What its test kit is called, whether it has one or not.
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

    /// The file that holds its own code, or for a `main.rs` the folder with that and its modules.
    pub fn source(&self) -> &'a Path {
        let root = &self.target.root;
        root.parent().filter(|_| root.ends_with("main.rs")).unwrap_or(root)
    }

    /// When its source was last saved.
    pub fn last_edit(&self) -> Option<SystemTime> {
        last_edit_of(self.source())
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

/// When the Rust file at `path`, or the newest one below it, was saved.
fn last_edit_of(path: &Path) -> Option<SystemTime> {
    // A link to a folder is not followed, since links can lead in a circle.
    if path.is_dir() && !path.is_symlink() {
        return files::list(path).ok()?.iter().filter_map(|entry| last_edit_of(entry)).max();
    }
    if path.extension()? != "rs" {
        return None;
    }
    path.metadata().ok()?.modified().ok()
}
