//! Finds each `dbg!` of the user's that the judge's build can run.

use super::call_graph::CallGraph;
use super::remarks::Remark;
use super::source::Source;
use crate::bundler::model::{Role, crate_at};

/// A note for each. One that is compiled only with debug assertions is not in the `graph`.
pub fn find(graph: &CallGraph, source: &Source) -> Vec<Remark> {
    let Some(&eprint) = graph.named(|name| name == "std::io::stdio::_eprint").first() else {
        return Vec::new();
    };
    let crates = &source.layout().crates;
    let mut remarks = Vec::new();
    for &function in graph.own_functions() {
        if !graph.ir.references(function).contains(&eprint) {
            continue;
        }
        for call in
            graph.ir.body(function).iter().filter(|call| call.symbols().any(|id| id == eprint))
        {
            // Rustc places the code of one of std's macros at the start of its call.
            let Some(offset) = source.offset_in(graph.ir, function, call) else { continue };
            let is_dbg = source.text_from(offset).trim_start_matches("std::").starts_with("dbg!");
            let place = source.place_at(offset);
            if is_dbg
                && crate_at(crates, place)
                    .is_some_and(|krate| crates[krate].role != Role::ThirdParty)
            {
                remarks.push(Remark::DebugPrint(place.clone()));
            }
        }
    }
    remarks
}
