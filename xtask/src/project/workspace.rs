//! The workspace around the current folder, as `cargo metadata` describes it.

use super::toolchain;
use crate::error::Result;
use crate::files::digest;
use crate::json::Json;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;

pub struct Workspace {
    pub root: PathBuf,
    pub target_dir: PathBuf,
    pub packages: Vec<Package>,
    /// Changes with anything that cargo says about a member.
    pub digest: u64,
}

#[derive(Clone)]
pub struct Package(pub Rc<Json>);

impl Workspace {
    pub fn current() -> Result<Workspace> {
        Workspace::load(&mut toolchain::metadata())
    }

    pub fn of_manifest(manifest: &Path) -> Result<Workspace> {
        Workspace::load(toolchain::metadata().arg("--manifest-path").arg(manifest))
    }

    /// Without dependencies, cargo needs no network and no lock file.
    fn load(metadata: &mut Command) -> Result<Workspace> {
        let text = toolchain::stdout_of(metadata.arg("--no-deps"))?;
        let json = toolchain::parse_metadata(&text)?;
        Ok(Workspace {
            root: json["workspace_root"].text().into(),
            target_dir: json["target_directory"].text().into(),
            packages: Package::all_in(&json),
            digest: digest(text),
        })
    }

    pub fn manifest(&self) -> PathBuf {
        self.root.join("Cargo.toml")
    }
}

impl Package {
    pub fn all_in(metadata: &Json) -> Vec<Package> {
        metadata["packages"].items().iter().map(|json| Package(Rc::new(json.clone()))).collect()
    }

    pub fn name(&self) -> &str {
        self.0["name"].text()
    }

    pub fn version(&self) -> &str {
        self.0["version"].text()
    }

    /// What tells it from every other package, also on cargo's command line.
    pub fn id(&self) -> &str {
        self.0["id"].text()
    }

    /// Whether it is a folder that the user can edit, not a download.
    pub fn is_local(&self) -> bool {
        self.0["source"] == Json::Null
    }

    pub fn manifest(&self) -> &Path {
        Path::new(self.0["manifest_path"].text())
    }

    pub fn folder(&self) -> &Path {
        self.manifest().parent().unwrap_or(Path::new("."))
    }

    pub fn targets(&self, kind: &str) -> impl Iterator<Item = &Json> {
        let has_kind = move |target: &&Json| target["kind"].texts().any(|other| other == kind);
        self.0["targets"].items().iter().filter(has_kind)
    }

    /// The target that other crates can depend on.
    pub fn library(&self) -> Option<&Json> {
        ["lib", "rlib", "dylib", "proc-macro"].iter().find_map(|kind| self.targets(kind).next())
    }
}
