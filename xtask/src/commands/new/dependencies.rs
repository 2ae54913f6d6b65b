//! Adds to a contest's manifest the crates that its *blank* uses. That is the template which each
//! new problem starts from, such as the workspace's `blank.rs`.

use super::change::Change;
use crate::bundler::{NamedCrate, crates_named_in};
use crate::error::Result;
use crate::files::{self, shown};
use crate::project::settings::Table;
use crate::project::{Crates, Judge, Package};
use crate::terminal;
use crate::toml::Document;

/// Adds to `contest` each entry of `[workspace.dependencies]` that the source `blank` uses.
pub fn add_those_of(blank: &str, contest: &str, change: &mut Change) -> Result<()> {
    let Some(package) = change.package(contest) else { return Ok(()) };
    let root_manifest = files::read_text(&change.workspace.manifest())?;
    let root_manifest = Document::parse(&root_manifest);
    let offered = root_manifest.keys_in(&["workspace", "dependencies"]);

    let mut entries = Vec::new();
    for NamedCrate { name, is_certain } in crates_named_in(blank) {
        if package.dependencies.iter().any(|own| provides(own.key(), &name, change)) {
            continue;
        }
        match offered.iter().find(|key| provides(key, &name, change)) {
            Some(key) => entries.push(format!("{key}.workspace = true")),
            None if is_certain => warn_of_missing(&name, &package, change),
            None => {}
        }
    }
    if entries.is_empty() {
        return Ok(());
    }
    change.edit(&package.manifest, |text| {
        Document::parse(text).with_keys(&["dependencies"], &entries)
    })
}

/// Tells of the key `provided`, if the problem's judge has many crates and none is left to it.
pub fn mention_provided(change: &mut Change, full_name: &str) -> Result<()> {
    let problem = change.workspace.problem(Some(full_name), "one problem")?;
    let judge = Judge::of(problem).filter(|judge| judge.crates == Crates::Many);
    if let Some(judge) = judge
        && Table::judge(problem).value("provided").is_none()
    {
        change.tell(format!(
            "{} has crates such as proconio; to keep them out of your bundles, set \
             `provided = \"all\"` under [package.metadata.judge] in {}",
            judge.name,
            shown(&problem.package.manifest)
        ));
    }
    Ok(())
}

/// Whether the dependency `key` gives the crate that code calls `name`.
fn provides(key: &str, name: &str, change: &Change) -> bool {
    let library = change.package(key).and_then(|member| Some(member.library()?.crate_name()));
    let key = key.replace('-', "_");
    // The library of `ac-library-rs` is `ac_library`.
    key == name || library.as_deref() == Some(name) || key.strip_suffix("_rs") == Some(name)
}

/// Says which lines would give the `contest` the crate `name`.
fn warn_of_missing(name: &str, contest: &Package, change: &Change) {
    let workspace = &change.workspace;
    let member = workspace.packages.iter().find(|member| provides(&member.name, name, change));
    let key = member.map_or(name, |member| &member.name);
    let source = match member {
        Some(member) => {
            let folder = member.folder().strip_prefix(&workspace.root).unwrap_or(member.folder());
            format!("{{ path = {folder:?} }}")
        }
        None => "\"VERSION\"".into(),
    };
    terminal::warn(format_args!(
        "blank.rs uses `{name}`; add `{key} = {source}` under [workspace.dependencies] in {}, and \
         `{key}.workspace = true` under [dependencies] in {}",
        shown(&workspace.manifest()),
        shown(&contest.manifest)
    ));
}
