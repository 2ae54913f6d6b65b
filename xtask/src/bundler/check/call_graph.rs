//! Which functions of a compiled program can call which.
//!
//! A function "calls" all that it refers to, so making a closure counts as calling it. A call
//! through a pointer, as of a `Box<dyn Fn()>`, may reach any function whose address the
//! program's own code has taken.

use crate::bundler::rustc::ir::{self, Instruction, Ir, SymbolId};
use crate::graph::reachable;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// The functions that can run in one build of the program, and the calls between them.
pub struct CallGraph<'a> {
    pub ir: &'a Ir<'a>,
    /// Each symbol that can be reached, with the name that it has in cargo's build.
    names: BTreeMap<SymbolId, String>,
    /// The functions of the program and its bundled crates. The others are std's or the judge's.
    own: BTreeSet<SymbolId>,
    /// What a pointer can lead to. Each entry is a vtable's functions, or one plain function.
    pointees: BTreeSet<Vec<SymbolId>>,
    callers: BTreeMap<SymbolId, Vec<SymbolId>>,
}

impl<'a> CallGraph<'a> {
    /// Builds the graph of `ir`. `rename` gives a symbol's name in cargo's build, and `is_own_file`
    /// tells the program's source files from std's.
    pub fn new(
        ir: &'a Ir<'a>,
        rename: &dyn Fn(&str) -> String,
        is_own_file: &mut dyn FnMut(&Path) -> bool,
    ) -> Self {
        let mut graph = CallGraph {
            ir,
            names: BTreeMap::new(),
            own: BTreeSet::new(),
            pointees: BTreeSet::new(),
            callers: BTreeMap::new(),
        };
        let symbols = ir.reachable(ir.roots());
        for &id in &symbols {
            graph.names.insert(id, rename(ir.symbols[id].name));
            if ir.definition(id).is_some_and(|(_, position)| is_own_file(&position.file)) {
                graph.own.insert(id);
                graph.pointees.extend(ir.addresses_taken_by(id));
            }
        }
        for &caller in &symbols {
            let mut callees = ir.references(caller);
            if ir.calls_through_pointer(caller) {
                callees.extend(graph.pointees_for(caller));
            }
            for callee in callees {
                graph.callers.entry(callee).or_default().push(caller);
            }
        }
        graph
    }

    /// Every function and static that can be reached, with its name.
    pub fn symbols(&self) -> impl Iterator<Item = (SymbolId, &str)> {
        self.names.iter().map(|(id, name)| (*id, name.as_str()))
    }

    /// The symbols whose name passes a test.
    pub fn named(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<SymbolId> {
        self.symbols().filter(|(_, name)| is_wanted(name)).map(|(id, _)| id).collect()
    }

    /// The symbol's name in cargo's build, such as `<kit::Stack<u8>>::push`.
    pub fn name(&self, id: SymbolId) -> &str {
        self.names.get(&id).map_or("", String::as_str)
    }

    /// The functions of the program and its bundled crates.
    pub fn own_functions(&self) -> &BTreeSet<SymbolId> {
        &self.own
    }

    /// All that the program's own functions refer to.
    pub fn used_by_own_code(&self) -> impl Iterator<Item = SymbolId> {
        self.own.iter().flat_map(|&own| self.ir.references(own))
    }

    /// One of the program's own functions that refers to `callee`.
    pub fn own_caller_of(&self, callee: SymbolId) -> Option<SymbolId> {
        self.own.iter().copied().find(|&caller| self.ir.references(caller).contains(&callee))
    }

    /// What one `instruction` of `function` can call.
    pub fn callees(&self, function: SymbolId, instruction: &Instruction) -> Vec<SymbolId> {
        let mut callees: Vec<SymbolId> = instruction.symbols().collect();
        if ir::has_call_through_pointer(instruction.text) {
            callees.extend(self.pointees_for(function));
        }
        callees
    }

    /// The `ends`, and all that can call one of them through any others. A step from a callee
    /// to its caller is taken only if `follows(caller, callee)`.
    pub fn leading_to(
        &self,
        ends: Vec<SymbolId>,
        follows: &dyn Fn(SymbolId, SymbolId) -> bool,
    ) -> BTreeSet<SymbolId> {
        reachable(ends, |&callee| {
            let callers = self.callers.get(&callee).into_iter().flatten().copied();
            callers.filter(move |&caller| follows(caller, callee))
        })
    }

    /// What a call through a pointer in `caller` can reach.
    fn pointees_for(&self, caller: SymbolId) -> Vec<SymbolId> {
        let caller_name = self.name(caller);
        let is_own = self.own.contains(&caller);
        // A function of std, such as the one that drops a `Box<dyn Write>`, names the trait.
        let wanted_trait = if is_own { None } else { trait_of_object(caller_name) };
        if !is_own && wanted_trait.is_none() {
            return Vec::new();
        }

        let mut pointees = Vec::new();
        for table in &self.pointees {
            let names: Vec<&str> = table.iter().map(|&id| self.name(id)).collect();
            if wanted_trait.is_some_and(|wanted| !may_implement(&names, wanted)) {
                continue;
            }
            for (&id, name) in table.iter().zip(names) {
                // Only a drop calls the drop in a vtable, and it calls nothing else there.
                if dropped_type(name).is_some() == dropped_type(caller_name).is_some() {
                    pointees.push(id);
                }
            }
        }
        pointees
    }
}

/// The `T`, if `name` is that of the function that rustc generates for dropping a `T`.
pub fn dropped_type(name: &str) -> Option<&str> {
    let rest = name.strip_prefix("core::ptr::")?;
    let argument = rest.strip_prefix("drop_in_place::<").or(rest.strip_prefix("drop_glue::<"))?;
    argument.strip_suffix('>')
}

/// The path after the first `dyn` in `name`. `Fn`, `FnMut` and `FnOnce` count as one trait.
fn trait_of_object(name: &str) -> Option<&str> {
    const CLOSURES: &str = "core::ops::function::Fn";
    let (_, rest) = name.split_once("dyn ")?;
    if rest.starts_with(CLOSURES) || rest.starts_with("for<") {
        return Some(CLOSURES);
    }
    rest.split(['<', '>', ' ', ',']).next()
}

/// Whether a vtable with functions of these `names` can be one of the `wanted` trait.
fn may_implement(names: &[&str], wanted: &str) -> bool {
    let implementation = format!(" as {wanted}");
    let has_no_method = names.iter().all(|name| dropped_type(name).is_some());
    has_no_method || names.iter().any(|name| name.contains(&implementation))
}
