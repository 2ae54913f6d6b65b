//! Where each crate goes: the library `kit` becomes `crate::deps::kit`.

use super::{Crate, Role};
use crate::bundler::syntax::items::{ItemKind, items};
use crate::bundler::syntax::tree::Node;
use crate::bundler::syntax::{is_keyword, reserved_since};
use crate::graph::reachable;
use crate::project::Edition;

pub struct Layout {
    pub crates: Vec<Crate>,
    /// The wrapper module's name, which the binary does not use.
    pub wrapper: String,
    /// Each crate's module in the wrapper. The binary's entry is unused.
    pub modules: Vec<String>,
    pub edition: Edition,
}

impl Layout {
    pub fn new(crates: Vec<Crate>, binary: &Node, edition: Edition) -> Self {
        let wrapper = unused_name("deps", |name| binary.holds(&[name]));
        let mut modules = vec![String::new()];
        for krate in &crates[1..] {
            let is_taken = |name: &str| {
                is_keyword(name)
                    || reserved_since(name).is_some()
                    || modules.iter().any(|m| m == name)
            };
            modules.push(unused_name(&krate.name(), is_taken));
        }
        Layout { crates, wrapper, modules, edition }
    }

    /// The path of a crate's root in the bundle.
    pub fn path(&self, krate: usize) -> String {
        match self.crates[krate].role {
            Role::Binary => "crate".into(),
            _ => format!("crate::{}::{}", self.wrapper, self.modules[krate]),
        }
    }

    /// The libraries that a linked `program` still holds, each with its module's body.
    pub fn libraries_in<'a>(&self, program: &'a Node) -> Vec<(usize, &'a Node)> {
        let modules = |body: &'a Node| {
            items(&body.inner).into_iter().filter(|item| item.kind == ItemKind::Module)
        };
        let wrapper =
            modules(program).find(|item| item.name() == self.wrapper).and_then(|item| item.body());
        let libraries = wrapper.into_iter().flat_map(modules);
        libraries
            .filter_map(|item| {
                Some((self.modules.iter().position(|name| name == item.name())?, item.body()?))
            })
            .collect()
    }

    /// The attribute that limits a crate to its platforms, if it needs one.
    pub fn cfg(&self, krate: usize) -> String {
        let platforms = self.crates[krate].platforms.as_ref();
        platforms.map_or(String::new(), |any| {
            format!("#[cfg(any({}))] ", Vec::from_iter(any.iter().cloned()).join(", "))
        })
    }

    /// Whether `user` is `used`, or depends on it through any crates.
    pub fn depends_on(&self, user: usize, used: usize) -> bool {
        reachable([user], |&krate| self.crates[krate].dependencies.values().copied())
            .contains(&used)
    }
}

fn unused_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = wanted.to_string();
    while is_taken(&name) {
        name.push('_');
    }
    name
}
