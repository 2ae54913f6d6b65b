//! Adds to a contest's manifest the crates that its *blank* uses. That is the template which each
//! new problem starts from, such as the workspace's `blank.rs`.

use super::change::Change;
use crate::bundler::{NamedCrate, crates_named_in};
use crate::error::Result;
use crate::files::shown;
use crate::project::missing_crate::{cure, inheriting_entry, provides};
use crate::project::settings::Table;
use crate::project::{Crates, Judge};
use crate::terminal;
use crate::toml::Document;

/// Adds to `contest` each entry of `[workspace.dependencies]` that the source `blank` uses.
pub fn add_those_of(blank: &str, contest: &str, change: &mut Change) -> Result<()> {
    let Some(package) = change.package(contest) else { return Ok(()) };
    let workspace = &change.workspace;

    let mut entries = Vec::new();
    for NamedCrate { name, is_certain } in crates_named_in(blank) {
        if package.dependencies.iter().any(|own| provides(own.key(), &name, workspace)) {
            continue;
        }
        match inheriting_entry(&name, workspace) {
            Some(entry) => entries.push(entry),
            None if is_certain => {
                let cure = cure(&name, &package, workspace);
                terminal::warn(format_args!("blank.rs uses `{name}`; {cure}"));
            }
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
