//! After a usual mistake, the first screen of `judge` shows the user's own line or names the cure.

use crate::judging::OBEDIENT;
use crate::sandbox::{Outcome, Sandbox};
use std::collections::HashMap;
use std::sync::LazyLock;

/// A contest's problem whose `answer` has this `body`, from line 3 of its file on.
fn with_body(body: &str, input: &str, answer: &str) -> Sandbox {
    let main = "fn main() -> std::process::ExitCode { common_io::run(\"a\", \"\", answer) }";
    let header = "fn answer(input: &mut Scanner, output: &mut Output) -> Result<()> {";
    let imports = "use common_io::{Output, Result, Scanner};";
    let source = format!("{imports} {main}\n{header}\n{body}\nOk(()) }}");
    let sandbox = Sandbox::with_contest(&[("round/src/bin/a.rs", &source)]);
    sandbox.write_case("round/cases/a/one", input, answer);
    sandbox
}

const MISTAKES: &str = include_str!("programs/mistakes.rs");

/// What `judge` says of each case of [`MISTAKES`]. They share one build.
static REPORTS: LazyLock<HashMap<&str, Outcome>> = LazyLock::new(|| {
    let sandbox = with_body("", "", "");
    sandbox.write("round/src/bin/a.rs", MISTAKES);
    let judge = |folder, input, answer| {
        sandbox.write_case("round/cases/a/one", input, answer);
        sandbox.xtask_in(folder, "judge a")
    };
    sandbox.write("few.rs", r#"fn main() { println!("read\n1") }"#);
    let reports = HashMap::from([
        ("overflow", judge(".", "overflow 255", "255")),
        ("overflow again", judge(".", "overflow 255", "255")),
        ("recursion", judge(".", "recursion", "2")),
        ("read", judge(".", "read\n1 x", "")),
        ("read in its folder", judge("round", "read\n1 x", "")),
        ("row", judge(".", "row a#", "a#")),
        ("long panic", judge(".", "long-panic", "1")),
        ("too few numbers", sandbox.xtask("stress a --generator few.rs")),
    ]);
    assert_eq!(sandbox.root.join("round/cases/a").read_dir().unwrap().count(), 2);
    assert!(!sandbox.read("target/bundle/a.rs").contains("diagnosis"));
    reports
});

/// The `FILE:LINE` at which [`MISTAKES`] has this `code`.
fn place_of(code: &str) -> String {
    let index = MISTAKES.lines().position(|line| line.contains(code)).unwrap();
    format!("round/src/bin/a.rs:{}", index + 1)
}

#[test]
fn a_program_that_does_not_compile_gets_cargos_errors_and_no_bundle() {
    let body = "output.println(Fixed(input.read()?, 2)); a(); b(); c(); d();";
    let sandbox = with_body(body, "1", "1.00");
    let judged = sandbox.xtask("judge a");
    judged.fails(1, "cargo cannot build a\nround/src/bin/a.rs:3:");
    judged.fails(1, "and 2 more errors");
    assert!(!judged.stderr.contains("crate::") && !sandbox.has("target/bundle"), "{judged:?}");
}

#[test]
fn endless_recursion_is_named_beside_cargos_warning() {
    REPORTS["recursion"].says(&[
        "the recursion is too deep, and may be endless",
        &format!("cargo warns: {}:41: unused variable: `p`", place_of("fn visit")),
    ]);
    assert!(!REPORTS["recursion"].stdout.contains("unused import"));
}

#[test]
fn a_failed_read_names_the_line_that_read() {
    for judged in [&REPORTS["read"], &REPORTS["read in its folder"]] {
        let place = place_of("input.vec");
        judged.says(&[&format!("the read that failed is at {place}\n"), "line 2: expected"]);
        assert!(
            !judged.stdout.contains("debug assertions") && !judged.stderr.contains("backtrace")
        );
    }
}

#[test]
fn a_failed_read_may_be_the_generators_fault() {
    let stressed = &REPORTS["too few numbers"];
    stressed.says(&["input:\n        read\n        1\n"]);
    stressed.fails(1, "may be the generator's fault, so no case is saved");
}

#[test]
fn a_row_of_bytes_gets_its_cure() {
    REPORTS["row"].says(&["write `output.println(Text(&row))`"]);
}

#[test]
fn a_long_panic_is_blamed_on_the_judges_build() {
    REPORTS["long panic"].says(&["\n    it panics: xxx"]);
}

#[test]
fn an_overflow_on_a_case_that_passes_is_noted_every_time() {
    let note = "one\n    note: with overflow checks and debug assertions it panics: attempt to add with overflow";
    for judged in [&REPORTS["overflow"], &REPORTS["overflow again"]] {
        let said = judged.clone().quietly_ok();
        assert!(said.contains(&format!("{note} at {}\n", place_of("+ 1 - 1"))), "{said}");
    }
}

#[test]
fn only_a_dbg_that_the_judge_runs_is_noted() {
    let judged = &REPORTS["overflow"];
    judged
        .fails(0, &format!("note: {}: the judge's build runs this `dbg!`", place_of("other.len")));
    assert_eq!(judged.stderr.matches("dbg!").count(), 1);
}

#[test]
fn the_contest_at_hand_is_judged_without_its_helpers_and_a_case_runs_by_name() {
    let sandbox = with_body("", "7", "7");
    sandbox.write("round/src/bin/a.rs", OBEDIENT);
    let made = sandbox.xtask("new other/b");
    made.says(&["other/cases/b/sample-1.in", "set `url` under [package.metadata.judge.b]"]);
    sandbox.write("round/src/bin/slow.rs", "fn main() {}");
    let judged = sandbox.xtask_in("round/src", "judge");
    judged.says(&["a: 1 of 1 AC"]).fails(0, "note: slow has no cases, so it is passed over");
    sandbox.xtask("judge").fails(1, "not accepted: b");
    sandbox.xtask("judge slow").fails(1, "no cases");

    assert_eq!(sandbox.xtask("run a one").ok(), "7 \r\n\n");
    sandbox.xtask("run a onr").fails(1, "no case `onr`; did you mean `one`?");
}
