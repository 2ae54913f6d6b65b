//! Refuses code that overtakes or loses the text that common-io buffers.
//!
//! `main` and `run` send what went to `output` only when the solution returns. So three things go
//! wrong if they can follow a write to `output`:
//!
//! - `println!` writes at once, so its line comes out first.
//! - `process::exit` on Windows skips the destructor that would send the text.
//! - `process::exit` on another thread skips it on every system.
//!
//! One question serves all three, and [`Search::find_after`] asks it of the compiled code.

use super::call_graph::CallGraph;
use super::remarks::Remark;
use super::source::Source;
use super::threads::{is_join, is_spawn};
use crate::bundler::model::{Job, Refusal};
use crate::bundler::rustc::ir::{Flow, Instruction, SymbolId, Token};
use crate::bundler::syntax::place::Place;
use crate::bundler::syntax::shapes::{follows, list, precedes};
use crate::bundler::syntax::tree::Node;
use std::collections::BTreeSet;

const EXIT: &str = "std::process::exit";
const MAIN: &str = "common_io::program::main";
const RUN: &str = "common_io::program::named::run";
const RUN_ON_FILES: &str = "common_io::program::files::run_on_files";
const OUTPUT_EXIT: &str = "<common_io::output::Output>::exit";

/// A set of functions: those that do something, with all that can call them.
type Callers = BTreeSet<SymbolId>;

/// Refuses the `program` if it overtakes or loses its buffered output. Returns a warning if it has
/// an `exit` and we do not know whether its judge runs Windows.
pub fn check(
    graph: &CallGraph,
    program: &Node,
    source: &Source,
    job: &Job,
) -> Result<Option<Remark>, Refusal> {
    let search = Search { graph, source };
    let runs = graph.named(|name| is_instance_of(name, MAIN) || is_instance_of(name, RUN));
    let runs_on_files = graph.named(|name| is_instance_of(name, RUN_ON_FILES));
    let Some(&entry) = runs.first().or(runs_on_files.first()) else { return Ok(None) };
    let settings = &job.options.settings;
    if settings.is_interactive {
        return Err(Refusal::new(
            source.place_of_call(graph, entry),
            "the problem is interactive, and this sends nothing until the solution has returned",
            "call `common_io::interact` in place of `run` or `main`, as in \
             `fn main() -> std::process::ExitCode { common_io::interact(\"a\", \"\", answer) }`",
        ));
    }

    let writes = search.callers_of(graph.named(is_write));
    let prints = search.callers_of(graph.named(is_print));
    let buffers_stdout = !runs.is_empty() || !has_output_file(program);
    if buffers_stdout && let Some(place) = search.find_after(&writes, &prints, &Callers::new()) {
        return Err(Refusal::new(
            place,
            "this can follow a write to `output`, and would be printed before it, since `output` \
             is buffered",
            "write `output.println(...)` or `writeln!(output, ...)?` instead, or `eprintln!` for a \
             debug print",
        ));
    }

    let exits = search.successful_exits();
    if let Some(place) = search.exit_on_another_thread(&writes, &exits) {
        return Err(Refusal::new(
            place,
            "`exit` on another thread loses all that went to `output`",
            "write `output.exit()` instead, or call `common_io::main` inside the thread",
        ));
    }
    let Some(place) = search.find_after(&writes, &exits, &Callers::new()) else { return Ok(None) };
    match settings.judge {
        Some(judge) if judge.is_windows => Err(Refusal::new(
            place,
            format!("{} runs Windows, where `exit` loses all that went to `output`", judge.name),
            "write `output.exit()` instead",
        )),
        None if cfg!(windows) => Ok(Some(Remark::ExitOnUnknownSystem(place.clone()))),
        _ => Ok(None),
    }
}

/// Questions about the order of calls in the bundle.
struct Search<'a> {
    graph: &'a CallGraph<'a>,
    source: &'a Source<'a>,
}

