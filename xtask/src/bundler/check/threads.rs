//! Knows std's functions for threads, and refuses a program that starts one where none may run.

use super::call_graph::CallGraph;
use super::source::Source;
use crate::bundler::model::{Job, Refusal};

/// Refuses the program of `graph` if it can start a thread, and its judge allows none.
pub fn check(graph: &CallGraph, source: &Source, job: &Job) -> Result<(), Refusal> {
    let Some(judge) = job.options.settings.judge.filter(|judge| judge.forbids_threads) else {
        return Ok(());
    };
    let mut spawns = graph.named(is_spawn).into_iter();
    let Some(spawn) = spawns.find(|&spawn| graph.own_caller_of(spawn).is_some()) else {
        return Ok(());
    };
    Err(Refusal::new(
        source.place_of_call(graph, spawn),
        format!("this starts a thread, and {} allows none", judge.name),
        "call the function directly: the stack there is as large as the memory limit",
    ))
}

/// Whether this function starts a thread.
pub fn is_spawn(name: &str) -> bool {
    let path = name.trim_start_matches('<').split("::<").next().unwrap_or(name);
    let function = path.rsplit("::").next().unwrap_or(path);
    path.starts_with("std::thread::")
        && ["spawn", "spawn_scoped", "spawn_unchecked"].contains(&function)
}

/// Whether this function waits for threads to end.
pub fn is_join(name: &str) -> bool {
    let is_of_threads = name.trim_start_matches('<').starts_with("std::thread::");
    is_of_threads && (name.ends_with(">::join") || name.contains("::scope::<"))
}
