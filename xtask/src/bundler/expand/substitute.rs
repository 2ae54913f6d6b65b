//! Finds the record of each call in a crate, and puts its output in the call's place.
//!
//! A call is known by its position. But all that a macro makes may have one position,
//! so calls within an output are also told apart by name, by input and by order.

use super::records::{Record, Sort};
use super::spacing::lay_out;
use crate::bundler::model::{Crate, crate_at};
use crate::bundler::names::macros::{Definition, Macros};
use crate::bundler::syntax::attributes::{self, Attribute};
use crate::bundler::syntax::items::{Item, ItemKind, called_at, items, under_conditions};
use crate::bundler::syntax::macros;
use crate::bundler::syntax::tree::{Node, Place, code, follows, precedes, rules_of};
use std::collections::BTreeSet;
use std::ops::Range;

/// Rustc's own limit on macros that call macros.
const MAX_DEPTH: usize = 128;

pub struct Substitution<'a> {
    crates: &'a [Crate],
    krate: usize,
    records: &'a [Record],
    is_used: Vec<bool>,
    macros: Macros,
    /// The `macro_rules!` that call a proc macro. Their calls get other output each time,
    /// so each must be expanded where it stands.
    callers: &'a BTreeSet<String>,
}

/// Some nodes, and the code that replaces them.
type Replacement = (Range<usize>, Vec<Node>);

impl<'a> Substitution<'a> {
    pub fn new(
        crates: &'a [Crate],
        krate: usize,
        records: &'a [Record],
        macros: Macros,
        callers: &'a BTreeSet<String>,
    ) -> Self {
        let is_used = vec![false; records.len()];
        Substitution { crates, krate, records, is_used, macros, callers }
    }

    pub fn used(&self) -> impl Iterator<Item = &Record> {
        self.records.iter().zip(&self.is_used).filter(|(_, is_used)| **is_used).map(|pair| pair.0)
    }

    /// `depth` counts the expansions that have led to `group`.
    pub fn walk(&mut self, group: &mut Node, depth: usize) {
        let mut at = 0;
        while at < group.inner.len() && depth < MAX_DEPTH {
            let found = self.on_item(group, at, depth).or_else(|| self.on_call(group, at, depth));
            if let Some((range, output)) = found {
                at = range.start + output.len();
                group.replace(range, output);
                continue;
            }
            let nodes = &group.inner;
            match rules_of(nodes, at) {
                Some(name) if self.callers.contains(name) => {
                    let definition =
                        Definition { krate: self.krate, rules: nodes[at].clone().into() };
                    self.macros.in_scope.push((name.into(), Some(definition)));
                    // No call of it will be left, and its rules would still name the proc macro.
                    group.inner[at].inner = code(" (expanded) => {} ", &nodes[at].place);
                }
                Some(_) => {}
                None => {
                    let (outer, is_module) =
                        (self.macros.in_scope.len(), at > 1 && nodes[at - 2].is("mod"));
                    self.walk(&mut group.inner[at], depth);
                    // A module may pass its macros on with `#[macro_use]`.
                    if !is_module {
                        self.macros.in_scope.truncate(outer);
                    }
                }
            }
            at += 1;
        }
    }

    /// `output` with its own calls expanded, as it will stand in `group`.
    fn finish(&mut self, output: Vec<Node>, group: &Node, depth: usize) -> Vec<Node> {
        let mut output = group.with_inner(output);
        self.walk(&mut output, depth + 1);
        output.inner
    }

    /// Expands the first attribute macro of the item at `at`, or else its derives.
    fn on_item(&mut self, group: &Node, at: usize, depth: usize) -> Option<Replacement> {
        let item = Attribute::at(&group.inner, at).and_then(|_| Item::at(&group.inner, at))?;
        let has_record = |meta: &[Node]| {
            let is_named = |record: &Record| meta.iter().any(|node| node.holds(&[&record.name]));
            self.records.iter().any(|record| record.sort != Sort::Function && is_named(record))
        };
        let output = item.split_on(has_record).or_else(|| self.expand_item(&item, depth))?;
        Some((item.range.clone(), self.finish(output, group, depth)))
    }

