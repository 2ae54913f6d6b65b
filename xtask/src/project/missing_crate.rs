//! Says what to add to which manifest, for code that uses a crate which its package lacks.
//!
//! Code knows only the name of a library. That of its package may differ, and a registry may have
//! a stranger's package under the library's name.

use super::{Package, Workspace};
use crate::files::{self, shown};
use crate::toml::Document;

/// Whether the dependency `key` gives the crate that code calls `name`.
pub fn provides(key: &str, name: &str, workspace: &Workspace) -> bool {
    let member = workspace.packages.iter().find(|member| member.is_called(key));
    let library = member.and_then(|member| Some(member.library()?.crate_name()));
    let key = key.replace('-', "_");
    // The library of `ac-library-rs` is `ac_library`.
    key == name || library.as_deref() == Some(name) || key.strip_suffix("_rs") == Some(name)
}

/// The line that takes the crate `name` from `[workspace.dependencies]`, if it is there.
pub fn inheriting_entry(name: &str, workspace: &Workspace) -> Option<String> {
    let manifest = files::read_text(&workspace.manifest()).ok()?;
    let manifest = Document::parse(&manifest);
    let keys = manifest.keys_in(&["workspace", "dependencies"]);
    let key = keys.iter().find(|key| provides(key, name, workspace))?;
    Some(format!("{key}.workspace = true"))
}

/// Says which lines would give `package` the crate `name`.
pub fn cure(name: &str, package: &Package, workspace: &Workspace) -> String {
    let own_table = format!("under [dependencies] in {}", shown(&package.manifest));
    if let Some(entry) = inheriting_entry(name, workspace) {
        return format!("add `{entry}` {own_table}");
    }

    let add_both = |key: &str, source: &str| {
        format!(
            "add `{key} = {source}` under [workspace.dependencies] in {}, and \
             `{key}.workspace = true` {own_table}",
            shown(&workspace.manifest())
        )
    };
    match workspace.packages.iter().find(|member| provides(&member.name, name, workspace)) {
        Some(member) => {
            let folder = member.folder().strip_prefix(&workspace.root).unwrap_or(member.folder());
            add_both(&member.name, &format!("{{ path = {folder:?} }}"))
        }
        None => format!(
            "{}; PACKAGE is the package that has this library, and may have another name, as \
             `ac-library-rs` has `ac_library`",
            add_both("PACKAGE", "\"VERSION\"")
        ),
    }
}
