//! The workspace around the current folder, as `cargo metadata` describes it.

use super::toolchain;
use crate::cli;
use crate::error::{Error, Result, fail};
use crate::json::Json;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Workspace {
    pub root: PathBuf,
    pub target_dir: PathBuf,
    pub packages: Vec<Package>,
}

#[derive(Clone)]
pub struct Package(pub Json);

/// One binary of a workspace member.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub name: &'a str,
    pub package: &'a Package,
    pub binary: &'a Json,
}

impl Workspace {
    pub fn current() -> Result<Workspace> {
        Workspace::load(&mut metadata())
    }

    pub fn of_manifest(manifest: &Path) -> Result<Workspace> {
        Workspace::load(metadata().arg("--manifest-path").arg(manifest))
    }

    fn load(cargo: &mut Command) -> Result<Workspace> {
        let Some(json) = Json::parse(&toolchain::stdout_of(cargo)?) else {
            return fail("cannot understand what `cargo metadata` printed");
        };
        Ok(Workspace {
            root: json["workspace_root"].text().into(),
            target_dir: json["target_directory"].text().into(),
            packages: json["packages"].items().iter().cloned().map(Package).collect(),
        })
    }

    /// The problem called `name`, or without a name all of them. Never none.
    pub fn problems(&self, name: Option<&str>) -> Result<Vec<Problem<'_>>> {
        let mut all = Vec::new();
        for package in &self.packages {
            for binary in package.targets("bin") {
                all.push(Problem { name: binary["name"].text(), package, binary });
            }
        }
        all.sort_by_key(|problem| problem.name);
        let is_tool = |problem: &Problem| problem.package.name() == env!("CARGO_PKG_NAME");
        let listed = Vec::from_iter(all.iter().copied().filter(|problem| !is_tool(problem)));
        if listed.is_empty() {
            return fail(format_args!("no package in {} has a binary", self.root.display()));
        }
        let Some(name) = name else { return Ok(listed) };

        // A package's name means the binary that `cargo run` would pick.
        let in_package = Vec::from_iter(all.iter().filter(|p| p.package.name() == name));
        let is_default =
            |p: &&&Problem| in_package.len() == 1 || p.package.0["default_run"].text() == p.name;
        let named = Vec::from_iter(all.iter().filter(|p| p.name == name));
        match (in_package.iter().find(is_default), &named[..]) {
            (Some(&&problem), _) | (None, &[&problem]) => Ok(vec![problem]),
            (None, []) => Err(cli::unknown("problem", name, listed.iter().map(|p| p.name))),
            (None, _) => Err(Error::Usage(format!(
                "several packages have a binary `{name}`; name the package"
            ))),
        }
    }
}

/// Without dependencies, it needs no network and no lock file.
fn metadata() -> Command {
    let mut cargo = toolchain::cargo();
    cargo.args(["metadata", "--format-version=1", "--no-deps"]);
    cargo
}

impl Problem<'_> {
    /// The folder of its cases.
    pub fn cases(&self) -> PathBuf {
        let folder = self.package.folder().join("cases");
        if self.package.targets("bin").count() > 1 { self.own_part_of(folder) } else { folder }
    }

    /// In a folder that problems share, the subfolder with its name, if there is one.
    pub fn own_part_of(&self, shared: PathBuf) -> PathBuf {
        Some(shared.join(self.name)).filter(|own| own.is_dir()).unwrap_or(shared)
    }

    /// Points a cargo command at this package, with the features that the binary needs.
    pub fn select<'c>(&self, cargo: &'c mut Command) -> &'c mut Command {
        cargo.args(
            self.binary["required-features"].texts().map(|name| format!("--features={name}")),
        );
        cargo
            .args(["--package", self.package.name(), "--manifest-path"])
            .arg(self.package.manifest())
    }
}

impl Package {
    pub fn name(&self) -> &str {
        self.0["name"].text()
    }

    pub fn manifest(&self) -> &Path {
        Path::new(self.0["manifest_path"].text())
    }

    pub fn folder(&self) -> &Path {
        self.manifest().parent().unwrap_or(Path::new("."))
    }

    pub fn targets(&self, kind: &str) -> impl Iterator<Item = &Json> {
        self.0["targets"]
            .items()
            .iter()
            .filter(move |target| target["kind"].texts().any(|k| k == kind))
    }

    /// The numbers under `key` in `[package.metadata.<table>]`: none if it is
    /// absent, one if it is no list.
    pub fn settings(&self, table: &str, key: &str) -> Result<Vec<usize>> {
        let values = match &self.0["metadata"][table][key] {
            Json::Null => &[],
            Json::Array(values) => &values[..],
            value => std::slice::from_ref(value),
        };
        let numbers = values
            .iter()
            .map(|value| value.as_count().filter(|n| (1..=u32::MAX as usize).contains(n)));
        numbers.collect::<Option<_>>().ok_or_else(|| {
            let manifest = crate::files::shown(self.manifest());
            format!(
                "{manifest}: package.metadata.{table}.{key} must be a whole number from 1 to {}",
                u32::MAX
            )
            .into()
        })
    }

    pub fn setting(&self, table: &str, key: &str) -> Result<Option<usize>> {
        Ok(self.settings(table, key)?.first().copied())
    }
}
