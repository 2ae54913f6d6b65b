//! Notes where each macro is called. With `fn f() { m!(); }` in module `a`, the
//! rules of `m!` and of all that it calls take effect in `a`.

use crate::bundler::model::preludes::Prelude;
use crate::bundler::model::{Job, Layout};
use crate::bundler::syntax::tree::{
    Node, Place, follows, macro_call, precedes, rules_of, writes_to_stderr,
};
use crate::graph::reachable;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// A module of the original program.
#[derive(Clone)]
pub struct Site {
    pub krate: usize,
    pub modules: Rc<[String]>,
}

impl Site {
    pub fn root(krate: usize) -> Site {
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
    pub job: &'a Job<'a>,
    pub layout: &'a Layout,
    pub preludes: &'a [Prelude],
    /// Some macro has a rule for a literal `pub(crate)`.
    pub matches_on_visibility: bool,
    /// Each macro, with the macros that its rules call outside of error messages.
    callees: BTreeMap<String, BTreeSet<String>>,
    /// Each macro, with the macros whose rules call it.
    callers: BTreeMap<String, BTreeSet<String>>,
    /// Each macro, with its calls outside of any rules.
    calls: BTreeMap<String, Vec<(Site, Place)>>,
}

impl<'a> Context<'a> {
    pub fn new(
        job: &'a Job<'a>,
        layout: &'a Layout,
        preludes: &'a [Prelude],
        trees: &[Node],
    ) -> Self {
        let (callees, callers, calls) = Default::default();
        let mut context = Context {
            job,
            layout,
            preludes,
            callees,
            callers,
            calls,
            matches_on_visibility: false,
        };
        for (krate, tree) in trees.iter().enumerate() {
            context.survey(tree, &Site::root(krate), None, false);
        }
        context
    }

    /// The calls that end up in the macro `name` of crate `home`, through any other macros.
    pub fn calls_of(&self, name: &str, home: usize) -> Vec<&(Site, Place)> {
        let callers = linked(name, &self.callers);
        let calls = callers.iter().filter_map(|&caller| self.calls.get(caller)).flatten();
        calls.filter(|(site, _)| self.layout.depends_on(site.krate, home)).collect()
    }

    pub fn defines_macro(&self, name: &str) -> bool {
        self.callees.contains_key(name)
    }

    /// Whether the macro may turn its arguments into text that a judge reads.
    pub fn shows_arguments(&self, name: &str) -> bool {
        linked(name, &self.callees).contains("stringify")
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
                let matchers = node.inner.windows(2).filter(|pair| pair[1].is("=>"));
                for matcher in matchers.map(|pair| &pair[0]) {
                    self.matches_on_visibility |=
                        matcher.has_pair("pub", "(") && matcher.holds(&["crate"]);
                }
            }
            let on_stderr = on_stderr || writes_to_stderr(nodes, at);
            self.survey(node, &site.inside(nodes, at), rules.or(rules_of(nodes, at)), on_stderr);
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

/// The macro `start`, and all that `edges` lead to from it.
fn linked<'a>(start: &'a str, edges: &'a BTreeMap<String, BTreeSet<String>>) -> BTreeSet<&'a str> {
    reachable([start], |&name| edges.get(name).into_iter().flatten().map(String::as_str))
}
