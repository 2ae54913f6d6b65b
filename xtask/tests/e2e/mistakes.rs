//! After a usual mistake, the first screen of `judge` shows the user's own line or names the cure.

use crate::sandbox::{Outcome, Sandbox};

/// A contest's problem whose `answer` has this `body`, from line 3 of its file on.
fn with_body(name: &str, body: &str, input: &str, answer: &str) -> Sandbox {
    let sandbox = Sandbox::with_members(name, &["common-io"]);
    sandbox.xtask("new round/a").ok();
    let main = "fn main() -> std::process::ExitCode { common_io::run(\"a\", \"\", answer) }";
    let header = "fn answer(input: &mut Scanner, output: &mut Output) -> Result<()> {";
    let imports = "use common_io::{Output, Result, Scanner};";
    sandbox.write("round/src/bin/a.rs", format!("{imports} {main}\n{header}\n{body}\nOk(()) }}"));
    sandbox.write_case("round/cases/a/one", input, answer);
    sandbox
}

fn judged(name: &str, body: &str, input: &str, answer: &str) -> Outcome {
    with_body(name, body, input, answer).xtask("judge a")
}

#[test]
fn a_program_that_does_not_compile_gets_cargos_errors_and_no_bundle() {
    let body = "output.println(Fixed(input.read()?, 2)); a(); b(); c(); d();";
    let sandbox = with_body("no-import", body, "1", "1.00");
    let judged = sandbox.xtask("judge a");
    judged.fails(1, "cargo cannot build a\nround/src/bin/a.rs:3:");
    judged.fails(1, "and 2 more errors");
    assert!(!judged.stderr.contains("crate::") && !sandbox.has("target/bundle"), "{judged:?}");
}

#[test]
fn endless_recursion_is_named_beside_cargos_warning() {
    let body = "fn visit(next: &[Vec<usize>], v: usize, p: usize) -> usize {
            1 + next[v].iter().map(|&u| visit(next, u, v)).sum::<usize>()
        }
        output.println(visit(&[vec![1], vec![input.read()?]], 0, 0));";
    judged("endless-recursion", body, "0", "2").says(&[
        "the recursion is too deep, and may be endless",
        "cargo warns: round/src/bin/a.rs:3:41: unused variable: `p`",
    ]);
}

#[test]
fn a_failed_read_names_the_line_that_read() {
    let body = "let n: usize = input.read()?;\noutput.println(input.vec::<u8>(n)?);";
    let sandbox = with_body("failed-read", body, "2\n1 x", "");
    for folder in [".", "round"] {
        let judged = sandbox.xtask_in(folder, "judge a");
        judged.says(&["the read that failed is at round/src/bin/a.rs:4", "line 2: expected"]);
        assert!(
            !judged.stdout.contains("debug assertions") && !judged.stderr.contains("backtrace")
        );
    }
    assert!(!sandbox.read("target/bundle/a.rs").contains("diagnosis"));
}

#[test]
fn a_row_of_bytes_gets_its_cure() {
    let body = "output.println(&input.grid(1, 2)?[0]);";
    judged("byte-row", body, "a#", "a#").says(&["write `output.println(Text(&row))`"]);
}

#[test]
fn a_long_panic_is_blamed_on_the_judges_build() {
    let body = "output.println(input.read::<u8>()?); panic!(\"{}\", \"x\".repeat(200));";
    judged("long-panic", &format!("if true {{ {body} }}"), "1", "1")
        .says(&["\n    it panics: xxx"]);
}

#[test]
fn an_overflow_on_a_case_that_passes_is_noted_every_time() {
    let sandbox =
        with_body("hidden-overflow", "output.println(input.read::<u8>()? + 1 - 1);", "255", "255");
    for _ in 0..2 {
        let note = "one\n    note: with overflow checks and debug assertions it panics: attempt to add \
            with overflow at round/src/bin/a.rs:3";
        assert!(sandbox.xtask("judge a").quietly_ok().contains(note));
    }
}

#[test]
fn only_a_dbg_that_the_judge_runs_is_noted() {
    let body = "let n: u8 = input.read()?;\nif cfg!(debug_assertions) { dbg!(n); }\nif n > 1 { dbg!(n); }\noutput.println(n);";
    let judged = judged("dbg", body, "1", "1");
    judged.fails(0, "note: round/src/bin/a.rs:5: the judge's build runs this `dbg!`");
    assert_eq!(judged.stderr.matches("dbg!").count(), 1);
}

#[test]
fn the_contest_at_hand_is_judged_without_its_helpers_and_a_case_runs_by_name() {
    let sandbox = with_body("at-hand", "output.println(input.read::<u8>()?);", "7", "7");
    let made = sandbox.xtask("new other/b");
    made.says(&["other/cases/b/sample-1.in", "set `url` under [package.metadata.judge.b]"]);
    sandbox.write("round/src/bin/slow.rs", "fn main() {}");
    let judged = sandbox.xtask_in("round/src", "judge");
    judged.says(&["a: 1 of 1 AC"]).fails(0, "note: slow has no cases, so it is passed over");
    sandbox.xtask("judge").fails(1, "not accepted: b");
    sandbox.xtask("judge slow").fails(1, "no cases");

    assert_eq!(sandbox.xtask("run a one").ok(), "7\n");
    sandbox.xtask("run a onr").fails(1, "no case `onr`; did you mean `one`?");
}
