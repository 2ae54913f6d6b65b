//! A problem is built as the judge at its address would build it.

use crate::sandbox::{Sandbox, is_installed, manifest};

const ATCODER: &str = "url = \"https://atcoder.jp/contests/abc1/tasks/abc1_a\"";
const CODEFORCES: &str = "url = \"https://codeforces.com/contest/1/problem/A/?locale=en\"";

/// Its one case has the answer 1.
fn with_program(judge: &str, source: &str) -> Sandbox {
    let sandbox = Sandbox::with_program("", source);
    sandbox.set_judge(judge);
    sandbox.write_case("cases/a", "", "1");
    sandbox
}

fn edition_of(sandbox: &Sandbox, name: &str) -> String {
    sandbox.xtask(&format!("bundle {name}")).quietly_ok()["// Rust ".len()..][..4].into()
}

#[test]
fn the_address_chooses_the_cfgs_unless_a_key_does() {
    let source = "fn main() { #[cfg(not(ONLINE_JUDGE))] println!(\"debug\"); println!(\"1\") }";
    let sandbox = with_program(ATCODER, source);
    let judged = sandbox.xtask("judge");
    judged
        .fails(1, "app: building as for AtCoder: edition 2024, --cfg=atcoder, up to 524288 bytes");
    assert_eq!(judged.verdicts(), "WA a");
    for settings in [&format!("{ATCODER}\ncfg = [\"ONLINE_JUDGE\"]"), "url = \"https://a.example\""]
    {
        sandbox.set_judge(settings);
        sandbox.xtask("judge").quietly_ok();
    }
}

