//! Finds the crates of a bundle: the binary, then whatever the code so far uses.
//!
//! With `kit` and `num` declared, `fn main() { kit::f() }` makes two crates, not three.

use super::cargo::Cargo;
use super::{modules, proc_macros, scripts};
use crate::bundler::model::{Crate, Job, Refusals, Role, Switches, conditions, local_only};
use crate::bundler::names::uses::Uses;
use crate::bundler::syntax::tree::{Node, Place};
use crate::error::{Error, Result};
use crate::graph::reachable;
use crate::project::{Dependency, DependencyKind, Package, Source, Target, TargetKind};
use std::collections::BTreeSet;
use std::path::PathBuf;

pub struct Loaded {
    /// The binary comes first.
    pub crates: Vec<Crate>,
    /// One for each crate.
    pub trees: Vec<Node>,
    pub refusals: Refusals,
    /// What rustc needs in order to find the crates that the judge provides.
    pub provided_flags: Vec<String>,
    /// The root files of the crates that cargo would build, and that the program does not use.
    pub unused_roots: Vec<PathBuf>,
}

pub fn load(job: &Job) -> Result<Loaded> {
    let mut graph = Graph {
        job,
        cargo: Cargo::new(job),
        crates: Vec::new(),
        trees: Vec::new(),
        uses: Vec::new(),
        uses_in_rules: Vec::new(),
        edges: Vec::new(),
        provided: Vec::new(),
        refusals: Refusals::default(),
    };
    graph.add(job.problem.package, job.problem.target, Role::Binary)?;
    // A crate found late may have a macro that makes an earlier one use more.
    let mut known = 0;
    while std::mem::replace(&mut known, graph.crates.len()) < graph.crates.len() {
        graph.edges.clear();
        let mut user = 0;
        while user < graph.crates.len() {
            graph.follow(user)?;
            user += 1;
        }
    }
    graph.limit_to_platforms(0, &mut Vec::new(), &mut Vec::new());
    graph.refuse_varying_features()?;
    graph.drop_local_only_code();
    let provided_flags = match &graph.provided[..] {
        packages if packages.is_empty() || job.options.no_check => Vec::new(),
        packages => scripts::build_provided(job, packages)?,
    };
    let used = graph.crates.iter().map(|krate| &krate.package).chain(&graph.provided);
    let mut unused_roots = graph.cargo.unused_roots(used);
    if graph.crates.iter().all(|krate| krate.role != Role::OwnLibrary) {
        unused_roots.extend(job.problem.package.library().map(|library| library.root.clone()));
    }
    Ok(Loaded {
        unused_roots,
        crates: graph.crates,
        trees: graph.trees,
        refusals: graph.refusals,
        provided_flags,
    })
}

struct Graph<'a> {
    job: &'a Job<'a>,
    cargo: Cargo<'a>,
    crates: Vec<Crate>,
    trees: Vec<Node>,
    uses: Vec<Uses>,
    uses_in_rules: Vec<Uses>,
    edges: Vec<Edge>,
    provided: Vec<Package>,
    refusals: Refusals,
}

#[derive(Clone)]
struct Edge {
    user: usize,
    used: usize,
    /// The predicate of `[target.'cfg(...)'.dependencies]`.
    platform: Option<String>,
}

