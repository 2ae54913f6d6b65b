//! Crates from a registry and from git. The tests write both themselves.

use crate::sandbox::{Sandbox, manifest, program, run};
use std::process::Command;

const TERMS: &str = "You may do as you please with this code, provided that you keep these words.";

/// Adds a crate to the folder that stands in for the registry.
fn publish(sandbox: &Sandbox, name: &str, more_manifest: &str, source: &str) {
    let write = |path: &str, text: &str| sandbox.write(&format!("registry/{name}/{path}"), text);
    write("Cargo.toml", &format!("{}license = \"MIT\"\n{more_manifest}", manifest(name, "2021")));
    write(".cargo-checksum.json", r#"{"files": {}, "package": "0"}"#);
    write("LICENSE", &format!("Copyright 2020 the makers of {name}\n\n{TERMS}\n"));
    write("src/lib.rs", source);
}

fn with_registry(name: &str, dependencies: &str, source: &str) -> Sandbox {
    let sandbox = Sandbox::fresh(name).with(&program(
        &format!("exclude = [\"registry\", \"forks\"]\n[dependencies]\n{dependencies}\n"),
        source,
    ));
    sandbox.write(
        ".cargo/config.toml",
        "[source.crates-io]\nreplace-with = \"own\"\n[source.own]\ndirectory = \"registry\"",
    );
    publish(&sandbox, "base", "", "pub fn one() -> u8 { 1 }");
    publish(
        &sandbox,
        "shout-macro",
        "[lib]\nproc-macro = true",
        "#[proc_macro] pub fn shout(_: proc_macro::TokenStream) -> proc_macro::TokenStream { \"9\".parse().unwrap() }",
    );
    publish(
        &sandbox,
        "reader-rs",
        "[lib]\nname = \"reader\"\n[features]\nshout = [\"dep:shout-macro\"]\n[dependencies]\nbase = \"0.1\"\nshout-macro = { version = \"0.1\", optional = true }",
        "#[cfg(feature = \"shout\")] pub use shout_macro::shout;\n#[macro_export] macro_rules! two { () => { $crate::two() } }\npub fn two() -> u8 { 2 * base::one() }",
    );
    publish(&sandbox, "hopeless", "", "compile_error!(\"never built\"); (");
    sandbox
}

#[track_caller]
fn assert_prints(sandbox: &Sandbox, bundle: &str, expected: &str) {
    let program = sandbox.compile("main", bundle, &["--edition=2021"]);
    assert_eq!(run(&mut Command::new(program), b"").ok(), expected);
}

#[test]
fn used_crates_are_inlined_with_their_licences_and_the_rest_cost_nothing() {
    let sandbox = with_registry(
        "inlined",
        "reader-rs = { version = \"0.1\", features = [\"shout\"] }\nhopeless = \"0.1\"",
        "use reader::{shout, two};\nfn main() { let hopeless = two!(); print!(\"{hopeless}\") }",
    );
    for flags in ["", "--minify", "--keep-unused"] {
        let bundle = sandbox.xtask(&format!("bundle app {flags}"));
        bundle.says(&[
            "// reader-rs 0.1.0, licensed under MIT\n//   Copyright 2020 the makers of reader-rs",
            "the makers of base",
        ]);
        assert_eq!(bundle.stdout.matches(TERMS).count(), 1);
        assert_prints(&sandbox, &bundle.stdout, "2");
    }

    sandbox.write("forks/base/Cargo.toml", manifest("base", "2021"));
    sandbox.write("forks/base/src/lib.rs", "pub fn one() -> u8 { 4 }");
    sandbox.append("Cargo.toml", "[patch.crates-io]\nbase = { path = \"forks/base\" }\n");
    assert_prints(&sandbox, &sandbox.xtask("bundle app").ok(), "8");
}

#[test]
fn provided_crates_are_left_to_the_judge() {
    let sandbox = with_registry(
        "provided",
        "reader-rs = { version = \"0.1\", features = [\"shout\"] }\nhopeless = \"0.1\"\nfirst = { package = \"base\", version = \"0.1\" }\nkit = { path = \"kit\" }",
        "fn main() {\n    print!(\"{}{}{}\", reader::shout!(), first::one(), kit::four())\n}",
    );
    sandbox
        .write("kit/Cargo.toml", manifest("kit", "2021") + "[dependencies]\nreader-rs = \"0.1\"");
    sandbox.write(
        "kit/src/lib.rs",
        "#[macro_use] extern crate reader;\npub fn four() -> u8 { 2 * two!() }",
    );
    sandbox.write_case("cases/a", "", "914");
    assert_prints(&sandbox, &sandbox.xtask("bundle app").quietly_ok(), "914");

    let bundle = sandbox.xtask("bundle app --provided reader-rs").ok();
    assert!(
        bundle.contains("fn one") && bundle.contains("fn four") && !bundle.contains("fn two"),
        "{bundle}"
    );
    sandbox.xtask("judge --provided reader").ok();
    sandbox.set_judge("provided = \"all\"");
    sandbox.xtask("judge").ok();
    assert!(!sandbox.read("target/bundle/app.rs").contains("fn one"));

    // This judge is known to have no crates, but a name is the user's own word.
    sandbox.set_judge("provided = \"all\"\nurl = \"https://codeforces.com\"");
    assert_prints(&sandbox, &sandbox.xtask("bundle app").quietly_ok(), "914");
    assert!(!sandbox.xtask("bundle app --provided reader").ok().contains("fn two"));
}

#[test]
fn a_hint_names_the_published_crate_and_only_where_the_judge_may_have_it() {
    let sandbox = with_registry("hint", "kit = { path = \"kit\" }", "fn main() { kit::f() }");
    publish(
        &sandbox,
        "loader",
        "",
        "macro_rules! load { () => { mod a; } } load!(); pub fn f() { a::f() }",
    );
    sandbox.write("registry/loader/src/a.rs", "pub fn f() {}");
    sandbox.write("kit/Cargo.toml", manifest("kit", "2021") + "[dependencies]\nloader = \"0.1\"");
    sandbox.write("kit/src/lib.rs", "pub fn f() { loader::f() }");
    sandbox.xtask("bundle app").fails(1, "leave it out with --provided loader\n");
    sandbox.xtask("bundle app --provided loader").quietly_ok();
    sandbox.set_judge("url = \"https://codeforces.com\"");
    sandbox.xtask("bundle app").fails(1, "`loader`; Codeforces cannot provide the crate");
}

#[test]
fn a_crate_from_git_takes_its_repositorys_licence() {
    let sandbox = Sandbox::fresh("git").with(&program(
        "exclude = [\"upstream\", \"home\"]\n",
        "fn main() { print!(\"{}\", outer::N) }",
    ));
    sandbox.write("upstream/LICENSE.md", format!("Copyright 2021 upstream\n\n{TERMS}"));
    sandbox.write("upstream/Cargo.toml", "[workspace]\nmembers = [\"outer\", \"inner\"]");
    sandbox.write(
        "upstream/outer/Cargo.toml",
        manifest("outer", "2021") + "[dependencies]\ninner = { path = \"../inner\" }",
    );
    sandbox.write("upstream/outer/src/lib.rs", "pub use inner::N;");
    sandbox.write("upstream/inner/Cargo.toml", manifest("inner", "2021"));
    sandbox.write("upstream/inner/src/lib.rs", "pub const N: u8 = 6;");
    let upstream = sandbox.root.join("upstream");
    for words in [
        "init -q",
        "add .",
        "-c user.name=test -c user.email=test -c commit.gpgsign=false commit -qm Start",
    ] {
        run(Command::new("git").current_dir(&upstream).args(words.split(' ')), b"").ok();
    }
    let address = format!("file://{}", upstream.display()).replace(' ', "%20");
    sandbox.append("Cargo.toml", &format!("[dependencies]\nouter = {{ git = {address:?} }}\n"));

    // Cargo counts even a local repository as the network.
    let mut xtask = sandbox.xtask_command("bundle app");
    let bundle = run(
        xtask.env("CARGO_HOME", sandbox.root.join("home")).env_remove("CARGO_NET_OFFLINE"),
        b"",
    );
    bundle.says(&["// outer 0.1.0", "// inner 0.1.0", "Copyright 2021 upstream", TERMS]);
    assert_prints(&sandbox, &bundle.stdout, "6");
}

#[test]
fn provided_crates_are_found_wherever_cargo_builds() {
    let source = "fn main() { print!(\"{}\", reader::two()) }";
    let sandbox = with_registry("configured", "reader-rs = \"0.1\"", source);
    let host = run(Command::new("rustc").arg("--print=host-tuple"), b"").ok();
    sandbox.append(
        ".cargo/config.toml",
        &format!("\n[build]\nbuild-dir = \"elsewhere\"\ntarget = {:?}", host.trim()),
    );
    assert!(!sandbox.xtask("bundle app --provided all").quietly_ok().contains("fn two"));
}

#[cfg(unix)]
#[test]
fn cargos_linker_links_the_bundle() {
    let sandbox = Sandbox::with_program("", "fn main() {}");
    sandbox.write(".cargo/config.toml", "[target.'cfg(unix)']\nlinker = \"no-such-linker\"");
    sandbox.xtask("bundle app").fails(1, "linker `no-such-linker` not found");
}

#[cfg(unix)]
#[test]
fn the_compiler_in_cargos_configuration_builds_the_bundle() {
    let source = "fn main() { #[cfg(not(chosen))] compile_error!(\"another rustc\"); }";
    let sandbox = Sandbox::fresh("configured-rustc").with(&program("", source));
    sandbox.write_script("chosen", "exec rustc --cfg chosen \"$@\"");
    for configuration in ["[build]\nrustc = './chosen' # ours", "build = { rustc = './chosen' }"] {
        sandbox.write(".cargo/config.toml", configuration);
        run(sandbox.xtask_command("bundle app").env_remove("RUSTC"), b"").quietly_ok();
    }
}

#[test]
fn a_changed_proc_macro_is_noticed_and_a_panic_keeps_its_line() {
    let source = "#[same::same]\nfn main() {\n    panic!(\"{}\", same::n!());\n}";
    let sandbox = Sandbox::with_program("[dependencies]\nsame = { path = \"same\" }", source);
    sandbox.write("same/Cargo.toml", manifest("same", "2021") + "[lib]\nproc-macro = true");
    sandbox.write("same/src/lib.rs", "mod n; use proc_macro::TokenStream;
        #[proc_macro_attribute] pub fn same(_: TokenStream, item: TokenStream) -> TokenStream { item }
        #[proc_macro] pub fn n(_: TokenStream) -> TokenStream { n::N.parse().unwrap() }");
    sandbox.write_case("cases/a", "", "");
    for number in [1, 2] {
        sandbox.write("same/src/n.rs", format!("pub const N: &str = \"{number}\";"));
        sandbox.xtask("judge").says(&[&format!("it panics: {number} at src/main.rs:3")]);
    }
}
