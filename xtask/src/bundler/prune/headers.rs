//! Reads the header of an impl, which tells pruning whether the impl can matter.
//!
//! For `impl Sum<Fast> for List<Item>`, the trait is `Sum` and the *self type* is `List`. The impl is
//! useless if either of those is dropped. `Fast` and `Item` are only *parameters*: the program may
//! use them without naming them, since rustc can infer them from the impl itself.

use crate::bundler::names::{ModuleId, Names, Target};
use crate::bundler::syntax::is_keyword;
use crate::bundler::syntax::items::{Item, ItemKind, angle_change, outside_angles};
use crate::bundler::syntax::lexer::Kind;
use crate::bundler::syntax::shapes::{follows, path_at, precedes};
use crate::bundler::syntax::tree::{Node, NodeId};
use std::collections::{HashMap, HashSet};

/// Aliases of aliases are followed this far.
const MAX_ALIASES: usize = 8;

/// One of the program's own types or traits, as the tokens that name it under different `cfg`s.
/// Any other type or trait has none.
pub type Meanings = Vec<NodeId>;

/// What an impl is about.
#[derive(Default)]
pub struct Header {
    /// The last segment of the trait's path.
    pub trait_name: Option<String>,
    /// The trait, if the program defines it.
    pub own_trait: Meanings,
    /// The type that it is for.
    pub self_type: Meanings,
    /// The other types in it.
    pub parameters: Vec<Meanings>,
    /// The names in it that are also in the IR's name for each of its functions.
    pub words: Vec<String>,
}

