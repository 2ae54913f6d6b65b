//! Where each crate goes: the library `kit` becomes `crate::deps::kit`.

use super::{Crate, CrateId};
use crate::bundler::syntax::items::items;
use crate::bundler::syntax::tree::Node;
use crate::bundler::syntax::{is_keyword, reserved_since};
use crate::graph::reachable;
use crate::project::Edition;
use std::path::PathBuf;

/// The crates of a bundle, and the module that each becomes.
pub struct Layout {
    pub crates: Vec<Crate>,
    pub omitted: Omitted,
    /// The name of the module around the libraries. It is a word that the binary does not use.
    pub wrapper: String,
    /// Each crate's module in the wrapper. The binary's entry is empty.
    pub modules: Vec<String>,
    /// The edition in which the judge compiles the bundle.
    pub edition: Edition,
}

/// The crates of cargo's build that stay out of the bundle.
#[derive(Default)]
pub struct Omitted {
    /// The root files of those that the program does not use.
    pub unused_roots: Vec<PathBuf>,
    /// What rustc needs in order to find those that the judge provides.
    pub provided_flags: Vec<String>,
}

impl Layout {
    /// Chooses a module for each of the `crates`. `binary` is the code of the first.
    pub fn new(crates: Vec<Crate>, omitted: Omitted, binary: &Node, edition: Edition) -> Self {
        let wrapper = unused_name("deps", |name| binary.holds(&[name]));
        let mut modules = vec![String::new()];
        for (_, library) in CrateId::libraries(&crates) {
            let is_taken = |name: &str| {
                let is_reserved = is_keyword(name) || reserved_since(name).is_some();
                is_reserved || modules.iter().any(|module| module == name)
            };
            modules.push(unused_name(&library.name(), is_taken));
        }
        Layout { crates, omitted, wrapper, modules, edition }
    }

    /// The path of a crate's root in the bundle.
    pub fn path(&self, krate: CrateId) -> String {
        if krate == CrateId::BINARY {
            return "crate".into();
        }
        format!("crate::{}::{}", self.wrapper, self.modules[krate])
    }

    /// The libraries that a linked `program` still holds, each with its module's body.
    pub fn libraries_in<'a>(&self, program: &'a Node) -> Vec<(CrateId, &'a Node)> {
        let Some((_, wrapper)) = modules_in(program).find(|(name, _)| *name == self.wrapper) else {
            return Vec::new();
        };
        let mut libraries = Vec::new();
        for (name, body) in modules_in(wrapper) {
            let found = CrateId::enumerate(&self.modules).find(|(_, module)| *module == name);
            libraries.extend(found.map(|(krate, _)| (krate, body)));
        }
        libraries
    }

    /// The attribute that limits a crate to its platforms, or nothing if it is for all.
    pub fn cfg(&self, krate: CrateId) -> String {
        let Some(platforms) = &self.crates[krate].platforms else { return String::new() };
        let predicates: Vec<&str> = platforms.iter().map(String::as_str).collect();
        format!("#[cfg(any({}))] ", predicates.join(", "))
    }

    /// Whether `user` is `used`, or depends on it through any crates.
    pub fn depends_on(&self, user: CrateId, used: CrateId) -> bool {
        let below = reachable([user], |&krate| self.crates[krate].dependencies.values().copied());
        below.contains(&used)
    }
}

/// The name and the body of each module that stands directly in `body`.
fn modules_in(body: &Node) -> impl Iterator<Item = (&str, &Node)> {
    items(&body.inner).into_iter().filter_map(|item| Some((item.name(), item.module()?)))
}

/// `wanted`, with as many `_` after it as it takes to be free.
fn unused_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = wanted.to_string();
    while is_taken(&name) {
        name.push('_');
    }
    name
}
