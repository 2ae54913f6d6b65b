//! Walks through a crate, and replaces each call of a proc macro by its recorded output.
//!
//! | The call | Becomes |
//! |---|---|
//! | `#[derive(D)] struct A;` | `struct A;` and then the output |
//! | `#[attribute] fn f() {}` | the output |
//! | `function!(..)` | the output |
//!
//! A `macro_rules!` that calls a proc macro gets other output at each of its own calls. So we
//! expand those calls too, each where it stands.

use super::matching::{CallSite, Form, Records};
use super::records::Record;
use super::spacing::lay_out;
use crate::bundler::model::{Crate, CrateId, crate_at};
use crate::bundler::names::macros::{Definition, Macros};
use crate::bundler::syntax::attributes::{self, Attribute};
use crate::bundler::syntax::items::{Item, ItemKind, called_at, items, under_conditions};
use crate::bundler::syntax::macros;
use crate::bundler::syntax::place::Place;
use crate::bundler::syntax::shapes::{follows, precedes, rules_of};
use crate::bundler::syntax::tree::{Node, code};
use std::collections::BTreeSet;
use std::ops::Range;

/// Rustc's own limit on macros that call macros.
const MAX_DEPTH: usize = 128;

/// Expands the proc macros of one crate. In its methods, `depth` counts the expansions that have
/// led to the code at hand.
pub struct Substitution<'a> {
    crates: &'a [Crate],
    krate: CrateId,
    records: Records<'a>,
    macros: Macros,
    /// The names of the `macro_rules!` that call a proc macro.
    callers: &'a BTreeSet<String>,
}

/// Some nodes of a group, and the code that replaces them.
struct Replacement {
    range: Range<usize>,
    code: Vec<Node>,
}

impl<'a> Substitution<'a> {
    /// A substitution in `krate`, whose calls have these `records`.
    pub fn new(
        crates: &'a [Crate],
        krate: CrateId,
        records: &'a [Record],
        macros: Macros,
        callers: &'a BTreeSet<String>,
    ) -> Self {
        Substitution { crates, krate, records: Records::new(records), macros, callers }
    }

    /// The names of the proc macros that have been expanded.
    pub fn expanded_names(&self) -> BTreeSet<String> {
        self.records.used_names()
    }

    /// Expands every call in `group`, at any depth.
    pub fn expand_inside(&mut self, group: &mut Node, depth: usize) {
        let mut at = 0;
        while at < group.inner.len() && depth < MAX_DEPTH {
            let of_item = self.expand_item(group, at, depth);
            let replacement = of_item.or_else(|| self.expand_call(group, at, depth));
            if let Some(Replacement { range, code }) = replacement {
                at = range.start + code.len();
                group.replace(range, code);
                continue;
            }

            if let Some(name) = rules_of(&group.inner, at).map(String::from) {
                self.pass_definition(name, &mut group.inner[at]);
            } else {
                let is_module = at > 1 && group.inner[at - 2].is("mod");
                let outer_macros = self.macros.in_scope.len();
                self.expand_inside(&mut group.inner[at], depth);
                // A module may pass its macros on with `#[macro_use]`.
                if !is_module {
                    self.macros.in_scope.truncate(outer_macros);
                }
            }
            at += 1;
        }
    }

    /// If the `rules` of this `macro_rules!` call a proc macro, takes them away for later calls.
    /// No call of it will be left, and they would still name the proc macro.
    fn pass_definition(&mut self, name: String, rules: &mut Node) {
        if self.callers.contains(&name) {
            let definition = Definition { krate: self.krate, rules: rules.clone().into() };
            self.macros.in_scope.push((name, Some(definition)));
            rules.inner = code(" (expanded) => {} ", &rules.place);
        }
    }

    /// `output` with its own calls expanded, as it will stand in `group`.
    fn expand_output(&mut self, output: Vec<Node>, group: &Node, depth: usize) -> Vec<Node> {
        let mut output = group.with_inner(output);
        self.expand_inside(&mut output, depth + 1);
        output.inner
    }

