//! Expands the standard macros whose value depends on where they stand, or on
//! cargo: `include_str!`, `include_bytes!`, `env!`, `line!` and their kin.
//!
//! `include_str!("a.txt")` becomes the file's text, and `line!()` becomes `7u32`.
//!
//! To support another such macro, give it an arm in `Expander::value`. If two calls of it in one
//! crate can differ, also add it to [`POSITIONAL`].

use super::survey::{Context, Site};
use crate::bundler::model::constants::{cargo_variable, constant, included_path, std_call};
use crate::bundler::model::{Crate, Refusal, Refusals, local_only};
use crate::bundler::syntax::literals;
use crate::bundler::syntax::place::Place;
use crate::bundler::syntax::shapes::{arguments_of, list, rules_of, writes_to_stderr};
use crate::bundler::syntax::tree::{Node, code};
use crate::error::Result;
use std::fmt::Display;

/// The built-in macros that can differ between two calls in one crate.
pub const POSITIONAL: [&str; 6] =
    ["line", "column", "file", "module_path", "include_str", "include_bytes"];

/// Expands the built-in macros in `group`, which stands in the module `site`. If `group` is a
/// macro's rules, `outer_call` is where that macro is called.
pub fn expand(
    group: &mut Node,
    context: &Context,
    site: &Site,
    outer_call: Option<&Place>,
    refusals: &mut Refusals,
) {
    local_only::blank_dead_reads(group);
    Expander { context, outer_call, refusals }.walk(group, site, Reader::Judge);
}

/// Holds the arguments of [`expand`] that stay the same at every depth.
struct Expander<'a> {
    context: &'a Context<'a>,
    outer_call: Option<&'a Place>,
    refusals: &'a mut Refusals,
}

/// Who may see the value of some code.
#[derive(Clone, Copy, PartialEq)]
enum Reader {
    Judge,
    /// It is part of a message for standard error.
    OnlyTheUser,
}

/// One call of a macro of std.
struct Call<'a> {
    name: &'a str,
    place: &'a Place,
    arguments: &'a Node,
}

impl Expander<'_> {
    fn walk(&mut self, group: &mut Node, site: &Site, reader: Reader) {
        let mut at = 0;
        while at < group.inner.len() {
            let nodes = &group.inner;
            let is_quoted = arguments_of(nodes, at) == Some("stringify");
            // The rules of a macro are expanded for its calls, by `rules`.
            let is_left_for_later = self.outer_call.is_none() && rules_of(nodes, at).is_some();

            if let Some((end, value)) = self.expand_at(nodes, at, site, reader) {
                let value = code(&value, &nodes[at].place);
                group.replace(at..end, value);
            } else if !is_quoted && !is_left_for_later {
                let site = site.inside(nodes, at);
                let reader = if writes_to_stderr(nodes, at) { Reader::OnlyTheUser } else { reader };
                self.walk(&mut group.inner[at], &site, reader);
            }
            at += 1;
        }
    }

    /// Where the call ends that starts at `nodes[at]`, and the code that replaces it, if any does.
    fn expand_at(
        &mut self,
        nodes: &[Node],
        at: usize,
        site: &Site,
        reader: Reader,
    ) -> Option<(usize, String)> {
        let (name, arguments) = std_call(nodes, at)?;
        let has_path = arguments > at + 2;
        if !has_path && !self.context.macros.named(name).is_empty() {
            // The program has a macro of its own with this name.
            return None;
        }

        let call = Call { name, place: &nodes[at].place, arguments: &nodes[arguments] };
        match self.value(&call, site, reader) {
            Ok(value) => Some((arguments + 1, value?)),
            Err(error) => {
                self.refusals.add_error(call.place, error);
                None
            }
        }
    }

    /// The code that replaces a `call`, unless it stays.
    fn value(&self, call: &Call, site: &Site, reader: Reader) -> Result<Option<String>> {
        // Within a macro's rules, these macros speak of that macro's call.
        let place = self.outer_call.unwrap_or(call.place);
        let krate = &self.context.layout.crates[site.krate];
        let value = match call.name {
            "include_str" | "include_bytes" => self.included_file(call, place, krate)?,
            "env" | "option_env" => return Ok(variable(call, krate)?),
            // A logging macro has no one place, and judges ignore what it prints.
            _ if reader == Reader::OnlyTheUser && self.outer_call.is_some() => return Ok(None),
            "line" => format!("{}u32", place.line),
            "column" if krate.fixed_lines.contains(&place.whole_line()) => {
                let cause = "the bundle's edition moves this `column!`";
                return Err(Refusal::new(call.place, cause, "put it on a line of its own").into());
            }
            "column" => format!("{}u32", place.column),
            "file" => literals::string(&place.file.to_string_lossy()),
            "module_path" => {
                let segments = [&[krate.name()], &site.modules[..]].concat();
                literals::string(&segments.join("::"))
            }
            _ => return Ok(None),
        };
        Ok(Some(value))
    }

    /// The literal for an `include_str!` or an `include_bytes!`, whose path starts from `place`.
    fn included_file(&self, call: &Call, place: &Place, krate: &Crate) -> Result<String> {
        let path = included_path(call.arguments, place, krate)?;
        let error =
            |cause: &dyn Display| call.place.error(format_args!("{}: {cause}", path.display()));

        let job = self.context.job;
        let whole_path = job.problem.workspace.root.join(&path);
        let bytes = job.inputs.read(&whole_path).map_err(|cause| error(&cause))?;
        if call.name == "include_bytes" {
            return Ok(literals::bytes(&bytes));
        }
        Ok(literals::string(str::from_utf8(&bytes).map_err(|cause| error(&cause))?))
    }
}

/// The code for an `env!` or an `option_env!`. One that cargo has no part in stays for the judge.
fn variable(call: &Call, krate: &Crate) -> Result<Option<String>, Refusal> {
    let argument = list(&call.arguments.inner).next();
    let name = argument.and_then(|name| constant(name, krate)).unwrap_or_default();
    let is_optional = call.name == "option_env";
    if let Some(value) = cargo_variable(&name, krate) {
        let literal = literals::string(&value);
        return Ok(Some(if is_optional { format!("Some({literal})") } else { literal }));
    }

    let is_cargos = name.starts_with("CARGO") || krate.variables.contains_key(&name);
    if is_optional && !is_cargos {
        return Ok(None);
    }
    Err(Refusal::new(
        call.place,
        format!("a judge does not set `{name}`"),
        "write its value out, or put code that is only for your machine under \
         `cfg(debug_assertions)`",
    ))
}
