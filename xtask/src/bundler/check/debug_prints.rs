//! Finds each `dbg!` of the user's that the judge's build can run.

use super::call_graph::CallGraph;
use super::remarks::Remark;
use super::source::Source;
use crate::bundler::model::is_users_code;

/// Makes a note for each such `dbg!`. The `graph` is that of the judge's build, so one that needs
/// debug assertions is not in it.
pub fn find(graph: &CallGraph, source: &Source) -> Vec<Remark> {
    let Some(&eprint) = graph.named(|name| name == "std::io::stdio::_eprint").first() else {
        return Vec::new();
    };
    let mut remarks = Vec::new();
    for &function in graph.own_functions() {
        if !graph.ir.references(function).contains(&eprint) {
            continue;
        }
        for call in graph.ir.body(function) {
            if call.symbols().any(|id| id == eprint)
                && let Some(offset) = source.offset_in(graph.ir, function, &call)
                && is_users_dbg(offset, source)
            {
                remarks.push(Remark::DebugPrint(source.place_at(offset).clone()));
            }
        }
    }
    remarks
}

/// Whether the bundle has a `dbg!` of the user's at `offset`. Rustc places all the code of one of
/// std's macros at the start of its call.
fn is_users_dbg(offset: usize, source: &Source) -> bool {
    let is_dbg = source.text_from(offset).trim_start_matches("std::").starts_with("dbg!");
    is_dbg && is_users_code(&source.layout().crates, source.place_at(offset))
}
