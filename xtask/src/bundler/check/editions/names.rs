//! Recognises functions by their names, in a way that does not depend on the edition.
//!
//! Rustc leaves a long name mangled. Debug information still gives its last part, and its file.

use crate::bundler::check::call_graph::{CallGraph, dropped_type};
use crate::bundler::rustc::ir::{SymbolId, is_mangled};

/// A function or a static of one build.
#[derive(Clone, Copy)]
pub struct Named<'a> {
    pub graph: &'a CallGraph<'a>,
    pub id: SymbolId,
}

impl<'a> Named<'a> {
    /// Its name under cargo, which may be mangled.
    pub fn name(self) -> &'a str {
        self.graph.name(self.id)
    }

    /// Its name with `()` for `!`. A closure that never returns, such as `|| loop {}`, has the
    /// result `!` in edition 2024 and `()` before.
    pub fn name_in_any_edition(self) -> String {
        self.name().replace('!', "()")
    }

    /// The functions and statics that it refers to.
    pub fn uses(self) -> impl Iterator<Item = Named<'a>> {
        self.graph.ir.uses(self.id).into_iter().map(move |id| Named { id, ..self })
    }

    /// Whether it is a function, and not a static.
    pub fn is_function(self) -> bool {
        self.graph.ir.symbols[self.id].is_function
    }

    /// The last part of its name, such as `len`, if this build has its code.
    fn short_name(self) -> Option<String> {
        self.graph.ir.definition(self.id).map(|(name, _)| name)
    }

    /// Its name without the `<` before a type. For a mangled one, that is only the module that its
    /// file stands for, as `alloc::vec::mod.rs` does for `library/alloc/src/vec/mod.rs`.
    pub fn path(self) -> String {
        let definition = self.graph.ir.definition(self.id).filter(|_| is_mangled(self.name()));
        let Some((_, position)) = definition else {
            return self.name().trim_start_matches('<').into();
        };
        let file = position.file.to_string_lossy().replace('\\', "/");
        let (folder, module) = file.rsplit_once("/src/").unwrap_or_default();
        let krate = folder.rsplit('/').next().unwrap_or_default();
        format!("{krate}::{}", module.replace('/', "::"))
    }

    /// Whether `other`, of the other build, is the same function for the same types.
    pub fn is_same(self, other: Named) -> bool {
        if self.is_function() != other.is_function() {
            return false;
        }
        if is_mangled(self.name()) || is_mangled(other.name()) {
            let names = self.short_name().zip(other.short_name());
            return names.is_none_or(|(own, others)| own == others);
        }
        self.name_in_any_edition() == other.name_in_any_edition()
    }

    /// Whether it is the *glue* that rustc generates to drop a value and all that this holds.
    pub fn is_drop_glue(self) -> bool {
        if is_mangled(self.name()) {
            return self.name().contains("3ptr13drop_in_place")
                || self.name().contains("3ptr9drop_glue");
        }
        dropped_type(self.name()).is_some()
    }

    /// Whether it is the `drop` of an `impl Drop`.
    pub fn is_destructor(self) -> bool {
        self.name().ends_with("::Drop>::drop")
            || is_mangled(self.name()) && self.name().contains("4Drop4drop")
    }

    /// Whether it is a closure, or has one among its types.
    pub fn has_closure(self) -> bool {
        self.name().contains("{closure") || is_mangled(self.name()) && self.name().contains("NC")
    }

    /// Whether it is one of std's functions that a `panic!` calls.
    pub fn starts_panic(self) -> bool {
        let name = self.name();
        name.starts_with("core::panicking::")
            || name.starts_with("std::panicking::begin_panic")
            || name.contains("::panic_cold_")
    }

    /// Whether it is one side of rustc's fix from `array.into_iter()` to `array.iter()`, which is
    /// the same by another name.
    pub fn iterates_by_reference(self) -> bool {
        let name = self.name();
        let is_on_reference = name.starts_with("<&[") || name.starts_with("<&alloc::boxed::Box<[");
        let is_into_iter = is_on_reference && name.ends_with("IntoIterator>::into_iter");
        is_into_iter || name.starts_with("<[") && name.ends_with("]>::iter")
    }
}