impl<'a> Search<'a> {
    /// The place of a call of one of `seconds` that can follow a call of one of `firsts`, with
    /// no call of one of `barriers` between them.
    fn find_after(
        &self,
        firsts: &Callers,
        seconds: &Callers,
        barriers: &Callers,
    ) -> Option<&'a Place> {
        // If one follows the other, some function calls both. It may be std's, as in `for_each`.
        firsts.intersection(seconds).find_map(|&function| {
            let body = self.graph.ir.body(function);
            let calls = |at: usize, wanted: &Callers| self.calls_any(function, &body[at], wanted);
            let starts: Vec<usize> =
                (0..body.len()).filter(|&at| calls(at, firsts) && !calls(at, barriers)).collect();
            let later = Flow::of(&body).after_until(&starts, &|at| calls(at, barriers));
            let second = later.into_iter().find(|&at| calls(at, seconds))?;
            Some(self.innermost_call(function, second, seconds))
        })
    }

    /// The place of an `exit` on a spawned thread that can come after a write.
    fn exit_on_another_thread(&self, writes: &Callers, exits: &Callers) -> Option<&'a Place> {
        let mut spawns = self.graph.named(is_spawn);
        spawns.retain(|spawn| exits.contains(spawn));
        let &first_spawn = spawns.first()?;

        let on_thread = self.graph.ir.reachable(spawns.clone());
        let exits_on_thread: Callers = exits.intersection(&on_thread).copied().collect();
        let spawners = self.callers_of(spawns);
        let joins = self.callers_of(self.graph.named(is_join));
        let none = Callers::new();

        let is_after_write = self.find_after(writes, &spawners, &none).is_some()
            || self.find_after(writes, &exits_on_thread, &none).is_some();
        let is_beside_write = self.find_after(&spawners, writes, &joins).is_some();
        (is_after_write || is_beside_write).then(|| self.innermost_call(first_spawn, 0, exits))
    }

    /// `exit` and its callers, unless all that they can reach is an exit with an error code.
    fn successful_exits(&self) -> Callers {
        let exits = self.graph.named(|name| name == EXIT);
        let exits_well = |function: SymbolId| {
            let body = self.graph.ir.body(function);
            body.iter()
                .any(|call| call.symbols().any(|id| exits.contains(&id)) && !has_error_code(call))
        };
        self.graph.leading_to(exits.clone(), &|caller, callee| {
            self.follows(caller, callee) && (!exits.contains(&callee) || exits_well(caller))
        })
    }

    /// The `functions`, and all that can call them.
    fn callers_of(&self, functions: Vec<SymbolId>) -> Callers {
        self.graph.leading_to(functions, &|caller, callee| self.follows(caller, callee))
    }

    /// Whether what `callee` does counts as something that `caller` does.
    fn follows(&self, caller: SymbolId, callee: SymbolId) -> bool {
        let name = self.graph.name(caller);
        // These send or return all that was written before they end.
        let is_entry_point =
            ["program::", "testkit::", "dialogue::", "output::write_now"].iter().any(|part| {
                name.strip_prefix("common_io::").is_some_and(|rest| rest.starts_with(part))
            });
        // Flushing prints only what was handed to the writer earlier.
        let is_flush = name.starts_with("<std::io::buffered::")
            && (name.ends_with("::drop") || name.ends_with("::flush"));
        // Common-io's own pointers lead to the standard streams, and never to the user's code.
        let is_guess = name.trim_start_matches('<').starts_with("common_io::")
            && !self.graph.ir.references(caller).contains(&callee);
        !(is_entry_point || name == OUTPUT_EXIT || is_flush || is_guess)
    }

    fn calls_any(&self, function: SymbolId, instruction: &Instruction, wanted: &Callers) -> bool {
        self.wanted_callee(function, instruction, wanted).is_some()
    }

    /// One of the `wanted` functions that this `call` in `function` can reach.
    fn wanted_callee(
        &self,
        function: SymbolId,
        call: &Instruction,
        wanted: &Callers,
    ) -> Option<SymbolId> {
        self.graph.callees(function, call).into_iter().find(|&callee| {
            let is_failure = self.graph.name(callee) == EXIT && has_error_code(call);
            wanted.contains(&callee) && !is_failure && self.follows(function, callee)
        })
    }

    /// Follows calls of the `wanted` functions inwards, from the instruction `start` of
    /// `function` on. Gives the place of the last one that stands in the program's own code.
    fn innermost_call(&self, function: SymbolId, start: usize, wanted: &Callers) -> &'a Place {
        let ir = self.graph.ir;
        let mut own_function = function;
        let mut own_instruction = None;
        let mut unvisited = wanted.clone();
        let mut next = Some((function, start));
        while let Some((caller, start)) = next.take() {
            unvisited.remove(&caller);
            for (at, call) in ir.body(caller).iter().enumerate().skip(start) {
                if let Some(callee) = self.wanted_callee(caller, call, &unvisited) {
                    if self.graph.own_functions().contains(&caller) {
                        own_function = caller;
                        own_instruction = Some(at);
                    }
                    next = Some((callee, 0));
                    break;
                }
            }
        }
        self.source.place_of(ir, own_function, own_instruction)
    }
}

