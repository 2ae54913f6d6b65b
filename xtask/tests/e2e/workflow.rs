//! From an edit to the cause of a failure, and on to the submission.

use crate::judging::obedient;
use crate::sandbox::{Sandbox, manifest, run};

/// Each test is n and then n lines of numbers, which it echoes. BUG is replaced.
const ECHO_TESTS: &str = "fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut numbers = text.split_whitespace().map(|word| word.parse::<u32>().unwrap());
    let (mut output, mut seen) = (String::new(), 0);
    for _ in 0..numbers.next().unwrap() {
        for _ in 0..numbers.next().unwrap() {
            let mut number = numbers.next().unwrap();
            seen += 1;
            BUG
            output += &format!(\"{number}\\n\");
        }
    }
    print!(\"{output}\");
}";

/// The report on 10,000 tests, where test k holds k, 1 to 3 times.
fn report_with(bug: &str) -> String {
    let sandbox = Sandbox::with_program("", &ECHO_TESTS.replace("BUG", bug));
    let answers = (1..=10_000).map(|k| format!("{k}\n").repeat(1 + k % 3));
    let tests = answers.clone().map(|answer| format!("{}\n{answer}", answer.lines().count()));
    sandbox.write_case(
        "cases/many",
        &format!("10000\n{}", tests.collect::<String>()),
        &answers.collect::<String>(),
    );
    let judged = sandbox.xtask("judge");
    assert!(judged.stdout.lines().count() + judged.stderr.lines().count() <= 40, "{judged:?}");
    judged.stdout.replace("    ", "")
}

#[test]
fn the_wrong_test_of_a_file_is_shown() {
    let report = report_with("if number == 7777 { number = 0 }");
    let expected = "test or item 7777 of 10000 fails, even when run alone\nits input:\n2\n7777\n7777\nits answer:\n7777\n7777\nits output:\n0\n0\n";
    assert!(report.contains(expected), "{report}");
}

#[test]
fn the_panicking_test_of_a_file_is_shown() {
    let report = report_with("eprintln!(\"{seen}\"); assert!(number != 36);");
    assert!(
        report.contains(
            "test or item 36 of 10000 fails, even when run alone\nits input:\n1\n36\nits answer:\n36\n"
        ),
        "{report}"
    );
}

#[test]
fn a_test_that_depends_on_an_earlier_one_is_told_apart() {
    let report = report_with("if seen > 1000 { number += 1 }");
    assert!(
        report.contains("test or item 500 of 10000 gives its answer when run alone, so the failure involves an earlier one"),
        "{report}"
    );
}

#[cfg(unix)]
#[test]
fn a_quick_build_shows_the_first_failure_but_gives_no_verdict() {
    // The bundle's compiler waits until the quick build has run.
    let source = "fn main() {
        std::fs::write(\"ran\", \"\").unwrap();
        println!(\"{}\", if cfg!(debug_assertions) { 2 } else { 1 })
    }";
    let sandbox = Sandbox::with_program("", source);
    sandbox.write_case("cases/a", "", "1");
    let wait = "for _ in $(seq 600); do [ -e ran ] || sleep 0.1; done";
    sandbox.write_script(
        "slow",
        &format!("case \"$*\" in *solution.rs*) {wait}; esac; exec rustc \"$@\""),
    );
    sandbox.set_judge("rustc = \"./slow\"");
    let judged = sandbox.xtask("judge");
    judged.fails(0, "quick build: WA on a: line 1, token 1: expected \"1\", found \"2\"");
    assert_eq!(judged.verdicts(), "AC a");
}

#[test]
fn run_passes_on_the_output_and_the_exit_code() {
    let source = "fn depth(n: u32) -> u32 { if n == 0 { 0 } else { 1 + depth(n - 1) } }
        fn main() {
            let code = std::io::read_to_string(std::io::stdin()).unwrap().parse().unwrap();
            print!(\"{} \\r\", depth(2_000_000));
            std::process::exit(code)
        }";
    let sandbox = Sandbox::with_program("", source);
    sandbox.write("zero", "0");
    assert_eq!(sandbox.xtask("run app zero").ok(), "2000000 \r");
    let piped = run(&mut sandbox.xtask_command("run src/main.rs"), b"7");
    assert_eq!((piped.code, &*piped.stdout, &*piped.stderr), (Some(7), "2000000 \r", ""));
    sandbox.xtask("run app missing").fails(1, "cannot read missing");
}

#[test]
fn run_saves_all_the_input_but_no_answer_and_over_no_case() {
    let sandbox = obedient("");
    let save = |name: &str, input: &str| {
        run(&mut sandbox.xtask_command(&format!("run app --save {name}")), input.as_bytes())
    };
    let input = format!("panic\n{}", "unread\n".repeat(100_000));
    save("mine", &input).fails(101, "saved cases/mine.in; write its answer in cases/mine.ans");
    assert!(sandbox.read("cases/mine.in") == input && !sandbox.has("cases/mine.ans"));

    sandbox.write("cases/input1.txt", "old");
    save("mine.in", "1").fails(1, "cases/mine.in exists already");
    save("input1", "1").fails(1, "cases/input1.txt exists already");
    save("../mine", "1").fails(2, "a name without a folder");
    save("empty", "").fails(1, "no case is saved");
    assert!(sandbox.read("cases/mine.in") == input && !sandbox.has("cases/empty.in"));

    // The folder that `cases` names may be someone else's.
    sandbox.write_case("theirs/1", "1", "1");
    sandbox.set_judge("cases = \"theirs\"");
    assert_eq!(save("two", "2").ok(), "2 \r\n\n");
    assert_eq!(sandbox.xtask("judge").verdicts(), "AC 1, ? stress-two");
}

#[test]
fn an_older_copy_of_a_source_replaces_the_debug_build() {
    let sandbox = Sandbox::with_program("", "fn main() { print!(\"new\") }");
    sandbox.write("older.rs", "fn main() { print!(\"old\") }");
    sandbox.write_case("cases/a", "", "new");
    assert_eq!(sandbox.xtask("run app a").ok(), "new");
    std::fs::rename(sandbox.root.join("older.rs"), sandbox.root.join("src/main.rs")).unwrap();
    assert_eq!(sandbox.xtask("judge --debug").verdicts(), "WA a");
}

#[cfg(unix)]
#[test]
fn two_problems_of_one_name_can_run_at_once() {
    use crate::sandbox::eventually;

    let sandbox = Sandbox::empty();
    sandbox.write("Cargo.toml", "[workspace]\nmembers = [\"c1\", \"c2\"]\nresolver = \"2\"");
    for contest in ["c1", "c2"] {
        sandbox.write(&format!("{contest}/Cargo.toml"), manifest(contest, "2021"));
        sandbox.write(
            &format!("{contest}/src/bin/a.rs"),
            format!("fn main() {{ print!({contest:?}) }}"),
        );
    }
    // This cargo dawdles after its build, which gives the other run time to overwrite that.
    sandbox.write_script("slow-cargo", "cargo \"$@\"\n[ $1 != rustc ] || { : > built; sleep 1; }");
    let mut first = sandbox.xtask_command("run c1/a");
    first.env("CARGO", sandbox.root.join("slow-cargo"));
    let first = std::thread::spawn(move || run(&mut first, b"").ok());
    assert!(eventually(|| sandbox.has("built")));
    assert_eq!(sandbox.xtask("run c2/a").ok(), "c2");
    assert_eq!(first.join().unwrap(), "c1");
}

#[test]
fn the_nearest_time_limit_wins() {
    let sandbox = obedient("");
    sandbox.write(
        "Cargo.toml",
        manifest("app", "2021") + "[workspace.metadata.judge]\ntime-limit-ms = 70\n",
    );
    sandbox.write_case("cases/a", "sleep", "");
    sandbox.xtask("judge").says(&["the limit of 70 ms"]);
    sandbox.set_judge("time-limit-ms = 60");
    sandbox.xtask("judge").says(&["the limit of 60 ms"]);
    sandbox.xtask("judge --time-limit 50").says(&["the limit of 50 ms"]);
}

#[test]
fn any_source_of_a_problem_names_it() {
    let sandbox = Sandbox::empty();
    sandbox.write("Cargo.toml", manifest("app", "2021") + "[workspace]");
    for path in
        ["main", "part", "bin/a", "bin/b", "bin/c/main", "bin/c/part", "../examples/a-testkit"]
    {
        sandbox.write(&format!("src/{path}.rs"), "fn main() {}");
    }
    for (path, name) in
        [("part", "app"), ("bin/b", "b"), ("bin/c/part", "c"), ("../examples/a-testkit", "a")]
    {
        sandbox
            .xtask_in("src", &format!("bundle {path}.rs --no-check"))
            .says(&[&format!("bundle {name} ")]);
    }
    sandbox.xtask("bundle Cargo.toml").fails(2, "is no source of a problem");
}

#[test]
fn a_solution_with_named_files_gets_no_standard_streams() {
    let settings = "[package.metadata.judge]\ninput-file = \"in.txt\"\noutput-file = \"out.txt\"";
    let sandbox = Sandbox::with_program(
        settings,
        "fn main() { std::fs::copy(\"in.txt\", \"out.txt\").unwrap(); }",
    );
    sandbox.write_case("cases/a", "5", "5");
    sandbox.xtask("judge").ok();
    assert!(!sandbox.has("out.txt"));
    sandbox.write("src/main.rs", "fn main() { print!(\"5\") }");
    sandbox.xtask("judge").says(&["WA", "it wrote nothing to out.txt"]);
}

#[cfg(unix)]
fn with_stand_in(url: &str) -> Sandbox {
    let settings = format!(
        "[workspace.metadata.judge]\nsubmit = [\"./send\", \"{{url}}\", \"{{file}}\"]\n[package.metadata.judge]\nurl = \"{url}\""
    );
    let sandbox = obedient("");
    sandbox.write("Cargo.toml", manifest("app", "2021") + &settings);
    sandbox.write_script("send", "printf '%s' \"$1\" > address; cmp - \"$2\"");
    sandbox.write_case("cases/a", "1", "1");
    sandbox
}

#[cfg(unix)]
#[test]
fn only_an_accepted_bundle_is_submitted() {
    let sandbox = with_stand_in("a b; {file}");
    sandbox.write_case("cases/b", "1", "2");
    let declined = sandbox.xtask("judge --submit --all-features");
    declined
        .fails(1, "not submitted: an output is not the answer; if several are right, a checker");
    declined.fails(1, "all the same: cargo xtask bundle app --submit --all-features\n");
    sandbox.xtask("judge --submit --case a").fails(2, "neither --case nor --debug");
    assert!(!sandbox.has("address"));
    sandbox.write_case("cases/b", "2", "2");
    sandbox.xtask("judge --submit").ok();
    assert_eq!(sandbox.read("address"), "a b; {file}");
}

#[cfg(unix)]
#[test]
fn a_bundle_whose_output_was_never_checked_is_not_submitted() {
    let sandbox = with_stand_in("a");
    std::fs::rename(sandbox.root.join("cases/a.ans"), sandbox.root.join("cases/a.any")).unwrap();
    sandbox.xtask("judge").ok();
    sandbox.xtask("judge --submit").fails(1, "not submitted: no output was checked");
    assert!(!sandbox.has("address"));
}

#[cfg(unix)]
#[test]
fn bundle_submits_where_no_case_can_decide_but_never_unchecked() {
    let sandbox = with_stand_in("a");
    std::fs::remove_dir_all(sandbox.root.join("cases")).unwrap();
    sandbox.xtask("judge --submit").fails(1, "cargo xtask bundle app --submit");
    sandbox.xtask("bundle app --submit --no-check").fails(2, "not --no-check");
    assert!(!sandbox.has("address"));
    let submitted = sandbox.xtask("bundle app --submit");
    submitted.fails(0, "no case was run\nhanding ");
    assert_eq!((&*submitted.stdout, &*sandbox.read("address")), ("", "a"));

    sandbox.write("src/main.rs", "fn main() { missing() }");
    sandbox.set_judge("url = \"b\"");
    sandbox.xtask("bundle app --submit").fails(1, "cannot find function");
    assert_eq!(sandbox.read("address"), "a");
}

#[cfg(unix)]
#[test]
fn what_keeps_a_bundle_from_being_submitted_is_named() {
    let sandbox = with_stand_in("");
    for (settings, error) in [
        ("", "judge.url is not set"),
        ("submit = \"oj submit\"", "needs a program and its arguments as a list"),
        ("submit = [\"false\"]", "`false` failed (exit status: 1)"),
        ("submit = [\"no-such-program\"]", "cannot run `no-such-program`"),
    ] {
        sandbox.set_judge(settings);
        sandbox.xtask("judge --submit").fails(1, error);
    }
}

#[test]
fn debug_prints_show_after_a_wrong_answer_and_several_cases_can_be_named() {
    let source =
        "fn main() { if cfg!(debug_assertions) { eprintln!(\"a clue\") } println!(\"1\") }";
    let sandbox = Sandbox::with_program("", source);
    for (name, answer) in [("1", "2"), ("2", "1"), ("3", "1")] {
        sandbox.write_case(&format!("cases/{name}"), "", answer);
    }
    let judged = sandbox.xtask("judge --case 1 --case 2");
    judged.says(&["stderr with debug assertions:\n        a clue"]);
    assert_eq!(judged.verdicts(), "WA 1, AC 2");
}

#[test]
fn an_output_file_that_is_too_long_is_wrong() {
    let source =
        "fn main() { std::fs::write(\"out\", format!(\"1{}2\", \" \".repeat(64 << 20))).unwrap() }";
    let sandbox = Sandbox::with_program(
        "[package.metadata.judge]\noutput-file = \"out\"\ntime-limit-ms = 20000",
        source,
    );
    sandbox.write_case("cases/a", "", "1");
    assert_eq!(sandbox.xtask("judge").says(&["over 64 MB"]).verdicts(), "WA a");
}

#[cfg(target_os = "linux")]
#[test]
fn a_solution_ends_with_its_supervisor() {
    use crate::sandbox::{eventually, has_ended};

    // Its child waits until the supervisor has noted their group, kills that, and lives on.
    let source = r#"fn main() {
        let wait = format!("until grep -qsx {} target/xtask/*/report.group; do sleep 0.01; done", std::process::id());
        let script = format!("echo $$ >>children; {wait}; kill -KILL {}; exec sleep 600", std::os::unix::process::parent_id());
        if !cfg!(debug_assertions) { std::process::Command::new("sh").args(["-c", &script]).status().unwrap(); }
    }"#;
    let sandbox = Sandbox::with_program("[package.metadata.judge]\ntime-limit-ms = 60000", source);
    sandbox.write_case("cases/a", "", "");
    sandbox.xtask("judge").fails(1, "the supervisor of the program failed");
    assert!(eventually(|| has_ended(&sandbox.read("children"))));
}
