//! What only cargo knows: which package a dependency is, and which features are
//! on. Each question is asked once, and only if it comes up.
//!
//! `ac-library-rs = "0.2"` may be the library `ac_library`, in a folder of cargo's.

use crate::bundler::model::Job;
use crate::error::Result;
use crate::graph::reachable;
use crate::project::{Dependency, Package, TargetKind, Workspace, toolchain};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

type Features = BTreeSet<String>;

/// The features of each package in the build, by how `cargo tree` shows it.
type Resolution = BTreeMap<String, Features>;

/// Cargo's answers about one job, as far as they have been asked for.
pub struct Cargo<'a> {
    job: &'a Job<'a>,
    /// The packages of this workspace, and of those that paths have led to.
    local: Vec<Package>,
    resolved: Option<Result<Resolved>>,
    /// The features that are on for at least one platform.
    on_any_platform: Option<Resolution>,
}

/// The whole graph of dependencies, as `cargo metadata` gives it.
struct Resolved {
    packages: Vec<Package>,
    /// The dependencies of each package, by its id.
    edges: HashMap<String, Vec<Edge>>,
}

/// One dependency of a package.
struct Edge {
    /// What the user's code calls the crate.
    name: String,
    package_id: String,
    is_for_build_script: bool,
}

impl<'a> Cargo<'a> {
    /// Asks nothing yet.
    pub fn new(job: &'a Job<'a>) -> Self {
        let local = job.problem.workspace.packages.clone();
        Cargo { job, local, resolved: None, on_any_platform: None }
    }

    /// Whether the program may use its package's dev-dependencies.
    pub fn has_dev_dependencies(&self) -> bool {
        self.job.problem.is_example() && self.job.options.has_dev_dependencies
    }

    /// The package behind one of the `dependencies` in the manifest of `user`.
    pub fn package(&mut self, user: &Package, dependency: &Dependency) -> Result<Option<Package>> {
        match &dependency.path {
            // Asked about it alone, cargo refuses a package that lies in a workspace
            // without being a member.
            Some(folder) if user.is_local() => {
                self.local_package(folder).or_else(|_| self.resolved_package(user, dependency))
            }
            _ => self.resolved_package(user, dependency),
        }
    }

    /// The package in `folder`. Finding it needs no download.
    fn local_package(&mut self, folder: &Path) -> Result<Option<Package>> {
        if !self.local.iter().any(|package| package.folder() == folder) {
            let other = Workspace::of_manifest(&folder.join("Cargo.toml"))?;
            self.job.inputs.note_manifest(&other.manifest());
            self.local.extend(other.packages);
        }
        Ok(self.local.iter().find(|package| package.folder() == folder).cloned())
    }

    /// The package behind a `dependency` of `user`, from the whole graph.
    fn resolved_package(
        &mut self,
        user: &Package,
        dependency: &Dependency,
    ) -> Result<Option<Package>> {
        let resolved = self.resolved.get_or_insert_with(|| resolve(self.job));
        let Resolved { packages, edges } = resolved.as_ref().map_err(Clone::clone)?;
        let found = edges.get(&user.id).into_iter().flatten().find_map(|edge| {
            let package = packages.iter().find(|package| package.id == edge.package_id)?;
            // Of two versions of one package, at least one is renamed.
            let is_it = package.name == dependency.name
                && dependency.crate_name(package.library()?) == edge.name;
            is_it.then_some(package)
        });
        Ok(found.cloned())
    }

