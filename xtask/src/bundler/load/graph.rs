//! Finds the crates of a bundle: the binary, then whatever the code so far uses.
//!
//! With `kit` and `num` declared, `fn main() { kit::f() }` makes two crates, not three.

use super::cargo::Cargo;
use super::{modules, proc_macros, scripts};
use crate::bundler::model::{
    Crate, CrateId, Job, Omitted, Refusal, Refusals, Role, Switches, conditions, local_only,
};
use crate::bundler::names::uses::Uses;
use crate::bundler::syntax::place::Place;
use crate::bundler::syntax::tree::Node;
use crate::error::Result;
use crate::graph::reachable;
use crate::project::{Dependency, DependencyKind, Package, Source, Target, TargetKind};
use std::collections::BTreeSet;

/// The code of a program, crate by crate.
pub struct Loaded {
    /// The binary comes first.
    pub crates: Vec<Crate>,
    /// One for each crate.
    pub trees: Vec<Node>,
    pub omitted: Omitted,
    pub refusals: Refusals,
}

/// The crates that have been found so far, and which uses which.
pub struct Graph<'a> {
    job: &'a Job<'a>,
    cargo: Cargo<'a>,
    crates: Vec<Crate>,
    /// For each crate, its code.
    trees: Vec<Node>,
    /// For each crate, the names that its code uses.
    uses: Vec<Uses>,
    /// For each crate, the names that its macros put into the code of their callers.
    uses_in_rules: Vec<Uses>,
    edges: Vec<Edge>,
    /// The packages that the program uses, and that the judge has.
    provided: Vec<Package>,
    refusals: Refusals,
}

/// One crate's use of another.
#[derive(Clone)]
struct Edge {
    user: CrateId,
    used: CrateId,
    /// The predicate of `[target.'cfg(...)'.dependencies]`.
    platform: Option<String>,
}

/// What shows that some code uses a crate.
#[derive(Clone, Copy, PartialEq)]
enum Evidence {
    /// Its name starts a path.
    Path,
    /// Its name occurs at all. That will do for a crate by path, which costs little to load.
    AnyWord,
}

impl<'a> Graph<'a> {
    /// Loads the binary and all that it uses.
    pub fn discover(job: &'a Job<'a>) -> Result<Self> {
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

        // A crate found late may have a macro that makes an earlier one use more. So we go over
        // all of them again, until a round finds no new one.
        loop {
            let known: Vec<CrateId> = CrateId::enumerate(&graph.crates).map(|(id, _)| id).collect();
            graph.edges.clear();
            for &user in &known {
                graph.add_dependencies_of(user)?;
            }
            if graph.crates.len() == known.len() {
                return Ok(graph);
            }
        }
    }

    /// Hands over the crates, and has cargo build those that the judge provides.
    pub fn finish(self) -> Result<Loaded> {
        let Graph { job, cargo, crates, trees, provided, refusals, .. } = self;
        let mut omitted = Omitted::default();
        if !provided.is_empty() && !job.options.no_check {
            omitted.provided_flags = scripts::build_provided(job, &provided)?;
        }

        let used = crates.iter().map(|krate| &krate.package).chain(&provided);
        omitted.unused_roots = cargo.unused_roots(used);
        if let Some(library) = job.problem.package.library()
            && crates.iter().all(|krate| krate.role != Role::OwnLibrary)
        {
            omitted.unused_roots.push(library.root.clone());
        }
        Ok(Loaded { crates, trees, omitted, refusals })
    }

    /// Loads a crate unless it is known.
    fn add(&mut self, package: &Package, target: &Target, role: Role) -> Result<CrateId> {
        let is_same = |krate: &Crate| krate.package.id == package.id && krate.target == *target;
        if let Some((known, _)) = CrateId::enumerate(&self.crates).find(|(_, own)| is_same(own)) {
            return Ok(known);
        }
        self.note_inputs(package, target);

        let switches = Switches { features: self.cargo.features(package)?, ..Switches::default() };
        let mut krate = Crate::new(role, package.clone(), target.clone(), switches);
        let mut native_libraries = Vec::new();
        if !target.is_proc_macro() && package.targets(TargetKind::BuildScript).next().is_some() {
            native_libraries = scripts::run(self.job, &mut krate)?;
        }

        let mut tree = modules::read(self.job, &mut krate, &|_, text| text, &mut self.refusals)?;
        let mut in_rules = Uses::of_rules(&tree);
        if target.is_proc_macro() {
            in_rules.heads = proc_macros::words_of(&tree);
            tree = proc_macros::stand_in(&package.name, &tree, &mut self.refusals);
        }
        if let Some(library) = native_libraries.first() {
            let refusal = Refusal::new(
                &self.place_in_manifest(package, "build"),
                format!("`{}` links to the native library `{library}`", package.name),
                "if the judge has this crate, name it in --provided",
            );
            self.refusals.add_error(&tree.place, refusal.into());
        }

        let id = CrateId::next_in(&self.crates);
        self.uses.push(Uses::of(&tree));
        self.uses_in_rules.push(in_rules);
        self.trees.push(tree);
        self.crates.push(krate);
        Ok(id)
    }