    fn expand_item(&mut self, item: &Item, depth: usize) -> Option<Vec<Node>> {
        let mut own = item.nodes.to_vec();
        for attribute in attributes::outer(item.nodes, 0) {
            let hash = &item.nodes[attribute.range.start].place;
            if attribute.name() == "derive" {
                let paths =
                    Vec::from_iter(attribute.arguments().split_inclusive(|node| node.is(",")));
                for (index, path) in paths.iter().enumerate() {
                    let Some(record) = self.take(Sort::Derive, path, &path[0].place, None, depth)
                    else {
                        continue;
                    };
                    own[attribute.range.end - 1].inner[1].inner =
                        [&paths[..index], &paths[index + 1..]].concat().concat();
                    if paths.len() == 1 {
                        own.drain(attribute.range.clone());
                    }
                    strip_attributes(&mut own, &record.helpers);
                    return Some(
                        [own, under_conditions(item.nodes, self.output_of(record, item.nodes))]
                            .concat(),
                    );
                }
            } else if let Some(record) =
                self.take(Sort::Attribute, attribute.meta, hash, None, depth)
            {
                // Rustc has dealt with the derives above it, so the macro never saw those.
                let above = attributes::outer(&item.nodes[..attribute.range.start], 0)
                    .filter(|above| above.name() == "derive");
                let mut kept =
                    Vec::from_iter(above.flat_map(|above| item.nodes[above.range].to_vec()));
                kept.extend(under_conditions(item.nodes, self.output_of(record, item.nodes)));
                return Some(kept);
            }
        }
        None
    }

    /// Expands the `path::name!(...)` that starts at `at`.
    fn on_call(&mut self, group: &Node, at: usize, depth: usize) -> Option<Replacement> {
        let nodes = &group.inner;
        let name = called_at(nodes, at)?;
        let (mut start, mut end, arguments) = (at, name + 3, &nodes[name + 2].inner);
        let output = match self.take(
            Sort::Function,
            &nodes[at..=name],
            &nodes[at].place,
            Some(arguments),
            depth,
        ) {
            Some(record) => self.output_of(record, arguments),
            None => {
                let called = nodes[name].name().filter(|name| self.callers.contains(*name))?;
                let dependency = self.crates[self.krate].dependencies.get(&nodes[at].text);
                let mut named = self.macros.named(called).iter();
                // If this is the wrong one, the check will tell.
                let Definition { krate, rules } = (self.macros.resolve(called, name > at))
                    .or(named.clone().find(|definition| Some(&definition.krate) == dependency))
                    .or(named.next())?;
                let mut rules = Node::clone(rules);
                self.resolve_dollar_crate(&mut rules, &|_| *krate);
                macros::expand(&rules.inner, arguments)?
            }
        };
        let mut output = self.finish(output, group, depth);
        let attributes = attributes::start_of_run(nodes, at);
        let starts_statement =
            group.is("{") && (attributes == 0 || follows(nodes, attributes, &[";", "{"]));
        let has_semicolon = precedes(nodes, name + 2, &[";"]);
        let is_statement =
            starts_statement && (has_semicolon || nodes[name + 2].is("{") || end == nodes.len());
        let made = items(&output);
        if is_statement
            && made.iter().map(|item| item.nodes.len()).sum::<usize>() == output.len()
            && made.last().is_none_or(|last| {
                last.kind != ItemKind::MacroCall || last.rest[last.rest.len() - 1].is(";")
            })
        {
            end += usize::from(has_semicolon);
            output = under_conditions(&nodes[attributes..at], output);
            start = attributes;
        } else if !is_statement && output.len() > 1 {
            let mut operand = code("()", &nodes[at].place);
            operand[0].inner = output;
            output = operand;
        }
        Some((start..end, output))
    }

