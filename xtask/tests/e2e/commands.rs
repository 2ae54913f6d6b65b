//! The command line, and what commands do to files.

use crate::sandbox::{Sandbox, manifest, program};
use std::fs::File;
use std::time::{Duration, UNIX_EPOCH};

const HELLO: &str = "fn main() {\n    println!(\"hello\");\n}\n";

#[test]
fn help_explains_and_mistakes_get_suggestions() {
    let sandbox = Sandbox::with_program("", HELLO);
    for command in ["new", "run", "judge", "stress", "bundle", "bench"] {
        assert!(sandbox.xtask("").ok().contains(&format!("\n  {command} ")));
        assert!(
            sandbox
                .xtask(&format!("{command} --help"))
                .ok()
                .contains(&format!("usage: cargo xtask {command} "))
        );
    }
    for (words, message) in [
        ("bundel app", "did you mean `bundle`?"),
        ("bundle app --minfy", "did you mean `--minify`?"),
        ("judge --casez x", "did you mean `--cases`?"),
        ("bundle zebra", "the problems are: app"),
        ("bundle app -o", "-o needs FILE"),
        ("bundle app --all", "--all takes neither"),
        ("stress", "expected a problem's name"),
        ("stress app --count=0", "--count needs a whole number from 1 up"),
    ] {
        sandbox.xtask(words).fails(2, message);
    }
    sandbox.xtask("stress app").fails(1, "expected an example `app-testkit`");
}

#[test]
fn a_bundle_goes_where_it_should_or_nowhere() {
    let sandbox = Sandbox::with_program("", HELLO);
    let first = sandbox.xtask("bundle app");
    assert!(
        first.stderr.ends_with(&format!("app.rs: {} bytes\n", first.stdout.len())),
        "{first:?}"
    );
    let bundle = first.ok();
    assert_eq!(bundle, format!("// Rust 2021. Regenerate with `cargo xtask bundle app`.\n{HELLO}"));
    assert_eq!(sandbox.xtask("bundle --all").ok(), "");
    assert_eq!(sandbox.xtask_in("src", "bundle app -o ../out/a.rs").ok(), "");
    assert_eq!(sandbox.read("out/a.rs"), bundle);
    sandbox.xtask("bundle app -o src/main.rs").fails(1, "is not a bundle, so it is left as it is");

    sandbox.write("src/main.rs", "fn main() {\n    let x: u8 = \"\";\n}\n");
    let refusal = sandbox.xtask("bundle app");
    refusal.fails(1, "main.rs:2:17: mismatched types");
    refusal.fails(1, "\n2 |     let x: u8 = \"\";\n");
    assert_eq!(sandbox.read("target/bundle/app.rs"), bundle);
    assert!(sandbox.xtask("bundle app --no-check").ok().contains("let x"));
}

#[test]
fn a_bundle_is_checked_in_a_folder_with_a_comma() {
    Sandbox::fresh("one, two").with(&program("", HELLO)).xtask("bundle app").quietly_ok();
}

#[test]
fn a_large_bundle_earns_a_warning() {
    let sandbox = Sandbox::with_program("", &format!("// {}\n{HELLO}", "x".repeat(64_000)));
    sandbox.xtask("bundle app").fails(0, "more than 64000 bytes; try --minify");
    assert!(sandbox.xtask("bundle app --minify").quietly_ok().len() < 1000);
}

#[test]
fn a_bundle_replaces_only_a_bundle_or_an_empty_file() {
    let sandbox = Sandbox::with_program(
        "[dependencies]\nkit = { path = \"kit\" }\n",
        "fn main() { print!(include_str!(\"../note.txt\")) }",
    );
    sandbox.write("kit/Cargo.toml", manifest("kit", "2021"));
    for path in
        ["note.txt", "kit/src/lib.rs", "kit/src/unused.rs", "cases/a.in", "cases/a.out", "main.rs"]
    {
        sandbox.write(path, "// mine\n");
    }
    for path in [
        "Cargo.toml",
        "kit/Cargo.toml",
        "note.txt",
        "kit/src/unused.rs",
        "cases/a.in",
        "cases/a.out",
        "main.rs",
    ] {
        let before = sandbox.read(path);
        sandbox.xtask(&format!("bundle app -o {path}")).fails(1, "is left as it is");
        assert_eq!(sandbox.read(path), before);
    }
    sandbox.write("main.rs", "");
    for path in ["main.rs", "src/submit.rs", "src/submit.rs"] {
        sandbox.xtask(&format!("bundle app -o {path}")).ok();
    }
    if cfg!(unix) {
        sandbox.write("log", "earlier\n");
        let log = std::fs::File::options().append(true).open(sandbox.root.join("log")).unwrap();
        assert!(
            sandbox
                .xtask_command("bundle app -o /dev/stdout")
                .stdout(log)
                .output()
                .unwrap()
                .status
                .success()
        );
        assert_eq!(sandbox.read("log"), format!("earlier\n{}", sandbox.read("main.rs")));
    }
}