    /// Expands the first attribute macro or derive of the item that starts at `at`.
    fn expand_item(&mut self, group: &Node, at: usize, depth: usize) -> Option<Replacement> {
        // An item without an attribute calls no such macro.
        Attribute::at(&group.inner, at)?;
        let item = Item::at(&group.inner, at)?;
        // A call under a `cfg_attr` makes two items, one with the call and one without.
        let output = match item.split_on(|meta| self.records.is_named_in(meta)) {
            Some(both) => both,
            None => {
                attributes::outer(item.nodes, 0).find_map(|attribute| match attribute.name() {
                    "derive" => self.expand_derive(&item, &attribute),
                    _ => self.expand_attribute(&item, &attribute),
                })?
            }
        };
        Some(Replacement { range: item.range, code: self.expand_output(output, group, depth) })
    }

    /// The `item` without the first proc macro in its `derive`, and then that macro's output.
    fn expand_derive(&mut self, item: &Item, derive: &Attribute) -> Option<Vec<Node>> {
        let mut paths: Vec<&[Node]> =
            derive.arguments().split_inclusive(|node| node.is(",")).collect();
        let (index, record) = paths.iter().enumerate().find_map(|(index, path)| {
            let call = CallSite { form: Form::Derive, path, place: &path[0].place };
            Some((index, self.records.take(&call)?))
        })?;
        paths.remove(index);

        let mut nodes = item.nodes.to_vec();
        if paths.is_empty() {
            nodes.drain(derive.range.clone());
        } else {
            // The attribute ends in `[derive(..)]`.
            nodes[derive.range.end - 1].inner[1].inner = paths.concat();
        }
        strip_attributes(&mut nodes, &record.helpers);
        nodes.extend(under_conditions(item.nodes, self.output_of(record, item.nodes)));
        Some(nodes)
    }

    /// What replaces the `item`, if this `attribute` of it is a proc macro.
    fn expand_attribute(&mut self, item: &Item, attribute: &Attribute) -> Option<Vec<Node>> {
        let record = self.records.take(&CallSite {
            form: Form::Attribute,
            path: attribute.meta,
            place: &item.nodes[attribute.range.start].place,
        })?;

        // Rustc has dealt with the derives above it, so the macro never saw those.
        let mut nodes = Vec::new();
        for above in attributes::outer(&item.nodes[..attribute.range.start], 0) {
            if above.name() == "derive" {
                nodes.extend_from_slice(&item.nodes[above.range]);
            }
        }
        nodes.extend(under_conditions(item.nodes, self.output_of(record, item.nodes)));
        Some(nodes)
    }

    /// Expands the `path::name!(...)` that starts at `at`.
    fn expand_call(&mut self, group: &Node, at: usize, depth: usize) -> Option<Replacement> {
        let nodes = &group.inner;
        let name = called_at(nodes, at)?;
        let path = &nodes[at..=name];
        let arguments = &nodes[name + 2].inner;

        let form =
            if depth == 0 { Form::InSource { arguments } } else { Form::InOutput { arguments } };
        let call = CallSite { form, path, place: &nodes[at].place };
        let output = match self.records.take(&call) {
            Some(record) => self.output_of(record, arguments),
            None => self.expand_macro_rules(path, arguments)?,
        };
        let output = self.expand_output(output, group, depth);
        Some(fit_in(output, group, at..name + 3))
    }

    /// The output of the `macro_rules!` at `path`, if it is one that calls a proc macro.
    fn expand_macro_rules(&self, path: &[Node], arguments: &[Node]) -> Option<Vec<Node>> {
        let name = path.last()?.name().filter(|name| self.callers.contains(*name))?;
        // If we cannot tell which macro is meant, we guess. The check will find a wrong guess.
        let named_crate = self.crates[self.krate].dependencies.get(&path[0].text);
        let all = self.macros.named(name);
        let guess = all.iter().find(|own| Some(&own.krate) == named_crate).or(all.first());
        let definition = self.macros.resolve(path).or(guess)?;

        let mut rules = Node::clone(&definition.rules);
        self.resolve_dollar_crate(&mut rules, &|_| definition.krate);
        macros::expand(&rules.inner, arguments)
    }

