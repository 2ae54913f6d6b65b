//! Nothing that a solution prints is lost, and if it comes out of order there is a warning.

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
fn println_beside_output_earns_a_warning_every_time() {
    let (sandbox, first) =
        judged("overtaking", "run", "output.println(1); println!(\"2\"); Ok(())");
    let warning = "a.rs:2: this is printed before all that goes to `output`";
    first.fails(1, warning);
    sandbox.xtask("judge a").fails(1, warning);
    sandbox.xtask("bundle a").fails(0, "write `output.println(...)`");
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
