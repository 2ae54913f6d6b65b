//! Which crates go into a bundle, and with which features.

use crate::bundler::model::{Crate, Features, Role};
use crate::bundler::syntax::tree::Place;
use crate::error::{Error, Result};
use crate::json::Json;
use crate::project::toolchain;
use crate::project::{Package, Problem, Workspace};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The features of each package in the build, by `name v1.2.3`.
type Resolution = BTreeMap<String, Features>;

/// The binary, then every library that it needs.
pub fn resolve(workspace: &Workspace, problem: Problem) -> Result<Vec<Crate>> {
    let mut graph = Graph {
        workspace,
        known: workspace.packages.clone(),
        resolution: Resolution::new(),
        crates: Vec::new(),
        path: Vec::new(),
    };
    // First without optional dependencies, to refuse by name what cargo may be
    // unable even to look up.
    graph.walk(problem)?;
    graph.resolution = features(problem, &["--target=all"])?;
    graph.walk(problem)?;

    let has_platforms = |krate: &Crate| {
        krate.package.0["dependencies"].items().iter().any(|d| d["target"] != Json::Null)
    };
    if graph.crates.iter().any(has_platforms) {
        let here = features(problem, &[])?;
        let differs =
            |krate: &&Crate| here.get(&key(&krate.package)).is_some_and(|f| *f != krate.features);
        if let Some(krate) = graph.crates.iter().find(differs) {
            let cause =
                format!("the features of `{}` depend on the platform", krate.package.name());
            return Err(graph.refuse(problem.package, "[target.", &cause));
        }
    }
    Ok(graph.crates)
}

/// `cargo metadata` unites the features of the whole workspace; `cargo tree`
/// resolves them for one package, as `cargo run` does.
fn features(problem: Problem, flags: &[&str]) -> Result<Resolution> {
    let mut cargo = toolchain::cargo();
    cargo.args(["tree", "--edges=normal", "--prefix=none", "--color=never", "--format={f}|{p}"]);
    let tree = toolchain::stdout_of(problem.select(&mut cargo).args(flags))?;
    let entries =
        tree.lines().filter_map(|line| line.split_once('|')).map(|(features, package)| {
            let key = package.split(" (").next().unwrap_or(package);
            (key.to_string(), features.split_terminator(',').map(String::from).collect())
        });
    Ok(entries.collect())
}

fn key(package: &Package) -> String {
    format!("{} v{}", package.name(), package.0["version"].text())
}

struct Graph<'a> {
    workspace: &'a Workspace,
    known: Vec<Package>,
    resolution: Resolution,
    crates: Vec<Crate>,
    /// The crates being visited, outermost first.
    path: Vec<usize>,
}

impl Graph<'_> {
    fn walk(&mut self, problem: Problem) -> Result<()> {
        self.crates.clear();
        let binary = self.add(problem.package, problem.binary, Role::Binary)?;
        if let Some(target) = library(problem.package) {
            let own = self.add(problem.package, target, Role::OwnLibrary)?;
            let name = self.crates[own].name();
            self.crates[binary].dependencies.insert(name, own);
            self.visit(own, &[])?;
        }
        self.visit(binary, &[])
    }

    fn add(&mut self, package: &Package, target: &Json, role: Role) -> Result<usize> {
        if let Some(known) = self.crates.iter().position(|krate| krate.target == *target) {
            return Ok(known);
        }
        for (kind, needle, cause) in [
            ("custom-build", "build", "has a build script"),
            ("proc-macro", "proc-macro", "is a proc-macro crate"),
        ] {
            if package.targets(kind).next().is_some() {
                return Err(self.refuse(package, needle, &format!("`{}` {cause}", package.name())));
            }
        }
        self.crates.push(Crate {
            role,
            package: package.clone(),
            target: target.clone(),
            features: self.resolution.get(&key(package)).cloned().unwrap_or_default(),
            dependencies: BTreeMap::new(),
            platforms: Some(BTreeSet::new()),
        });
        Ok(self.crates.len() - 1)
    }

    /// Notes that a crate is needed where all `conditions` hold, and so are its
    /// dependencies.
    fn visit(&mut self, index: usize, conditions: &[&str]) -> Result<()> {
        let Some(platforms) = &mut self.crates[index].platforms else { return Ok(()) };
        if conditions.is_empty() {
            self.crates[index].platforms = None;
        } else {
            platforms.insert(format!("all({})", conditions.join(", ")));
        }
        // Cargo reports the cycle.
        if self.path.contains(&index) {
            return Ok(());
        }
        self.path.push(index);
        let package = self.crates[index].package.clone();
        for dependency in package.0["dependencies"].items() {
            let name = dependency["rename"].as_str().unwrap_or(dependency["name"].text());
            if dependency["kind"] != Json::Null
                || dependency["optional"].is_true() && !self.enables(index, name)
            {
                continue;
            }
            let refuse = |graph: &Self, cause| {
                graph.refuse(&package, name, &format!("`{}` {cause}", dependency["name"].text()))
            };
            let platform = dependency["target"]
                .as_str()
                .map(|target| target.strip_prefix("cfg(")?.strip_suffix(')'));
            if platform == Some(None) {
                return Err(refuse(
                    self,
                    "is declared for a target triple; write the target as `cfg(...)`",
                ));
            }
            let Some(found) = self.find(dependency["path"].as_str())? else {
                return Err(refuse(self, "comes from a registry or from git, not from a path"));
            };
            let Some(target) = library(&found).or(found.targets("proc-macro").next()) else {
                continue;
            };
            let child = self.add(&found, target, Role::Dependency)?;
            let name = dependency["rename"].as_str().unwrap_or(target["name"].text());
            self.crates[index].dependencies.insert(name.replace('-', "_"), child);
            self.visit(child, &[conditions, platform.flatten().as_slice()].concat())?;
        }
        self.path.pop();
        Ok(())
    }

    /// Whether a feature of the crate turns on its optional `dependency`.
    fn enables(&self, index: usize, dependency: &str) -> bool {
        let Crate { package, features, .. } = &self.crates[index];
        let mut effects =
            features.iter().flat_map(|feature| package.0["features"][feature].texts());
        effects.any(|effect| {
            effect.strip_prefix("dep:").or(effect.split_once('/').map(|(name, _)| name))
                == Some(dependency)
        })
    }

    /// The package in `folder`, which may belong to another workspace.
    fn find(&mut self, folder: Option<&str>) -> Result<Option<Package>> {
        let Some(folder) = folder.map(Path::new) else { return Ok(None) };
        if !self.known.iter().any(|package| package.folder() == folder) {
            self.known.extend(Workspace::of_manifest(&folder.join("Cargo.toml"))?.packages);
        }
        Ok(self.known.iter().find(|package| package.folder() == folder).cloned())
    }

    /// An error at the line of the manifest that declares `needle`.
    fn refuse(&self, package: &Package, needle: &str, cause: &str) -> Error {
        let text = fs::read_to_string(package.manifest()).unwrap_or_default();
        let declares = |line: &str| {
            line.trim_start().starts_with(needle) || line.contains(&format!(".{needle}]"))
        };
        let line = text.lines().position(declares).unwrap_or(0) + 1;
        let file =
            package.manifest().strip_prefix(&self.workspace.root).unwrap_or(package.manifest());
        Place { line, ..Place::start_of(file) }.error(format_args!("cannot bundle: {cause}"))
    }
}

fn library(package: &Package) -> Option<&Json> {
    ["lib", "rlib", "dylib"].iter().find_map(|kind| package.targets(kind).next())
}
