//! A package as `cargo metadata` describes it.

use super::Edition;
use crate::json::Json;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// A package: one manifest, with its crates and its dependencies.
#[derive(Clone, Default)]
pub struct Package {
    /// What tells it from every other package, also on cargo's command line.
    pub id: String,
    pub name: String,
    pub version: String,
    pub source: Source,
    pub manifest: PathBuf,
    pub targets: Vec<Target>,
    /// The binary that `cargo run` picks.
    pub default_run: Option<String>,
    pub dependencies: Vec<Dependency>,
    /// Each feature, with what it turns on.
    pub features: HashMap<String, Vec<String>>,
    pub authors: Vec<String>,
    pub license: Option<String>,
    pub license_file: Option<String>,
    pub description: Option<String>,
    pub homepage: Option<String>,
    pub repository: Option<String>,
    /// The user's `[package.metadata]`, which may hold anything.
    pub metadata: Json,
}

/// Where a package comes from.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Source {
    /// A folder that the user can edit.
    #[default]
    Path,
    Git,
    Registry,
}

/// One crate of a package.
#[derive(Clone, PartialEq)]
pub struct Target {
    pub name: String,
    pub kind: TargetKind,
    pub edition: Edition,
    /// Its `main.rs` or `lib.rs`.
    pub root: PathBuf,
    pub required_features: Vec<String>,
}

/// What a crate is built as.
#[derive(Clone, Copy, PartialEq)]
pub enum TargetKind {
    Binary,
    /// An example that is a program.
    Example,
    Library,
    ProcMacro,
    BuildScript,
    Other,
}

/// One entry in a manifest's tables of dependencies.
#[derive(Clone)]
pub struct Dependency {
    /// The name of the package.
    pub name: String,
    /// The key that it has in the manifest, if that is not its name.
    pub rename: Option<String>,
    /// The versions that it allows, such as `^0.4`.
    pub requirement: String,
    pub kind: DependencyKind,
    pub source: Source,
    pub path: Option<PathBuf>,
    pub is_optional: bool,
    /// The `cfg(...)` or the triple of `[target.PLATFORM.dependencies]`.
    pub platform: Option<String>,
}

/// Which of those tables an entry is in.
#[derive(Clone, Copy, PartialEq)]
pub enum DependencyKind {
    Normal,
    Dev,
    Build,
}

impl Package {
    /// Every package in the output of `cargo metadata`.
    pub fn all_in(metadata: &Json) -> Vec<Package> {
        metadata["packages"].items().iter().map(Package::read).collect()
    }

    fn read(json: &Json) -> Package {
        let features = json["features"].members().iter();
        Package {
            id: json["id"].text().into(),
            name: json["name"].text().into(),
            version: json["version"].text().into(),
            source: Source::read(&json["source"]),
            manifest: json["manifest_path"].text().into(),
            targets: json["targets"].items().iter().map(Target::read).collect(),
            default_run: json["default_run"].string(),
            dependencies: json["dependencies"].items().iter().map(Dependency::read).collect(),
            features: features.map(|(name, effects)| (name.clone(), effects.strings())).collect(),
            authors: json["authors"].strings(),
            license: json["license"].string(),
            license_file: json["license_file"].string(),
            description: json["description"].string(),
            homepage: json["homepage"].string(),
            repository: json["repository"].string(),
            metadata: json["metadata"].clone(),
        }
    }

    /// What commands call it. Cargo takes no name that starts with a digit, so the package of
    /// contest 1950 has another name, and a table `contest` with its own.
    pub fn title(&self) -> &str {
        let number = self.metadata["contest"]["name"].as_str();
        number
            .filter(|&number| self.name.strip_prefix("contest-") == Some(number))
            .unwrap_or(&self.name)
    }

    /// Whether `name` is its name or its title.
    pub fn is_called(&self, name: &str) -> bool {
        self.name == name || self.title() == name
    }

    /// Whether it is a folder that the user can edit, not a download.
    pub fn is_local(&self) -> bool {
        self.source == Source::Path
    }

    /// The folder of its manifest.
    pub fn folder(&self) -> &Path {
        self.manifest.parent().unwrap_or(Path::new("."))
    }

    /// Its crates of one kind.
    pub fn targets(&self, kind: TargetKind) -> impl Iterator<Item = &Target> {
        self.targets.iter().filter(move |target| target.kind == kind)
    }

    /// Its binaries.
    pub fn binaries(&self) -> impl Iterator<Item = &Target> {
        self.targets(TargetKind::Binary)
    }

    /// Its binaries, then its examples.
    pub fn programs(&self) -> impl Iterator<Item = &Target> {
        self.binaries().chain(self.targets(TargetKind::Example))
    }

    /// The target that other crates can depend on.
    pub fn library(&self) -> Option<&Target> {
        self.targets(TargetKind::Library).chain(self.targets(TargetKind::ProcMacro)).next()
    }
}

impl Source {
    fn read(json: &Json) -> Source {
        match json.as_str() {
            None => Source::Path,
            Some(address) if address.starts_with("git+") => Source::Git,
            Some(_) => Source::Registry,
        }
    }
}

impl Target {
    /// Reads a target as cargo's JSON has it.
    pub fn read(json: &Json) -> Target {
        let is_program = json["crate_types"].texts().any(|kind| kind == "bin");
        let kind = json["kind"].texts().find_map(|kind| match kind {
            "bin" => Some(TargetKind::Binary),
            "example" if is_program => Some(TargetKind::Example),
            "lib" | "rlib" | "dylib" => Some(TargetKind::Library),
            "proc-macro" => Some(TargetKind::ProcMacro),
            "custom-build" => Some(TargetKind::BuildScript),
            _ => None,
        });
        Target {
            name: json["name"].text().into(),
            kind: kind.unwrap_or(TargetKind::Other),
            edition: Edition::parse(json["edition"].text()).unwrap_or(Edition::E2015),
            root: json["src_path"].text().into(),
            required_features: json["required-features"].strings(),
        }
    }

    /// Whether it is a proc-macro crate.
    pub fn is_proc_macro(&self) -> bool {
        self.kind == TargetKind::ProcMacro
    }

    /// Its name as code spells it.
    pub fn crate_name(&self) -> String {
        self.name.replace('-', "_")
    }
}

impl Dependency {
    fn read(json: &Json) -> Dependency {
        Dependency {
            name: json["name"].text().into(),
            rename: json["rename"].string(),
            requirement: json["req"].text().into(),
            kind: match json["kind"].as_str() {
                None => DependencyKind::Normal,
                Some("dev") => DependencyKind::Dev,
                Some(_) => DependencyKind::Build,
            },
            source: Source::read(&json["source"]),
            path: json["path"].as_str().map(PathBuf::from),
            is_optional: json["optional"].is_true(),
            platform: json["target"].string(),
        }
    }

    /// What it is called in the manifest.
    pub fn key(&self) -> &str {
        self.rename.as_ref().unwrap_or(&self.name)
    }

    /// What code calls it, given its package's `library`.
    pub fn crate_name(&self, library: &Target) -> String {
        self.rename.as_ref().unwrap_or(&library.name).replace('-', "_")
    }
}
