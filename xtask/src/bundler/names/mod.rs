//! Resolves module-level names through imports and globs. With `use a::*;` and
//! `mod a { pub fn f() {} }`, the path `f` leads to that function.
//!
//! `collect` lists what each module defines and imports, and `resolve` follows paths through
//! that. It is far simpler than rustc's resolver. It cannot see items that macros make, so an
//! unknown name resolves to nothing. It knows no namespaces and decides no `cfg`, so a name may
//! resolve to several things.

mod collect;
pub mod macros;
pub mod preludes;
mod resolve;
pub mod uses;

pub use resolve::Resolution;

use crate::bundler::index::index_type;
use crate::bundler::syntax::imports::Leaf;
use crate::bundler::syntax::items::ItemKind;
use crate::bundler::syntax::tree::{Node, NodeId};
use preludes::Prelude;
use std::collections::HashMap;

index_type! {
    /// An index into [`Names::modules`].
    ModuleId
}

index_type! {
    /// An index into [`Names::imports`].
    ImportId
}

impl ModuleId {
    /// The root of the whole tree, which is the binary's.
    pub const ROOT: ModuleId = ModuleId(0);
}

/// The modules of one tree, with all that each defines and imports.
pub struct Names<'a> {
    pub modules: Vec<Module<'a>>,
    pub imports: Vec<Import>,
    /// Each `macro_rules!` by its name, with the outermost module in which it is in scope.
    macros: HashMap<&'a str, Vec<(Target, ModuleId)>>,
    /// The variants of each enum, by the token that names the enum.
    variants: HashMap<NodeId, Vec<&'a str>>,
}

/// One module of the tree.
pub struct Module<'a> {
    /// Empty for one that no path leads to, such as a module inside a function.
    pub name: &'a str,
    pub body: &'a Node,
    pub parent: Option<ModuleId>,
    /// At the root of an original crate: the crates that it can name.
    prelude: Option<HashMap<String, Target>>,
    /// All its imports, which the next two fields divide between them.
    pub imports: Vec<ImportId>,
    imports_by_name: HashMap<String, Vec<ImportId>>,
    globs: Vec<ImportId>,
    defined: HashMap<&'a str, Vec<Entry>>,
}

/// One thing that a `use` imports.
pub struct Import {
    pub module: ModuleId,
    pub leaf: Leaf,
    pub entry: Entry,
}

/// A name that a module defines or imports.
pub struct Entry {
    pub targets: Vec<Target>,
    pub visibility: Visibility,
    /// It stands under a `cfg`.
    pub is_conditional: bool,
}

/// What a name can mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Module(ModuleId),
    /// An item, by the token that names it.
    Item(NodeId, ItemKind),
    /// Something from the standard library.
    Foreign,
}

/// Who can see an entry.
#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    Private,
    /// `pub(super)` or `pub(in ..)`, which we take to mean the whole original crate.
    Restricted,
    Public,
}

impl Target {
    /// Whether a path can go on from it.
    pub fn is_type(self) -> bool {
        !matches!(
            self,
            Target::Item(_, ItemKind::Function | ItemKind::Value | ItemKind::MacroRules)
        )
    }

    /// Whether it is a `macro_rules!`.
    pub fn is_macro(self) -> bool {
        matches!(self, Target::Item(_, ItemKind::MacroRules))
    }

    /// The module, if it is one.
    pub fn module(self) -> Option<ModuleId> {
        if let Target::Module(module) = self { Some(module) } else { None }
    }
}

impl<'a> Names<'a> {
    /// The names of a `program` whose tokens have been given their ids.
    pub fn of(program: &'a Node) -> Self {
        Names::with_preludes(program, &[])
    }

    /// Like [`Names::of`], for a program whose crates still name each other as under cargo. Each
    /// of the `preludes` comes with the path of its crate's root.
    pub fn with_preludes(program: &'a Node, preludes: &[(String, &Prelude)]) -> Self {
        let mut names = Names::unresolved(program);
        for (root, prelude) in preludes {
            let mut crates = HashMap::new();
            for (name, known) in &prelude.crates {
                let target = names.module_at(&known.path).map_or(Target::Foreign, Target::Module);
                crates.insert(name.clone(), target);
            }
            if let Some(root) = names.module_at(root) {
                names.modules[root].prelude = Some(crates);
            }
        }
        names.resolve_imports();
        names
    }

    /// Every macro of that name, wherever it is.
    pub fn macros_named(&self, name: &str) -> impl Iterator<Item = Target> {
        self.macros.get(name).into_iter().flatten().map(|(target, _)| *target)
    }

    /// `module`, its parent, and so on up to the root.
    pub fn ancestors(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(module), |&inner| self.modules[inner].parent)
    }

    /// The root of the original crate that holds `module`, if the preludes were given.
    pub fn crate_of(&self, module: ModuleId) -> ModuleId {
        let mut ancestors = self.ancestors(module);
        ancestors.find(|&outer| self.modules[outer].prelude.is_some()).unwrap_or(ModuleId::ROOT)
    }

    /// The module at a path such as `crate::a::b`.
    pub fn module_at(&self, path: &str) -> Option<ModuleId> {
        let path: Vec<String> = path.split("::").map(String::from).collect();
        self.resolve(ModuleId::ROOT, &path).targets.into_iter().find_map(Target::module)
    }
}