    /// Notes what a crate depends on besides its sources.
    fn note_inputs(&self, package: &Package, target: &Target) {
        let inputs = self.job.inputs;
        inputs.note_manifest(&package.manifest);
        // Cargo takes this file for a build script as soon as it appears.
        inputs.note(&package.folder().join("build.rs"));
        // Like a build script, a proc macro may read anything.
        if target.is_proc_macro() && package.is_local() {
            inputs.note_unknown();
        }
    }

    /// Adds those of the dependencies of `user` that its code uses.
    fn add_dependencies_of(&mut self, user: CrateId) -> Result<()> {
        let package = self.crates[user].package.clone();
        if user == CrateId::BINARY
            && let Some(library) = package.library()
            && self.is_used(user, &library.crate_name(), Evidence::AnyWord)
        {
            let used = self.add(&package, library, Role::OwnLibrary)?;
            self.connect(library.crate_name(), Edge { user, used, platform: None });
        }
        for dependency in &package.dependencies {
            let is_in_build = match dependency.kind {
                DependencyKind::Normal => true,
                DependencyKind::Dev => user == CrateId::BINARY && self.cargo.has_dev_dependencies(),
                DependencyKind::Build => false,
            };
            if is_in_build && (!dependency.is_optional || self.enables(user, dependency)) {
                self.add_if_used(user, &package, dependency)?;
            }
        }
        Ok(())
    }

    /// Adds one `dependency` from the manifest of `package`, if the code of `user` uses it.
    fn add_if_used(
        &mut self,
        user: CrateId,
        package: &Package,
        dependency: &Dependency,
    ) -> Result<()> {
        let is_by_path = dependency.source == Source::Path;
        let evidence = if is_by_path { Evidence::AnyWord } else { Evidence::Path };
        let Some(found) = self.find_package(user, dependency, evidence)? else { return Ok(()) };
        let Some(library) = found.library() else { return Ok(()) };
        let name = dependency.crate_name(library);
        if !self.is_used(user, &name, evidence) {
            return Ok(());
        }

        if self.is_provided(&found, dependency) {
            self.crates[user].provided.insert(name, library.crate_name());
            if !self.provided.iter().any(|known| known.id == found.id) {
                self.provided.push(found);
            }
            return Ok(());
        }

        let platform = self.platform_of(package, dependency)?;
        let is_users_own = is_by_path && self.crates[user].role != Role::ThirdParty;
        let role = if is_users_own { Role::Dependency } else { Role::ThirdParty };
        let used = self.add(&found, library, role)?;
        self.connect(name, Edge { user, used, platform });
        Ok(())
    }

    /// The package behind a `dependency` of `user`. It may be missing if the code does not use it.
    fn find_package(
        &mut self,
        user: CrateId,
        dependency: &Dependency,
        evidence: Evidence,
    ) -> Result<Option<Package>> {
        let package = &self.crates[user].package;
        let key = dependency.key();
        match self.cargo.package(package, dependency) {
            Ok(found) => Ok(found),
            Err(error) if self.is_used(user, &key.replace('-', "_"), evidence) => {
                let place = self.place_in_manifest(package, key);
                let cause = format!("cannot find `{key}`: {error}");
                Err(Refusal::new(&place, cause, "see that `cargo fetch` succeeds").into())
            }
            Err(_) => {
                self.job.inputs.note_unknown();
                Ok(None)
            }
        }
    }

    /// The `cfg` predicate under which `package` declares a `dependency`, if there is one.
    fn platform_of(
        &self,
        package: &Package,
        dependency: &Dependency,
    ) -> Result<Option<String>, Refusal> {
        let Some(target) = &dependency.platform else { return Ok(None) };
        match target.strip_prefix("cfg(").and_then(|rest| rest.strip_suffix(')')) {
            Some(predicate) => Ok(Some(predicate.into())),
            None => Err(Refusal::new(
                &self.place_in_manifest(package, dependency.key()),
                format!("`{}` is declared for a target triple", dependency.key()),
                "write the target as `cfg(...)`",
            )),
        }
    }

    /// Notes an `edge`, whose user knows the other crate by this `name`.
    fn connect(&mut self, name: String, edge: Edge) {
        self.crates[edge.user].dependencies.insert(name, edge.used);
        self.edges.push(edge);
    }

