//! Gives a contest the crates that its blank program names.

use super::change::Change;
use crate::bundler::crates_named_in;
use crate::error::Result;
use crate::files::{self, shown};
use crate::{terminal, toml};

pub fn add_those_of(blank: &str, contest: &str, change: &mut Change) -> Result<()> {
    let Some(package) = change.package(contest) else { return Ok(()) };
    let root_manifest = files::read_text(&change.workspace.manifest())?;
    let entries = toml::entries(&root_manifest);
    let offered = Vec::from_iter(
        entries
            .iter()
            .filter_map(|(key, _)| key.strip_prefix("workspace.dependencies.")?.split('.').next()),
    );
    let own = Vec::from_iter(package.dependencies.iter().map(|dependency| dependency.key()));
    let members =
        Vec::from_iter(change.workspace.packages.iter().map(|member| member.name.clone()));
    let mut lines = String::new();
    for (name, is_surely_a_crate) in crates_named_in(blank) {
        let provides = |key: &str| {
            let library =
                change.package(key).and_then(|member| Some(member.library()?.crate_name()));
            let key = key.replace('-', "_");
            // The library of `ac-library-rs` is `ac_library`.
            key == name || library == Some(name.clone()) || key.strip_suffix("_rs") == Some(&name)
        };
        if own.iter().any(|key| provides(key)) {
            continue;
        } else if let Some(key) = offered.iter().find(|key| provides(key)) {
            lines += &format!("{key}.workspace = true\n");
        } else if is_surely_a_crate {
            let member =
                members.iter().find(|key| provides(key)).and_then(|key| change.package(key));
            let (key, source) = match &member {
                Some(member) => {
                    let folder = member.folder().strip_prefix(&change.workspace.root);
                    (&member.name, format!("{{ path = {:?} }}", folder.unwrap_or(member.folder())))
                }
                None => (&name, "\"VERSION\"".into()),
            };
            terminal::warn(format_args!(
                "blank.rs uses `{name}`; add `{key} = {source}` under [workspace.dependencies] in {}, and `{key}.workspace = true` under [dependencies] in {}",
                shown(&change.workspace.manifest()),
                shown(&package.manifest)
            ));
        }
    }
    if lines.is_empty() {
        return Ok(());
    }
    change.edit(&package.manifest, |text| match text.split_once("\n[dependencies]") {
        Some((before, after)) => {
            let (rest_of_line, below) = after.split_once('\n').unwrap_or((after, ""));
            format!("{before}\n[dependencies]{rest_of_line}\n{lines}{below}")
        }
        None => format!("{text}\n[dependencies]\n{lines}"),
    })
}
