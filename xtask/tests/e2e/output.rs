//! Nothing that a solution prints is lost or comes out of order. Otherwise it is refused.

use crate::sandbox::Sandbox;

/// A problem with this `source`, and a case whose answer is 1, then 2.
fn with_source(source: &str) -> Sandbox {
    let sandbox = Sandbox::with_contest(&[("round/src/bin/a.rs", source)]);
    sandbox.write_case("round/cases/a/only", "", "1\n2\n");
    sandbox
}

/// Likewise for a solution under `run` that has this `body`, on line 2.
fn with_body(body: &str) -> Sandbox {
    let main = format!("common_io::run(\"a\", \"\", |_, output| {{\n{body} Ok(()) }})");
    with_source(&format!("use std::{{env::*, thread::{{scope, spawn}}}}; fn main() {{ {main}; }}"))
}

#[test]
fn every_safe_way_to_print_passes_and_keeps_its_order() {
    let sandbox = with_source(include_str!("programs/printing.rs"));
    for way in
        ["exit", "output-exit", "thread-writes", "println-alone", "println-first", "run-on-thread"]
    {
        sandbox.write_case(&format!("round/cases/a/{way}"), way, "1\n2\n");
    }
    sandbox.write_case("round/cases/a/only", "run-inside-run", "");
    assert!(sandbox.xtask("judge a").quietly_ok().contains("a: 7 of 7 AC"));

    let nested = sandbox.xtask("judge a --case only");
    assert!(!nested.says(&["inner: `run` is running already"]).stdout.contains("panic"));
}

#[test]
fn a_dialogue_may_use_println_and_exit() {
    let answer = "|_, output| { output.println(1); print!(\"2\"); output.print(' '); std::process::exit(0) }";
    let source = format!("fn main() {{ common_io::interact(\"a\", \"\", {answer}); }}");
    with_source(&source).xtask("judge a").quietly_ok();
}

#[test]
fn println_that_can_follow_a_write_is_refused_though_the_case_passes() {
    let sandbox = with_body(
        r#"let show: Box<dyn Fn()> = Box::new(|| println!("3"));
        output.println("1\n2");
        if args().count() > 5 { show() }"#,
    );
    let refusal = sandbox.xtask("judge a");
    refusal.fails(1, "a.rs:2: cannot bundle: this can follow a write to `output`");
    refusal.fails(1, "write `output.println(...)`");
    assert!(!sandbox.has("target/bundle"));
}

#[test]
fn println_may_follow_a_write_only_if_that_plainly_goes_to_a_file() {
    let source = |file: &str| {
        let answer = "|_, output| { output.println(1); println!(); Ok(()) }";
        let main = format!("fn main() {{ common_io::run_on_files(\"a\", None, FILE, {answer}); }}");
        format!("const FILE: Option<&str> = {file};\n{main}")
    };
    let sandbox = with_source(&source("None"));
    sandbox
        .xtask("bundle a")
        .fails(1, "a.rs:2: cannot bundle: this can follow a write to `output`");
    sandbox.write("round/src/bin/a.rs", source("Some(\"a.out\")"));
    sandbox.xtask("bundle a").quietly_ok();
}

#[test]
fn exit_on_another_thread_is_refused_if_it_can_follow_a_write() {
    let write = "output.println(1);";
    let exit = "std::process::exit(0);";
    for (body, is_refused) in [
        (format!("{write} spawn(|| {{ {exit} }}).join().unwrap();"), true),
        (format!("scope(|all| {{ all.spawn(|| {{ {write} {exit} }}); }});"), true),
        (format!("spawn(|| {{ {exit} }}); {write}"), true),
        (format!("let _ = spawn(|| if args().count() > 1 {{ {exit} }}).join(); {write}"), false),
    ] {
        let bundled = with_body(&body).xtask("bundle a");
        if is_refused {
            bundled.fails(1, "a.rs:2: cannot bundle: `exit` on another thread loses");
        } else {
            bundled.quietly_ok();
        }
    }
}

#[test]
fn an_interactive_problem_needs_interact() {
    let sandbox = with_body("output.println(\"1\\n2\");");
    sandbox.append("round/Cargo.toml", "[package.metadata.judge]\ninteractive = true\n");
    let refusal = sandbox.xtask("judge a");
    refusal.fails(1, "a.rs:1: cannot bundle: the problem is interactive");
    refusal.fails(1, "call `common_io::interact` in place of `run`");
}
