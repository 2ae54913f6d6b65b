//! The three solutions, as cargo builds them and as a judge builds their bundles.

use crate::sandbox::{Outcome, Sandbox, is_installed, run};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

#[test]
fn valentine() {
    check("valentine", |program, _| {
        let strict =
            run(&mut Command::new(program), b"3\nPrincess G\xfcnter\n\xff\xfe\nA Princess B\n1\n");
        assert!(strict.stderr.contains("strict reading"), "{strict:?}");
        assert_eq!(strict.ok(), "1\n");
    });
}

#[test]
fn boi_acronym() {
    check("boi-acronym", any_layout);
}

#[test]
fn chairman() {
    check("chairman", any_layout);
}

#[test]
fn a_new_program_bundles_small() {
    let sandbox = Sandbox::with_members("small", &["common-io"]);
    sandbox.xtask("new fresh").ok();
    let bundle = sandbox.xtask("bundle fresh").quietly_ok();
    assert!(bundle.len() < 28_000 && !bundle.contains("testkit"), "{} bytes", bundle.len());
}

struct Case {
    input: String,
    answer: String,
}

fn check(name: &str, also: fn(&Path, &Case)) {
    let sandbox = Sandbox::with_members(name, &["common-io", name]);
    run(sandbox.command(env!("CARGO")).args(["build", "--bins"]), b"").ok();
    let bundle = sandbox.xtask(&format!("bundle {name}")).quietly_ok();
    let whole = sandbox.xtask(&format!("bundle {name} --keep-unused")).ok();
    assert!(bundle.len() < 48_000 && bundle.len() < whole.len(), "{} bytes", bundle.len());
    assert!(
        bundle.is_ascii()
            && !["(test", "[test", "testkit", "sand 箱"].iter().any(|s| bundle.contains(s))
    );
    assert!(bundle.lines().take(20).any(|line| line.starts_with("fn main")));
    for edition in ["2015", "2018", "2021", "2024"] {
        sandbox.compile("lint", &bundle, &["--edition", edition, "-Dwarnings", "--emit=metadata"]);
    }

    sandbox.compile("whole", &whole, &["--edition=2024", "-Dwarnings", "--emit=metadata"]);

    let read_case = |stem: &str| {
        let [input, answer] =
            ["in", "ans"].map(|end| sandbox.read(&format!("{name}/cases/{stem}.{end}")));
        Case { input, answer }
    };
    let sample = read_case("sample");
    let elsewhere = bundle.replace("\"x86_64\"", "\"msp430\"");
    assert_ne!(elsewhere, bundle);
    for program in [
        sandbox.root.join("target/debug").join(name),
        sandbox.compile("main", &bundle, &[]),
        sandbox.compile("portable", &elsewhere, &[]),
    ] {
        for file in sandbox.root.join(name).join("cases").read_dir().unwrap() {
            if let Some(stem) = file.unwrap().file_name().to_str().unwrap().strip_suffix(".in") {
                saved_forms(&program, &read_case(stem));
            }
        }
        bad_input(&program, name, &sample);
        manners(&program, name, &sample);
        ends_at_a_terminal(&program, &sample);
        also(&program, &sample);
    }
}

#[track_caller]
fn assert_answers(program: &Path, input: &[u8], answer: &str) {
    let quiet_success = Outcome { code: Some(0), stdout: answer.into(), stderr: String::new() };
    assert_eq!(run(&mut Command::new(program), input), quiet_success, "{}", input.escape_ascii());
}

fn saved_forms(program: &Path, Case { input, answer }: &Case) {
    let windows = format!("\u{feff}{}", input.replace('\n', "\r\n"));
    for form in [
        input.clone().into_bytes(),
        input.replace('\n', "\r").into(),
        input.replace(' ', "\t").into(),
        input.replace(' ', "\u{a0}").into(),
        format!("\n  {}", input.replace(' ', "  ").replace('\n', " \t\n\n ")).into(),
        input.trim_end().into(),
        format!("{input}\x1a").into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
    ] {
        assert_answers(program, &form, answer);
    }
}

fn any_layout(program: &Path, Case { input, answer }: &Case) {
    assert_answers(program, input.replace('\n', " ").as_bytes(), answer);
    assert_answers(program, input.replace(' ', "\n").as_bytes(), answer);
}

fn bad_input(program: &Path, name: &str, Case { input, .. }: &Case) {
    let (all_but_last, _) = input.trim_end().rsplit_once('\n').unwrap();
    let last_line = input.lines().count();
    let endless = "9".repeat(1 << 20);
    for (token, found) in [
        ("", "the end of the input"),
        ("x", r#""x""#),
        ("-1", r#""-1""#),
        ("1.0", r#""1.0""#),
        ("\x1b[2J\0", r#""\x1b[2J\x00""#),
        ("18446744073709551617", r#""18446744073709551617""#),
        (&endless, r#""999999999999999999999999...""#),
    ] {
        for (input, line) in
            [(token.to_string(), 1), (format!("{all_but_last}\n{token}"), last_line)]
        {
            let outcome = run(&mut Command::new(program), input.as_bytes());
            outcome.fails(1, &format!("{name}: line {line}: expected "));
            outcome.fails(1, &format!(", found {found}\n"));
            assert!(
                outcome.stdout.is_empty() && outcome.stderr.lines().count() == 1,
                "{outcome:?}"
            );
        }
    }
}

fn manners(program: &Path, name: &str, Case { input, answer }: &Case) {
    let leftover = run(&mut Command::new(program), format!("{input}7\n").as_bytes());
    let line = input.lines().count() + 1;
    let warning =
        format!("{name}: warning: line {line}: expected the end of the input, found \"7\"\n");
    assert_eq!(leftover, Outcome { code: Some(0), stdout: answer.clone(), stderr: warning });

    assert!(run(Command::new(program).arg("--help"), b"").ok().contains("(1 to "));
    run(Command::new(program).arg("input.txt"), b"").fails(2, "usage: ");

    let mut command = Command::new(program);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut unheard = command.spawn().unwrap();
    drop(unheard.stdout.take());
    unheard.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = unheard.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

/// Linux's `script` lends the program a terminal, at which nobody presses Ctrl-D.
fn ends_at_a_terminal(program: &Path, Case { input, answer }: &Case) {
    if cfg!(target_os = "linux") && is_installed("script") {
        let mut script = Command::new("timeout");
        script
            .args(["20", "script", "-qec", "\"$PROGRAM\"", "/dev/null"])
            .env("PROGRAM", program)
            .env("SHELL", "sh");
        let mut child = script.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut keyboard = child.stdin.take().unwrap();
        keyboard.write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let shown = String::from_utf8_lossy(&output.stdout).replace('\r', "");
        assert!(output.status.success() && shown.ends_with(answer), "{output:?}");
    }
}
