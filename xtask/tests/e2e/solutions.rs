//! The three solutions, as cargo builds them and as a judge builds their bundles.

use crate::sandbox::{Outcome, Sandbox, is_installed, project, run, stored};
use std::env::consts::EXE_SUFFIX;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

/// A module of tests for one problem. They share its builds.
macro_rules! problem {
    ($module:ident, $name:literal, $($more:ident),*) => {
        mod $module {
            static BUILT: super::LazyLock<super::Built> = super::LazyLock::new(|| super::Built::of($name));

            problem!(@tests
                the_bundle_is_small_ascii_and_free_of_tests,
                the_bundle_compiles_quietly_in_every_edition,
                the_whole_library_bundles_too,
                every_saved_form_of_a_case_gives_its_answer,
                bad_input_is_refused_at_its_line,
                leftover_input_earns_a_warning,
                arguments_get_help_or_usage,
                a_closed_output_is_no_error,
                it_ends_at_a_terminal,
                $($more),*
            );
        }
    };
    (@tests $($test:ident),*) => {$(
        #[test]
        fn $test() {
            super::$test(&BUILT);
        }
    )*};
}

problem!(valentine, "valentine", names_need_not_be_utf8);
problem!(boi_acronym, "boi-acronym", any_layout_of_lines_will_do);
problem!(
    chairman,
    "chairman",
    any_layout_of_lines_will_do,
    growing_the_library_leaves_the_bundle_alone
);

struct Case {
    input: String,
    answer: String,
}

impl Case {
    fn read(sandbox: &Sandbox, name: &str, stem: &str) -> Case {
        let read = |end: &str| sandbox.read(&format!("{name}/cases/{stem}.{end}"));
        Case { input: read("in"), answer: read("ans") }
    }
}

struct Built {
    name: &'static str,
    sandbox: Sandbox,
    bundle: String,
    /// Cargo's build, the bundle's, and the bundle's without vector instructions.
    programs: [PathBuf; 3],
    sample: Case,
}

impl Built {
    fn of(name: &'static str) -> Built {
        let builder = Sandbox::with_members(&["common-io", name]);
        run(builder.command(env!("CARGO")).args(["build", "--bins"]), b"").ok();
        let bundle = builder.xtask(&format!("bundle {name}")).quietly_ok();

        // The builder goes back to its pool, so the programs need a folder of their own.
        let sandbox = Sandbox::fresh(name).with(&stored(name, name));
        let by_cargo = sandbox.root.join(format!("by-cargo{EXE_SUFFIX}"));
        let built = builder.root.join(format!("target/debug/{name}{EXE_SUFFIX}"));
        std::fs::hard_link(built, &by_cargo).unwrap();
        let elsewhere = bundle.replace("\"x86_64\"", "\"msp430\"");
        assert_ne!(elsewhere, bundle);
        let programs = [
            by_cargo,
            sandbox.compile("main", &bundle, &["--edition=2015", "-Dwarnings"]),
            sandbox.compile("portable", &elsewhere, &[]),
        ];
        let sample = Case::read(&sandbox, name, "sample");
        Built { name, sandbox, bundle, programs, sample }
    }
}

fn the_bundle_is_small_ascii_and_free_of_tests(Built { bundle, .. }: &Built) {
    assert!(bundle.len() < 32_000, "{} bytes", bundle.len());
    assert!(bundle.is_ascii());
    for unwanted in ["(test", "[test", "testkit"] {
        assert!(!bundle.contains(unwanted), "{unwanted}");
    }
    assert!(bundle.lines().take(20).any(|line| line.starts_with("fn main")));
}

fn the_bundle_compiles_quietly_in_every_edition(Built { sandbox, bundle, .. }: &Built) {
    // The shared build is in edition 2015, and allows no warning either.
    for edition in ["2018", "2021", "2024"] {
        sandbox.compile("lint", bundle, &["--edition", edition, "-Dwarnings", "--emit=metadata"]);
    }
}

fn the_whole_library_bundles_too(Built { name, sandbox, bundle, .. }: &Built) {
    let builder = Sandbox::with_members(&["common-io", name]);
    let whole = builder.xtask(&format!("bundle {name} --keep-unused")).ok();
    assert!(bundle.len() < whole.len());
    sandbox.compile("whole", &whole, &["--edition=2024", "-Dwarnings", "--emit=metadata"]);
}

fn growing_the_library_leaves_the_bundle_alone(Built { name, bundle, .. }: &Built) {
    // In the usual pool, the next test would have to build common-io again.
    let sandbox = Sandbox::empty().with(&project(&["common-io", name]));
    let more = "\npub mod more {\n#[macro_export]\nmacro_rules! read { () => { $crate::more::one() }; }\n\
        pub fn one() -> u8 { 1 }\n}\n";
    sandbox.append("common-io/src/lib.rs", more);
    assert_eq!(sandbox.xtask(&format!("bundle {name}")).ok(), *bundle);
}

fn every_saved_form_of_a_case_gives_its_answer(Built { name, sandbox, programs, .. }: &Built) {
    for file in sandbox.root.join(name).join("cases").read_dir().unwrap() {
        if let Some(stem) = file.unwrap().file_name().to_str().unwrap().strip_suffix(".in") {
            let case = Case::read(sandbox, name, stem);
            for program in programs {
                saved_forms(program, &case);
            }
        }
    }
}

fn names_need_not_be_utf8(built: &Built) {
    for program in &built.programs {
        let input = b"3\nPrincess G\xfcnter\n\xff\xfe\nA Princess B\n1\n";
        let strict = run(&mut Command::new(program), input);
        assert!(strict.stderr.contains("strict reading"), "{strict:?}");
        assert_eq!(strict.ok(), "1\n");
    }
}

fn bad_input_is_refused_at_its_line(built: &Built) {
    for program in &built.programs {
        bad_input(program, built.name, &built.sample);
    }
}

fn it_ends_at_a_terminal(built: &Built) {
    for program in &built.programs {
        ends_at_a_terminal(program, &built.sample);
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

fn any_layout_of_lines_will_do(Built { programs, sample: Case { input, answer }, .. }: &Built) {
    for program in programs {
        assert_answers(program, input.replace('\n', " ").as_bytes(), answer);
        assert_answers(program, input.replace(' ', "\n").as_bytes(), answer);
    }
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

fn leftover_input_earns_a_warning(Built { name, programs, sample, .. }: &Built) {
    let line = sample.input.lines().count() + 1;
    let stderr =
        format!("{name}: warning: line {line}: expected the end of the input, found \"7\"\n");
    let expected = Outcome { code: Some(0), stdout: sample.answer.clone(), stderr };
    let input = format!("{}7\n", sample.input);
    for program in programs {
        assert_eq!(run(&mut Command::new(program), input.as_bytes()), expected);
    }
}

fn arguments_get_help_or_usage(built: &Built) {
    for program in &built.programs {
        assert!(run(Command::new(program).arg("--help"), b"").ok().contains("(1 to "));
        run(Command::new(program).arg("input.txt"), b"").fails(2, "usage: ");
    }
}

fn a_closed_output_is_no_error(built: &Built) {
    for program in &built.programs {
        let mut command = Command::new(program);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut unheard = command.spawn().unwrap();
        drop(unheard.stdout.take());
        unheard.stdin.take().unwrap().write_all(built.sample.input.as_bytes()).unwrap();
        let output = unheard.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}

/// Linux's `script` gives the program a terminal, at which nobody presses Ctrl-D.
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
