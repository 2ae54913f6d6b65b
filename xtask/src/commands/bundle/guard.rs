//! Keeps `-o` from replacing a file that the workspace is made of.

use crate::bundler::is_bundle;
use crate::error::{Result, fail};
use crate::files::{self, Inputs};
use crate::json::Json;
use crate::project::{Package, Workspace, toolchain};
use std::path::{Path, PathBuf};

/// The folders of a package that hold its own work.
const FOLDERS: [&str; 6] = ["src", "cases", "testkit", "examples", "tests", "benches"];

pub fn check(path: &Path, workspace: &Workspace, inputs: &Inputs) -> Result<()> {
    let (Ok(file), false) = (path.canonicalize(), files::is_stream(path)) else {
        return Ok(());
    };
    let is_within =
        |place: PathBuf| place.canonicalize().is_ok_and(|place| file.starts_with(place));
    let parts = workspace.packages.iter().flat_map(parts_of);
    let what = if inputs.has(&file) {
        "one of the bundle's own sources"
    } else if std::fs::read(&file).is_ok_and(|text| is_bundle(&text)) {
        return Ok(());
    } else if ["Cargo.toml", "Cargo.lock"].contains(&files::name(&file))
        || toolchain::configuration_files().into_iter().any(is_within)
    {
        "one of cargo's files"
    } else if file.extension().is_some_and(|extension| extension == "in" || extension == "ans") {
        "a case"
    } else if parts.chain(helpers(&workspace.metadata, &workspace.root)).any(is_within) {
        "part of a package"
    } else {
        return Ok(());
    };
    fail(format_args!("{} is {what}, so it is left as it is", files::shown(path)))
}

/// The files and folders that a package is built from and judged with.
fn parts_of(package: &Package) -> Vec<PathBuf> {
    let home = package.folder();
    let mut parts = Vec::from_iter(FOLDERS.map(|folder| home.join(folder)));
    for root in package.targets.iter().map(|target| &target.root) {
        // Modules lie beside their root, but a package's own folder holds much else.
        parts.push(root.parent().filter(|folder| !home.starts_with(folder)).unwrap_or(root).into());
    }
    let libraries = package.dependencies.iter().filter_map(|dependency| dependency.path.as_ref());
    parts.extend(libraries.map(|folder| folder.join("src")));
    parts.extend(helpers(&package.metadata, home));
    parts
}

fn helpers(metadata: &Json, home: &Path) -> Vec<PathBuf> {
    let judge = &metadata["judge"];
    let tables = judge.members().iter().map(|(_, table)| table).chain([judge]);
    let helpers = tables.flat_map(|table| [&table["checker"], &table["interactor"]]);
    helpers.filter_map(Json::as_str).map(|path| home.join(path)).collect()
}
