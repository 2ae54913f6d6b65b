//! `cargo xtask new`: a tiny working problem to start from.

mod members;

use crate::bundler::is_keyword;
use crate::cli::{Args, Command};
use crate::error::{Context, Error, Result, fail};
use crate::project::{Package, Workspace};
use crate::{files, terminal};
use std::fs;
use std::path::Path;

pub const COMMAND: Command = Command {
    name: "new",
    operand: "NAME",
    summary: "Create a problem's crate and add it to the workspace",
    details: "The crate solves a tiny problem, and has a case, a brute force and a generator.\n\
              NAME starts with a lower-case letter; digits, - and _ may follow.",
    flags: &[],
    run,
};

/// The library that the template builds on.
const SCANNER: &str = "common-io";

macro_rules! template {
    ($($path:literal)*) => {
        [$(($path, include_str!(concat!("../../../template/", $path)))),*]
    };
}

/// Cargo would take a `Cargo.toml` here for a real package.
const TEMPLATE: [(&str, &str); 11] = template!(
    "Cargo.toml.txt" "README.md" "cases/sample.in" "cases/sample.ans"
    "src/main.rs" "src/input.rs" "src/solve.rs" "src/tests.rs"
    "testkit/main.rs" "testkit/brute.rs" "testkit/generate.rs"
);

fn run(args: &Args) -> Result<()> {
    let name = args.name.as_deref().unwrap_or_default();
    check_name(name)?;
    let workspace = Workspace::current()?;
    let folder = workspace.root.join(name);
    let is_same =
        |other: &str| other.replace('-', "_").eq_ignore_ascii_case(&name.replace('-', "_"));
    let has_binary =
        |package: &Package| package.targets("bin").any(|binary| is_same(binary["name"].text()));
    if folder.symlink_metadata().is_ok()
        || workspace.packages.iter().any(|p| is_same(p.name()) || has_binary(p))
    {
        return fail(format_args!("`{name}` already exists in {}", workspace.root.display()));
    }
    if !workspace.packages.iter().any(|package| package.name() == SCANNER) {
        return fail(format_args!(
            "a new problem needs `{SCANNER}`, which {} does not have",
            workspace.root.display()
        ));
    }

    let manifest = workspace.root.join("Cargo.toml");
    let before = fs::read_to_string(&manifest)
        .context(format_args!("cannot read {}", files::shown(&manifest)))?;
    if let Err(error) = create(name, &folder, &manifest, &before) {
        let _ = fs::remove_dir_all(&folder);
        if fs::read_to_string(&manifest).is_ok_and(|now| now != before) {
            files::write(&manifest, &before)?;
        }
        return Err(error);
    }
    terminal::say(format_args!(
        "created {}; try it with: cargo xtask judge {name}",
        files::shown(&folder)
    ));
    Ok(())
}

fn create(name: &str, folder: &Path, manifest: &Path, manifest_text: &str) -> Result<()> {
    for (path, text) in TEMPLATE {
        files::write(&folder.join(path.trim_end_matches(".txt")), text.replace("{{name}}", name))?;
    }
    // A glob among the members may cover it already.
    let is_member = || {
        Ok::<_, Error>(Workspace::of_manifest(manifest)?.packages.iter().any(|p| p.name() == name))
    };
    if !is_member()? {
        files::write(
            manifest,
            members::add(manifest_text, name).as_deref().unwrap_or(manifest_text),
        )?;
    }
    if !is_member()? {
        return fail(format_args!(
            "{}: cannot add `{name}` to the `members` of [workspace]",
            files::shown(manifest)
        ));
    }
    Ok(())
}

fn check_name(name: &str) -> Result<()> {
    // Cargo's own folders, the standard crates, and Windows's devices.
    const RESERVED: &str = "build deps examples incremental target alloc core proc_macro proptest std test aux con nul prn";
    let is_port = matches!(
        name.as_bytes(),
        [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    );
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-' || c == '_';
    let cause = if !name.starts_with(|c: char| c.is_ascii_lowercase())
        || !name.chars().all(is_allowed)
        || name.len() > 64
    {
        "expected a lower-case letter, then up to 63 of a-z, 0-9, - and _"
    } else if is_keyword(name)
        || is_port
        || RESERVED.split(' ').any(|word| word == name.replace('-', "_"))
    {
        "Rust, cargo or Windows reserves it"
    } else {
        return Ok(());
    };
    Err(Error::Usage(format!("{name:?} cannot name a problem: {cause}")))
}