#[test]
fn the_program_is_lifted_to_a_newer_judge_and_keeps_its_lines() {
    let source = "fn main() {
        let gen = [1, 7].iter().enumerate().max_by_key(|(_, &x)| x).unwrap().0;
        assert!(std::io::stdin().lines().count() == 0);
        println!(\"{gen}\");\n}";
    let sandbox = with_program(ATCODER, source);
    sandbox.write_case("cases/b", "x", "1");
    let judged = sandbox.xtask("judge");
    assert_eq!(judged.says(&["at src/main.rs:3"]).verdicts(), "AC a, RE b");
    assert_eq!(
        (edition_of(&sandbox, "app"), sandbox.read("src/main.rs")),
        ("2024".into(), source.into())
    );
    for (settings, edition) in [(CODEFORCES, "2021"), ("edition = \"2024\"", "2024"), ("", "2021")]
    {
        sandbox.set_judge(settings);
        assert_eq!(edition_of(&sandbox, "app"), edition);
    }

    sandbox.set_judge(ATCODER);
    sandbox.write("src/main.rs", source.replace("stdin", "stdn"));
    let refused = sandbox.xtask("bundle app");
    refused.fails(1, "src/main.rs:3:26: cannot find function `stdn`");
    assert!(!refused.stderr.contains("main.rs:2"), "{}", refused.stderr);
}

#[test]
fn an_older_judge_gets_the_same_program_or_none() {
    let sandbox = with_program("", "");
    sandbox.write("Cargo.toml", manifest("app", "2024") + "[workspace]\n");
    sandbox.set_judge("edition = 2015");
    for (code, error) in [
        ("usize::try_from(1).ok()", Some("use std::convert::TryFrom")),
        ("[1].into_iter().count()", Some("this calls another function")),
        (
            "if let Some(n) = *cell.borrow() { n } else { cell.replace(None); 1 }",
            Some("dropped at another moment"),
        ),
        ("if let Some(n) = vec![1].clone().pop() { n } else { cell.replace(None); 1 }", None),
    ] {
        let cell = "let cell = std::cell::RefCell::new(None::<u8>);";
        sandbox.write(
            "src/main.rs",
            format!("fn main() {{ {cell}\nlet n = {code};\nprint!(\"{{n:?}}\") }}"),
        );
        let judged = sandbox.xtask("judge");
        let Some(error) = error else {
            judged.quietly_ok();
            continue;
        };
        judged.fails(1, "written in edition 2024 and the judge compiles 2015");
        judged.fails(1, "src/main.rs:2:");
        judged.fails(1, error);
    }
}

#[test]
fn the_blank_program_passes_in_every_edition() {
    let sandbox = Sandbox::with_contest(&[]);
    sandbox.write_case("round/cases/a/one", "5", "5");
    let manifest = sandbox.read("round/Cargo.toml");
    for edition in ["2015", "2018", "2021", "2024"] {
        sandbox.write(
            "round/Cargo.toml",
            format!("{manifest}[package.metadata.judge]\nedition = {edition}"),
        );
        sandbox.xtask("judge a").quietly_ok();
        assert!(sandbox.read("target/bundle/a.rs").starts_with(&format!("// Rust {edition}")));
    }
}

#[cfg(unix)]
#[test]
fn a_bundle_over_the_limit_is_minified_or_not_sent() {
    let source = format!("// {}\nfn main() {{ println!(\"1\") }}", "x".repeat(80_000));
    let sandbox = with_program(ATCODER, &source);
    sandbox.xtask("bundle app").quietly_ok();
    // It spoils the usual file, as another command might.
    sandbox.write_script("send", "echo > target/bundle/app.rs; cp \"$2\" \"sent-$1\"");
    let settings = format!("{CODEFORCES}\nsubmit = [\"./send\", \"{{id}}\", \"{{file}}\"]");
    sandbox.set_judge(&format!("{settings}\nsource-limit-bytes = 50"));
    sandbox.xtask("judge --submit").fails(1, "and Codeforces takes 50");
    sandbox.xtask("bundle app -o main.rs").fails(1, "the largest crates are `app` ");
    assert!(!sandbox.has("sent-A") && !sandbox.has("main.rs"));
    assert_eq!(sandbox.xtask("judge").verdicts(), "AC a");
    sandbox.set_judge(&settings);
    let bundled = sandbox.xtask("bundle app");
    bundled.fails(0, "Codeforces takes 64000, so the bundle is minified");
    assert!(bundled.quietly_ok().len() < 100);
    sandbox.xtask("judge --submit").fails(0, "so the bundle is minified");
    assert!(sandbox.read("sent-A").ends_with("--minify`.\nfn main(){println!(\"1\")}\n"));
}

#[test]
fn over_the_limit_only_the_libraries_are_minified_and_their_credits_stay() {
    let own = "// My own words.\nfn main() { println!(\"{}\", kit::sets::one()) }";
    let sandbox = with_program(CODEFORCES, own);
    sandbox.append("Cargo.toml", "\n[dependencies]\nkit = { path = \"kit\" }");
    sandbox.write("kit/Cargo.toml", manifest("kit", "2021"));
    let sets = "// Copyright 2020 Opening\n/// Author: Unused\npub fn zero() {}
        /// Gives one.\n/// Author: Of Item\npub fn one() -> u8 {\n// Source: Inside\n// PADDING\n1 }";
    let library =
        "//! A kit.\n//! Source: Of Crate\npub mod sets;\npub mod other { //! Source: Unused\n}";
    sandbox.write("kit/src/lib.rs", library);

    for (padding, is_minified) in [(1, false), (64_000, true)] {
        sandbox.write("kit/src/sets.rs", sets.replace("PADDING", &"x".repeat(padding)));
        let bundled = sandbox.xtask("bundle app");
        bundled.says(&[
            own,
            "Source: Of Crate\n",
            "2020 Opening\n",
            "Author: Of Item\n",
            "Source: Inside\n",
        ]);
        assert_eq!(bundled.stderr.contains("so its libraries are minified"), is_minified);
        let bundle = bundled.ok();
        assert_eq!(bundle.contains("fn one()->u8"), is_minified, "{bundle}");
        assert!(
            ["Unused", "A kit", "Gives one", "--minify"].iter().all(|text| !bundle.contains(text))
        );
    }
}

#[cfg(unix)]
#[test]
fn only_an_exit_that_can_lose_the_answer_stops_a_windows_judge() {
    let sandbox = Sandbox::with_contest(&[]);
    sandbox.write_case("round/cases/a/one", "1", "1");
    let write = |body: &str| {
        let main = "use std::process::exit;\nfn stop() { exit(0) }\nfn main() { common_io::run(\"a\", \"\", |input, output| {";
        let rest = format!("let n: u8 = input.read()?;\n{body}\nOk(()) }});\nexit(0) }}");
        sandbox.write("round/src/bin/a.rs", format!("{main} {rest}"));
    };
    write("output.print(n); if n > 1 { exit(0) }");
    sandbox.xtask("bundle a").quietly_ok();
    sandbox.append(
        "round/Cargo.toml",
        &format!("[package.metadata.judge]\n{CODEFORCES}\nsubmit = [\"true\"]"),
    );
    sandbox.xtask("judge a --submit").fails(1, "a.rs:4: cannot bundle: Codeforces runs Windows");
    write("(0..n).for_each(|k| { if k > 1 { stop() } output.print(k) });");
    sandbox.xtask("bundle a").fails(1, "a.rs:2: cannot bundle: Codeforces runs Windows");

    // An exit before the first write loses nothing, and one with an error code fails in any case.
    write("if n > 1 { stop() } output.print(n); if n > 1 { exit(3) }");
    sandbox.xtask("bundle a").quietly_ok();
}

#[cfg(unix)]
#[test]
fn code_for_unix_alone_is_refused_for_a_windows_judge() {
    let sandbox = with_program(CODEFORCES, "");
    let unix =
        "fn out() -> File { use std::os::{raw, unix::io::*}; unsafe { File::from_raw_fd(1) } }";
    let windows = "#[cfg(windows)] fn out() -> File { use std::os::windows::io::*; \
                   unsafe { File::from_raw_handle(stdout().as_raw_handle()) } }";
    let portable =
        "#[cfg(not(target_os = \"linux\"))] fn out() -> Stdout { let unix = 1; stdout() }";
    let write = |items: &str| {
        let main = "fn main() { writeln!(out(), \"1\").unwrap() }";
        sandbox.write("src/main.rs", format!("use std::{{fs::File, io::*}};\n{items}\n{main}"));
    };
    let lacks_module = "main.rs:2: cannot bundle: Codeforces runs Windows, where this part of std";
    let lacks_twin = "main.rs:3: cannot bundle: Codeforces runs Windows, where this does not \
                      compile: cannot find function `out`";
    for (items, error) in [
        (unix.to_string(), lacks_module),
        (unix.replace("unix::io", "fd"), lacks_module),
        (format!("{unix} {}", windows.replace("out() ->", "other() ->")), lacks_module),
        (format!("#[cfg(unix)] {unix}"), lacks_twin),
        (format!("#[cfg(any(target_family = \"unix\"))] {unix}"), lacks_twin),
    ] {
        write(&items);
        sandbox.xtask("bundle app").fails(1, error);
    }
    for items in [
        format!("#[cfg(unix)] {unix} {windows}"),
        format!("#[cfg(target_os = \"linux\")] {unix} {portable}"),
    ] {
        write(&items);
        sandbox.xtask("bundle app").quietly_ok();
    }
}

#[test]
fn a_thread_is_refused_for_a_judge_that_allows_none() {
    let sandbox = with_program("url = \"https://dmoj.ca/problem/a\"", "");
    let write = |body: &str| {
        let unused = "#[allow(dead_code)] fn unused() { spawn(solve); }";
        let rest = format!("fn solve() {{}} {unused} fn main() {{\n{body}\n}}");
        sandbox.write("src/main.rs", format!("use std::thread::*; {rest}"));
    };
    for body in [
        "Builder::new().stack_size(1 << 28).spawn(solve).unwrap();",
        "scope(|all| { all.spawn(solve); });",
    ] {
        write(body);
        let error = "main.rs:2: cannot bundle: this starts a thread, and DMOJ allows none";
        sandbox.xtask("bundle app").fails(1, error);
    }
    write("solve();");
    sandbox.xtask("bundle app").quietly_ok();
}

#[test]
fn a_solution_finds_the_judges_variables() {
    let source = "fn main() { println!(\"{}\", std::env::var(\"ATCODER\").unwrap_or_default()) }";
    let sandbox = with_program(ATCODER, source);
    assert_eq!(sandbox.xtask("judge").verdicts(), "AC a");
    assert_eq!(sandbox.xtask("run app").ok(), "1\n");
    sandbox.set_judge(CODEFORCES);
    assert_eq!(sandbox.xtask("judge").verdicts(), "WA a");
}

#[test]
fn codeforces_has_256_mb_of_stack_whatever_the_memory_limit() {
    let source = "fn down(n: u32) -> u8 {
        let frame = std::hint::black_box([1u8; 10_000]);
        if n > 0 { down(n - 1); }
        std::hint::black_box(&frame)[0]
    }
    fn main() { println!(\"{}\", down(30_000)) }";
    let limits = "memory-limit-mb = 1024\ntime-limit-ms = 20000";
    let sandbox = with_program(limits, source);
    assert_eq!(sandbox.xtask("judge").verdicts(), "AC a");
    sandbox.set_judge(&format!("{limits}\n{CODEFORCES}"));
    assert_eq!(sandbox.xtask("judge").says(&["overflowed its stack"]).verdicts(), "RE a");
}

/// `isqrt` is stable since Rust 1.84.
const NEEDS_1_84: &str = "fn main() {\nprintln!(\"{}\", 3u8.isqrt()) }";

#[test]
fn a_function_that_the_judges_rust_lacks_is_refused() {
    if !is_installed("clippy-driver") {
        return;
    }
    let sandbox = with_program("rust-version = \"1.83\"", NEEDS_1_84);
    let refusal = sandbox.xtask("judge");
    refusal.fails(1, "src/main.rs:2:");
    refusal.fails(1, "`isqrt` needs Rust 1.84, and the judge has Rust 1.83");
    refusal.fails(1, "set `rust-version` under [package.metadata.judge]");
    sandbox.set_judge("rust-version = \"1.84\"");
    sandbox.xtask("judge").quietly_ok();
}

#[test]
fn syntax_that_the_judges_rust_lacks_is_refused() {
    let source = "fn main() {\nlet Some(n) = Some(1) else { return }; println!(\"{n}\") }";
    let sandbox = with_program("rust-version = \"1.64\"", source);
    let cause =
        "src/main.rs:2: cannot bundle: `let ... else` needs Rust 1.65, and the judge has Rust 1.64";
    sandbox.xtask("bundle app").fails(1, cause);
    sandbox.set_judge("rust-version = \"1.65\"");
    sandbox.xtask("bundle app").quietly_ok();
}

#[test]
fn a_lower_bound_on_the_judges_rust_earns_one_line() {
    if is_installed("clippy-driver") {
        let source = NEEDS_1_84.replace("3u8", "3u8.div_ceil(1)");
        let bundled = with_program("url = \"https://cses.fi/\"", &source).xtask("bundle app");
        bundled.fails(
            0,
            "\nnote: src/main.rs:2: `isqrt` needs Rust 1.84, and CSES has Rust 1.66 or later\n",
        );
        assert_eq!(bundled.stderr.lines().count(), 2);
    }
}

#[test]
fn no_edition_is_chosen_that_the_judges_rust_lacks() {
    let sandbox = with_program("", "fn main() {}");
    sandbox.write("Cargo.toml", manifest("app", "2024") + "[workspace]\n");
    for settings in ["", ATCODER] {
        sandbox.set_judge(&format!("{settings}\nrust-version = \"1.75\""));
        assert_eq!(edition_of(&sandbox, "app"), "2021");
    }
}

#[cfg(unix)]
#[test]
fn the_judges_toolchain_comes_before_clippy_and_with_neither_we_say_so() {
    use crate::sandbox::run;

    let sandbox = with_program("rust-version = \"1.70\"", NEEDS_1_84);
    sandbox.write("tools/README", "");
    sandbox.write_script("tools/clippy-driver", "exit 1");
    let path =
        format!("{}:{}", sandbox.root.join("tools").display(), std::env::var("PATH").unwrap());
    let bundle = || run(sandbox.xtask_command("bundle app").env("PATH", &path), b"");

    sandbox.write_script("tools/rustup", "echo 1.7.0-host");
    let unchecked = bundle();
    unchecked.fails(0, "the judge's version of Rust was not checked");
    assert_eq!(unchecked.stderr.matches("warning").count(), 1);

    let rustup = "[ $1 = toolchain ] && echo '1.70.0-host (default)' && exit; echo \"$2 is too old\" >&2; exit 1";
    sandbox.write_script("tools/rustup", rustup);
    let refusal = bundle();
    refusal.fails(1, "1.70.0-host is too old");
    refusal.fails(1, "the judge has Rust 1.70; if the judge has upgraded, set `rust-version`");
}

#[test]
fn what_only_local_code_reads_neither_stops_nor_swells_a_bundle() {
    let sandbox = with_program(ATCODER, "");
    sandbox.write("input.txt", "2\n".repeat(50_000));
    for local in [
        "#[cfg(debug_assertions)] { text = include_str!(\"../input.txt\"); }",
        "#[cfg(debug_assertions)] let text = include_str!(\"../missing.txt\");",
        "#[cfg(not(any(atcoder, ONLINE_JUDGE)))] { text = concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/a\"); }",
        "if cfg!(debug_assertions) { text = include_str!(\"../input.txt\") }",
        "text = if cfg!(atcoder) { text } else { std::env!(\"CARGO_MANIFEST_DIR\") };",
        "macro_rules! load { ($t:ident) => { #[cfg(local)] let $t = include_str!(\"../input.txt\"); } } load!(text);",
    ] {
        sandbox.write(
            "src/main.rs",
            format!("fn main() {{ let mut text = \"1\"; {local} print!(\"{{text}}\") }}"),
        );
        assert_eq!(sandbox.xtask("judge").verdicts(), "AC a", "{local}");
        assert!(sandbox.read("target/bundle/app.rs").len() < 400, "{local}");
    }

    // AtCoder does compile this.
    let source = "fn main() { #[cfg(not(ONLINE_JUDGE))] print!(env!(\"CARGO_MANIFEST_DIR\")); }";
    sandbox.write("src/main.rs", source);
    sandbox.xtask("bundle app").fails(1, "a judge does not set `CARGO_MANIFEST_DIR`");
}
