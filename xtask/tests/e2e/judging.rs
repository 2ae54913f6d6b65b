//! `judge`: verdicts, settings, cases, and what it shows of a failure.

use crate::sandbox::{Sandbox, program, run};

/// Does what the first line of its input says.
pub const OBEDIENT: &str = include_str!("programs/obedient.rs");

/// A workspace whose `app` is [`OBEDIENT`], with these keys under `[package.metadata.judge]`.
pub fn obedient(settings: &str) -> Sandbox {
    let table = format!("[package.metadata.judge]\n{settings}\n");
    Sandbox::from_pool("obedient", &program(&table, OBEDIENT))
}

#[test]
fn judge_gives_every_verdict() {
    let sandbox = obedient("memory-limit-mb = 32\ntime-limit-ms = 1000");
    let mut verdicts =
        vec![("fine", "AC"), ("wrong", "WA"), ("panic", "RE"), ("sleep", "TLE"), ("flood", "WA")];
    verdicts.extend(cfg!(target_os = "linux").then_some(("eat", "MLE")));
    for (case, _) in &verdicts {
        // Far more than a pipe holds, and never read.
        sandbox.write(&format!("cases/deep/{case}.in"), format!("{case}\n{}", "x".repeat(1 << 20)));
        sandbox.write(&format!("cases/deep/{case}.out"), "fine\n");
    }
    let outcome = sandbox.xtask("judge");
    outcome.is_not_accepted();
    for (case, verdict) in &verdicts {
        assert!(
            outcome.verdicts().contains(&format!("{verdict} deep/{case}")),
            "{case}\n{}",
            outcome.stdout
        );
    }
    for detail in [
        r#"token 1: expected "fine", found "wrong""#,
        "told to at src/main.rs:7",
        "over 64 MB",
        "app: 1 of ",
    ] {
        assert!(outcome.stdout.contains(detail), "{detail}\n{}", outcome.stdout);
    }
    let endless = sandbox.xtask("judge --case deep/flood");
    assert!(endless.says(&["over 64 MB", "output:"]).stdout.len() < 10_000);
    assert!(!outcome.stdout.contains('\x1b') && !outcome.stderr.contains('\x1b'));

    sandbox.write_case("cases/busy", "loop", "fine");
    assert_eq!(sandbox.xtask("judge --case busy --time-limit 50").verdicts(), "TLE busy");
}

#[test]
fn judge_needs_whole_cases_and_sound_limits() {
    let sandbox = obedient("");
    sandbox.xtask("judge").fails(1, "no cases");
    sandbox.write("mine/a.txt", "");
    sandbox.xtask("judge --cases mine").fails(1, "no cases");
    sandbox.write("samples.zip", "PK");
    sandbox.xtask("judge --cases samples.zip").fails(1, "unpack it");
    sandbox.write("mine/a.in", "7");
    sandbox.write_case("mine/b", "8", "8");
    let unanswered = sandbox.xtask("judge app --cases mine");
    unanswered.says(&["a.in has no answer", "output:\n        7"]).is_not_accepted();
    assert_eq!(unanswered.verdicts(), "? a, AC b");
    sandbox.write("mine/a.ans", "7");
    assert!(
        sandbox.xtask_in("src", "judge app --cases ../mine").ok().ends_with("app: 2 of 2 AC\n")
    );
    sandbox.set_judge("time-limit-ms = \"1s\"");
    sandbox.xtask("judge --cases mine").fails(1, "time-limit-ms must be a whole number");
}

#[test]
fn settings_choose_what_is_forgiven() {
    let sandbox = obedient("");
    sandbox.write_case("cases/case", "yes", "YES");
    sandbox.write_case("cases/float", "0.33333334", "0.33333333");
    sandbox.write_case("cases/nan", "NaN", "1.0");
    sandbox.write_case("cases/space", "1 2", "1\n2");
    for (case, key) in [
        ("case", "ignore-case = true"),
        ("float", "tolerance = 1e-6"),
        ("space", "compare = \"tokens\""),
    ] {
        sandbox.set_judge("");
        sandbox
            .xtask(&format!("judge --case {case}"))
            .says(&[&format!("it would pass with {key} under")]);
        sandbox.set_judge(&format!("[package.metadata.judge.app]\n{key}"));
        assert_eq!(
            sandbox
                .xtask("judge")
                .verdicts()
                .split(", ")
                .filter(|verdict| verdict.starts_with("AC"))
                .collect::<Vec<_>>(),
            [format!("AC {case}")]
        );
    }

    sandbox.set_judge("url = \"Codeforces\"\ntime_limit_ms = 5\ntolerance = nan\nmemory-limit-mb = [100, 5000]\ncompare = \"words\"\nignore-case = true");
    let odd = sandbox.xtask("judge --case case");
    for warning in [
        "url is no address",
        "time_limit_ms is no setting, and is ignored; did you mean `time-limit-ms`?",
        "tolerance is ignored: expected a number from 0 up, such as 1e-6, found nan or inf",
        "memory-limit-mb should be one number, found [100, 5000]; using 100",
        "compare is ignored: expected \"lines\" or \"tokens\", found \"words\"",
    ] {
        odd.fails(0, warning);
    }
}

