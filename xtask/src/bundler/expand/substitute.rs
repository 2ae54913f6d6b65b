//! Finds the record of each call in a crate, and puts its output in the call's place.
//!
//! A call is known by its position. But all that a macro makes may have one position,
//! so calls within an output are also told apart by name, by input and by order.

use super::records::{Record, Sort};
use super::spacing::lay_out;
use crate::bundler::model::Crate;
use crate::bundler::syntax::attributes::{self, Attribute, cfg_attributes};
use crate::bundler::syntax::items::{Item, ItemKind, called_at, items};
use crate::bundler::syntax::macros;
use crate::bundler::syntax::tree::{Node, Place, code, follows, macro_call, precedes, rules_of};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// Rustc's own limit on macros that call macros.
const MAX_DEPTH: usize = 128;

/// The `macro_rules!` that call a proc macro, by name, each with its crate and its rules.
/// Their calls get other output each time, so each must be expanded where it stands.
pub type Callers = HashMap<String, (usize, Node)>;

pub fn callers(trees: &[Node], records: &[Vec<Record>]) -> Callers {
    let positions =
        HashSet::<&Place>::from_iter(records.iter().flatten().map(|record| &record.call));
    let mut callers = Callers::new();
    // Each round finds the macros that call those of the round before.
    loop {
        let known = callers.len();
        for (krate, tree) in trees.iter().enumerate() {
            tree.visit(&mut |Node { inner: nodes, .. }| {
                for (at, rules) in nodes.iter().enumerate() {
                    let Some(name) = rules_of(nodes, at) else { continue };
                    let mut calls_one = false;
                    rules.visit(&mut |group| {
                        calls_one |= positions.contains(&group.place)
                            || (0..group.inner.len()).any(|at| {
                                macro_call(&group.inner, at)
                                    .is_some_and(|name| callers.contains_key(name))
                            });
                    });
                    if calls_one {
                        callers.insert(name.into(), (krate, rules.clone()));
                    }
                }
            });
        }
        if callers.len() == known {
            return callers;
        }
    }
}

pub struct Substitution<'a> {
    crates: &'a [Crate],
    krate: usize,
    records: &'a [Record],
    is_used: Vec<bool>,
    callers: &'a Callers,
}

impl<'a> Substitution<'a> {
    pub fn new(
        crates: &'a [Crate],
        krate: usize,
        records: &'a [Record],
        callers: &'a Callers,
    ) -> Self {
        Substitution { crates, krate, records, is_used: vec![false; records.len()], callers }
    }

    pub fn expanded(&self) -> impl Iterator<Item = String> {
        self.records
            .iter()
            .zip(&self.is_used)
            .filter(|(_, is_used)| **is_used)
            .map(|(record, _)| record.name.clone())
    }

    /// `depth` counts the expansions that have led to `group`.
    pub fn walk(&mut self, group: &mut Node, depth: usize) {
        let mut at = 0;
        while at < group.inner.len() {
            let nodes = &group.inner;
            let found = if depth < MAX_DEPTH {
                self.on_item(nodes, at, depth).or_else(|| self.on_call(group, at, depth))
            } else {
                None
            };
            if let Some((range, output)) = found {
                let mut output = group.with_inner(output);
                self.walk(&mut output, depth + 1);
                at = range.start + output.inner.len();
                group.replace(range, output.inner);
                continue;
            }
            match rules_of(nodes, at) {
                // No call of it is left, and its rules would still name the proc macro.
                Some(name)
                    if self.callers.get(name).is_some_and(|(krate, _)| *krate == self.krate) =>
                {
                    group.inner[at].inner = code(" (expanded) => {} ", &nodes[at].place);
                }
                Some(_) => {}
                None => self.walk(&mut group.inner[at], depth),
            }
            at += 1;
        }
    }

