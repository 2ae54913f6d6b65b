//! The workspace around the current folder, as `cargo metadata` describes it.

use super::{Package, Rustc, toolchain};
use crate::error::Result;
use crate::files::digest;
use crate::json::Json;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

/// A Cargo workspace, without its members' dependencies.
#[derive(Default)]
pub struct Workspace {
    pub root: PathBuf,
    pub target_dir: PathBuf,
    pub packages: Vec<Package>,
    /// The user's `[workspace.metadata]`.
    pub metadata: Json,
    /// Changes with anything that cargo says about a member, but for its `metadata`.
    pub digest: u64,
    rustc: OnceLock<Rustc>,
}

impl Workspace {
    /// The workspace around the current folder.
    pub fn current() -> Result<Workspace> {
        Workspace::load(&mut toolchain::metadata())
    }

    /// The workspace that the package with this `manifest` belongs to.
    pub fn of_manifest(manifest: &Path) -> Result<Workspace> {
        Workspace::load(toolchain::metadata().arg("--manifest-path").arg(manifest))
    }

    /// Runs a `metadata` command. Without dependencies, cargo needs no network and no lock file.
    fn load(metadata: &mut Command) -> Result<Workspace> {
        let text = toolchain::stdout_of(metadata.arg("--no-deps"))?;
        let json = toolchain::parse_metadata(&text)?;
        Ok(Workspace {
            root: json["workspace_root"].text().into(),
            target_dir: json["target_directory"].text().into(),
            packages: Package::all_in(&json),
            metadata: json["metadata"].clone(),
            digest: digest_without_metadata(&json["packages"]),
            rustc: OnceLock::new(),
        })
    }

    /// The compiler that cargo uses here.
    pub fn rustc(&self) -> &Rustc {
        self.rustc.get_or_init(|| Rustc::ask_cargo(&self.target_dir))
    }

    /// The manifest at its root.
    pub fn manifest(&self) -> PathBuf {
        self.root.join("Cargo.toml")
    }
}

fn digest_without_metadata(packages: &Json) -> u64 {
    let fields = packages.items().iter().flat_map(Json::members);
    let fields: Vec<_> = fields.filter(|(key, _)| key != "metadata").collect();
    digest(format!("{fields:?}"))
}
