//! Finds code that overtakes or loses the text that `common_io::run` holds back.
//!
//! `println!` overtakes it. `process::exit` sends it only on a system that drops
//! thread-local values then, which Windows does not.

use crate::bundler::link::Linked;
use crate::bundler::model::{Job, crate_at, loaded_as};
use crate::bundler::reference::Reference;
use crate::bundler::rustc::ir::{Instruction, Ir, Position, SymbolId, Token};
use crate::bundler::syntax::tree::{Node, Place, macro_call, precedes};
use crate::graph::reachable;
use std::collections::HashMap;

const WRITERS: [&str; 5] = ["print", "println", "line", "words", "write_fmt"];
const EXIT: &str = "std::process::exit";
const OVERTAKING: &str = "this is printed before all that goes to `output`, which is held back; \
    write `output.println(...)` or `writeln!(output, ...)?` instead";

#[derive(Default)]
pub struct HeldOutput {
    pub overtaking: Option<String>,
    pub loss: Option<String>,
}

/// `program` is the cut of `linked` that has passed.
pub fn held_output(
    program: &Node,
    linked: &Linked,
    reference: &Reference,
    job: &Job,
) -> HeldOutput {
    let layout = &linked.layout;
    let common_io = |program| {
        let mut libraries = layout.libraries_in(program).into_iter();
        libraries.find(|(krate, _)| layout.crates[*krate].name() == "common_io")
    };
    let (Some((krate, used)), Some((_, whole))) = (common_io(program), common_io(&linked.program))
    else {
        return HeldOutput::default();
    };
    // The releases before `run_on_files` hold text back in dialogues too, and lose it anywhere.
    let is_old = !whole.has_pair("fn", "run_on_files");
    let has = |function| used.has_pair("fn", function);
    if !WRITERS.into_iter().any(has) || !(has("run") || has("run_on_files") || is_old) {
        return HeldOutput::default();
    }
    let first = |is_wanted: &dyn Fn(&[Node], usize) -> bool| {
        program.locate(&|nodes, at| {
            is_wanted(nodes, at) && crate_at(&layout.crates, &nodes[at].place) != Some(krate)
        })
    };
    let prints = |nodes: &[Node], at: usize| {
        matches!(macro_call(nodes, at), Some("print" | "println"))
            || nodes[at].is("stdout") && precedes(nodes, at, &["("])
    };
    let mut held = HeldOutput::default();
    if has("run") || is_old {
        held.overtaking = first(&prints).map(|place| format!("{place}: {OVERTAKING}"));
    }
    let is_windows = job.options.settings.judge.map_or(cfg!(windows), |judge| judge.is_windows);
    let loss = match (is_old, is_windows) {
        (true, _) => "with this version of common-io, `exit` loses",
        (false, true) => "on Windows, `exit` may lose",
        (false, false) => return held,
    };
    let Some(first_exit) = first(&|nodes, at| nodes[at].is("exit")) else { return held };
    let place_of = |Position { file, line, .. }| {
        let (_, name) =
            *loaded_as(&layout.crates, &job.problem.workspace.root.join(file)).first()?;
        Some(Place { file: name.clone(), line, column: 0 })
    };
    // Without cargo's build, any `exit` is suspect.
    let exit = match reference.variants.first() {
        Some(variant) => losing_exit(&Ir::read(&variant.texts)).and_then(place_of),
        None => Some(first_exit.clone()),
    };
    let advice = "write `return Ok(())` instead";
    held.loss = exit.map(|place| format!("{place}: {loss} all that went to `output`; {advice}"));
    held
}

/// Where the program can exit with success after it has written, and before `run` has returned.
fn losing_exit(ir: &Ir) -> Option<Position> {
    let name = |id: SymbolId| ir.symbols[id].name;
    let running = ir.reachable(ir.main());
    let mut callers = HashMap::<_, Vec<_>>::new();
    for &caller in &running {
        for callee in ir.references(caller) {
            callers.entry(callee).or_default().push(caller);
        }
    }
    // `run` and `interact` send all that was written before they return, so a trail ends at them.
    let is_entry = |id| name(id).starts_with("common_io::program::");
    let leading_to = |ends: Vec<SymbolId>| {
        reachable(ends, |id| {
            callers.get(id).into_iter().flatten().copied().filter(|&caller| !is_entry(caller))
        })
    };
    let is_writer = |id: &SymbolId| {
        let method = name(*id).strip_prefix("<common_io::output::Output>::");
        method.is_some_and(|method| WRITERS.contains(&method.split("::").next().unwrap_or(method)))
    };
    let writers = leading_to(running.iter().copied().filter(is_writer).collect());
    let is_exit = |call: &Instruction| {
        let is_error_code =
            |token: &Token| matches!(token, Token::Word(word) if word.parse().unwrap_or(0) != 0);
        !call.tokens.iter().any(is_error_code) && call.symbols().any(|id| name(id) == EXIT)
    };
    let exit_in = |id| ir.position(id, ir.body(id).iter().find(|call| is_exit(call))?);
    let direct = running.iter().filter(|&&id| name(id) == EXIT).flat_map(|id| &callers[id]);
    let exiters = leading_to(direct.copied().filter(|&id| exit_in(id).is_some()).collect());

    exiters.intersection(&writers).find_map(|&function| {
        let body = ir.body(function);
        let is_write = |&at: &usize| {
            body[at].symbols().any(|id| writers.contains(&id)) && !body[at].symbols().any(is_entry)
        };
        let after_writes = (0..body.len()).filter(is_write).map(|at| at + 1);
        reachable(after_writes, |&at| successors(&body, at)).into_iter().find_map(|at| {
            let call = body.get(at)?;
            if is_exit(call) {
                return ir.position(function, call);
            }
            let exiter = call.symbols().find(|id| exiters.contains(id))?;
            ir.reachable([exiter]).into_iter().filter(|id| exiters.contains(id)).find_map(exit_in)
        })
    })
}

/// The instructions that can run right after the one at `at`.
fn successors(body: &[Instruction], at: usize) -> Vec<usize> {
    let is_label =
        |at: usize| body.get(at).is_none_or(|line| matches!(line.tokens[..], [Token::Local(_)]));
    let jumps = body.get(at).into_iter().flat_map(|line| line.tokens.windows(2));
    let labels = jumps.filter(|pair| pair[0] == Token::Word("label"));
    let targets = labels.filter_map(|pair| body.iter().position(|line| line.tokens == pair[1..]));
    targets.chain((!is_label(at + 1)).then_some(at + 1)).collect()
}