/// Reads the headers of one program's impls.
pub struct Headers<'n, 'a> {
    names: &'n Names<'a>,
    /// Every type alias, by its name's token.
    aliases: HashMap<NodeId, (ModuleId, Item<'a>)>,
    alias_names: HashSet<&'a str>,
}

impl<'n, 'a> Headers<'n, 'a> {
    /// A reader for the program whose `modules` have these items.
    pub fn new(names: &'n Names<'a>, modules: &[Vec<Item<'a>>]) -> Self {
        let mut aliases = HashMap::new();
        for (module, items) in ModuleId::enumerate(modules) {
            for item in items.iter().filter(|item| item.kind == ItemKind::Alias) {
                aliases.insert(item.rest[1].id, (module, item.clone()));
            }
        }
        let alias_names = aliases.values().map(|(_, alias)| alias.name()).collect();
        Headers { names, aliases, alias_names }
    }

    /// Reads the `nodes` of an impl from its keyword on. Bounds do not count.
    pub fn read(&self, nodes: &[Node], module: ModuleId) -> Header {
        // The parts are `impl<GENERICS> TRAIT for SUBJECT where .. {`.
        let top_level: Vec<usize> = outside_angles(nodes).collect();
        let end = top_level
            .iter()
            .copied()
            .find(|&at| nodes[at].is_any(&["where", "{"]))
            .unwrap_or(nodes.len());
        let start = if precedes(nodes, 0, &["<"]) { end_of_generics(nodes, 1).min(end) } else { 1 };
        let keyword_for =
            top_level.iter().copied().find(|&at| (start..end).contains(&at) && nodes[at].is("for"));
        let scope = Scope { module, generics: generic_names(&nodes[1..start]), depth: 0 };

        let mut header =
            Header { words: self.concrete_words(&nodes[start..end], &scope), ..Header::default() };
        if let Some(keyword) = keyword_for {
            let mut path =
                top_level.iter().filter(|&&at| at < keyword).filter_map(|&at| nodes[at].name());
            header.trait_name = path.next_back().map(String::from);
            header.own_trait = self
                .add_type(&nodes[start..keyword], &scope, &mut header.parameters)
                .unwrap_or_default();
        }
        let self_type = &nodes[keyword_for.map_or(start, |at| at + 1)..end];
        header.self_type =
            self.add_type(self_type, &scope, &mut header.parameters).unwrap_or_default();
        header
    }

    /// The names among `nodes` that rustc would spell in the same way: not aliases, generic
    /// parameters, modules or macros.
    fn concrete_words(&self, nodes: &[Node], scope: &Scope) -> Vec<String> {
        let mut words = Vec::new();
        for (at, node) in nodes.iter().enumerate() {
            let Some(name) = node.name() else { continue };
            let stands_for_another =
                self.alias_names.contains(name) || scope.generics.contains(&name);
            if !stands_for_another && !is_keyword(name) && !precedes(nodes, at, &["::", "!"]) {
                words.push(name.into());
            }
        }
        words
    }

    /// Returns the outermost type of `nodes`, and adds the others to `parameters`.
    fn add_type(
        &self,
        nodes: &[Node],
        scope: &Scope,
        parameters: &mut Vec<Meanings>,
    ) -> Option<Meanings> {
        // `<A as B>::C` can be any type at all, and so can what a macro makes.
        if nodes.iter().any(|node| node.holds(&["as", "!"])) {
            return None;
        }
        let is_prefix =
            |node: &Node| node.kind == Kind::Lifetime || node.is_any(&["&", "&&", "mut", "dyn"]);
        let first = nodes.iter().position(|node| !is_prefix(node));
        let mut outermost = None;
        for (at, node) in nodes.iter().enumerate() {
            let found = if node.kind == Kind::Open {
                self.add_type(&node.inner, scope, parameters)
            } else if node.kind == Kind::Ident
                && !follows(nodes, at, &["::"])
                && !precedes(nodes, at, &["="])
            {
                self.add_path(&nodes[at..], scope, parameters)
            } else {
                None
            };
            if Some(at) == first && node.kind == Kind::Ident {
                outermost = found;
            } else {
                parameters.extend(found);
            }
        }
        outermost
    }

    /// What the path that starts `nodes` means, if that is surely the program's own.
    fn add_path(
        &self,
        nodes: &[Node],
        scope: &Scope,
        parameters: &mut Vec<Meanings>,
    ) -> Option<Meanings> {
        let path = path_at(nodes);
        let found = self.names.resolve(scope.module, &path);
        let is_generic = scope.generics.contains(&path[0].as_str());
        let is_unresolved = found.len < path.len();
        if is_generic || is_unresolved || scope.depth > MAX_ALIASES {
            return None;
        }
        let mut types = found.targets;
        types.retain(|target| target.is_type() && target.module().is_none());
        if let [Target::Item(id, ItemKind::Alias)] = types[..] {
            // An alias that nothing else mentions may still stand for a needed type.
            let (module, alias) = self.aliases.get(&id)?;
            let equals = outside_angles(alias.rest).find(|&at| alias.rest[at].is("="))?;
            let generics = generic_names(&alias.rest[2..equals]);
            let scope = Scope { module: *module, generics, depth: scope.depth + 1 };
            return self.add_type(&alias.rest[equals + 1..], &scope, parameters);
        }
        let own = |target: &Target| match *target {
            Target::Item(id, ItemKind::Data | ItemKind::Trait) => Some(id),
            _ => None,
        };
        types.iter().map(own).collect::<Option<Meanings>>().filter(|meanings| !meanings.is_empty())
    }
}

/// Where a type is written.
struct Scope<'a> {
    module: ModuleId,
    generics: Vec<&'a str>,
    /// How many aliases have led here.
    depth: usize,
}

/// Just after the `>` that closes the `<` at `open`.
fn end_of_generics(nodes: &[Node], open: usize) -> usize {
    let mut depth = 0;
    for (at, node) in nodes.iter().enumerate().skip(open) {
        depth += angle_change(node);
        if depth <= 0 {
            return at + 1;
        }
    }
    nodes.len()
}

/// The `T` and `N` of `<T: Into<A>, const N: usize>`.
fn generic_names(nodes: &[Node]) -> Vec<&str> {
    let mut depth = 0;
    let mut names = Vec::new();
    for (at, node) in nodes.iter().enumerate() {
        depth += angle_change(node);
        if depth == 1 && follows(nodes, at, &["<", ",", "const"]) {
            names.extend(node.name());
        }
    }
    names
}