    /// The record of the call of `path` at `place`.
    fn take(
        &mut self,
        sort: Sort,
        path: &[Node],
        place: &Place,
        input: Option<&[Node]>,
        depth: usize,
    ) -> Option<&'a Record> {
        let name = path
            .iter()
            .take_while(|node| node.name().is_some() || node.is_any(&["::", "$"]))
            .last()?
            .name()?;
        // The tokens that a macro makes share the position of its call. So once a call here has
        // been expanded, the position alone no longer identifies a record.
        let is_first_here = !self
            .records
            .iter()
            .zip(&self.is_used)
            .any(|(record, &is_used)| is_used && record.call == *place);
        let fit = |index: usize| {
            let Record { sort: own_sort, name: own_name, call, input: own_input, .. } =
                &self.records[index];
            let (is_here, is_named) = (call == place, own_name == name);
            // Deciding a `cfg_attr` has moved its attributes within their line.
            let is_near =
                call.file == place.file && (place.line..place.line + 5).contains(&call.line);
            let is_possible = *own_sort == sort
                && match input {
                    Some(input) => {
                        (is_named || is_here && is_first_here)
                            && spelling(input) == spelling(own_input)
                            || is_here && depth == 0
                    }
                    None => is_named && is_near || is_here && is_first_here,
                };
            is_possible.then_some((is_here, !self.is_used[index], std::cmp::Reverse(index)))
        };
        let (_, is_new, std::cmp::Reverse(index)) =
            (0..self.records.len()).filter_map(fit).max()?;
        // Only a call in another macro's arguments can be copied, and so come up twice.
        if !is_new && input.is_none() {
            return None;
        }
        self.is_used[index] = true;
        Some(&self.records[index])
    }

    fn output_of(&self, record: &Record, replaced: &[Node]) -> Vec<Node> {
        let mut output = code("{}", &record.call).remove(0).with_inner(record.output.clone());
        let home_of = |place: &Place| crate_at(self.crates, place).unwrap_or(self.krate);
        self.resolve_dollar_crate(&mut output, &home_of);
        lay_out(&mut output.inner, replaced);
        output.inner
    }

    /// Outside a macro's rules `$crate` means nothing, so it becomes a path from here.
    fn resolve_dollar_crate(&self, code_with_it: &mut Node, home_of: &dyn Fn(&Place) -> usize) {
        let dependencies = &self.crates[self.krate].dependencies;
        code_with_it.rewrite(&mut |nodes, at| {
            if nodes[at].is("crate") && follows(nodes, at, &["$"]) {
                let home = home_of(&nodes[at].place);
                let name = dependencies.iter().find(|(_, krate)| **krate == home);
                return Some(name.map_or("crate".into(), |(name, _)| format!("::{name}")));
            }
            // What followed the `$` has just been replaced.
            (nodes[at].is("$") && precedes(nodes, at, &["crate", "::"])).then(String::new)
        });
    }
}

/// Removes the attributes with these `names`, at any depth.
fn strip_attributes(nodes: &mut Vec<Node>, names: &[String]) {
    for at in (0..nodes.len()).rev() {
        if let Some(attribute) = Attribute::at(nodes, at)
            .filter(|attribute| names.iter().any(|name| name == attribute.name()))
        {
            let space =
                nodes.drain(attribute.range).next().map(|hash| hash.space).unwrap_or_default();
            nodes.get_mut(at).into_iter().for_each(|next| next.space.clone_from(&space));
        } else {
            strip_attributes(&mut nodes[at].inner, names);
        }
    }
}

/// Its tokens without blanks or parentheses, which passing through a macro may add.
fn spelling(nodes: &[Node]) -> String {
    let mut text = String::new();
    for node in nodes {
        node.visit(&mut |token| text += if token.is("(") { "" } else { &token.text });
    }
    text
}
