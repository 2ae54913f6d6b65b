//! Expands the standard macros whose value depends on where they stand, or on
//! cargo: `include_str!`, `include_bytes!`, `env!`, `line!` and their kin.

use super::crates::{Crate, Role};
use super::localise::{Context, Site, writes_to_stderr};
use super::syntax::items::called_at;
use super::syntax::literals;
use super::syntax::tree::{
    Node, Place, arguments_of, code, follows, list, rules_of, starts_global_path,
};
use crate::error::Result;
use std::fs;
use std::path::PathBuf;

/// Expands those in `group`. For a macro's rules, `call` is where it is called.
pub fn expand(
    group: &mut Node,
    context: &Context,
    site: &Site,
    call: Option<&Place>,
) -> Result<()> {
    Expander { context, call }.walk(group, site, false)
}

/// The macro's name and where its arguments stand, if `nodes[at]` starts a call
/// of `name!`, `std::name!` or `core::name!`.
pub fn std_call(nodes: &[Node], at: usize) -> Option<(&str, usize)> {
    let continues_path =
        follows(nodes, at, &["::", "$"]) || nodes[at].is("::") && !starts_global_path(nodes, at);
    let name = called_at(nodes, at).filter(|_| !continues_path)?;
    let is_std = nodes[at..name].iter().all(|node| node.is_any(&["std", "core", "::"]));
    is_std.then(|| (&*nodes[name].text, name + 2))
}

/// The file that an `include` macro at `place` names.
pub fn included_path(args: &Node, place: &Place, krate: &Crate) -> Result<PathBuf> {
    let path = list(&args.inner).next().and_then(|path| constant(path, krate));
    let path =
        path.ok_or_else(|| args.place.error("cannot bundle: the included path is not a literal"))?;
    Ok(place.file.parent().unwrap_or(&place.file).join(path))
}

/// The value of a string made of literals, `concat!` and `env!`.
fn constant(nodes: &[Node], krate: &Crate) -> Option<String> {
    let Some((name, args)) = std_call(nodes, 0) else { return literals::value(&nodes[0]) };
    let mut parts = list(&nodes[args].inner).map(|part| constant(part, krate));
    match name {
        "concat" => parts.collect(),
        "env" => match &*parts.next()?? {
            "CARGO_MANIFEST_DIR" => Some(krate.package.folder().to_str()?.into()),
            variable => cargo_variable(variable, krate),
        },
        _ => None,
    }
}

fn cargo_variable(variable: &str, krate: &Crate) -> Option<String> {
    let package = &krate.package.0;
    let version_part = |index| package["version"].text().split(['.', '-', '+']).nth(index);
    let value = match variable.strip_prefix("CARGO_")? {
        "CRATE_NAME" => &krate.name(),
        "BIN_NAME" if krate.role == Role::Binary => krate.target["name"].text(),
        "PKG_AUTHORS" => &Vec::from_iter(package["authors"].texts()).join(":"),
        "PKG_VERSION_MAJOR" => version_part(0)?,
        "PKG_VERSION_MINOR" => version_part(1)?,
        "PKG_VERSION_PATCH" => version_part(2)?,
        key @ ("PKG_NAME" | "PKG_VERSION" | "PKG_DESCRIPTION" | "PKG_LICENSE" | "PKG_HOMEPAGE"
        | "PKG_REPOSITORY") => package[&key["PKG_".len()..].to_lowercase()].text(),
        _ => return None,
    };
    Some(value.into())
}

struct Expander<'a> {
    context: &'a Context<'a>,
    call: Option<&'a Place>,
}

impl Expander<'_> {
    fn walk(&self, group: &mut Node, site: &Site, on_stderr: bool) -> Result<()> {
        let mut at = 0;
        while at < group.inner.len() {
            let nodes = &group.inner;
            let is_ours =
                |&(name, args): &(&str, usize)| args > at + 2 || !self.context.defines_macro(name);
            if let Some((name, args)) = std_call(nodes, at).filter(is_ours)
                && let Some(value) =
                    self.value(name, &nodes[at].place, &nodes[args], site, on_stderr)?
            {
                let value = code(&value, &nodes[at].place);
                group.replace(at..args + 1, value);
            } else if arguments_of(nodes, at) != Some("stringify")
                && (self.call.is_some() || rules_of(nodes, at).is_none())
            {
                let (site, on_stderr) =
                    (site.inside(nodes, at), on_stderr || writes_to_stderr(nodes, at));
                self.walk(&mut group.inner[at], &site, on_stderr)?;
            }
            at += 1;
        }
        Ok(())
    }

    /// The code that replaces `name!(args)`, unless it stays.
    fn value(
        &self,
        name: &str,
        own: &Place,
        args: &Node,
        site: &Site,
        on_stderr: bool,
    ) -> Result<Option<String>> {
        let (place, krate) = (self.call.unwrap_or(own), &self.context.layout.crates[site.krate]);
        Ok(Some(match name {
            "include_str" | "include_bytes" => {
                let path = included_path(args, place, krate)?;
                let refuse = |cause: &dyn std::fmt::Display| {
                    own.error(format_args!("{}: {cause}", path.display()))
                };
                let bytes = fs::read(self.context.root.join(&path)).map_err(|e| refuse(&e))?;
                match name {
                    "include_bytes" => literals::bytes(&bytes),
                    _ => literals::string(str::from_utf8(&bytes).map_err(|e| refuse(&e))?),
                }
            }
            "env" | "option_env" => {
                let variable = list(&args.inner)
                    .next()
                    .and_then(|name| constant(name, krate))
                    .unwrap_or_default();
                match (name, cargo_variable(&variable, krate)) {
                    ("env", Some(value)) => literals::string(&value),
                    (_, Some(value)) => format!("Some({})", literals::string(&value)),
                    ("option_env", None) if !variable.starts_with("CARGO") => return Ok(None),
                    _ => {
                        return Err(own.error(format_args!(
                            "cannot bundle: a judge does not set `{variable}`"
                        )));
                    }
                }
            }
            // A logging macro has no one place, and judges ignore what it prints.
            _ if on_stderr && self.call.is_some() => return Ok(None),
            "line" => format!("{}u32", place.line),
            "column" => format!("{}u32", place.column),
            "file" => literals::string(&place.file.to_string_lossy()),
            "module_path" => {
                literals::string(&[&[krate.name()], &site.modules[..]].concat().join("::"))
            }
            _ => return Ok(None),
        }))
    }
}