    /// The output in a `record`, laid out like the code that it has `replaced`.
    fn output_of(&self, record: &Record, replaced: &[Node]) -> Vec<Node> {
        let mut output = code("{}", &record.call).remove(0).with_inner(record.output.clone());
        let home_of = |place: &Place| crate_at(self.crates, place).unwrap_or(self.krate);
        self.resolve_dollar_crate(&mut output, &home_of);
        lay_out(&mut output.inner, replaced);
        output.inner
    }

    /// Turns each `$crate` in `group` into a path from here, since it means nothing outside a
    /// macro's rules. `home_of` gives the crate that one at some place stands for.
    fn resolve_dollar_crate(&self, group: &mut Node, home_of: &dyn Fn(&Place) -> CrateId) {
        let dependencies = &self.crates[self.krate].dependencies;
        group.rewrite(&mut |nodes, at| {
            if nodes[at].is("crate") && follows(nodes, at, &["$"]) {
                let home = home_of(&nodes[at].place);
                let name = dependencies.iter().find(|(_, krate)| **krate == home);
                return Some(name.map_or("crate".into(), |(name, _)| format!("::{name}")));
            }
            // Rewriting goes backwards, so what followed this `$` has just been replaced.
            let is_left_over = nodes[at].is("$") && precedes(nodes, at, &["crate", "::"]);
            is_left_over.then(String::new)
        });
    }
}

/// Fits the `output` of a macro into `group`, in place of the nodes of its `call`.
fn fit_in(output: Vec<Node>, group: &Node, call: Range<usize>) -> Replacement {
    let nodes = &group.inner;
    let first_attribute = attributes::start_of_run(nodes, call.start);
    let has_semicolon = precedes(nodes, call.end - 1, &[";"]);
    let starts_statement =
        group.is("{") && (first_attribute == 0 || follows(nodes, first_attribute, &[";", "{"]));
    let ends_statement = has_semicolon || nodes[call.end - 1].is("{") || call.end == nodes.len();
    let is_statement = starts_statement && ends_statement;

    if is_statement && are_items(&output) {
        // Items need no `;` after them, and each needs the call's `cfg`s.
        let range = first_attribute..call.end + usize::from(has_semicolon);
        return Replacement {
            range,
            code: under_conditions(&nodes[first_attribute..call.start], output),
        };
    }
    if !is_statement && output.len() > 1 {
        // An operand must stay in one piece.
        let mut parentheses = code("()", &nodes[call.start].place);
        parentheses[0].inner = output;
        return Replacement { range: call, code: parentheses };
    }
    Replacement { range: call, code: output }
}

/// Whether `nodes` are nothing but items. A macro call without a `;` at their end is a value.
fn are_items(nodes: &[Node]) -> bool {
    let found = items(nodes);
    let covered: usize = found.iter().map(|item| item.nodes.len()).sum();
    let ends_in_value = found.last().is_some_and(|last| {
        last.kind == ItemKind::MacroCall && !last.rest[last.rest.len() - 1].is(";")
    });
    covered == nodes.len() && !ends_in_value
}

/// Removes the attributes with these `names`, at any depth.
fn strip_attributes(nodes: &mut Vec<Node>, names: &[String]) {
    for at in (0..nodes.len()).rev() {
        match Attribute::at(nodes, at) {
            Some(attribute) if names.iter().any(|name| name == attribute.name()) => {
                let range = attribute.range;
                let space = nodes[at].space.clone();
                nodes.drain(range);
                if let Some(next) = nodes.get_mut(at) {
                    next.space = space;
                }
            }
            _ => strip_attributes(&mut nodes[at].inner, names),
        }
    }
}