impl Graph<'_> {
    /// Loads a crate unless it is known, and returns its place in the list.
    fn add(&mut self, package: &Package, target: &Target, role: Role) -> Result<usize> {
        let is_same = |krate: &Crate| krate.package.id == package.id && krate.target == *target;
        if let Some(known) = self.crates.iter().position(is_same) {
            return Ok(known);
        }
        self.job.inputs.note(&package.manifest);
        // Cargo takes this file for a build script as soon as it appears.
        self.job.inputs.note(&package.folder().join("build.rs"));
        // Like a build script, a proc macro may read anything.
        if target.is_proc_macro() && package.is_local() {
            self.job.inputs.note_unknown();
        }
        let switches = Switches { features: self.cargo.features(package)?, ..Switches::default() };
        let mut krate = Crate::new(role, package.clone(), target.clone(), switches);
        // `limit_to_platforms` adds those on which it is needed.
        krate.platforms = Some(BTreeSet::new());
        let is_proc_macro = target.is_proc_macro();
        let has_script =
            !is_proc_macro && package.targets(TargetKind::BuildScript).next().is_some();
        let native = if has_script { scripts::run(self.job, &mut krate)? } else { Vec::new() };
        let mut tree = modules::read(self.job, &mut krate, &|_, text| text, &mut self.refusals)?;
        let mut in_rules = Uses::of_rules(&tree);
        if is_proc_macro {
            in_rules.heads = proc_macros::words_of(&tree);
            tree = proc_macros::stand_in(&package.name, &tree, &mut self.refusals);
        }
        if let Some(library) = native.first() {
            let cause = format!("`{}` links to the native library `{library}`", package.name);
            self.refusals.add_error(&tree.place, self.refusal(package, "build", &cause));
        }
        self.uses.push(Uses::of(&tree));
        self.uses_in_rules.push(in_rules);
        self.trees.push(tree);
        self.crates.push(krate);
        Ok(self.crates.len() - 1)
    }

    /// Adds the dependencies that the crate `user` uses.
    fn follow(&mut self, user: usize) -> Result<()> {
        let package = self.crates[user].package.clone();
        if user == 0
            && let Some(library) = package.library()
            && self.is_used(user, &library.crate_name(), true)
        {
            let used = self.add(&package, library, Role::OwnLibrary)?;
            self.crates[user].dependencies.insert(library.crate_name(), used);
            self.edges.push(Edge { user, used, platform: None });
        }
        for dependency in &package.dependencies {
            let is_in_build = match dependency.kind {
                DependencyKind::Normal => true,
                DependencyKind::Dev => user == 0 && self.cargo.has_dev_dependencies(),
                DependencyKind::Build => false,
            };
            if is_in_build && (!dependency.is_optional || self.enables(user, dependency)) {
                self.follow_one(user, &package, dependency)?;
            }
        }
        Ok(())
    }

    fn follow_one(
        &mut self,
        user: usize,
        package: &Package,
        dependency: &Dependency,
    ) -> Result<()> {
        let key = dependency.key();
        let is_by_path = dependency.source == Source::Path;
        let found = match self.cargo.package(package, dependency) {
            Ok(Some(found)) => found,
            Err(error) if self.is_used(user, &key.replace('-', "_"), is_by_path) => {
                return Err(self.refusal(package, key, &format!("cannot find `{key}`: {error}")));
            }
            Err(_) => {
                self.job.inputs.note_unknown();
                return Ok(());
            }
            Ok(None) => return Ok(()),
        };
        let Some(library) = found.library() else { return Ok(()) };
        let name = dependency.crate_name(library);
        if !self.is_used(user, &name, is_by_path) {
            return Ok(());
        }
        if self.is_provided(&found, dependency) {
            self.crates[user].provided.insert(name, library.crate_name());
            if !self.provided.iter().any(|known| known.id == found.id) {
                self.provided.push(found);
            }
            return Ok(());
        }
        let platform = dependency.platform.as_ref().map(|target| {
            let predicate = target.strip_prefix("cfg(").and_then(|rest| rest.strip_suffix(')'));
            let cause =
                format!("`{key}` is declared for a target triple; write the target as `cfg(...)`");
            predicate.map(String::from).ok_or_else(|| self.refusal(package, key, &cause))
        });
        let platform = platform.transpose()?;
        let is_ours = is_by_path && self.crates[user].role != Role::ThirdParty;
        let used =
            self.add(&found, library, if is_ours { Role::Dependency } else { Role::ThirdParty })?;
        self.crates[user].dependencies.insert(name, used);
        self.edges.push(Edge { user, used, platform });
        Ok(())
    }

    /// Loading a crate by path costs little, so any word of its name will do.
    fn is_used(&self, user: usize, name: &str, is_by_path: bool) -> bool {
        let own = &self.uses[user];
        let dependencies = |&krate: &usize| self.crates[krate].dependencies.values().copied();
        // A macro of any crate below may start a path with the name.
        let below = reachable(dependencies(&user), dependencies);
        own.heads.contains(name)
            || is_by_path && own.words.contains(name)
            || below.iter().any(|&krate| self.uses_in_rules[krate].heads.contains(name))
    }

    fn is_provided(&self, package: &Package, dependency: &Dependency) -> bool {
        let is_from_registry = dependency.source == Source::Registry;
        let library = package.library().map(Target::crate_name).unwrap_or_default();
        let names = [&package.name, dependency.key(), &library].map(|name| name.replace('-', "_"));
        let mut wanted =
            self.job.options.provided.iter().chain(&self.job.options.settings.provided);
        wanted.any(|name| {
            name == "all" && is_from_registry || names.contains(&name.replace('-', "_"))
        })
    }

    /// Whether a feature of the crate turns on its optional `dependency`.
    fn enables(&self, user: usize, dependency: &Dependency) -> bool {
        let Crate { package, switches, .. } = &self.crates[user];
        let mut effects =
            switches.features.iter().filter_map(|feature| package.features.get(feature)).flatten();
        effects.any(|effect| {
            let named =
                effect.strip_prefix("dep:").or(effect.split_once('/').map(|(name, _)| name));
            named == Some(dependency.key())
        })
    }

    /// Notes that a crate is needed where all `conditions` hold, and so is what
    /// it uses. `path` holds the crates that led to it.
    fn limit_to_platforms(
        &mut self,
        krate: usize,
        conditions: &mut Vec<String>,
        path: &mut Vec<usize>,
    ) {
        let Some(platforms) = &mut self.crates[krate].platforms else { return };
        if conditions.is_empty() {
            self.crates[krate].platforms = None;
        } else if path.contains(&krate)
            || !platforms.insert(format!("all({})", conditions.join(", ")))
        {
            return;
        }
        path.push(krate);
        for edge in Vec::from_iter(self.edges.iter().filter(|edge| edge.user == krate).cloned()) {
            let outer = conditions.len();
            conditions.extend(edge.platform);
            self.limit_to_platforms(edge.used, conditions, path);
            conditions.truncate(outer);
        }
        path.pop();
    }

    /// Decides the judge's `cfg`s in every crate, if the user's code needs that.
    fn drop_local_only_code(&mut self) {
        let judge = &self.job.options.settings.compiler;
        let is_needed = self.crates.iter().zip(&self.trees).any(|(krate, tree)| {
            krate.role != Role::ThirdParty
                && local_only::is_read_only_locally(
                    tree,
                    &krate.switches,
                    &krate.switches.on_judge(judge),
                )
        });
        if is_needed {
            for (krate, tree) in self.crates.iter_mut().zip(&mut self.trees) {
                krate.switches = krate.switches.on_judge(judge);
                conditions::decide(tree, &krate.switches, &mut self.refusals);
            }
        }
    }

    fn refuse_varying_features(&self) -> Result<()> {
        let packages = || self.crates.iter().map(|krate| &krate.package);
        let is_per_platform = |dependency: &Dependency| dependency.platform.is_some();
        if packages().any(|package| package.dependencies.iter().any(is_per_platform))
            && let Some(package) = self.cargo.varying(packages())?
        {
            let cause = format!("the features of `{}` depend on the platform", package.name);
            return Err(self.refusal(self.job.problem.package, "[target.", &cause));
        }
        Ok(())
    }

    /// An error at the line of a package's manifest that declares `key`, or else at the first.
    fn refusal(&self, package: &Package, key: &str, cause: &str) -> Error {
        let text = std::fs::read_to_string(&package.manifest).unwrap_or_default();
        let declares =
            |line: &str| line.trim_start().starts_with(key) || line.contains(&format!(".{key}]"));
        let line = text.lines().position(declares).unwrap_or(0) + 1;
        let file = package
            .manifest
            .strip_prefix(&self.job.problem.workspace.root)
            .unwrap_or(&package.manifest);
        Place { line, ..Place::start_of(file) }.error(format_args!("cannot bundle: {cause}"))
    }
}
