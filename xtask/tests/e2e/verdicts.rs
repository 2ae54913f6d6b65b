//! Ways in which a verdict could be false, one to a test.

use crate::judging::{OBEDIENT, obedient};
use crate::sandbox::{Sandbox, is_installed};

/// One case, judged by a checker with this `main`.
fn with_checker(body: &str) -> Sandbox {
    let sandbox = obedient("checker = \"check.rs\"");
    sandbox.write("check.rs", format!("fn main() {{ {body} }}"));
    sandbox.write("cases/one.in", "1");
    sandbox
}

/// One case, in which programs with these `main`s talk.
fn dialogue(solution: &str, interactor: &str) -> Sandbox {
    let program = |body: &str| {
        format!(
            "#![allow(unused)] fn main() {{ let mut lines = std::io::stdin().lines(); {body} }}"
        )
    };
    let sandbox = Sandbox::with_program("", &program(solution));
    sandbox.set_judge("interactor = \"talk.rs\"\ntime-limit-ms = 500");
    sandbox.write("talk.rs", program(interactor));
    sandbox.write("cases/one.in", "");
    sandbox
}

#[test]
fn an_error_of_exactly_the_tolerance_passes() {
    let sandbox = obedient("tolerance = 1e-6");
    sandbox.write_case("cases/edge", "0.123457", "0.123456");
    sandbox.write_case("cases/far", "0.123458", "0.123456");
    assert_eq!(sandbox.xtask("judge").verdicts(), "AC edge, WA far");
}

#[test]
fn settings_that_can_hardly_be_meant_earn_a_warning() {
    let sandbox = obedient("tolerance = 1e6");
    sandbox.write_case("cases/one", "1", "1");
    sandbox.xtask("judge").fails(0, "is 1e-6 meant?");
    sandbox.set_judge("memory-limit-mb = 1");
    assert!(sandbox.xtask("judge").stderr.contains("hardly any Rust program fits"));
}

#[test]
fn a_checker_needs_no_answer_and_may_speak_on_stdout() {
    let sandbox = with_checker("println!(\"too odd\"); std::process::exit(1)");
    assert_eq!(sandbox.xtask("judge").says(&["the checker says: too odd"]).verdicts(), "WA one");
}

#[test]
fn a_testlib_checkers_points_are_read() {
    let sandbox = with_checker("eprint!(\"points 100 fine\"); std::process::exit(7)");
    assert_eq!(sandbox.xtask("judge").says(&["100 points"]).verdicts(), "AC one");
    sandbox.write(
        "check.rs",
        "fn main() { eprint!(\"partially correct (50) half\"); std::process::exit(50) }",
    );
    assert_eq!(sandbox.xtask("judge").says(&["50 points"]).verdicts(), "PC one");
}

#[test]
fn the_cases_of_a_deleted_problem_go_to_no_other() {
    let sandbox = Sandbox::with_program("", "");
    std::fs::remove_file(sandbox.root.join("src/main.rs")).unwrap();
    sandbox.write("src/bin/a.rs", OBEDIENT);
    sandbox.write_case("cases/a/mine", "1", "1");
    sandbox.write_case("cases/b/theirs", "1", "2");
    assert_eq!(sandbox.xtask("judge a").verdicts(), "AC mine");
}

#[test]
fn in_and_out_folders_pair_up() {
    let sandbox = obedient("");
    sandbox.write("cases/in/a.in", "1");
    sandbox.write("cases/out/a.out", "1");
    assert_eq!(sandbox.xtask("judge").verdicts(), "AC in/a");
}

#[cfg(unix)]
#[test]
fn a_cases_name_is_escaped_everywhere() {
    let sandbox = obedient("");
    sandbox.write("cases/a\x1b[31m.in", "1");
    let judged = sandbox.xtask("judge");
    assert!(!(judged.says(&["has no answer"]).stdout.clone() + &judged.stderr).contains('\x1b'));
}

#[test]
fn asking_for_ever_is_tle() {
    let pause = "std::thread::sleep(std::time::Duration::from_millis(10));";
    let interactor = format!("for _ in lines {{ {pause} println!(\"no\") }}");
    let sandbox = dialogue("loop { println!(\"ask\") }", &interactor);
    assert_eq!(sandbox.xtask("judge").verdicts(), "TLE one");
}