    /// Expands the first attribute macro of the item at `at`, or else its derives.
    fn on_item(
        &mut self,
        nodes: &[Node],
        at: usize,
        depth: usize,
    ) -> Option<(Range<usize>, Vec<Node>)> {
        let item = Attribute::at(nodes, at).and_then(|_| Item::at(nodes, at))?;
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
                    return Some((
                        item.range.clone(),
                        [own, self.items_of(record, &item)].concat(),
                    ));
                }
            } else if let Some(record) =
                self.take(Sort::Attribute, attribute.meta, hash, None, depth)
            {
                // Rustc has dealt with the derives above it, so the macro never saw those.
                let above = attributes::outer(&item.nodes[..attribute.range.start], 0)
                    .filter(|above| above.name() == "derive");
                let mut kept =
                    Vec::from_iter(above.flat_map(|above| item.nodes[above.range].to_vec()));
                kept.extend(self.items_of(record, &item));
                return Some((item.range.clone(), kept));
            }
        }
        None
    }

    /// The output of a macro on `item`, under the item's conditions.
    fn items_of(&self, record: &Record, item: &Item) -> Vec<Node> {
        let mut output = self.output_of(record, item.nodes);
        let cfgs = format!("\n{}", cfg_attributes(item.conditions()));
        for start in Vec::from_iter(items(&output).iter().rev().map(|made| made.range.start)) {
            output[start].space = "\n".into();
            output.splice(start..start, code(&cfgs, &record.call));
        }
        output
    }

    /// Expands the `path::name!(...)` that starts at `at`.
    fn on_call(
        &mut self,
        group: &Node,
        at: usize,
        depth: usize,
    ) -> Option<(Range<usize>, Vec<Node>)> {
        let nodes = &group.inner;
        let name = called_at(nodes, at)?;
        let (mut start, mut end, arguments) = (at, name + 3, &nodes[name + 2].inner);
        let mut output = match self.take(
            Sort::Function,
            &nodes[at..=name],
            &nodes[at].place,
            Some(arguments),
            depth,
        ) {
            Some(record) => self.output_of(record, arguments),
            None => {
                let (home, rules) = self.callers.get(nodes[name].name()?)?;
                let mut rules = rules.clone();
                self.resolve_dollar_crate(&mut rules, &|_| *home);
                macros::expand(&rules.inner, arguments)?
            }
        };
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
            // The call's conditions hold for each item that it makes.
            for first in Vec::from_iter(made.iter().rev().map(|item| item.range.start)) {
                output.splice(first..first, nodes[attributes..at].to_vec());
            }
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
        // Where one call has been expanded, the position may be that of any token which it made.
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
        let home_of = |place: &Place| {
            let holds = |krate: &usize| {
                self.crates[*krate].target.root.parent().is_some_and(|folder| {
                    place.file.ancestors().skip(1).any(|own| own != "" && folder.ends_with(own))
                })
            };
            (0..self.crates.len())
                .filter(holds)
                .max_by_key(|&krate| self.crates[krate].target.root.as_os_str().len())
                .unwrap_or(self.krate)
        };
        self.resolve_dollar_crate(&mut output, &home_of);
        lay_out(&mut output.inner, replaced);
        output.inner
    }

    /// Outside a macro's rules `$crate` means nothing, so it becomes a path from here.
    fn resolve_dollar_crate(&self, code_with_it: &mut Node, home_of: &dyn Fn(&Place) -> usize) {
        code_with_it.visit_mut(&mut |group| {
            for at in (1..group.inner.len()).rev() {
                if group.inner.get(at).is_some_and(|word| word.is("crate"))
                    && follows(&group.inner, at, &["$"])
                {
                    let (place, dependencies) =
                        (group.inner[at].place.clone(), &self.crates[self.krate].dependencies);
                    let name = dependencies.iter().find(|(_, krate)| **krate == home_of(&place));
                    group.replace(
                        at - 1..at + 1,
                        code(&name.map_or("crate".into(), |(name, _)| format!("::{name}")), &place),
                    );
                }
            }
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
