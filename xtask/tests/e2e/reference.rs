//! Cargo's build, which a bundle is compared with, is of today's sources wherever they are.

use crate::sandbox::{Sandbox, manifest, program, run};
use std::fs;

/// Its library is older, and prints what `data.txt` holds after a number of its own.
fn with_library(name: &str) -> Sandbox {
    let source = "fn main() { kit::show() }";
    let sandbox =
        Sandbox::fresh(name).with(&program("[dependencies]\nkit = { path = \"kit\" }\n", source));
    sandbox.write("kit/Cargo.toml", manifest("kit", "2018"));
    sandbox.write("kit/src/lib.rs", library(1));
    sandbox.write("kit/src/data.txt", "a");
    sandbox
}

fn library(number: u8) -> String {
    format!(
        "pub fn show() {{ print!(\"{{}}{{}}\", [{number}].into_iter().sum::<u8>(), include_str!(\"data.txt\")) }}"
    )
}

#[test]
fn an_older_copy_of_a_file_is_noticed_and_no_source_changes() {
    let sandbox = with_library("older-copy");
    sandbox.write("lib.old", library(2));
    sandbox.write("data.old", "b");
    sandbox.xtask("bundle app").quietly_ok();
    let lock = sandbox.read("Cargo.lock");
    for (old, path, text) in
        [("lib.old", "lib.rs", "[2].iter()"), ("data.old", "data.txt", "\"b\"")]
    {
        fs::rename(sandbox.root.join(old), sandbox.root.join("kit/src").join(path)).unwrap();
        assert!(sandbox.xtask("bundle app").quietly_ok().contains(text));
    }
    assert_eq!((sandbox.read("kit/src/lib.rs"), sandbox.read("Cargo.lock")), (library(2), lock));
}

#[cfg(unix)]
#[test]
fn an_edit_during_the_run_starts_it_again() {
    let sandbox = with_library("edited");
    sandbox.write("lib.new", library(3));
    let edit = "case \"$*\" in *lib.rs*) [ ! -e lib.new ] || mv lib.new kit/src/lib.rs;; esac";
    sandbox.write_script("editor", &format!("{edit}\nexec rustc \"$@\""));
    let bundle =
        run(sandbox.xtask_command("bundle app").env("RUSTC", sandbox.root.join("editor")), b"");
    assert!(bundle.quietly_ok().contains("[3].iter()"));
}

#[cfg(unix)]
#[test]
fn a_failed_build_is_tried_again() {
    let sandbox = Sandbox::fresh("failed-build").with(&program("", "fn main() {}"));
    sandbox.write_case("cases/a", "", "");
    sandbox.write("broken", "");
    let fail = "case \"$*\" in *main.rs*) [ ! -e broken ] || exit 1;; esac";
    sandbox.write_script("flaky", &format!("{fail}\nexec rustc \"$@\""));
    let judge =
        || run(sandbox.xtask_command("judge").env("RUSTC", sandbox.root.join("flaky")), b"");
    judge().fails(1, "cargo cannot build app");
    fs::remove_file(sandbox.root.join("broken")).unwrap();
    judge().quietly_ok();
}

#[test]
fn braces_in_the_path_and_files_of_arguments_skip_no_check() {
    let sandbox = with_library("a {brace}");
    let mut xtask = sandbox.xtask_command("bundle app");
    // With this, cargo passes the arguments as it does those of a very long command.
    xtask.current_dir(sandbox.root.join("src")).env("__CARGO_TEST_FORCE_ARGFILE", "1");
    assert!(run(&mut xtask, b"").quietly_ok().contains("[1].iter()"));
}