#[cfg(unix)]
#[test]
fn a_dialogue_that_runs_out_of_time_shows_its_cause() {
    let solution = r#"match lines.next().unwrap().unwrap().as_str() {
        "unended" => { print!("ask"); std::io::Write::flush(&mut std::io::stdout()); lines.next(); }
        "endless" => loop { println!("ask"); lines.next(); },
        _ => drop(lines.count()),
    }"#;
    let interactor = r#"let case = std::env::args().nth(1).unwrap();
        println!("{}", std::fs::read_to_string(case).unwrap());
        for _ in lines { println!("reply") }"#;
    let sandbox = dialogue(solution, interactor);
    let judge = |mistake: &str| {
        sandbox.write("cases/one.in", mistake);
        let judged = sandbox.xtask("judge --time-limit 200");
        assert_eq!(judged.verdicts(), "TLE one");
        judged
    };

    let unended = judge("unended");
    unended.says(&["its last line has no line end", "> ask   (no line end)"]);
    assert!(!unended.stdout.contains("reply") && !unended.stdout.contains("flushed"));
    judge("endless").says(&["first turns", "< endless\n        > ask\n        < reply\n"]);
    judge("reads all").says(&["it waited for the interactor", "to the end of the input"]);
}

#[cfg(unix)]
#[test]
fn a_solution_meets_the_end_when_the_interactor_closes_its_output() {
    let interactor = r#"println!("a");
        drop(unsafe { <std::fs::File as std::os::fd::FromRawFd>::from_raw_fd(1) });
        assert_eq!(lines.next().unwrap().unwrap(), "1");"#;
    let sandbox = dialogue("println!(\"{}\", lines.count())", interactor);
    assert_eq!(sandbox.xtask("judge").verdicts(), "AC one");
}

#[test]
fn a_rejection_stops_the_solution() {
    // If it is not stopped, it leaves a file behind and ends by itself.
    let solution = r#"println!("0");
        std::thread::sleep(std::time::Duration::from_secs(30));
        std::fs::write("outlived", "").unwrap()"#;
    let sandbox = dialogue(solution, "lines.next(); std::process::exit(1)");
    sandbox.set_judge("interactor = \"talk.rs\"\ntime-limit-ms = 3600000");
    assert_eq!(sandbox.xtask("judge").verdicts(), "WA one");
    assert!(!sandbox.has("outlived"));
}

#[test]
fn a_long_dialogue_is_judged_to_its_end() {
    let interactor = r#"for n in 0..5000 {
        println!("{n}");
        if lines.next().unwrap().unwrap() != n.to_string() { std::process::exit(1) }
    }"#;
    let echo = "for line in lines.take(5000) { println!(\"{}\", line.unwrap()) }";
    let sandbox = dialogue(echo, interactor);
    sandbox.set_judge("interactor = \"talk.rs\"\ntime-limit-ms = 20000");
    assert_eq!(sandbox.xtask("judge").verdicts(), "AC one");
    let wrong =
        sandbox.read("src/main.rs").replace("unwrap()", "unwrap().replace(\"4999\", \"0\")");
    sandbox.write("src/main.rs", wrong);
    assert_eq!(sandbox.xtask("judge").verdicts(), "WA one");
}

#[test]
fn a_changed_module_of_a_script_is_noticed() {
    if is_installed("python3") {
        let sandbox = obedient("checker = \"tools/check.py\"");
        sandbox.write("tools/check.py", "import sys, rule\nsys.exit(rule.CODE)");
        sandbox.write_case("cases/one", "1", "1");
        for (rule, verdict) in [("CODE = 0", "AC one"), ("CODE = 0 + 1", "WA one")] {
            sandbox.write("tools/rule.py", rule);
            assert_eq!(sandbox.xtask("judge").verdicts(), verdict);
        }
    }
}

