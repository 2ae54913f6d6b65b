//! Reads the unoptimised LLVM IR that rustc prints, which says what a program means:
//! every name is resolved, and every function that can run is there.
//!
//! IR is no stable format, so this understands as little of it as it can: where a
//! symbol starts and ends, its tokens, and the source lines that it came from.
//!
//! ```text
//! @alloc_1 = private constant [2 x i8] c"hi"      data
//! ; kit::f                                        the name of the next function
//! define internal void @_RNvC3kit1f() { .. }      a function, under its link name
//! declare void @_RNvC3std4exit(i32)               a function of another crate
//! %Pair = type { i32, i32 }                       a type
//! !7 = !DILocation(line: 3, ..)                   metadata, such as a place in the source
//! ```

mod body;
mod flow;
mod positions;

pub use body::{Instruction, Token};
pub use flow::Flow;
pub use positions::Position;

use crate::graph::reachable;
use std::collections::{BTreeSet, HashMap};

/// Rustc's flags for IR that depends on nothing but the program's meaning.
pub const FLAGS: [&str; 12] = [
    "--emit=llvm-ir",
    "--cap-lints=allow",
    // As on a judge. With them, rustc would check pointers in all but a `no_std` crate.
    "-Cdebug-assertions=off",
    "-Copt-level=0",
    "-Cno-prepopulate-passes",
    "-Cpasses=name-anon-globals",
    "-Ccodegen-units=1",
    "-Coverflow-checks=off",
    // Unwinding would double the code, and only repeats its drops.
    "-Cpanic=abort",
    "-Cdebuginfo=line-tables-only",
    "-Cstrip=none",
    // With these symbols, a function's name includes its type arguments.
    "-Csymbol-mangling-version=v0",
];

/// The start of the name of some data that rustc adds for debuggers.
const DEBUGGER_SCRIPT: &str = "@__rustc_debug";

/// Whether a symbol's `name` is still mangled. Rustc does not spell out a very long one.
pub fn is_mangled(name: &str) -> bool {
    name.starts_with("@_R")
}

/// Whether some IR has a call such as `call void %4(ptr %x)`, whose callee is a value.
pub fn has_call_through_pointer(text: &str) -> bool {
    text.match_indices(" %").any(|(at, _)| body::lex(&text[at..]).nth(1) == Some("("))
}

/// An index into [`Ir::symbols`].
pub type SymbolId = usize;

/// A whole program.
pub struct Ir<'t> {
    pub symbols: Vec<Symbol<'t>>,
    crates: Vec<CrateIr<'t>>,
    /// The definitions that other crates can refer to.
    exports: HashMap<&'t str, SymbolId>,
}

/// A function, a static or a constant's data.
pub struct Symbol<'t> {
    /// Such as `@_RNvC3kit1f`.
    link_name: &'t str,
    /// Such as `kit::f`. Data has only its link name.
    pub name: &'t str,
    pub is_function: bool,
    /// It is data without an identity, which rustc may merge or copy.
    is_constant: bool,
    /// Its text. Without one, it comes ready-made from std or from a provided crate.
    definition: Option<&'t str>,
    /// The index of the text that it was read from.
    krate: usize,
}

impl Symbol<'_> {
    /// Whether the linker or the system knows it by its name, as with `main` and the allocator.
    /// Other symbols are exported only for the program's own crates.
    fn is_for_linker(&self) -> bool {
        let is_allocator = self.name.starts_with("__rustc::");
        // On Windows, a library also exports a pointer to each of its statics.
        let is_windows_pointer = self.link_name.starts_with("@\"\\01__imp_");
        let is_llvms = self.link_name.starts_with("@llvm.");
        is_allocator || !(is_mangled(self.link_name) || is_windows_pointer || is_llvms)
    }

    /// Whether it is the small function through which Windows reaches another crate's thread-local.
    fn is_tls_shim(&self) -> bool {
        self.name.ends_with("{shim:tls#0}") && self.definition.is_some()
    }
}

/// The names of one crate. Each map goes from a name, with its `@` or `%`, to what that stands for.
#[derive(Default)]
struct CrateIr<'t> {
    symbols: HashMap<&'t str, SymbolId>,
    types: HashMap<&'t str, &'t str>,
    /// The lines `!0 = ..`, `!1 = ..` and so on. They are most of the text, and few are looked up.
    metadata: Vec<&'t str>,
}

