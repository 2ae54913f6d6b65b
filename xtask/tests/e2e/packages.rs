//! Problem packages, in both versions of the format.

use crate::judging::obedient;
use crate::sandbox::{Outcome, Sandbox};

/// Accepts anything but `wrong`, for the share of the points that its flag says.
const VALIDATOR: &str = r#"
fn main() {
    let args: Vec<_> = std::env::args().collect();
    let output = std::io::read_to_string(std::io::stdin()).unwrap();
    let tell = |file: &str, text: &str| std::fs::write(args[3].clone() + file, text).unwrap();
    std::fs::write("runs", std::fs::read_to_string("runs").unwrap_or_default() + output.trim()).unwrap();
    if output.trim() == "wrong" {
        tell("judgemessage.txt", "not that");
        std::process::exit(43);
    }
    tell("score_multiplier.txt", &args[4]);
    std::process::exit(42);
}"#;

#[test]
fn a_legacy_package_is_judged_by_group_and_scored() {
    let sandbox = obedient("");
    for (path, text) in [
        (
            "problem.yaml",
            "type: scoring # legacy\nvalidator_flags: float_tolerance 0.1\nlimits:\n  memory: 64",
        ),
        (".timelimit", "0.3"),
        ("data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample"),
        ("data/secret/testdata.yaml", "grader_flags: accept_if_any_accepted"),
        ("data/secret/a/testdata.yaml", "accept_score: 30\ngrader_flags: min\non_reject: break"),
        (
            "data/secret/b/testdata.yaml",
            "accept_score: 70\ngrader_flags: min\non_reject: break\noutput_validator_flags: case_sensitive",
        ),
        ("data/invalid_input/x.in", "panic"),
    ] {
        sandbox.write(&format!("old/{path}"), text);
    }
    for (case, input, answer) in [
        ("sample/1", "sleep", ""),
        ("secret/a/1", "yes 1.05", "YES\n1"),
        ("secret/b/1", "yes", "YES"),
        ("secret/b/2", "1", "1"),
    ] {
        sandbox.write_case(&format!("old/data/{case}"), input, answer);
    }
    let judged = sandbox.xtask("judge app --cases old");
    judged.says(&[
        "past the limit of 300 ms",
        "secret/a: 1 of 1 AC, 30 points",
        "secret/b: 0 of 2 AC, 0 points",
    ]);
    assert!(judged.stdout.ends_with("app: 1 of 4 AC, 1 not run, 30 points\n"), "{}", judged.stdout);
    sandbox.xtask("judge app --cases old --case secret/b/2").ok();
}

#[test]
fn a_2025_package_is_judged_by_its_validator_and_scored() {
    let sandbox = obedient("");

    for (path, text) in [
        (
            "problem.yaml",
            "problem_format_version: 2025-09\ntype: [scoring]\nlimits: {time_limit: 1.5}",
        ),
        ("output_validator/validate.rs", VALIDATOR),
        ("data/secret/test_group.yaml", "output_validator_args: [\"0.5\"]"),
        ("data/secret/a/test_group.yaml", "max_score: 20"),
        (
            "data/secret/b/test_group.yaml",
            "max_score: 60\nscore_aggregation: sum\nrequire_pass: secret/a",
        ),
        ("data/secret/c/test_group.yaml", "max_score: 20\nrequire_pass:\n- secret/b"),
    ] {
        sandbox.write(&format!("new/{path}"), text);
    }
    for (case, input) in [("a/1", "once"), ("b/1", "fine"), ("b/more/2", "wrong"), ("c/1", "never")]
    {
        sandbox.write_case(&format!("new/data/secret/{case}"), input, "");
    }
    for file in ["1.in", "1.ans"] {
        let (real, link) = (
            sandbox.root.join("new/data/secret/a").join(file),
            sandbox.root.join("new/data/secret/b").join(format!("0{file}")),
        );
        #[cfg(unix)]
        std::os::unix::fs::symlink(real, link).unwrap();
        #[cfg(not(unix))]
        std::fs::copy(real, link).unwrap();
    }
    sandbox.xtask("judge app --cases new").says(&[
        "the checker says: not that",
        "secret/b: 2 of 3 AC, 20 points",
        "app: 3 of 5 AC, 1 not run, 40 points\n",
    ]);
    // With nothing to rebuild, no quick build runs the cases too.
    sandbox.write("runs", "");
    sandbox.xtask("judge app --cases new");
    assert!(cfg!(not(unix)) || sandbox.read("runs").matches("once").count() == 1);
}

/// Judges a package of these files, and of one case whose output is 0.05 off.
fn judge_package(files: &[(&str, &str)]) -> Outcome {
    let sandbox = obedient("");
    sandbox.write("package/problem.yaml", "");
    sandbox.write_case("package/data/secret/a/1", "1.05", "1");
    for (path, text) in files {
        sandbox.write(&format!("package/{path}"), text);
    }
    sandbox.xtask("judge app --cases package")
}

const NEW_VERSION: &str = "problem_format_version: 2025-09\n";

#[test]
fn a_custom_grader_is_refused() {
    let files = [("problem.yaml", "type: scoring"), ("data/testdata.yaml", "grading: custom")];
    judge_package(&files).fails(1, "a grader of the package's own is not supported");
}

#[test]
fn a_multi_pass_problem_is_refused() {
    judge_package(&[("problem.yaml", "type: multi-pass")])
        .fails(1, "a `multi-pass` problem is not supported");
}

#[test]
fn an_interactive_package_needs_its_validator() {
    judge_package(&[("problem.yaml", "validation: custom interactive")])
        .fails(1, "expected an output validator");
}

