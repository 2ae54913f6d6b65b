//! What earlier releases made keeps working. The folders that these tests copy never change.

use crate::sandbox::{Sandbox, stored};

/// Copies a stored folder, and makes its manifest one that cargo sees.
fn restore(sandbox: &Sandbox, name: &str, folder: &str) {
    for (path, contents) in stored(&format!("xtask/tests/e2e/{name}"), folder) {
        let text = String::from_utf8(contents).unwrap().replace("{{name}}", folder);
        sandbox.write(path.trim_end_matches(".txt"), text);
    }
}

fn add_members(sandbox: &Sandbox, members: &str) {
    let manifest = sandbox.read("Cargo.toml");
    sandbox
        .write("Cargo.toml", manifest.replace("members = [", &format!("members = [{members}, ")));
}

#[track_caller]
fn assert_bundles_judges_and_stresses(sandbox: &Sandbox, name: &str) {
    assert!(sandbox.xtask(&format!("judge {name}")).quietly_ok().contains("1 of 1 AC"));
    // `judge` has saved the very file that `bundle` writes.
    let short_name = name.rsplit('/').next().unwrap();
    assert!(sandbox.read(&format!("target/bundle/{short_name}.rs")).contains("fn main"));
    let stressed = sandbox.xtask(&format!("stress {name} --count 20"));
    assert!(stressed.quietly_ok().contains("on 20 inputs"));
}

#[test]
fn what_new_made_in_format_1_still_works() {
    let sandbox = Sandbox::with_common_io();
    restore(&sandbox, "format-1", "old");
    add_members(&sandbox, "\"old\"");
    assert_bundles_judges_and_stresses(&sandbox, "old");
}

#[test]
fn what_new_made_in_format_2_still_works() {
    let sandbox = Sandbox::with_common_io();
    restore(&sandbox, "format-2/round", "round");
    restore(&sandbox, "format-2/kept", "kept");
    sandbox.write("blank.rs", include_str!("format-2/blank.rs"));
    add_members(&sandbox, "\"*/src/..\"");
    assert_bundles_judges_and_stresses(&sandbox, "round/a");
    assert_bundles_judges_and_stresses(&sandbox, "kept");

    sandbox.xtask("new round/b").ok();
    sandbox.write_case("round/cases/b/one", "5", "5");
    sandbox.xtask("judge b").quietly_ok();
}

/// `new` made the same crate as in format 2, so only the contest is stored.
#[test]
fn what_new_made_in_format_3_still_works() {
    let sandbox = Sandbox::with_common_io();
    restore(&sandbox, "format-3/round", "round");
    add_members(&sandbox, "\"round\"");
    // The table of the interactive problem is the last.
    sandbox.append("round/Cargo.toml", "interactor = \"talk.rs\"\n");
    sandbox.write("round/talk.rs", "fn main() { println!(\"4\"); assert_eq!(std::io::stdin().lines().next().unwrap().unwrap(), \"4\") }");
    for name in ["a", "b", "c"] {
        assert_bundles_judges_and_stresses(&sandbox, name);
    }
    sandbox
        .append("Cargo.toml", "[workspace.metadata.judge]\nsubmit = [\"rustc\", \"--version\"]\n");
    assert!(sandbox.xtask("judge a --submit").quietly_ok().contains("rustc 1."));
}

#[test]
fn what_new_and_stress_made_in_format_4_still_works() {
    let sandbox = Sandbox::with_common_io();
    restore(&sandbox, "format-4/1950", "1950");
    add_members(&sandbox, "\"1950\"");
    assert_bundles_judges_and_stresses(&sandbox, "1950/b");
    let judged = sandbox.xtask("judge 1950/a");
    judged.says(&["no answer was compared", "a: 2 of 2 AC"]);

    sandbox.write_case("1950/tests/a/own", "6", "6");
    let keys = "cases = \"tests\"\nedition = [2018, 2021]\nsource-limit-bytes = 70000";
    sandbox.append("1950/Cargo.toml", &format!("[package.metadata.judge]\n{keys}"));
    let judged = sandbox.xtask("judge 1950/a");
    judged.says(&["  own\n", "a: 2 of 2 AC"]).fails(0, "up to 70000 bytes");
    judged.quietly_ok();
    assert!(sandbox.read("target/bundle/a.rs").starts_with("// Rust 2021."));
    assert!(sandbox.xtask("stress 1950/a --count 20").quietly_ok().contains("on 20 inputs"));
}

/// `new` made the crate of format 2 with two lines reworded, so only the contest is stored.
#[test]
fn what_new_made_in_format_5_still_works() {
    let sandbox = Sandbox::with_common_io();
    restore(&sandbox, "format-5/round", "round");
    add_members(&sandbox, "\"round\"");
    let keys = "rust-version = \"1.70\"\nstack-limit-mb = 8\n\
                checker = \"check.rs\"\nconvention = \"cms\"";
    sandbox.append("round/Cargo.toml", &format!("[package.metadata.judge.a]\n{keys}"));
    // Only the checker can pass this case.
    sandbox.write("round/check.rs", "fn main() { println!(\"1.0\") }");
    sandbox.write_case("round/cases/a/one", "5", "five");
    assert_bundles_judges_and_stresses(&sandbox, "round/a");
}