#[test]
fn a_changed_build_script_outside_the_package_is_noticed() {
    let sandbox = Sandbox::empty();
    sandbox.write("Cargo.toml", "[workspace]\nresolver = \"2\"\nmembers = [\"app\"]");
    sandbox
        .write("app/Cargo.toml", crate::sandbox::manifest("app", "2021") + "build = \"../b.rs\"");
    sandbox.write("app/src/main.rs", "fn main() { print!(env!(\"N\")) }");
    sandbox.write_case("app/cases/one", "", "1");
    for (number, verdict) in [(1, "AC one"), (2, "WA one")] {
        sandbox.write("b.rs", format!("fn main() {{ println!(\"cargo:rustc-env=N={number}\") }}"));
        assert_eq!(sandbox.xtask("judge").verdicts(), verdict);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn no_compiler_outlives_xtask() {
    use crate::sandbox::{eventually, has_ended, run};

    for signal in ["TERM", "KILL"] {
        let sandbox = obedient("rustc = \"./slow\"");
        let script = "case \"$*\" in *--version*|*-vV*) exec rustc \"$@\";; esac\n\
                      echo $$ >\"$0.new\"; mv \"$0.new\" \"$0.pid\"; exec sleep 600";
        sandbox.write_script("slow", script);
        sandbox.write_case("cases/one", "1", "1");
        let mut xtask = sandbox.xtask_command("judge").spawn().unwrap();
        assert!(eventually(|| sandbox.has("slow.pid")));
        run(sandbox.command("sh").args(["-c", &format!("kill -{signal} {}", xtask.id())]), b"")
            .ok();
        xtask.wait().unwrap();
        assert!(eventually(|| has_ended(&sandbox.read("slow.pid"))), "after SIG{signal}");
    }
}

#[test]
fn quitpi_gives_points_like_quitp() {
    let body = "let info = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
        eprint!(\"points points_info={info} fine\"); std::process::exit(7)";
    let sandbox = with_checker(body);
    for (case, info) in [("one", "12.5"), ("word", "gold"), ("zero", "0")] {
        sandbox.write(&format!("cases/{case}.in"), info);
    }
    assert_eq!(sandbox.xtask("judge").verdicts(), "AC one, AC word, WA zero");
}

#[cfg(target_os = "linux")]
#[test]
fn a_wrong_answer_on_a_huge_input_takes_little_memory() {
    // It saves xtask's peak so far in the file that its input names. Its parent is the supervisor,
    // whose parent is xtask.
    let source = r#"fn main() {
        let status = |id: &str| std::fs::read_to_string(format!("/proc/{id}/status")).unwrap();
        let field = |text: String, name| text.split(name).nth(1).unwrap().split_whitespace().next().unwrap().to_string();
        let xtask = field(status(&std::os::unix::process::parent_id().to_string()), "PPid:");
        let file = std::io::stdin().lines().next().unwrap().unwrap();
        std::fs::write(file, field(status(&xtask), "VmHWM:")).unwrap();
    }"#;
    let sandbox = Sandbox::with_program("", source);
    let input = format!("2\n{}", "1\n".repeat(3 << 20));
    sandbox.write_case("cases/1", "before", "");
    sandbox.write_case("cases/2", &input, "1\n1\n");
    sandbox.write_case("cases/3", "after", "");
    assert_eq!(sandbox.xtask("judge").verdicts(), "AC 1, WA 2, AC 3");
    let peak = |file| sandbox.read(file).parse::<usize>().unwrap() << 10;
    let growth = peak("after") - peak("before");
    assert!(growth < input.len() * 5 / 2, "{growth}");
}

#[test]
fn the_cap_on_output_grows_with_the_answer() {
    let source = "fn main() { print!(\"{}\", \"7\".repeat(70 << 20)) }";
    let sandbox = Sandbox::with_program("", source);
    sandbox.set_judge("time-limit-ms = 20000");
    sandbox.write_case("cases/long", "", &"7".repeat(70 << 20));
    assert_eq!(sandbox.xtask("judge").verdicts(), "AC long");
}

#[test]
fn a_cms_checker_gives_its_score_and_is_never_taken_for_testlibs() {
    // Its second argument is the answer, which holds the score to give.
    let body = "print!(\"{}\", std::fs::read_to_string(std::env::args().nth(2).unwrap()).unwrap());
        eprint!(\"translate:wrong\")";
    let sandbox = obedient("checker = \"check.rs\"\nconvention = \"cms\"");
    sandbox.write("check.rs", format!("fn main() {{ {body} }}"));
    for (name, score) in
        [("a", "1.0"), ("b", "0.0"), ("c", "0.5"), ("d", "fine"), ("e", "1\nwell done")]
    {
        sandbox.write_case(&format!("cases/{name}"), "0", score);
    }
    let judged = sandbox.xtask("judge");
    assert_eq!(judged.says(&["translate:wrong"]).verdicts(), "AC a, WA b, PC c, JE d, AC e");

    sandbox.set_judge("checker = \"check.rs\"");
    let judged = sandbox.xtask("judge --case b");
    assert_eq!(judged.says(&["set convention = \"cms\""]).verdicts(), "JE b");
}