#[test]
fn broken_yaml_is_refused_at_its_line() {
    judge_package(&[("problem.yaml", "name: a\nlimits: [1")])
        .fails(1, "problem.yaml:2: a quote or a bracket is not closed");
}

#[test]
fn a_required_group_that_does_not_exist_is_named() {
    let problem = format!("{NEW_VERSION}type: scoring");
    let group = "max_score: 100\nrequire_pass: secret/none";
    let files = [("problem.yaml", &*problem), ("data/secret/a/test_group.yaml", group)];
    judge_package(&files).fails(1, "`require_pass` names \"secret/none\"");
}

#[test]
fn constants_are_filled_in() {
    let problem = format!("{NEW_VERSION}constants:\n  eps: 0.1");
    let group = "output_validator_args: [float_tolerance, \"{{eps}}\"]";
    let files = [("problem.yaml", &*problem), ("data/secret/test_group.yaml", group)];
    judge_package(&files).says(&["app: 1 of 1 AC"]);
}

#[test]
fn domjudges_time_limit_is_read() {
    let files = [("domjudge-problem.ini", "timelimit='0.3'"), ("data/secret/a/1.in", "sleep")];
    judge_package(&files).says(&["past the limit of 300 ms"]);
}

#[test]
fn polygons_problem_xml_earns_a_warning() {
    let sandbox = obedient("");
    for (path, text) in [("problem.xml", ""), ("tests/01", "1"), ("tests/01.a", "1")] {
        sandbox.write(&format!("package/{path}"), text);
    }
    sandbox.write("package/files/tests/checker-tests/01", "panic");
    let judged = sandbox.xtask("judge app --cases package");
    judged.says(&["app: 1 of 1 AC"]).fails(0, "problem.xml is not read");
}

#[test]
fn a_static_validator_earns_a_warning() {
    judge_package(&[("static_validator/check.py", ""), ("data/secret/a/1.ans", "1.05")])
        .fails(0, "package/static_validator is not run");
}

#[test]
fn a_subgroups_legacy_settings_apply_in_any_version() {
    let group = "output_validator_flags: float_tolerance 0.1";
    let mut files = vec![("problem.yaml", NEW_VERSION), ("data/secret/a/testdata.yaml", group)];
    judge_package(&files).says(&["app: 1 of 1 AC"]);
    files.push(("data/secret/test_group.yaml", ""));
    judge_package(&files).says(&["app: 1 of 1 AC"]);
}

#[test]
fn names_that_the_format_ignores_are_no_cases_and_no_validator() {
    let judged = judge_package(&[
        ("problem.yaml", NEW_VERSION),
        ("data/secret/a/1.ans", "1.05"),
        ("data/secret/.ipynb_checkpoints/1.in", "panic"),
        ("data/secret/a/1 (copy).in", "panic"),
        ("data/secret/a/2.ans", ""),
        ("output_validator/.gitkeep", ""),
    ]);
    judged.says(&["app: 1 of 1 AC"]).fails(0, "1 (copy).in is ignored");
    judged.fails(0, "2.ans looks like an answer");
    assert_eq!(judged.stderr.matches("warning").count(), 2);
}

#[test]
fn a_limit_is_applied_or_named() {
    let long = "1".repeat(2 << 20);
    let judged = judge_package(&[
        ("problem.yaml", "limits: { output: 1, code: 2 }"),
        ("data/secret/a/1.in", &long),
        ("data/secret/a/1.ans", &long),
        ("include/rust/grader.rs", ""),
    ]);
    judged.says(&["app: 0 of 1 AC", "1 MB"]);
    judged.fails(1, "is not applied; to apply it, set `source-limit-bytes = 2048`");
    judged.fails(1, "package/include is not added to your solution");
}

#[test]
fn library_checkers_repository_gives_cases_limit_and_checker() {
    let sandbox = obedient("[workspace.metadata.judge]\ncases = \"problems\"");
    sandbox.write(
        "problems/math/app/info.toml",
        "title = 'App'\ntimelimit = 0.25\n[[tests]]\nname = 'a.in'",
    );
    sandbox.write("problems/math/app/gen/example.in", "");
    sandbox.xtask("judge").fails(1, "generate.py");
    for (path, text) in
        [("in/a.in", "1"), ("out/a.out", "2"), ("in/b.in", "sleep"), ("out/b.out", "")]
    {
        sandbox.write(&format!("problems/math/app/{path}"), text);
    }
    assert_eq!(sandbox.xtask("judge").says(&["limit of 250 ms"]).verdicts(), "WA in/a, TLE in/b");
    if crate::sandbox::is_installed("c++") {
        sandbox.write("problems/common/testlib.h", "#define ACCEPTED 0");
        sandbox.write(
            "problems/math/app/checker.cpp",
            "#include \"testlib.h\"\nint main() { return ACCEPTED; }",
        );
        assert_eq!(sandbox.xtask("judge").verdicts(), "AC in/a, TLE in/b");
    }
}

#[test]
fn library_checker_has_1024_mb_and_a_problems_own_time_limit_wins() {
    let source = "fn main() {
        std::thread::sleep(std::time::Duration::from_millis(100));
        print!(\"{}\", std::hint::black_box(vec![1u8; 300 << 20])[7])
    }";
    let settings = "[workspace.metadata.judge]\ncases = \"problems\"\n";
    let sandbox = Sandbox::with_program(settings, source);
    sandbox.write("problems/math/app/info.toml", "timelimit = 0.05");
    sandbox.write_case("problems/math/app/a", "", "1");
    sandbox.set_judge("[package.metadata.judge.app]\ntime-limit-ms = 20000");
    assert_eq!(sandbox.xtask("judge").verdicts(), "AC a");
}
