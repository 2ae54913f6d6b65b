//! A contest's blank program, and the plain entry point that it calls.

use crate::sandbox::{Sandbox, run};
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;

const BLANK_BODY: &str = "    let n: usize = input.read()?;\n    output.println(n);\n";

/// A contest whose problem `a` is the blank program with this `body`.
fn with_body(body: &str) -> Sandbox {
    let sandbox = Sandbox::with_contest(&[]);
    let blank = sandbox.read("round/src/bin/a.rs");
    assert!(blank.contains(BLANK_BODY));
    sandbox.write("round/src/bin/a.rs", blank.replace(BLANK_BODY, body));
    sandbox
}

#[test]
fn the_blank_program_is_small_and_credits_common_io() {
    let bundle = with_body(BLANK_BODY).xtask("bundle a").quietly_ok();
    assert!(bundle.len() <= 12_000, "{} bytes", bundle.len());
    assert!(bundle.ends_with("// common-io 0.1.0, licensed under MIT\n"));
    for unused in ["Fixed", "Usize1", "fn matrix", "fn yes_no", "fn lines("] {
        assert!(!bundle.contains(unused), "{unused}");
    }
}

#[test]
fn a_usual_solution_is_small_and_reads_what_a_judge_gives() {
    let sandbox = with_body(
        "let word: String = input.read()?;
        output.yes_no(word == \"é\");
        let (n, limit): (usize, i64) = input.read()?;
        let values: Vec<i64> = input.vec(n)?;
        output.println(&values);
        if limit < 0 { output.warn(\"odd\") }
        if limit == 0 { std::process::exit(0) }
        #[allow(dead_code)] fn unused() -> Vec<u8> { Vec::new() }",
    );
    let bundle = sandbox.xtask("bundle a").quietly_ok();
    assert!(bundle.len() <= 15_000, "{} bytes", bundle.len());
    let program = sandbox.compile("main", &bundle, &["--edition=2021"]);
    let on = |input: &[u8]| run(&mut Command::new(&program), input);

    for input in ["é 2 1\n3 -4", "\u{feff}é\r\n2\t1\r\n3 -4\r\n", "\u{feff}\né\r2 0\r3 -4 leftover"]
    {
        let outcome = on(input.as_bytes());
        assert_eq!(
            (outcome.code, &*outcome.stdout, &*outcome.stderr),
            (Some(0), "YES\n3 -4\n", "")
        );
    }
    on(b"x 0 -1").fails(0, "warning: odd\n");

    let utf16: Vec<u8> = "\u{feff}é 0 1".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (input, error) in [
        (&b"x\r\n2 1\r\n3 4x"[..], "line 3: expected an integer (-9223372036854775808 to "),
        (&utf16, "line 1: expected UTF-8, found UTF-16"),
    ] {
        let outcome = on(input);
        outcome.fails(1, error);
        assert_eq!(outcome.stdout, "");
    }

    let mut command = Command::new(&program);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    for piece in [&b"\xef"[..], b"\xbb", b"\xbf\xc3\xa9 1 1 7"] {
        child.stdin.as_mut().unwrap().write_all(piece).unwrap();
        std::thread::sleep(Duration::from_millis(30));
    }
    assert_eq!(child.wait_with_output().unwrap().stdout, b"YES\n7\n");
}

#[test]
fn a_type_with_only_stds_traits_is_told_which_method_takes_it() {
    let body = "let address: std::net::Ipv4Addr = input.read()?; output.println(address);";
    let sandbox = with_body(body);
    let refused = sandbox.xtask("bundle a");
    refused.fails(1, "`Ipv4Addr` is not `Readable`; if it has `FromStr`, write `input.parsed()`");
    refused.fails(1, "`Ipv4Addr` is not `Writable`; if it has `Display`, write `output.line(x)`");

    let source = sandbox.read("round/src/bin/a.rs");
    sandbox.write(
        "round/src/bin/a.rs",
        source.replace("read()", "parsed()").replace("println", "line"),
    );
    sandbox.write_case("round/cases/a/one", "10.0.0.1", "10.0.0.1");
    sandbox.xtask("judge a").quietly_ok();
    assert!(!sandbox.read("target/bundle/a.rs").contains("diagnostic"));
}

#[test]
fn output_exit_cures_an_exit_in_a_recursive_search_on_any_thread() {
    let search = "fn search(n: u8, output: &mut Output) {
            output.println(n);
            if n == 2 { std::process::exit(0) }
            search(n + 1, output)
        }
        let n = input.read()?;
        std::thread::scope(|all| drop(all.spawn(|| search(n, output))));";
    let sandbox = with_body(search);
    sandbox.write_case("round/cases/a/one", "1", "1\n2");
    sandbox
        .append("round/Cargo.toml", "[package.metadata.judge]\nurl = \"https://codeforces.com\"");
    sandbox.xtask("bundle a").fails(1, "write `output.exit()` instead");

    let source = sandbox.read("round/src/bin/a.rs");
    sandbox.write("round/src/bin/a.rs", source.replace("std::process::exit(0)", "output.exit()"));
    sandbox.xtask("judge a").quietly_ok();
}

#[test]
fn println_after_a_write_is_refused_with_both_cures() {
    let sandbox =
        with_body("let n: u8 = input.read()?; output.println(n); if n > 5 { println!() }");
    let refused = sandbox.xtask("bundle a");
    refused.fails(1, "a.rs:10: cannot bundle: this can follow a write to `output`");
    refused.fails(1, "write `output.println(...)`");
    refused.fails(1, "or `eprintln!` for a debug print");
    assert!(!sandbox.has("target/bundle"));
}
