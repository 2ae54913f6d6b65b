//! Nothing that a solution prints is lost or comes out of order. Otherwise it is refused.

use crate::sandbox::{Outcome, Sandbox};

/// Judges a solution with this `body` on a case whose answer is 1, then 2.
fn judged(name: &str, entry: &str, body: &str) -> (Sandbox, Outcome) {
    let sandbox = Sandbox::with_members(name, &["common-io"]);
    sandbox.xtask("new round/a").ok();
    let main = format!("common_io::{entry}(\"a\", \"\", |_, output| {{\n{body} }})");
    sandbox
        .write("round/src/bin/a.rs", format!("fn main() -> std::process::ExitCode {{ {main} }}"));
    sandbox.write_case("round/cases/a/only", "", "1\n2\n");
    let outcome = sandbox.xtask("judge a");
    (sandbox, outcome)
}

#[test]
fn exit_sends_the_answer() {
    judged("exit", "run", "output.println(1); output.print(2); std::process::exit(0)")
        .1
        .quietly_ok();
}

#[test]
fn another_thread_may_write() {
    let body = "output.print(1); std::thread::scope(|all| drop(all.spawn(|| output.println(\"\")))); output.println(2); Ok(())";
    judged("thread", "run", body).1.quietly_ok();
}

#[test]
fn a_dialogue_may_use_println_and_exit() {
    judged(
        "mixed",
        "interact",
        "output.println(1); print!(\"2\"); output.print(' '); std::process::exit(0)",
    )
    .1
    .quietly_ok();
}

#[test]
fn println_alone_earns_no_warning() {
    judged("println", "run", "let _ = output; println!(\"1\\n2\"); Ok(())").1.quietly_ok();
}

#[test]
fn println_before_any_write_is_right() {
    judged("println-first", "run", "println!(\"1\"); output.println(2); Ok(())").1.quietly_ok();
}

#[test]
fn println_that_can_follow_a_write_is_refused_though_the_case_passes() {
    for (name, late_print) in [
        ("overtaking", "if std::env::args().count() > 5 { println!(\"3\") }"),
        ("overtaking-boxed", "if std::env::args().count() > 5 { show() }"),
    ] {
        let body = format!(
            "let show: Box<dyn Fn()> = Box::new(|| println!(\"3\")); output.println(\"1\\n2\"); {late_print} Ok(())"
        );
        let (sandbox, judged) = judged(name, "run", &body);
        judged.fails(1, "a.rs:2: cannot bundle: this can follow a write to `output`");
        sandbox.xtask("bundle a").fails(1, "write `output.println(...)`");
        assert!(!sandbox.has("target/bundle"));
    }
}

#[test]
fn exit_on_another_thread_is_refused_if_it_can_follow_a_write() {
    let (sandbox, _) = judged("thread-exit", "run", "output.println(1); Ok(())");
    let write = "output.println(1);";
    let exit = "std::process::exit(0);";
    for (body, is_refused) in [
        (format!("{write} spawn(|| {{ {exit} }}).join().unwrap();"), true),
        (format!("scope(|all| {{ all.spawn(|| {{ {write} {exit} }}); }});"), true),
        (format!("spawn(|| {{ {exit} }}); {write}"), true),
        (format!("let _ = spawn(|| if args().count() > 1 {{ {exit} }}).join(); {write}"), false),
    ] {
        let main = format!("common_io::run(\"a\", \"\", |_, output| {{\n{body} Ok(()) }})");
        let imports = "use std::{env::*, thread::{scope, spawn}};";
        sandbox.write("round/src/bin/a.rs", format!("{imports} fn main() {{ {main}; }}"));
        let bundled = sandbox.xtask("bundle a");
        if is_refused {
            bundled.fails(1, "a.rs:2: cannot bundle: `exit` on another thread loses");
        } else {
            bundled.quietly_ok();
        }
    }
}

#[test]
fn run_may_be_on_a_thread_that_exits() {
    let (sandbox, _) = judged("run-on-thread", "run", "let _ = output; Ok(())");
    let answer = "|_, output| { output.println(\"1\\n2\"); std::process::exit(0) }";
    let thread = format!("std::thread::spawn(|| common_io::run(\"a\", \"\", {answer}))");
    sandbox.write("round/src/bin/a.rs", format!("fn main() {{ {thread}.join().unwrap(); }}"));
    sandbox.xtask("judge a").quietly_ok();
}

#[test]
fn an_interactive_problem_needs_interact() {
    let (sandbox, _) = judged("needs-interact", "run", "output.println(\"1\\n2\"); Ok(())");
    sandbox.append("round/Cargo.toml", "[package.metadata.judge]\ninteractive = true\n");
    let refusal = sandbox.xtask("judge a");
    refusal.fails(1, "a.rs:1: cannot bundle: the problem is interactive");
    refusal.fails(1, "call `common_io::interact` in place of `run`");
}

#[test]
fn run_inside_run_says_what_is_wrong() {
    let (_, outcome) = judged(
        "nested",
        "run",
        "let _ = output; common_io::run(\"inner\", \"\", |_, _| Ok(())); Ok(())",
    );
    outcome.says(&["inner: `run` is running already"]);
    assert!(!outcome.stdout.contains("panic"));
}