#[test]
fn cases_are_found_in_every_layout_and_saved_form() {
    let sandbox = obedient("");
    let utf16: Vec<_> = "\u{feff}é\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (input, answer, text) in [
        ("1.in", "1.ans", "\u{feff}é\r".as_bytes()),
        ("2.in", "2.out", &utf16),
        ("10.in", "10.ans", "é\r\r\x1a".as_bytes()),
        ("tests/01", "tests/01.a", "é".as_bytes()),
        ("input/input0.txt", "output/output0.txt", "é".as_bytes()),
    ] {
        sandbox.write(&format!("cases/{input}"), "é");
        sandbox.write(&format!("cases/{answer}"), text);
    }
    assert_eq!(
        sandbox.xtask("judge").verdicts(),
        "AC 1, AC 2, AC 10, AC input/input0, AC tests/01"
    );
    sandbox.xtask("judge --case 100").fails(2, "no case `100`; did you mean `10`?");
}

const ARITHMETIC: &str = "mod sum;
fn main() {
    let n: i32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    eprintln!(\"n is {n}\");
    let unused = cfg!(ONLINE_JUDGE);
    println!(\"{}\", sum::triple(n));
}";

#[test]
fn a_failure_is_explained_at_the_users_own_line() {
    let sandbox = Sandbox::with_program("", ARITHMETIC);
    sandbox.write(
        "src/sum.rs",
        "/// Overflows inside std.\npub fn triple(n: i32) -> i32 {\n    [n; 3].iter().sum()\n}\n",
    );
    sandbox.write_case("cases/a", "1", "3");
    sandbox.write_case("cases/b", "1000000000", "3000000000");
    sandbox.write_case("cases/c", "x", "0");
    let judged = sandbox.xtask("judge");
    judged.says(&[
        "it panics: attempt to add with overflow at src/sum.rs:3",
        "input:\n        1000000000\n    answer:\n        3000000000\n    output:\n        -1294967296\n    stderr:\n        n is 1000000000\nRE",
        "InvalidDigit } at src/main.rs:3\napp: 1 of 3 AC\n",
    ]);
    assert!(!judged.stdout.contains("n is 1\n"));
    sandbox.xtask("judge --fail-fast").says(&["app: 1 of 3 AC, 1 not run"]);
    sandbox
        .xtask("judge --case a")
        .says(&["output:\n        3\n    stderr:\n        n is 1\napp: 1 of 1 AC"]);

    let debugged = sandbox.xtask("judge --debug");
    debugged
        .says(&["n is 1\n", "attempt to add with overflow at src/sum.rs:3", "stack backtrace"])
        .fails(1, "unused variable");
    assert!(!debugged.stderr.contains("unexpected `cfg`"));
    assert_eq!(debugged.verdicts(), "AC a, RE b, RE c");
}

#[test]
fn the_stack_is_as_large_as_the_memory_limit() {
    let deep = "fn depth(n: u32) -> u32 {
        let frame = std::hint::black_box([0u8; 1000]);
        if n == 0 { 0 } else { depth(n - 1) + 1 + std::hint::black_box(frame)[0] as u32 }
    }
    fn main() { println!(\"{}\", depth(20_000)) }";
    let sandbox = Sandbox::with_program("", deep);
    sandbox.write_case("cases/deep", "", "20000");
    sandbox.xtask("judge").ok();
    if cfg!(target_os = "linux") {
        let mut shell = sandbox.command("sh");
        run(
            shell.args(["-c", "ulimit -s 8192 && exec \"$0\" judge", env!("CARGO_BIN_EXE_xtask")]),
            b"",
        )
        .ok();
    }
    sandbox.set_judge("stack-limit-mb = 4");
    sandbox.xtask("judge").says(&["RE", "overflowed its stack"]);
}

#[test]
fn a_stale_program_is_never_judged() {
    let source = "mod m;\nfn main() { print!(\"{}{}{}\", m::N, include_str!(\"n.txt\"), cfg!(ONLINE_JUDGE) as u8) }";
    let sandbox = Sandbox::with_program("", source);
    sandbox.write_case("cases/a", "", "");
    let prints = |expected| {
        sandbox.xtask("judge").says(&[&format!("output:\n        {expected}\n")]);
    };
    sandbox.write("src/m.rs", "pub const N: u8 = 1;");
    sandbox.write("src/n.txt", "1");
    prints("111");
    sandbox.write("src/m.rs", "pub const N: u8 = 2;");
    prints("211");
    sandbox.write("src/n.txt", "2");
    prints("221");
    sandbox.set_judge("cfg = []");
    prints("220");
    sandbox.write("src/m/mod.rs", "");
    sandbox.xtask("judge").fails(1, "has two files");
    sandbox.set_judge("rustc = \"./no-such-rustc\"");
    sandbox.xtask("judge").fails(1, "no-such-rustc");
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupt_stops_the_solution_and_leaves_nothing() {
    use crate::sandbox::{eventually, has_ended};

    let source = "fn main() { std::fs::write(\"pid\", format!(\"{}\\n\", std::process::id())).unwrap(); loop {} }";
    let sandbox = Sandbox::with_program("[package.metadata.judge]\ntime-limit-ms = 600000", source);
    sandbox.write_case("cases/a", "", "");
    let scratches = || {
        sandbox
            .root
            .join("target/xtask")
            .read_dir()
            .unwrap()
            .filter(|entry| {
                entry.as_ref().unwrap().file_name().to_str().unwrap().starts_with(char::is_numeric)
            })
            .count()
    };
    // The second run also clears what the first had no chance to.
    for (signal, left) in [("-KILL", true), ("-INT", false)] {
        sandbox.write("pid", "");
        let mut judge = sandbox.xtask_command("judge").spawn().unwrap();
        assert!(eventually(|| sandbox.read("pid").ends_with('\n')));
        run(sandbox.command("sh").args(["-c", &format!("kill {signal} {}", judge.id())]), b"").ok();
        assert_eq!(judge.wait().unwrap().code(), None);
        assert!(eventually(|| has_ended(&sandbox.read("pid"))));
        assert_eq!(scratches() > 0, left);
    }
}

#[test]
fn a_solution_gets_its_input_decoded_and_with_its_line_ends() {
    let source =
        "fn main() { print!(\"{:?}\", std::io::read_to_string(std::io::stdin()).unwrap()) }";
    let sandbox = Sandbox::with_program("", source);
    let marked = "\u{feff}1 é\r\n";
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = r#""1 é\r\n""#;
    for (name, input) in
        [("clean", &marked.as_bytes()[3..]), ("mark", marked.as_bytes()), ("utf16", &utf16)]
    {
        sandbox.write(&format!("cases/{name}.in"), input);
        sandbox.write(&format!("cases/{name}.ans"), expected);
    }
    assert_eq!(sandbox.xtask("judge").verdicts(), "AC clean, AC mark, AC utf16");
    assert_eq!(sandbox.xtask("run app utf16 --release").ok(), expected);
}

#[test]
fn no_case_is_passed_over_in_silence() {
    let sandbox = obedient("");
    for path in [
        "1.in",
        "1.ans",
        "1.out",
        "in2.txt",
        "ans2.txt",
        "p.in.3",
        "p.out.3",
        "04/TASK.INP",
        "04/TASK.OUT",
        "5.ans",
        "A.in2",
        "A.ans2",
        "6.dat",
        ".ipynb_checkpoints/1.in",
        "README.md",
        "gen_input.py",
    ] {
        sandbox.write(&format!("cases/{path}"), "7");
    }
    let judged = sandbox.xtask("judge");
    assert_eq!(judged.verdicts(), "AC 1, AC 04/TASK, AC A.in2, AC in2, AC p.in.3");
    judged.fails(0, "1.in has two answers; 1.ans is used, and 1.out is not");
    judged.fails(0, "5.ans looks like an answer, but has no input");
    judged.fails(0, "6.dat looks like an input, but is not run");
    assert_eq!(judged.stderr.matches("warning").count(), 3);
}