#[test]
fn equal_names_and_examples_can_be_chosen() {
    let sandbox = Sandbox::empty();
    sandbox.write("Cargo.toml", "[workspace]\nmembers = [\"one\", \"two\"]\nresolver = \"2\"");
    for path in [
        "one/src/bin/a",
        "one/src/bin/b",
        "two/src/bin/a",
        "two/examples/c",
        "two/examples/a-testkit",
    ] {
        sandbox.write(&format!("{path}.rs"), format!("// {path}\n{HELLO}"));
        sandbox.write(&format!("{}/Cargo.toml", &path[..3]), manifest(&path[..3], "2021"));
    }
    let edit = |contest: &str, second| {
        let file =
            File::options().append(true).open(sandbox.root.join(contest).join("src/bin/a.rs"));
        file.unwrap().set_modified(UNIX_EPOCH + Duration::from_secs(second)).unwrap();
    };
    edit("one", 1);
    edit("two", 1);
    sandbox.xtask("bundle a").fails(2, "expected one of: one/a, two/a");
    for (contest, second) in [("one", 2), ("two", 3)] {
        edit(contest, second);
        let bundled = sandbox.xtask("bundle a --no-check");
        bundled.says(&[&format!("// {contest}/src/bin/a")]);
        bundled.fails(0, &format!("taking {contest}/a, the `a` that was edited last"));
    }
    sandbox.xtask("judge a --submit").fails(2, "expected one of: one/a, two/a");
    sandbox.xtask("judge A").fails(2, "no problem `A`; did you mean `a`?");
    sandbox.xtask("bundle a-testkit").fails(2, "no problem `a-testkit`");
    sandbox.xtask("bundle --all").ok();
    for (path, exists) in
        [("one/a", true), ("two/a", true), ("b", true), ("a", false), ("c", false)]
    {
        assert_eq!(sandbox.has(&format!("target/bundle/{path}.rs")), exists, "{path}");
    }
    sandbox.xtask("bundle two/a").says(&["bundle two/a`", "// two/src/bin/a"]);
    sandbox.xtask_in("one/src", "bundle a").says(&["// one/src/bin/a"]);
    sandbox.xtask("bundle c").says(&["// two/examples/c"]);
}

#[test]
fn features_are_chosen_as_in_cargo() {
    let source: String = ["a", "b", "c"]
        .iter()
        .map(|name| format!("#[cfg(feature = \"{name}\")] fn has_{name}() {{}}\n"))
        .collect();
    let sandbox = Sandbox::with_program(
        "[features]\ndefault = [\"a\"]\na = []\nb = []\nc = []\n",
        &(source + HELLO),
    );
    for (flags, expected) in [
        ("", "a"),
        ("--features b --features=c", "abc"),
        ("--no-default-features --features b,c", "bc"),
        ("--no-default-features --all-features", "abc"),
    ] {
        let bundle = sandbox.xtask(&format!("bundle app --no-check {flags}")).ok();
        assert_eq!(
            "abc"
                .chars()
                .filter(|name| bundle.contains(&format!("has_{name}")))
                .collect::<String>(),
            expected
        );
    }
    sandbox.xtask("bundle app --features d").fails(1, "feature");
}

#[test]
fn a_cfg_from_rustflags_earns_a_warning_where_it_is_tested() {
    let sandbox = Sandbox::with_program("", &format!("{HELLO}#[cfg(local)]\nfn f() {{}}\n"));
    sandbox
        .write(".cargo/config.toml", "[build]\nrustflags = [\"--cfg\", \"local\", \"--cfg=idle\"]");
    let outcome = sandbox.xtask("bundle app");
    outcome.fails(0, "main.rs:4: cargo's rustflags set `--cfg local`");
    assert!(!outcome.stderr.contains("idle"));
    sandbox.set_judge("cfg = [\"local\"]");
    assert!(sandbox.xtask("bundle app").quietly_ok().contains("fn main"));
}

#[test]
fn type_names_earn_a_warning_outside_of_error_messages() {
    let program =
        |printer| format!("fn main() {{\n{printer}!(\"{{}}\", std::any::type_name::<u8>());\n}}\n");
    let sandbox = Sandbox::with_program("", &program("println"));
    sandbox.xtask("bundle app").fails(0, "main.rs:2: `type_name` gives other text in a bundle");
    sandbox.write("src/main.rs", program("eprintln"));
    assert!(sandbox.xtask("bundle app").quietly_ok().contains("fn main"));
}
