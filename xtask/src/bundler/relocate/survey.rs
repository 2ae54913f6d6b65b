//! Collects what relocating needs to know of the whole program, above all where each macro is
//! called. With `fn f() { m!(); }` in module `a`, the rules of `m!` and of all that it calls take
//! effect in `a`.

use crate::bundler::model::{CrateId, Job, Layout};
use crate::bundler::names::macros::{Calls, Macros, called_or_renamed};
use crate::bundler::names::preludes::Prelude;
use crate::bundler::syntax::place::Place;
use crate::bundler::syntax::shapes::rules_of;
use crate::bundler::syntax::tree::Node;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

/// A module of the original program.
#[derive(Clone)]
pub struct Site {
    pub krate: CrateId,
    /// Its path from the crate's root.
    pub modules: Rc<[String]>,
}

/// Where a macro is called.
pub struct Call {
    pub site: Site,
    pub place: Place,
}

impl Site {
    /// The root module of `krate`.
    pub fn root(krate: CrateId) -> Site {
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
    pub macros: Macros,
    /// The macros that may turn their arguments into text that a judge reads.
    pub showing_macros: BTreeSet<String>,
    /// Each macro, with its calls outside of any rules.
    calls: HashMap<String, Vec<Call>>,
}

impl<'a> Context<'a> {
    /// Surveys the `trees` of all crates.
    pub fn new(
        job: &'a Job<'a>,
        layout: &'a Layout,
        preludes: &'a [Prelude],
        trees: &[Node],
    ) -> Self {
        let macros = Macros::of(trees);
        let mut calls = HashMap::new();
        for (krate, tree) in CrateId::enumerate(trees) {
            note_calls(tree, &Site::root(krate), &mut calls);
        }
        let showing_macros = macros.with_callers(&["stringify"], Calls::OutsideStderr);
        let matches_on_visibility = !macros.whose(matches_on_visibility).is_empty();
        Context { job, layout, preludes, matches_on_visibility, macros, showing_macros, calls }
    }

    /// The calls that end up in the macro `name` of crate `home`, through any other macros.
    pub fn calls_of(&self, name: &str, home: CrateId) -> Vec<&Call> {
        let callers = self.macros.with_callers(&[name], Calls::All);
        let calls = callers.iter().filter_map(|caller| self.calls.get(caller)).flatten();
        calls.filter(|call| self.layout.depends_on(call.site.krate, home)).collect()
    }
}

/// Adds the calls in `group` that stand outside any rules.
fn note_calls(group: &Node, site: &Site, calls: &mut HashMap<String, Vec<Call>>) {
    let nodes = &group.inner;
    for (at, node) in nodes.iter().enumerate() {
        if let Some(callee) = called_or_renamed(nodes, at) {
            let call = Call { site: site.clone(), place: start_of_path(nodes, at).clone() };
            calls.entry(callee.into()).or_default().push(call);
        } else if !node.inner.is_empty() && rules_of(nodes, at).is_none() {
            note_calls(node, &site.inside(nodes, at), calls);
        }
    }
}

/// Whether some pattern among the `rules` seems to spell out `pub(crate)`.
fn matches_on_visibility(rules: &Node) -> bool {
    let mut matchers = rules.inner.windows(2).filter(|pair| pair[1].is("=>"));
    matchers.any(|pair| pair[0].has_pair("pub", "(") && pair[0].holds(&["crate"]))
}

/// Where the path starts that ends in `nodes[at]`.
fn start_of_path(nodes: &[Node], mut at: usize) -> &Place {
    while at >= 2 && nodes[at - 1].is("::") {
        at -= 2;
    }
    &nodes[at].place
}
