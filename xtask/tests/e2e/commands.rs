//! The command line, and what commands do to files.

use crate::sandbox::Sandbox;

const HELLO: &str = "fn main() {\n    println!(\"hello\");\n}\n";

#[test]
fn help_explains_and_mistakes_get_suggestions() {
    let sandbox = Sandbox::with_program("manners", "", HELLO);
    for command in ["new", "judge", "stress", "bundle", "bench"] {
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
        ("judge --case x", "did you mean `--cases`?"),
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
    let sandbox = Sandbox::with_program("outputs", "", HELLO);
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
    sandbox.xtask("bundle app -o src/main.rs").fails(1, "one of the bundle's own sources");

    sandbox.write("src/main.rs", "fn main() {\n    let x: u8 = \"\";\n}\n");
    sandbox.xtask("bundle app").fails(1, "main.rs:2:17: mismatched types");
    assert_eq!(sandbox.read("target/bundle/app.rs"), bundle);
    assert!(sandbox.xtask("bundle app --no-check").ok().contains("let x"));
}

#[test]
fn a_large_bundle_earns_a_warning() {
    let sandbox =
        Sandbox::with_program("large", "", &format!("// {}\n{HELLO}", "x".repeat(64_000)));
    sandbox.xtask("bundle app").fails(0, "more than 64000 bytes; try --minify");
    assert!(!sandbox.xtask("bundle app --minify").stderr.contains("warning"));
}

#[test]
fn new_changes_nothing_when_it_refuses() {
    let sandbox = Sandbox::with_members("refusals", &["common-io"]);
    sandbox.write("notes/todo.txt", "");
    let state = || (sandbox.read("Cargo.toml"), sandbox.root.read_dir().unwrap().count());
    let before = state();
    for name in ["9lives", "Upper", "a/b", "../up", "fn", "std", "com1", "задача"] {
        sandbox.xtask(&format!("new {name}")).fails(2, "cannot name a problem");
    }
    for name in ["common-io", "common_io", "notes"] {
        sandbox.xtask(&format!("new {name}")).fails(1, "already exists");
    }
    assert_eq!(state(), before);

    // The template inherits `categories`, so this fails only after the files are written.
    sandbox.write("Cargo.toml", before.0.replace("\ncategories", "\n# categories"));
    let before = state();
    sandbox.xtask("new late").fails(1, "categories");
    assert_eq!(state(), before);
}

#[test]
fn growing_the_library_leaves_other_bundles_alone() {
    let sandbox = Sandbox::with_members("growth", &["common-io", "chairman"]);
    let before = sandbox.xtask("bundle chairman").ok();
    let more = "\npub mod more {\n#[macro_export]\nmacro_rules! read { () => { $crate::more::one() }; }\n\
        pub fn one() -> u8 { 1 }\n}\n";
    sandbox.write("common-io/src/lib.rs", sandbox.read("common-io/src/lib.rs") + more);
    assert_eq!(sandbox.xtask("bundle chairman").ok(), before);
}

#[test]
fn type_names_earn_a_warning_outside_of_error_messages() {
    let program =
        |printer| format!("fn main() {{\n{printer}!(\"{{}}\", std::any::type_name::<u8>());\n}}\n");
    let sandbox = Sandbox::with_program("reflection", "", &program("println"));
    sandbox.xtask("bundle app").fails(0, "main.rs:2: `type_name` gives other text in a bundle");
    sandbox.write("src/main.rs", program("eprintln"));
    assert!(!sandbox.xtask("bundle app").stderr.contains("warning"));
}
