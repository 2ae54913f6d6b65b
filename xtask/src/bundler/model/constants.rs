//! Evaluates what cargo and rustc know while compiling:
//! `concat!(env!("CARGO_PKG_NAME"), ".txt")` is `"app.txt"`.

use super::{Crate, Refusal, Role};
use crate::bundler::syntax::items::called_at;
use crate::bundler::syntax::literals;
use crate::bundler::syntax::place::Place;
use crate::bundler::syntax::shapes::{follows, list, starts_global_path};
use crate::bundler::syntax::tree::Node;
use crate::error::Result;
use std::path::PathBuf;

/// The macro's name and where its arguments stand, if `nodes[at]` starts a call
/// of `name!`, `std::name!` or `core::name!`.
pub fn std_call(nodes: &[Node], at: usize) -> Option<(&str, usize)> {
    let name = called_at(nodes, at)?;
    let is_inside_path =
        follows(nodes, at, &["::", "$"]) || nodes[at].is("::") && !starts_global_path(nodes, at);
    if is_inside_path {
        return None;
    }
    let is_std = nodes[at..name].iter().all(|node| node.is_any(&["std", "core", "::"]));
    is_std.then(|| (&*nodes[name].text, name + 2))
}

/// The file that an `include` macro at `place` names.
pub fn included_path(args: &Node, place: &Place, krate: &Crate) -> Result<PathBuf> {
    let path = list(&args.inner).next().and_then(|path| constant(path, krate));
    let Some(path) = path else {
        let cause = "the included path is not a literal";
        return Err(Refusal::new(&args.place, cause, "write the path out").into());
    };
    Ok(place.file.parent().unwrap_or(&place.file).join(path))
}

/// The value of a string made of literals, `concat!` and `env!`.
pub fn constant(nodes: &[Node], krate: &Crate) -> Option<String> {
    let Some((name, args)) = std_call(nodes, 0) else { return literals::value(&nodes[0]) };
    let mut parts = list(&nodes[args].inner).map(|part| constant(part, krate));
    match name {
        "concat" => parts.collect(),
        "env" => match parts.next().flatten()?.as_str() {
            "CARGO_MANIFEST_DIR" => Some(krate.package.folder().to_str()?.into()),
            "OUT_DIR" => krate.variables.get("OUT_DIR").cloned(),
            variable => cargo_variable(variable, krate),
        },
        _ => None,
    }
}

/// A variable that cargo or the build script sets, unless it is a path on this machine.
pub fn cargo_variable(variable: &str, krate: &Crate) -> Option<String> {
    if variable != "OUT_DIR"
        && let Some(value) = krate.variables.get(variable)
    {
        return Some(value.clone());
    }
    let package = &krate.package;
    let version_part = |index| package.version.split(['.', '-', '+']).nth(index);
    let value = match variable.strip_prefix("CARGO_")? {
        "CRATE_NAME" => &krate.name(),
        "BIN_NAME" if krate.role == Role::Binary => &*krate.target.name,
        "PKG_NAME" => &package.name,
        "PKG_AUTHORS" => &package.authors.join(":"),
        "PKG_VERSION" => &package.version,
        "PKG_VERSION_MAJOR" => version_part(0)?,
        "PKG_VERSION_MINOR" => version_part(1)?,
        "PKG_VERSION_PATCH" => version_part(2)?,
        "PKG_DESCRIPTION" => package.description.as_deref().unwrap_or_default(),
        "PKG_LICENSE" => package.license.as_deref().unwrap_or_default(),
        "PKG_HOMEPAGE" => package.homepage.as_deref().unwrap_or_default(),
        "PKG_REPOSITORY" => package.repository.as_deref().unwrap_or_default(),
        _ => return None,
    };
    Some(value.into())
}