/// Whether `name` is that of a generic `function` with its type arguments, as in `run::<F>`.
fn is_instance_of(name: &str, function: &str) -> bool {
    name.strip_prefix(function).is_some_and(|arguments| arguments.starts_with("::<"))
}

/// Whether this function adds text to an `Output`.
fn is_write(name: &str) -> bool {
    match name.strip_prefix("<common_io::output::Output>::") {
        Some(method) => !method.starts_with("warn") && name != OUTPUT_EXIT,
        None => name.ends_with(" as common_io::output::Writable>::write"),
    }
}

/// Whether this function writes to standard output.
fn is_print(name: &str) -> bool {
    let method = name.trim_start_matches(['<', '&']).strip_prefix("std::io::stdio::Stdout");
    name == "std::io::stdio::_print"
        || method.is_some_and(|method| method.contains("Write>::write"))
}

/// Whether a call of `exit` has a constant other than 0. The test then fails in any case.
fn has_error_code(call: &Instruction) -> bool {
    let is_nonzero = |word: &str| word.parse::<i32>().is_ok_and(|code| code != 0);
    call.tokens.iter().any(|token| matches!(token, Token::Word(word) if is_nonzero(word)))
}

/// Whether each call `run_on_files(name, input, OUTPUT, answer)` plainly names an output file.
fn has_output_file(program: &Node) -> bool {
    let mut arguments = Vec::new();
    program.scan(&mut |nodes, at| {
        if nodes[at].is("run_on_files")
            && precedes(nodes, at, &["("])
            && !follows(nodes, at, &["fn"])
        {
            arguments.extend(list(&nodes[at + 1].inner).nth(2));
        }
    });
    let is_some = |argument: &&[Node]| match argument {
        [.., variant, value] if value.is("(") => variant.is("Some"),
        [.., name] => is_always_some(name, program),
        [] => false,
    };
    !arguments.is_empty() && arguments.iter().all(is_some)
}

/// Whether the program defines `name`, and only ever as in `const NAME: T = Some(..)`.
fn is_always_some(name: &Node, program: &Node) -> bool {
    let mut values = Vec::new();
    program.scan(&mut |nodes, at| {
        if nodes[at].is(&name.text) && follows(nodes, at, &["const", "static", "let"]) {
            values.push(nodes[at..].iter().skip_while(|node| !node.is_any(&["=", ">="])).nth(1));
        }
    });
    !values.is_empty() && values.iter().all(|value| value.is_some_and(|first| first.is("Some")))
}
