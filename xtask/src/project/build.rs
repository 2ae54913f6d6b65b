//! Runs one of cargo's building commands, and reads what it reports.

use super::diagnostic::{self, Diagnostic};
use super::{Package, Target, TargetKind, Workspace, toolchain};
use crate::error::Result;
use crate::json::Json;
use std::collections::BTreeSet;
use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

/// What one run of cargo has made and said.
pub struct Build {
    pub status: ExitStatus,
    pub artifacts: Vec<Artifact>,
    pub scripts: Vec<ScriptOutput>,
    /// Rustc's errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// Cargo's own words.
    pub stderr: String,
}

/// A crate that was compiled, or was fresh.
pub struct Artifact {
    pub package_id: String,
    pub target: Target,
    pub features: BTreeSet<String>,
    pub files: Vec<PathBuf>,
    pub executable: Option<PathBuf>,
    pub is_optimised: bool,
}

/// What a build script asked for.
pub struct ScriptOutput {
    pub package_id: String,
    /// Each as `name` or `name="value"`.
    pub cfgs: Vec<String>,
    /// The variables that it sets for its crate, `OUT_DIR` among them.
    pub variables: Vec<(String, String)>,
    pub native_libraries: Vec<String>,
}

impl Build {
    /// The start of a command for [`Build::run`].
    pub fn command(subcommand: &str) -> Command {
        let mut cargo = toolchain::cargo();
        cargo.args([subcommand, "--quiet", "--message-format=json"]);
        cargo
    }

    /// Runs a command from [`Build::command`]. A build that fails is no error.
    pub fn run(cargo: &mut Command) -> Result<Build> {
        let output = toolchain::output_of(cargo)?;
        let stderr = String::from_utf8_lossy(&output.stderr).trim_end().into();
        let mut artifacts = Vec::new();
        let mut scripts = Vec::new();
        let mut diagnostics = Vec::new();
        for message in String::from_utf8_lossy(&output.stdout).lines().filter_map(Json::parse) {
            match message["reason"].text() {
                "compiler-artifact" => artifacts.push(Artifact::read(&message)),
                "build-script-executed" => scripts.push(ScriptOutput::read(&message)),
                "compiler-message" => diagnostics.extend(Diagnostic::read(&message)),
                _ => {}
            }
        }
        Ok(Build { status: output.status, artifacts, scripts, diagnostics, stderr })
    }

    /// Why the build has failed: rustc's errors, or if there are none, cargo's.
    pub fn errors(&self, workspace: &Workspace) -> String {
        let errors = self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error);
        let errors: Vec<String> = errors.map(|error| error.text_for(workspace)).collect();
        if errors.is_empty() { self.stderr.clone() } else { diagnostic::first_few(&errors) }
    }

    /// The program that `target` became, if the build succeeded.
    pub fn executable(&self, target: &Target) -> Option<&Path> {
        let artifact = self.artifacts.iter().rfind(|artifact| artifact.target == *target)?;
        if self.status.success() { artifact.executable.as_deref() } else { None }
    }

    /// Rustc's flags for finding every crate that was built, wherever cargo has put it.
    pub fn search_flags(&self) -> Vec<String> {
        let mut folders = BTreeSet::new();
        for Artifact { target, files, .. } in &self.artifacts {
            if matches!(target.kind, TargetKind::Library | TargetKind::ProcMacro) {
                folders.extend(files.iter().filter_map(|file| file.parent()));
            }
        }
        folders.into_iter().map(|folder| format!("-Ldependency={}", folder.display())).collect()
    }

    /// Each build of the library of `package`. One for a build script's use may be among them.
    pub fn libraries(&self, package: &Package) -> impl Iterator<Item = &Artifact> {
        self.artifacts.iter().filter(move |artifact| {
            artifact.package_id == package.id && Some(&artifact.target) == package.library()
        })
    }
}

impl Artifact {
    fn read(json: &Json) -> Artifact {
        Artifact {
            package_id: json["package_id"].text().into(),
            target: Target::read(&json["target"]),
            features: json["features"].texts().map(String::from).collect(),
            files: json["filenames"].texts().map(PathBuf::from).collect(),
            executable: json["executable"].as_str().map(PathBuf::from),
            is_optimised: json["profile"]["opt_level"].text() != "0",
        }
    }

    /// Rustc's flags for linking to this crate. Cargo may keep the metadata in a file of its own,
    /// and then rustc needs both files.
    pub fn extern_flags(&self) -> Vec<String> {
        let is_library = |file: &&PathBuf| {
            let extension = file.extension().unwrap_or_default();
            extension == "rlib" || extension == "rmeta" || extension == DLL_EXTENSION
        };
        let name = self.target.crate_name();
        let files = self.files.iter().filter(is_library);
        files.map(|file| format!("--extern={name}={}", file.display())).collect()
    }
}

impl ScriptOutput {
    fn read(json: &Json) -> ScriptOutput {
        let mut variables = vec![("OUT_DIR".into(), json["out_dir"].text().into())];
        for pair in json["env"].items() {
            if let [name, value] = pair.items() {
                variables.push((name.text().into(), value.text().into()));
            }
        }
        ScriptOutput {
            package_id: json["package_id"].text().into(),
            cfgs: json["cfgs"].strings(),
            variables,
            native_libraries: json["linked_libs"].strings(),
        }
    }
}