    /// The root files of the packages that are not `used`, and that no used one depends on.
    pub fn unused_roots<'p>(&self, used: impl Iterator<Item = &'p Package>) -> Vec<PathBuf> {
        let Some(Ok(Resolved { packages, edges })) = &self.resolved else { return Vec::new() };
        let own = self.job.problem.package;
        let needed = reachable(used.map(|package| package.id.clone()), |user| {
            // Of the program's own dependencies, we know which are used.
            let is_other = *user != own.id;
            let all = edges.get(user).into_iter().flatten();
            all.filter(move |edge| is_other || edge.is_for_build_script)
                .map(|edge| edge.package_id.clone())
        });
        let unused = packages.iter().filter(|package| !needed.contains(&package.id));
        let targets = unused.flat_map(|package| {
            package.library().into_iter().chain(package.targets(TargetKind::BuildScript))
        });
        targets.map(|target| target.root.clone()).collect()
    }

    /// The features of `package` that are on in this build.
    pub fn features(&mut self, package: &Package) -> Result<Features> {
        // Cargo also has to see the flags in order to refuse wrong ones.
        if package.features.is_empty() && self.job.options.features.named.is_empty() {
            return Ok(Features::new());
        }
        let resolution = match &mut self.on_any_platform {
            Some(known) => known,
            None => {
                let resolution = self.tree(&["--target=all"])?;
                self.on_any_platform.insert(resolution)
            }
        };
        Ok(features_in(resolution, package).cloned().unwrap_or_default())
    }

    /// The first of `packages` that has other features here than on some other platform.
    pub fn varying<'p>(
        &self,
        mut packages: impl Iterator<Item = &'p Package>,
    ) -> Result<Option<&'p Package>> {
        let Some(anywhere) = &self.on_any_platform else { return Ok(None) };
        let here = self.tree(&[])?;
        Ok(packages.find(|package| {
            features_in(&here, package)
                .is_some_and(|own| Some(own) != features_in(anywhere, package))
        }))
    }

    /// Asks `cargo tree` for the features. `cargo metadata` unites those of the whole workspace,
    /// while this resolves them for one package, as `cargo run` does.
    fn tree(&self, flags: &[&str]) -> Result<Resolution> {
        let dev = if self.has_dev_dependencies() { ",dev" } else { "" };
        let mut cargo = toolchain::cargo();
        cargo.args(["tree", "--prefix=none", "--color=never", "--format={f}|{p}"]).args(flags);
        cargo.arg(format!("--edges=normal,no-proc-macro{dev}"));
        let tree =
            toolchain::stdout_of(self.job.problem.select(&mut cargo, &self.job.options.features))?;
        let entries = tree.lines().filter_map(|line| line.trim_end_matches(" (*)").split_once('|'));
        let split = |features: &str| features.split_terminator(',').map(String::from).collect();
        Ok(entries.map(|(features, package)| (package.into(), split(features))).collect())
    }
}

/// The features of `package`. It is shown as `name v1.2.3`, then its folder or address in brackets.
fn features_in<'r>(resolution: &'r Resolution, package: &Package) -> Option<&'r Features> {
    let name = format!("{} v{}", package.name, package.version);
    let exact = if package.is_local() {
        format!("{name} ({})", package.folder().display())
    } else {
        name.clone()
    };
    resolution.get(&exact).or_else(|| {
        let start = format!("{name} (");
        let (_, features) = resolution.iter().find(|(shown, _)| shown.starts_with(&start))?;
        Some(features)
    })
}

/// Asks `cargo metadata` for the whole graph, which downloads it.
fn resolve(job: &Job) -> Result<Resolved> {
    let mut metadata = toolchain::metadata();
    metadata.arg("--manifest-path").arg(job.problem.workspace.manifest());
    let needs_features = !job.problem.target.required_features.is_empty();
    if needs_features || job.options.features.all || !job.options.features.named.is_empty() {
        metadata.arg("--all-features");
    }
    let json = toolchain::parse_metadata(&toolchain::stdout_of(&mut metadata)?)?;
    let mut edges = HashMap::new();
    for node in json["resolve"]["nodes"].items() {
        let own = node["deps"].items().iter().map(|edge| Edge {
            name: edge["name"].text().into(),
            package_id: edge["pkg"].text().into(),
            is_for_build_script: edge["dep_kinds"]
                .items()
                .iter()
                .any(|usage| usage["kind"].text() == "build"),
        });
        edges.insert(node["id"].text().into(), own.collect());
    }
    Ok(Resolved { packages: Package::all_in(&json), edges })
}
