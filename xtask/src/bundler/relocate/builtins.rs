//! Expands the standard macros whose value depends on where they stand, or on
//! cargo: `include_str!`, `include_bytes!`, `env!`, `line!` and their kin.
//!
//! `include_str!("a.txt")` becomes the file's text, and `line!()` becomes `7u32`.

use super::survey::{Context, Site};
use crate::bundler::model::constants::{cargo_variable, constant, included_path, std_call};
use crate::bundler::model::{Job, Refusals, local_only};
use crate::bundler::syntax::literals;
use crate::bundler::syntax::tree::{
    Node, Place, arguments_of, code, list, rules_of, writes_to_stderr,
};
use crate::error::Result;

/// Expands those in `group`. For a macro's rules, `call` is where it is called.
pub fn expand(
    group: &mut Node,
    context: &Context,
    site: &Site,
    call: Option<&Place>,
    refusals: &mut Refusals,
) {
    local_only::blank_dead_reads(group);
    Expander { context, call, refusals }.walk(group, site, false);
}

struct Expander<'a> {
    context: &'a Context<'a>,
    call: Option<&'a Place>,
    refusals: &'a mut Refusals,
}

impl Expander<'_> {
    fn walk(&mut self, group: &mut Node, site: &Site, on_stderr: bool) {
        let mut at = 0;
        while at < group.inner.len() {
            let nodes = &group.inner;
            let is_ours = |&(name, args): &(&str, usize)| {
                args > at + 2 || self.context.macros.named(name).is_empty()
            };
            if let Some((name, args)) = std_call(nodes, at).filter(is_ours)
                && let Some(value) = self
                    .value(name, &nodes[at].place, &nodes[args], site, on_stderr)
                    .unwrap_or_else(|error| {
                        self.refusals.add_error(&nodes[at].place, error);
                        None
                    })
            {
                let value = code(&value, &nodes[at].place);
                group.replace(at..args + 1, value);
            } else if arguments_of(nodes, at) != Some("stringify")
                && (self.call.is_some() || rules_of(nodes, at).is_none())
            {
                let (site, on_stderr) =
                    (site.inside(nodes, at), on_stderr || writes_to_stderr(nodes, at));
                self.walk(&mut group.inner[at], &site, on_stderr);
            }
            at += 1;
        }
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
                let Job { inputs, problem, .. } = self.context.job;
                let bytes =
                    inputs.read(&problem.workspace.root.join(&path)).map_err(|e| refuse(&e))?;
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
                    ("option_env", None)
                        if !variable.starts_with("CARGO")
                            && !krate.variables.contains_key(&variable) =>
                    {
                        return Ok(None);
                    }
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
            "column" if krate.fixed_lines.contains(&place.whole_line()) => {
                return Err(own.error("cannot bundle: the bundle's edition moves this `column!`"));
            }
            "column" => format!("{}u32", place.column),
            "file" => literals::string(&place.file.to_string_lossy()),
            "module_path" => {
                literals::string(&[&[krate.name()], &site.modules[..]].concat().join("::"))
            }
            _ => return Ok(None),
        }))
    }
}
