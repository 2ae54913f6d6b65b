//! Leads from the IR of a bundle to its text, and from there to the user's own files and names.

use super::call_graph::CallGraph;
use crate::bundler::model::{CrateId, Layout};
use crate::bundler::rustc::ir::{Instruction, Ir, Position, SymbolId};
use crate::bundler::rustc::{CRATE_NAME, SOURCE_NAME};
use crate::bundler::syntax::place::Place;
use crate::bundler::syntax::print::Printed;
use crate::bundler::syntax::shapes::{follows, macro_call, writes_to_stderr};
use crate::bundler::syntax::tree::{Node, NodeId};
use std::collections::HashSet;

/// The messages of these macros quote their arguments, which bundling may respell.
const QUOTING: [&str; 3] = ["assert", "debug_assert", "dbg"];

/// The text of a bundle that is being checked. An `offset` counts its bytes.
pub struct Source<'a> {
    printed: &'a Printed,
    layout: &'a Layout,
    /// The start of the program's main file.
    start: Place,
    /// The offset of each line.
    line_starts: Vec<usize>,
    /// The tokens that only make a message for standard error.
    diagnostic_tokens: HashSet<NodeId>,
    /// One for each crate. The binary's is last, since all the others start with it.
    prefixes: Vec<Prefix>,
}

/// How the names of one crate's functions start.
struct Prefix {
    in_bundle: String,
    under_cargo: String,
}

impl<'a> Source<'a> {
    /// The source for a `program` whose text is `printed`.
    pub fn new(printed: &'a Printed, program: &Node, layout: &'a Layout) -> Self {
        let libraries = layout.libraries_in(program).into_iter().map(|(krate, _)| krate);
        let mut prefixes = Vec::new();
        for krate in libraries.chain([CrateId::BINARY]) {
            prefixes.push(Prefix {
                in_bundle: layout.path(krate).replacen("crate", CRATE_NAME, 1) + "::",
                under_cargo: layout.crates[krate].name() + "::",
            });
        }

        let mut line_starts = vec![0];
        line_starts.extend(printed.text.match_indices('\n').map(|(at, _)| at + 1));

        let mut diagnostic_tokens = HashSet::new();
        program.scan(&mut |nodes, at| add_diagnostic_tokens(nodes, at, &mut diagnostic_tokens));
        // Tokens that the bundler wrote last have no number of their own.
        diagnostic_tokens.remove(&NodeId::default());

        let start = program.place.clone();
        Source { printed, layout, start, line_starts, diagnostic_tokens, prefixes }
    }

    /// A symbol's name under cargo: `kit::f::<app::A>` for `main::deps::kit::f::<main::A>`.
    pub fn original_name(&self, name: &str) -> String {
        let is_in_path = |c: char| c.is_alphanumeric() || c == '_' || c == ':';
        let mut original = String::new();
        for path in name.split_inclusive(|c| !is_in_path(c)) {
            match self.prefixes.iter().find(|prefix| path.starts_with(&prefix.in_bundle)) {
                Some(prefix) => {
                    original.extend([&prefix.under_cargo, &path[prefix.in_bundle.len()..]])
                }
                None => original += path,
            }
        }
        original
    }

    /// Where a function starts in the bundle. `None` if it is std's or a provided crate's.
    pub fn offset_of(&self, ir: &Ir, function: SymbolId) -> Option<usize> {
        let start = self.offset(&ir.definition(function)?.1)?;
        let line = &self.printed.text[start..];
        Some(start + line.len() - line.trim_start().len())
    }

    /// Where an `instruction` of `function` is in the bundle.
    pub fn offset_in(
        &self,
        ir: &Ir,
        function: SymbolId,
        instruction: &Instruction,
    ) -> Option<usize> {
        self.offset(&ir.position(function, instruction)?)
    }

    /// Where a `position` in the IR's debug information is in the bundle. `None` if it is in
    /// another file.
    fn offset(&self, position: &Position) -> Option<usize> {
        let start = self.line_starts.get(position.line.checked_sub(1)?)?;
        position.file.ends_with(SOURCE_NAME).then_some(start + position.column.saturating_sub(1))
    }

    /// Whether the code at `offset` makes a message for standard error.
    pub fn is_diagnostic(&self, offset: usize) -> bool {
        let is_one = |id| self.diagnostic_tokens.contains(&id);
        // Microsoft's debug format has no columns, so there the whole line counts.
        if cfg!(target_env = "msvc") {
            let len = self.printed.text[offset..].find('\n').unwrap_or(0);
            return self.printed.ids_in(offset..offset + len).any(is_one);
        }
        self.printed.id_at(offset).is_some_and(is_one)
    }

    /// The whole line of the bundle that has `offset`.
    pub fn line_at(&self, offset: usize) -> &str {
        let start =
            self.line_starts[self.line_starts.partition_point(|&start| start <= offset) - 1];
        self.printed.text[start..].lines().next().unwrap_or_default()
    }

    /// The bundle's text from `offset` to its end.
    pub fn text_from(&self, offset: usize) -> &str {
        self.printed.text.get(offset..).unwrap_or_default()
    }

    /// Where the code at `offset` came from.
    pub fn place_at(&self, offset: usize) -> &Place {
        self.printed.place_at(offset).unwrap_or(&self.start)
    }

    /// Where the instruction with this index came from, or without one, the `function` itself.
    pub fn place_of(&self, ir: &Ir, function: SymbolId, instruction: Option<usize>) -> &Place {
        let of_instruction =
            instruction.and_then(|at| self.offset_in(ir, function, &ir.body(function)[at]));
        let offset = of_instruction.or_else(|| self.offset_of(ir, function));
        offset.map_or(&self.start, |offset| self.place_at(offset))
    }

    /// Where the program's own code calls `callee`, or else where that is.
    pub fn place_of_call(&self, graph: &CallGraph, callee: SymbolId) -> &Place {
        let ir = graph.ir;
        let caller = graph.own_caller_of(callee).unwrap_or(callee);
        let call = ir.body(caller).iter().position(|call| call.symbols().any(|id| id == callee));
        self.place_of(ir, caller, call)
    }

    /// The crates of the bundle.
    pub fn layout(&self) -> &'a Layout {
        self.layout
    }
}

/// Adds the tokens of the macro call at `nodes[at]`, if it only makes a message. Rustc places the
/// code that one of std's macros adds at the start of the call, so the macro's path counts too.
fn add_diagnostic_tokens(nodes: &[Node], at: usize, tokens: &mut HashSet<NodeId>) {
    let Some(name) = macro_call(nodes, at) else { return };
    let only_prints = writes_to_stderr(nodes, at + 2);
    if only_prints {
        nodes[at + 2].visit(&mut |node| {
            tokens.insert(node.id);
        });
    }
    if only_prints || QUOTING.contains(&name) {
        let start = start_of_path(nodes, at);
        tokens.extend(nodes[start..=at].iter().map(|node| node.id));
    }
}

/// Where the path starts that ends in `nodes[last]`, as the `std` of `std::dbg`.
fn start_of_path(nodes: &[Node], last: usize) -> usize {
    let mut start = last;
    loop {
        let follows_colons = follows(nodes, start, &["::"]);
        let follows_crate = nodes[start].is("::") && follows(nodes, start, &["std", "core"]);
        if !follows_colons && !follows_crate {
            return start;
        }
        start -= 1;
    }
}
