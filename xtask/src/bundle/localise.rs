//! Fixes the meaning of all that depends on which crate or file it stands in.
//!
//! In a macro's rules, such things take their meaning from where the macro is
//! called. So the rules are worked out for every call, and must come out alike.

use super::link::Layout;
use super::preludes::Prelude;
use super::syntax::attributes::start_of_run;
use super::syntax::print::plain;
use super::syntax::tree::{Node, Place, arguments_of, follows, macro_call, precedes, rules_of};
use super::{builtins, conditions, paths};
use crate::error::Result;
use crate::terminal;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::Rc;

/// A module of the original program.
#[derive(Clone)]
pub struct Site {
    pub krate: usize,
    pub modules: Rc<[String]>,
}

impl Site {
    fn root(krate: usize) -> Site {
        Site { krate, modules: Rc::new([]) }
    }

    /// The site of what `nodes[at]` encloses.
    pub fn inside(&self, nodes: &[Node], at: usize) -> Site {
        match &nodes[..at] {
            [.., keyword, name] if keyword.is("mod") => {
                let modules = self.modules.iter().chain([&name.text]).cloned().collect();
                Site { modules, ..*self }
            }
            _ => self.clone(),
        }
    }
}

/// What is known of the whole program. Macros are told apart by name alone.
pub struct Context<'a> {
    pub root: &'a Path,
    pub layout: &'a Layout<'a>,
    pub preludes: &'a [Prelude],
    /// Each macro, with the macros that its rules call outside of error messages.
    callees: BTreeMap<String, BTreeSet<String>>,
    /// Each macro, with the macros whose rules call it.
    callers: BTreeMap<String, BTreeSet<String>>,
    /// Each macro, with its calls outside of any rules.
    calls: BTreeMap<String, Vec<(Site, Place)>>,
}

pub fn localise(
    root: &Path,
    layout: &Layout,
    preludes: &[Prelude],
    trees: &mut [Node],
) -> Result<()> {
    let (callees, callers, calls) = Default::default();
    let mut context = Context { root, layout, preludes, callees, callers, calls };
    for (krate, tree) in trees.iter().enumerate() {
        context.survey(tree, &Site::root(krate), None, false);
    }
    for (krate, tree) in trees.iter_mut().enumerate() {
        let site = Site::root(krate);
        builtins::expand(tree, &context, &site, None)?;
        paths::rewrite(tree, &context, &site, false)?;
        context.localise_macros(tree, &site)?;
    }
    Ok(())
}

/// Whether `nodes[at]` holds the arguments of something that prints only to
/// standard error.
pub fn writes_to_stderr(nodes: &[Node], at: usize) -> bool {
    let is_one = |name| {
        ["eprint", "eprintln", "panic", "unreachable", "todo", "unimplemented"].contains(&name)
    };
    arguments_of(nodes, at).is_some_and(is_one) || follows(nodes, at, &["expect"])
}

