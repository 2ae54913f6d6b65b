//! Tells which crates and macros some code may use. `num::abs(x)` uses `num`, and
//! `let y = x.num;` does not.

use crate::bundler::syntax::place::Place;
use crate::bundler::syntax::shapes::{follows, macro_call, precedes, rules_of, starts_global_path};
use crate::bundler::syntax::tree::{Node, parse};
use std::collections::BTreeSet;

/// The names in some code that may be those of crates or macros.
#[derive(Default)]
pub struct Uses {
    /// The words that start a path or an import.
    pub heads: BTreeSet<String>,
    /// The words that a macro could put at the start of a path.
    pub words: BTreeSet<String>,
    /// The macros that are called by name alone. Any attribute or derive may be one.
    pub macros: BTreeSet<String>,
}

/// Whether the modules inside some code count as part of it.
#[derive(Clone, Copy, PartialEq)]
enum Modules {
    Enter,
    Skip,
}

/// What a list of nodes is.
#[derive(Clone, Copy, PartialEq)]
enum Nodes {
    Code,
    /// The inside of `use {a, b};`, where each word starts a path.
    ImportList,
}

impl Uses {
    /// What all the code in `tree` uses.
    pub fn of(tree: &Node) -> Uses {
        let mut uses = Uses::default();
        uses.add(&tree.inner, Nodes::Code, Modules::Enter);
        uses
    }

    /// What the rules of the macros in `tree` use, and so their callers too.
    pub fn of_rules(tree: &Node) -> Uses {
        let mut uses = Uses::default();
        tree.scan(&mut |nodes, at| {
            if rules_of(nodes, at).is_some() {
                uses.add(&nodes[at].inner, Nodes::Code, Modules::Enter);
            }
        });
        uses
    }

    /// Adds what `nodes` use, without the modules among them.
    pub fn add_outside_modules(&mut self, nodes: &[Node]) {
        self.add(nodes, Nodes::Code, Modules::Skip);
    }

    /// Adds what `nodes` use, at any depth.
    fn add(&mut self, nodes: &[Node], kind: Nodes, modules: Modules) {
        for (at, node) in nodes.iter().enumerate() {
            let is_global = follows(nodes, at, &["::"])
                && (starts_global_path(nodes, at - 1) || follows(nodes, at - 1, &["use"]));
            let continues_path = follows(nodes, at, &["::"]) && !is_global;
            let starts_import =
                follows(nodes, at, &["use", "crate"]) || kind == Nodes::ImportList || is_global;

            if let Some(name) = node.name() {
                if continues_path || follows(nodes, at, &[".", "$"]) {
                    continue;
                }
                insert(&mut self.words, name);
                if starts_import || precedes(nodes, at, &["::"]) {
                    insert(&mut self.heads, name);
                }
                if macro_call(nodes, at).is_some() {
                    insert(&mut self.macros, name);
                }
            } else if modules == Modules::Enter || !is_body_of_module(nodes, at) {
                if follows(nodes, at, &["#", "derive"]) {
                    self.macros.extend(node.inner.iter().filter_map(Node::name).map(String::from));
                }
                let inside =
                    if starts_import && !continues_path { Nodes::ImportList } else { Nodes::Code };
                self.add(&node.inner, inside, modules);
            }
        }
    }
}

fn is_body_of_module(nodes: &[Node], at: usize) -> bool {
    at >= 2 && nodes[at - 2].is("mod")
}

/// A word in some code that may be the name of another crate.
pub struct NamedCrate {
    pub name: String,
    /// It can be nothing else, such as a module that a glob has imported.
    pub is_certain: bool,
}

/// The crates that the `text` of a lone file may name.
pub fn crates_named_in(text: &str) -> Vec<NamedCrate> {
    const BUILT_IN: &str = "std core alloc self super crate clippy rustfmt diagnostic bool char str \
        f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";
    let Ok(file) = parse(text, Place::start_of("".as_ref()), 0) else { return Vec::new() };
    let mut heads = Uses::of(&file).heads;
    heads.retain(|name| {
        name.starts_with(char::is_lowercase) && !BUILT_IN.split(' ').any(|own| own == name)
    });
    heads
        .into_iter()
        .map(|name| NamedCrate { is_certain: must_be_crate(&name, &file), name })
        .collect()
}

/// Whether `name` can be nothing but a crate: `file` does not declare it, and no glob can import
/// it.
fn must_be_crate(name: &str, file: &Node) -> bool {
    let occurs_as = |role: fn(&[Node], usize) -> bool| {
        file.locate(&|nodes, at| nodes[at].is(name) && role(nodes, at)).is_some()
    };
    let may_come_from_glob = file.has_pair("::", "*") && !occurs_as(is_start_of_import);
    !occurs_as(may_be_declaration) && !may_come_from_glob
}

fn is_start_of_import(nodes: &[Node], at: usize) -> bool {
    follows(nodes, at, &["use", "crate"])
}

/// Whether the word at `at` may get a meaning here, or is a function: `mod a`, `use std::a;`,
/// `use std::a::{self}` or `a::<u8>()`.
fn may_be_declaration(nodes: &[Node], at: usize) -> bool {
    let imports_itself =
        nodes.get(at + 2).is_some_and(|list| list.is("{") && list.holds(&["self"]));
    let leads_on = precedes(nodes, at, &["::"]) && !precedes(nodes, at + 1, &["<"]);
    !is_start_of_import(nodes, at) && (!leads_on || imports_itself)
}

/// Adds `word` to `set`. Most words have been met before, and need no copy.
fn insert(set: &mut BTreeSet<String>, word: &str) {
    if !set.contains(word) {
        set.insert(word.into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundler::syntax::tree::sample;

    #[test]
    fn finds_the_heads_of_paths_and_imports() {
        let file = sample(
            "use a; use {b, c::{no}}; extern crate d; fn f(no: ::e::No) { g::no::no(no.no::<u8>()) }
             macro_rules! no { ($no:ident) => { h::no($no::no) } }",
        );
        assert_eq!(
            Uses::of(&file).heads,
            ["a", "b", "c", "d", "e", "g", "h"].map(String::from).into()
        );
        assert_eq!(Uses::of_rules(&file).heads, ["h".to_string()].into());
    }

    #[test]
    fn a_module_or_a_function_is_not_taken_for_a_missing_crate() {
        let named = crates_named_in(
            "use a::f; use std::{io::{self, Read}, fmt}; use std::mem; mod m {}
             fn g() { b::c!(); io::stdin(); fmt::f(); mem::f(); m::f(); f::<u8>(); u8::MAX; Vec::new() }",
        );
        let sure = named.iter().filter(|named| named.is_certain).map(|named| &named.name);
        assert_eq!(sure.collect::<Vec<_>>(), ["a", "b"]);
    }
}