    /// Whether the code of `user` uses the crate that it calls `name`.
    fn is_used(&self, user: CrateId, name: &str, evidence: Evidence) -> bool {
        let own = &self.uses[user];
        if own.heads.contains(name) || evidence == Evidence::AnyWord && own.words.contains(name) {
            return true;
        }
        // A macro of any crate below may start a path with the name.
        let dependencies = |&krate: &CrateId| self.crates[krate].dependencies.values().copied();
        let below = reachable(dependencies(&user), dependencies);
        below.iter().any(|&krate| self.uses_in_rules[krate].heads.contains(name))
    }

    /// Whether the user has said that the judge has this package, under any of its names.
    fn is_provided(&self, package: &Package, dependency: &Dependency) -> bool {
        let options = self.job.options;
        let is_among_all =
            dependency.source == Source::Registry && !options.settings.lacks(package);
        let library = package.library().map(Target::crate_name).unwrap_or_default();
        let names = [&package.name, dependency.key(), &library].map(|name| name.replace('-', "_"));

        options
            .provided
            .iter()
            .chain(&options.settings.provided)
            .any(|name| name == "all" && is_among_all || names.contains(&name.replace('-', "_")))
    }

    /// Whether a feature of `user` turns on its optional `dependency`.
    fn enables(&self, user: CrateId, dependency: &Dependency) -> bool {
        let Crate { package, switches, .. } = &self.crates[user];
        let mut effects =
            switches.features.iter().filter_map(|feature| package.features.get(feature)).flatten();
        // A feature turns one on with `dep:NAME` or with `NAME/FEATURE`.
        effects.any(|effect| {
            let before_slash = effect.split_once('/').map(|(name, _)| name);
            effect.strip_prefix("dep:").or(before_slash) == Some(dependency.key())
        })
    }

    /// Notes in each crate on which platforms it is needed.
    pub fn limit_to_platforms(&mut self) {
        for krate in &mut self.crates {
            krate.platforms = Some(BTreeSet::new());
        }
        self.need_where(CrateId::BINARY, &[], &[]);
    }

    /// Notes that `krate` is needed where all `conditions` hold, and so is what it uses.
    /// `path` holds the crates that have led to it.
    fn need_where(&mut self, krate: CrateId, conditions: &[String], path: &[CrateId]) {
        let Some(platforms) = &mut self.crates[krate].platforms else { return };
        if conditions.is_empty() {
            self.crates[krate].platforms = None;
        } else {
            let predicate = format!("all({})", conditions.join(", "));
            let is_new = !path.contains(&krate) && platforms.insert(predicate);
            if !is_new {
                return;
            }
        }

        let path = [path, &[krate]].concat();
        let edges: Vec<Edge> =
            self.edges.iter().filter(|edge| edge.user == krate).cloned().collect();
        for edge in edges {
            let conditions = [conditions, edge.platform.as_slice()].concat();
            self.need_where(edge.used, &conditions, &path);
        }
    }

    /// Drops the code that the judge never compiles, if some of it reads a local file or variable.
    pub fn drop_local_only_code(&mut self) {
        let judge = &self.job.options.settings.compiler;
        let is_needed = self.crates.iter().zip(&self.trees).any(|(krate, tree)| {
            let on_judge = krate.switches.on_judge(judge);
            let is_users = krate.role != Role::ThirdParty;
            is_users && local_only::is_read_only_locally(tree, &krate.switches, &on_judge)
        });
        if is_needed {
            for (krate, tree) in self.crates.iter_mut().zip(&mut self.trees) {
                krate.switches = krate.switches.on_judge(judge);
                conditions::decide(tree, &krate.switches, &mut self.refusals);
            }
        }
    }

    /// Refuses features that depend on the platform, since a bundle has one set for all platforms.
    pub fn refuse_varying_features(&self) -> Result<()> {
        let packages = self.crates.iter().map(|krate| &krate.package);
        let mut dependencies = packages.clone().flat_map(|package| &package.dependencies);
        if dependencies.any(|dependency| dependency.platform.is_some())
            && let Some(package) = self.cargo.varying(packages)?
        {
            let refusal = Refusal::new(
                &self.place_in_manifest(self.job.problem.package, "[target."),
                format!("the features of `{}` depend on the platform", package.name),
                "turn them on for every platform, under [dependencies]",
            );
            return Err(refusal.into());
        }
        Ok(())
    }

    /// The line of a package's manifest that declares `key`, or else the first.
    fn place_in_manifest(&self, package: &Package, key: &str) -> Place {
        let text = std::fs::read_to_string(&package.manifest).unwrap_or_default();
        let declares =
            |line: &str| line.trim_start().starts_with(key) || line.contains(&format!(".{key}]"));
        let line = text.lines().position(declares).unwrap_or(0) + 1;

        let root = &self.job.problem.workspace.root;
        let file = package.manifest.strip_prefix(root).unwrap_or(&package.manifest);
        Place { line, ..Place::start_of(file) }
    }
}