impl Context<'_> {
    pub fn defines_macro(&self, name: &str) -> bool {
        self.callees.contains_key(name)
    }

    /// Whether the macro may turn its arguments into text that a judge reads.
    pub fn shows_arguments(&self, name: &str) -> bool {
        reachable(name, &self.callees).contains("stringify")
    }

    fn survey(&mut self, group: &Node, site: &Site, rules: Option<&str>, on_stderr: bool) {
        let nodes = &group.inner;
        for (at, node) in nodes.iter().enumerate() {
            // A renaming import stands in for the calls under the new name.
            let renamed =
                node.name().filter(|_| follows(nodes, at, &["::"]) && precedes(nodes, at, &["as"]));
            match (macro_call(nodes, at).or(renamed), rules) {
                (Some(callee), Some(caller)) => {
                    self.callers.entry(callee.into()).or_default().insert(caller.into());
                    self.callees
                        .entry(caller.into())
                        .or_default()
                        .extend((!on_stderr).then(|| callee.into()));
                }
                (Some(callee), None) => self
                    .calls
                    .entry(callee.into())
                    .or_default()
                    .push((site.clone(), start_of_path(nodes, at).clone())),
                _ => {}
            }
            if let Some(name) = rules_of(nodes, at) {
                self.callees.entry(name.into()).or_default();
            }
            let on_stderr = on_stderr || writes_to_stderr(nodes, at);
            self.survey(node, &site.inside(nodes, at), rules.or(rules_of(nodes, at)), on_stderr);
        }
    }

    fn localise_macros(&self, group: &mut Node, site: &Site) -> Result<()> {
        for at in 0..group.inner.len() {
            let (name, inside) =
                (rules_of(&group.inner, at).map(String::from), site.inside(&group.inner, at));
            match name {
                Some(name) => {
                    let (header, rest) = group.inner.split_at_mut(at);
                    let attributes = &header[start_of_run(header, at - 3)..];
                    if attributes.iter().any(|node| node.holds(&["local_inner_macros"])) {
                        paths::qualify_calls(&mut rest[0]);
                    }
                    self.localise_rules(&name, &mut rest[0], site)?;
                }
                None => self.localise_macros(&mut group.inner[at], &inside)?,
            }
        }
        Ok(())
    }

    fn localise_rules(&self, name: &str, rules: &mut Node, home: &Site) -> Result<()> {
        paths::rewrite_dollar_crate(rules, &self.layout.path(home.krate));
        let for_call = |(site, place): &(Site, Place)| -> Result<Node> {
            let mut rules = rules.clone();
            conditions::decide_rules(&mut rules, &self.layout.crates[site.krate].features)?;
            builtins::expand(&mut rules, self, site, Some(place))?;
            paths::rewrite(&mut rules, self, site, true)?;
            Ok(rules)
        };
        let callers = reachable(name, &self.callers);
        let calls = callers.iter().filter_map(|&caller| self.calls.get(caller)).flatten();
        let mut calls = calls.filter(|(site, _)| self.layout.depends_on(site.krate, home.krate));
        let uncalled = (home.clone(), rules.place.clone());
        let first = calls.next().unwrap_or(&uncalled);
        let localised = for_call(first)?;
        let text = plain(&localised.inner);
        for call in calls {
            if plain(&for_call(call)?.inner) != text {
                return Err(rules.place.error(format_args!(
                    "cannot bundle: `{name}!` means one thing at {} and another at {}, since it \
                     uses `crate`, a feature, a relative path or its caller's position",
                    first.1, call.1
                )));
            }
        }
        *rules = localised;
        Ok(())
    }
}

/// Warns of what differs in a bundle but is too useful in messages to refuse.
pub fn warn_of_reflection(group: &Node) {
    for (at, node) in group.inner.iter().enumerate() {
        let is_location = node.is("Location") && precedes(&group.inner, at + 1, &["caller"]);
        let is_type_name = node.is_any(&["type_name", "type_name_of_val"])
            && precedes(&group.inner, at, &["::", "("]);
        if is_location || is_type_name {
            terminal::note(format_args!(
                "warning: {}: `{}` gives other text in a bundle",
                node.place, node.text
            ));
        } else if !writes_to_stderr(&group.inner, at) {
            warn_of_reflection(node);
        }
    }
}

/// Where the path starts that ends in `nodes[at]`.
fn start_of_path(nodes: &[Node], mut at: usize) -> &Place {
    while at >= 2 && nodes[at - 1].is("::") {
        at -= 2;
    }
    &nodes[at].place
}

/// `start` and all that `edges` lead to from it.
fn reachable<'a>(
    start: &'a str,
    edges: &'a BTreeMap<String, BTreeSet<String>>,
) -> BTreeSet<&'a str> {
    let (mut found, mut stack) = (BTreeSet::new(), vec![start]);
    while let Some(name) = stack.pop() {
        if found.insert(name) {
            stack.extend(edges.get(name).into_iter().flatten().map(String::as_str));
        }
    }
    found
}