impl<'t> Ir<'t> {
    /// Reads a program, which has one text for each crate.
    pub fn read(texts: &'t [String]) -> Ir<'t> {
        let mut ir = Ir { symbols: Vec::new(), crates: Vec::new(), exports: HashMap::new() };
        for text in texts {
            ir.add_crate(text);
        }
        ir
    }

    /// Reads the `text` of one crate.
    fn add_crate(&mut self, text: &'t str) {
        let mut krate = CrateIr::default();
        // Rustc writes a function's name in the first comment above it.
        let mut comment = None;
        for entry in entries(text) {
            if entry.starts_with(';') {
                comment = comment.or(entry.strip_prefix("; "));
            } else if let [b'!', b'0'..=b'9', ..] = entry.as_bytes() {
                krate.metadata.push(entry);
            } else if entry.starts_with('%') {
                krate.types.extend(entry.split_once(" = type "));
            } else {
                let name = comment.take().filter(|text| !text.starts_with("Function Attrs"));
                if let Some(id) = self.add_symbol(entry, name) {
                    krate.symbols.insert(self.symbols[id].link_name, id);
                }
            }
        }
        self.crates.push(krate);
    }

    /// Adds the function or the data that `entry` declares or defines, if it is one of those.
    fn add_symbol(&mut self, entry: &'t str, name: Option<&'t str>) -> Option<SymbolId> {
        let is_function = entry.starts_with("define ") || entry.starts_with("declare ");
        if !is_function && !entry.starts_with('@') {
            return None;
        }
        let link_name = body::lex(entry).find(|token| token.starts_with('@'))?;
        // The linkage says who may see it. It follows `define`, or the `=` after the name of data.
        let linkage = entry.split(' ').nth(if is_function { 1 } else { 2 })?;
        let is_defined = !entry.starts_with("declare ") && !linkage.starts_with("extern");
        let id = self.symbols.len();
        if is_defined && !["internal", "private"].contains(&linkage) {
            self.exports.insert(link_name, id);
        }
        self.symbols.push(Symbol {
            link_name,
            name: if is_function { name.unwrap_or(link_name) } else { link_name },
            is_function,
            is_constant: !is_function && linkage == "private",
            definition: is_defined.then_some(entry),
            krate: self.crates.len(),
        });
        Some(id)
    }

    /// What `link_name` means in a crate: its definition, wherever that is.
    fn resolve(&self, krate: usize, link_name: &str) -> Option<SymbolId> {
        let own = *self.crates[krate].symbols.get(link_name)?;
        let exported = if self.is_defined(own) { None } else { self.exports.get(link_name) };
        Some(*exported.unwrap_or(&own))
    }

    /// Whether the program has the text of this symbol.
    pub fn is_defined(&self, id: SymbolId) -> bool {
        self.symbols[id].definition.is_some()
    }

    /// Where the system starts the program. Without it, this is no IR that we can read.
    pub fn main(&self) -> Option<SymbolId> {
        self.exports.get("@main").copied()
    }

    /// What takes effect though nothing refers to it: `main`, unmangled symbols,
    /// the global allocator and `#[used]` statics.
    pub fn roots(&self) -> Vec<SymbolId> {
        let mut roots = Vec::new();
        for (id, symbol) in self.symbols.iter().enumerate() {
            let lists_used_statics =
                ["@llvm.used", "@llvm.compiler.used"].contains(&symbol.link_name);
            let is_exported = self.exports.get(symbol.link_name) == Some(&id);
            if lists_used_statics {
                roots.extend(self.references(id));
            } else if is_exported && symbol.is_for_linker() {
                roots.push(id);
            }
        }
        roots.retain(|&root| !self.symbols[root].link_name.starts_with(DEBUGGER_SCRIPT));
        roots
    }

    /// The symbols that the definition of `id` refers to.
    pub fn references(&self, id: SymbolId) -> Vec<SymbolId> {
        let Symbol { definition, krate, .. } = self.symbols[id];
        let text = definition.unwrap_or_default();
        // What only looks like a name, within a string, resolves to nothing.
        let names = text.match_indices('@').filter_map(|(at, _)| body::lex(&text[at..]).next());
        names.filter_map(|name| self.resolve(krate, name)).filter(|&other| other != id).collect()
    }

    /// The functions and statics that `id` refers to, directly or through constants and shims.
    pub fn uses(&self, id: SymbolId) -> Vec<SymbolId> {
        let through = |other: SymbolId| {
            let symbol = &self.symbols[other];
            if symbol.is_constant || symbol.is_tls_shim() { self.uses(other) } else { vec![other] }
        };
        self.references(id).into_iter().flat_map(through).collect()
    }

    /// Whether the function `id` makes a call through a pointer or a vtable.
    pub fn calls_through_pointer(&self, id: SymbolId) -> bool {
        self.symbols[id].definition.is_some_and(has_call_through_pointer)
    }

    /// The functions that `id` refers to without calling them. Those of one vtable come together.
    pub fn addresses_taken_by(&self, id: SymbolId) -> Vec<Vec<SymbolId>> {
        let Symbol { definition, krate, .. } = self.symbols[id];
        let text = definition.unwrap_or_default();
        let mut groups = Vec::new();
        for (at, _) in text.match_indices('@') {
            let mut tokens = body::lex(&text[at..]);
            let Some(used) = tokens.next().and_then(|name| self.resolve(krate, name)) else {
                continue;
            };
            let is_call = tokens.next() == Some("(");
            if is_call {
                continue;
            }
            let mut functions =
                if self.symbols[used].is_function { vec![used] } else { self.uses(used) };
            functions.retain(|&function| self.symbols[function].is_function);
            if !functions.is_empty() {
                groups.push(functions);
            }
        }
        groups
    }

    /// The `starts`, and all symbols that they refer to through any others.
    pub fn reachable(&self, starts: impl IntoIterator<Item = SymbolId>) -> BTreeSet<SymbolId> {
        reachable(starts, |&id| self.references(id))
    }
}

/// The top-level entries of a crate's `text`. A function's definition is one, and so is any other
/// line.
fn entries(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let is_definition = text.starts_with("define ");
        let mut line_ends = text.match_indices('\n').map(|(at, _)| at);
        let end = line_ends.find(|&at| !is_definition || text[at + 1..].starts_with('}'));
        let entry = &text[..end.unwrap_or(text.len())];
        let rest = text.get(entry.len() + 1..).unwrap_or_default();
        text = rest;
        Some(entry)
    })
}
