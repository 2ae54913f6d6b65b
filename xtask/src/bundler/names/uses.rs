//! Tells which crates and macros some code may use. `num::abs(x)` uses `num`, and
//! `let y = x.num;` does not.

use crate::bundler::syntax::tree::{
    Node, Place, follows, macro_call, parse, precedes, rules_of, starts_global_path,
};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Uses {
    /// The words that start a path or an import.
    pub heads: BTreeSet<String>,
    /// The words that a macro could put at the start of a path.
    pub words: BTreeSet<String>,
    /// The macros that are called by name alone. Any attribute or derive may be one.
    pub macros: BTreeSet<String>,
}

impl Uses {
    pub fn of(tree: &Node) -> Uses {
        let mut uses = Uses::default();
        uses.add(&tree.inner, true, false);
        uses
    }

    /// What the rules of the macros in `tree` use, and so their callers too.
    pub fn of_rules(tree: &Node) -> Uses {
        let mut uses = Uses::default();
        tree.scan(&mut |nodes, at| {
            if rules_of(nodes, at).is_some() {
                uses.add(&nodes[at].inner, true, false);
            }
        });
        uses
    }

    pub fn add_outside_modules(&mut self, nodes: &[Node]) {
        self.add(nodes, false, false);
    }

    /// `is_import_list` is for the braces of `use {a, b};`.
    fn add(&mut self, nodes: &[Node], enters_modules: bool, is_import_list: bool) {
        for (at, node) in nodes.iter().enumerate() {
            let is_global = follows(nodes, at, &["::"])
                && (starts_global_path(nodes, at - 1) || follows(nodes, at - 1, &["use"]));
            let continues_path = follows(nodes, at, &["::"]) && !is_global;
            let starts_import =
                follows(nodes, at, &["use", "crate"]) || is_import_list || is_global;
            match node.name() {
                Some(_) if continues_path || follows(nodes, at, &[".", "$"]) => {}
                Some(name) => {
                    insert(&mut self.words, name);
                    if starts_import || precedes(nodes, at, &["::"]) {
                        insert(&mut self.heads, name);
                    }
                    if macro_call(nodes, at).is_some() {
                        insert(&mut self.macros, name);
                    }
                }
                None if !enters_modules && at >= 2 && nodes[at - 2].is("mod") => {}
                None => {
                    if follows(nodes, at, &["#", "derive"]) {
                        self.macros
                            .extend(node.inner.iter().filter_map(Node::name).map(String::from));
                    }
                    self.add(&node.inner, enters_modules, starts_import && !continues_path);
                }
            }
        }
    }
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
    let can_be_nothing_else = |name: &str| {
        let is_import = |nodes: &[Node], at| follows(nodes, at, &["use", "crate"]);
        let is_declaration = |nodes: &[Node], at: usize| {
            let imports_itself =
                nodes.get(at + 2).is_some_and(|list| list.is("{") && list.holds(&["self"]));
            !is_import(nodes, at)
                && (!precedes(nodes, at, &["::"])
                    || imports_itself
                    || precedes(nodes, at + 1, &["<"]))
        };
        let occurs = |test: &dyn Fn(&[Node], usize) -> bool| {
            file.locate(&|nodes, at| nodes[at].is(name) && test(nodes, at)).is_some()
        };
        let may_come_from_glob = file.has_pair("::", "*") && !occurs(&is_import);
        !occurs(&is_declaration) && !may_come_from_glob
    };
    let mut heads = Uses::of(&file).heads;
    heads.retain(|name| {
        name.starts_with(char::is_lowercase) && !BUILT_IN.split(' ').any(|own| own == name)
    });
    heads
        .into_iter()
        .map(|name| NamedCrate { is_certain: can_be_nothing_else(&name), name })
        .collect()
}

/// Most words have been met before, and need no copy.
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
        assert_eq!(Vec::from_iter(Uses::of(&file).heads), ["a", "b", "c", "d", "e", "g", "h"]);
        assert_eq!(Vec::from_iter(Uses::of_rules(&file).heads), ["h"]);
    }

    #[test]
    fn a_module_or_a_function_is_not_taken_for_a_missing_crate() {
        let named = crates_named_in(
            "use a::f; use std::{io::{self, Read}, fmt}; use std::mem; mod m {}
             fn g() { b::c!(); io::stdin(); fmt::f(); mem::f(); m::f(); f::<u8>(); u8::MAX; Vec::new() }",
        );
        let sure = named.iter().filter(|named| named.is_certain).map(|named| &named.name);
        assert_eq!(Vec::from_iter(sure), ["a", "b"]);
    }
}
