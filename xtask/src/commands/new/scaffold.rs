//! Writes the files of a new crate or of a contest's problem, from the templates in
//! `xtask/template`. A problem starts from the *blank*: our template, or the workspace's own
//! `blank.rs`.

use super::change::Change;
use super::names::{self, are_alike};
use super::{dependencies, entry_point};
use crate::error::{Result, fail};
use crate::files::{self, shown};
use crate::project::settings::NamedFiles;
use crate::project::{Package, Workspace};

/// The library that the templates build on.
const SCANNER: &str = "common-io";
/// The workspace's own blank problem, at its root.
const OWN_BLANK: &str = "blank.rs";

macro_rules! template {
    ($($path:literal),+) => { include_str!(concat!("../../../template/", $($path),+)) };
}

macro_rules! crate_template {
    ($($path:literal)*) => { [$(($path, template!("crate/", $path))),*] };
}

/// The path and the text of each file of a new crate. Cargo would take a `Cargo.toml` among the
/// templates for a real package, so that has another name.
const CRATE: [(&str, &str); 11] = crate_template!(
    "Cargo.toml.txt" "README.md" "cases/sample.in" "cases/sample.ans"
    "src/main.rs" "src/input.rs" "src/solve.rs" "src/tests.rs"
    "testkit/main.rs" "testkit/brute.rs" "testkit/generate.rs"
);

/// What a problem's file starts with.
pub struct Heading {
    /// The lines of its opening comment. None has a control character.
    pub lines: Vec<String>,
    pub is_interactive: bool,
    pub files: NamedFiles,
}

impl Heading {
    /// The heading for a problem of which we know only the `name`.
    pub fn plain(name: &str) -> Heading {
        Heading {
            lines: vec![format!("Problem {name}.")],
            is_interactive: false,
            files: NamedFiles::default(),
        }
    }
}

/// Adds a crate that solves a tiny problem. If a problem has that `name`, the error suggests it as
/// one of the `likely_contest`.
pub fn add_crate(change: &mut Change, name: &str, likely_contest: &str) -> Result<()> {
    check_free(&change.workspace, name)?;
    // The crate would take the name from that problem on the command line.
    if let Some(rival) = change.workspace.packages.iter().find(|rival| has_binary(rival, name)) {
        return fail(format_args!(
            "a crate `{name}` would clash with the problem {}/{name}; \
             for a problem of a contest, write `{likely_contest}/{name}`",
            rival.title()
        ));
    }
    let contents =
        CRATE.map(|(path, text)| (path.trim_end_matches(".txt").into(), fill(text, name)));
    change.add_package(name, &contents)?;
    let folder = change.workspace.root.join(name);
    change.tell(format!("created {}; try it with: cargo xtask judge {name}", shown(&folder)));
    Ok(())
}

/// A template with the problem's `name` in it.
pub fn fill(template: &str, name: &str) -> String {
    template.replace("{{name}}", name)
}

/// Fails unless a package can be made under this name.
fn check_free(workspace: &Workspace, name: &str) -> Result<()> {
    if workspace.root.join(name).symlink_metadata().is_ok() {
        return fail(format_args!("`{name}` already exists in {}", workspace.root.display()));
    }
    let wanted = names::package_of(name);
    if let Some(rival) = workspace.packages.iter().find(|package| are_alike(&package.name, &wanted))
    {
        return fail(format_args!(
            "the package `{}` already exists, in {}",
            rival.name,
            shown(&rival.manifest)
        ));
    }
    if !workspace.packages.iter().any(|package| package.name == SCANNER) {
        return fail(format_args!(
            "a new problem needs `{SCANNER}`, which {} does not have",
            workspace.root.display()
        ));
    }
    Ok(())
}

/// The contest's package if it exists, and an error if it can be neither made nor extended.
pub fn contest_package(change: &Change, contest: &str) -> Result<Option<Package>> {
    let Some(package) = change.package(contest) else {
        return check_free(&change.workspace, contest).map(|()| None);
    };
    let source = package.folder().join("src");
    let is_one_program = source.join("main.rs").exists() && !source.join("bin").is_dir();
    if is_one_program || package.binaries().next().is_none() {
        return fail(format_args!(
            "`{contest}` already exists, and is no contest: it has no src/bin"
        ));
    }
    Ok(Some(package))
}

fn has_binary(package: &Package, name: &str) -> bool {
    package.binaries().any(|binary| are_alike(&binary.name, name))
}

/// Whether `contest` exists, and has a problem of this `name`.
pub fn has_problem(change: &Change, contest: &str, name: &str) -> bool {
    change
        .package(contest)
        .is_some_and(|package| package.binaries().any(|binary| binary.name == name))
}

/// Adds a blank problem to `contest`, and makes that contest if it is new.
pub fn add_problem(
    change: &mut Change,
    contest: &str,
    name: &str,
    heading: &Heading,
) -> Result<()> {
    let blank = blank_program(&change.workspace, name, heading)?;
    // A plain comment: no tool reads it as Markdown or as a test.
    let comment: String = heading.lines.iter().map(|line| format!("// {line}\n")).collect();
    let source = format!("{comment}\n{blank}");

    let file = format!("src/bin/{name}.rs");
    let folder = match contest_package(change, contest)? {
        Some(package) if has_binary(&package, name) => {
            return fail(format_args!("`{contest}/{name}` already exists"));
        }
        Some(package) => {
            change.add_file(&package.folder().join(&file), &source)?;
            change.reload()?;
            package.folder().into()
        }
        None => {
            let contents =
                [("Cargo.toml".into(), contest_manifest(contest)), (file.clone(), source)];
            change.add_package(contest, &contents)?;
            change.workspace.root.join(contest)
        }
    };
    if !has_problem(change, contest, name) {
        return fail(format_args!(
            "cargo does not take {} for a binary; is `autobins` off?",
            shown(&folder.join(file))
        ));
    }
    dependencies::add_those_of(&blank, contest, change)?;
    change.add_folder(&folder.join("cases").join(name))?;
    change.tell(format!("created {}", shown(&folder.join(file))));
    Ok(())
}

/// The Cargo.toml of a new contest. If cargo needs another name, it records the user's.
fn contest_manifest(contest: &str) -> String {
    let package = names::package_of(contest);
    let mut manifest = fill(template!("contest/Cargo.toml.txt"), &package);
    if package != contest {
        manifest += &format!("\n[package.metadata.contest]\nname = \"{contest}\"\n");
    }
    manifest
}

/// The workspace's blank program or else ours, made to read and write as the `heading` says.
fn blank_program(workspace: &Workspace, name: &str, heading: &Heading) -> Result<String> {
    let own = workspace.root.join(OWN_BLANK);
    let blank =
        if own.exists() { files::read_text(&own)? } else { template!("contest/blank.rs").into() };
    let blank = fill(blank.trim_start_matches('\u{feff}'), name);
    Ok(entry_point::adapt(blank, name, heading.is_interactive, &heading.files))
}
