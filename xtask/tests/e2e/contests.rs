//! `new`: contests, the browser extension's messages, and losing nothing.

use crate::sandbox::{Sandbox, project, project_root, run};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};

#[test]
fn a_contest_is_one_crate_that_builds_without_warnings() {
    let sandbox = Sandbox::with_common_io();
    sandbox.xtask("new round-1/A round-1/1000 plain").ok();
    sandbox.xtask("new round-1/1950a --testkit").ok();
    sandbox.xtask("new round-1/A --testkit").ok();
    assert!(
        sandbox.has("round-1/cases/1000")
            && sandbox.read("round-1/src/bin/A.rs").lines().count() <= 13
    );
    let checked = run(
        sandbox.command(env!("CARGO")).args([
            "check",
            "--quiet",
            "--package=round-1",
            "--all-targets",
        ]),
        b"",
    );
    assert_eq!((checked.code, &*checked.stderr), (Some(0), ""));

    sandbox.write_case("round-1/cases/1000/one", "5", "5");
    let judged = sandbox.xtask("judge round-1");
    judged.says(&["1000: 1 of 1 AC"]).fails(1, "A: no cases");
    sandbox.xtask("stress 1950a --count 10").says(&["agrees with the brute force"]);

    sandbox.write("blank.rs", "fn main() {} // my {{name}}\n");
    sandbox.xtask("new round-1/b").ok();
    assert!(sandbox.read("round-1/src/bin/b.rs").ends_with("// my b\n"));
}

#[test]
fn new_changes_nothing_when_it_refuses() {
    let sandbox = Sandbox::with_common_io();
    sandbox.write("notes/todo.txt", "");
    sandbox.xtask("new round/a").ok();
    let count = |folder| sandbox.root.join(folder).read_dir().unwrap().count();
    let state =
        || (sandbox.read("Cargo.toml"), count("."), count("round/src/bin"), count("round/cases"));
    let before = state();
    for name in
        ["9lives", "Upper", "a/b/c", "../up", "a/..", "fn", "std", "com1", "a/CON", "задача"]
    {
        sandbox.xtask(&format!("new fine {name}")).fails(2, "cannot name a problem");
    }
    for name in ["common-io", "common_io", "notes", "notes/a", "common-io/a", "round/A", "fine"] {
        sandbox.xtask(&format!("new fine round/b {name}")).fails(1, "already exists");
    }
    let clash = "clash with the problem round/a; for a problem of a contest, write `round-2/a`";
    sandbox.xtask("new round-2 a b").fails(1, clash);
    assert_eq!(state(), before);

    // The template inherits `categories`, so this fails only after the files are written.
    sandbox.write("Cargo.toml", before.0.replace("\ncategories", "\n# categories"));
    let before = state();
    sandbox.xtask("new late").fails(1, "categories");
    assert_eq!(state(), before);
}

#[test]
fn several_news_at_once_all_join() {
    let sandbox = Sandbox::with_common_io();
    let names = ["p1", "p2", "p3", "round/a", "round/b"];
    let running = names.map(|name| {
        sandbox.xtask_command(&format!("new {name}")).stdout(Stdio::null()).spawn().unwrap()
    });
    assert!(
        running.map(|mut new| new.wait().unwrap().success()).iter().all(|&succeeded| succeeded)
    );
    sandbox.xtask("bundle").fails(2, "a, b, p1, p2, p3");
}

#[test]
fn members_by_a_glob_need_no_editing() {
    let sandbox = Sandbox::with_common_io();
    let manifest = sandbox.read("Cargo.toml").replace("members = [", "members = [\"*/src/..\", ");
    sandbox.write("Cargo.toml", &manifest);
    sandbox.xtask("new p1 p2 p3").ok();
    std::fs::remove_dir_all(sandbox.root.join("p2")).unwrap();
    sandbox.xtask("bundle").fails(2, "p1, p3");
    assert_eq!(sandbox.read("Cargo.toml"), manifest);
}

#[cfg(unix)]
#[test]
fn new_suits_a_star_among_the_members_and_keeps_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::with_common_io();
    let manifest = sandbox.root.join("Cargo.toml");
    std::fs::set_permissions(&manifest, PermissionsExt::from_mode(0o640)).unwrap();
    sandbox.xtask("new first").ok();
    assert_eq!(manifest.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    sandbox.write(
        "Cargo.toml",
        sandbox
            .read("Cargo.toml")
            .replace("members = [", "exclude = [\"target\"]\nmembers = [\"*\", "),
    );
    sandbox.xtask("new second round/a").ok();
    sandbox.xtask("bundle").fails(2, "a, first, second");
}

#[test]
fn a_contest_may_be_a_number() {
    let sandbox = Sandbox::with_common_io();
    sandbox.write("blank.rs", "fn main() { println!(\"1\") }");
    sandbox.xtask("new 1950/a 1951/a").quietly_ok();
    sandbox.xtask("new 1950/b --testkit").quietly_ok();
    for name in ["a", "b"] {
        sandbox.write_case(&format!("1950/cases/{name}/one"), "1", "1");
    }
    sandbox.xtask("judge 1950").says(&["1950/a: 1 of 1 AC", "b: 1 of 1 AC"]);
    sandbox.xtask("bundle 1950/a").quietly_ok();
    assert!(sandbox.has("target/bundle/1950/a.rs"));
}

#[test]
fn a_contest_may_have_the_name_of_a_problem_which_keeps_it() {
    let sandbox = Sandbox::with_common_io();
    sandbox.xtask("new round/b b/x").ok();
    sandbox.xtask("judge b").fails(1, "round/cases/b");
    sandbox.xtask("judge b/x").fails(1, "b/cases/x");
}

#[test]
fn a_contest_gets_the_crates_that_the_blank_names() {
    let sandbox = Sandbox::with_common_io();
    sandbox.write("my-lib/Cargo.toml", crate::sandbox::manifest("my-lib", "2021"));
    sandbox.write("my-lib/src/lib.rs", "pub fn one() -> u8 { 1 }");
    sandbox.write(
        "Cargo.toml",
        sandbox.read("Cargo.toml").replace("members = [", "members = [\"my-lib\", "),
    );
    sandbox.write("blank.rs", "// proptest::x\nfn main() { println!(\"{}\", my_lib::one()) }");
    let entry = "my-lib = { path = \"my-lib\" }";
    sandbox.xtask("new early/a").fails(0, &format!("add `{entry}` under [workspace.dependencies]"));

    let table = "[workspace.dependencies]\n";
    sandbox.write(
        "Cargo.toml",
        sandbox.read("Cargo.toml").replace(table, &format!("{table}{entry}\n")),
    );
    let line = "add `my-lib.workspace = true` under [dependencies] in early/Cargo.toml";
    let failed = sandbox.xtask("run a");
    failed.fails(1, line);
    assert!(!failed.stderr.contains("cargo add"));
    sandbox.xtask("new early/b round/c round/d").quietly_ok();
    assert!(!sandbox.read("round/Cargo.toml").contains("proptest"));
    for name in ["a", "d"] {
        assert_eq!(sandbox.xtask(&format!("run {name}")).ok(), "1\n");
    }

    sandbox.write("blank.rs", "use ac_library::Dsu;\nfn main() {}");
    sandbox.xtask("new round/e").fails(0, "uses `ac_library`; add `PACKAGE = ");
}

#[test]
fn our_members_suit_a_path_with_brackets_and_a_stray_src() {
    let members = ["boi-acronym", "chairman", "common-io", "valentine", "xtask"];
    let sandbox = Sandbox::fresh("clone [1]").with(&project(&members));
    sandbox.write("Cargo.toml", std::fs::read(project_root().join("Cargo.toml")).unwrap());
    sandbox.write("notes/src/idea.txt", "");
    // The user's own problems are not in the copy.
    let manifest = sandbox.read("Cargo.toml");
    let is_absent = |line: &&str| {
        let member = line.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix("\","));
        member.is_some_and(|name| project_root().join(name).is_dir() && !sandbox.has(name))
    };
    sandbox.write(
        "Cargo.toml",
        manifest.lines().filter(|line| !is_absent(line)).collect::<Vec<_>>().join("\n"),
    );
    sandbox.xtask("new fresh").ok();
    sandbox.xtask("bundle").fails(2, "boi-acronym, chairman, fresh, valentine");
}

#[cfg(unix)]
#[test]
fn a_hang_up_leaves_all_of_a_contest_or_none() {
    let sandbox = Sandbox::with_common_io();
    let names: String = (1..=20).map(|number| format!(" round/p{number}")).collect();
    let mut new =
        sandbox.xtask_command(&format!("new{names}")).stdout(Stdio::null()).spawn().unwrap();
    while !sandbox.has("round") && new.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    run(sandbox.command("sh").args(["-c", &format!("kill -HUP {}", new.id())]), b"");
    new.wait().unwrap();
    let made = sandbox.root.join("round/src/bin").read_dir().map_or(0, Iterator::count);
    assert!([0, 20].contains(&made), "{made}");
}

struct Listening {
    xtask: Child,
    address: String,
}

impl Listening {
    fn start(sandbox: &Sandbox) -> Listening {
        let mut command = sandbox.xtask_command("new round --listen --port 0");
        let mut xtask = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(xtask.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let address =
            line.strip_prefix("listening on ").unwrap().split(';').next().unwrap().to_string();
        assert!(address.starts_with("127.0.0.1:"));
        Listening { xtask, address }
    }

    /// The reply's status.
    fn send(&self, request: &str) -> String {
        let (mut stream, mut reply) = (TcpStream::connect(&self.address).unwrap(), String::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut reply).unwrap();
        assert!(!reply.contains("Access-Control"));
        reply["HTTP/1.1 ".len()..][..3].into()
    }

    /// All that it printed, once it has succeeded.
    fn finish(self) -> String {
        let output = self.xtask.wait_with_output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }
}

fn post(body: &str) -> String {
    format!(
        "POST / HTTP/1.1\r\nHost: localhost:1327\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
}

/// `name` and `url` are JSON already.
fn message(name: &str, url: &str, more: &str, batch_size: usize) -> String {
    post(&format!(
        r#"{{"name": "{name}", "url": "{url}", "timeLimit": 1500, "memoryLimit": 64, {more}
            "tests": [{{"input": "4\n", "output": "4\n"}}], "batch": {{"id": "x", "size": {batch_size}}}}}"#
    ))
}

#[test]
fn the_extensions_messages_become_problems_and_all_else_is_refused() {
    let sandbox = Sandbox::with_common_io();
    let listening = Listening::start(&sandbox);
    let first = message("A. Two Towers", "https://judge.example/a", "", 3);
    for (request, status) in [
        (first.replace("localhost", "localhost.example"), "403"),
        (first.replace("Host:", "Origin: https://page.example\r\nHost:"), "403"),
        (first.replace("application/json", "text/plain"), "415"),
        (first.replace("POST", "OPTIONS"), "405"),
        (first.replace("Length: ", "Length: 99999"), "413"),
        (post("{\"name\": "), "400"),
        (post("{\"name\": \"A\", \"tests\": [7]}"), "400"),
        (String::new(), "408"),
    ] {
        assert_eq!(listening.send(&request), status, "{request}");
    }
    assert!(!sandbox.has("round"));

    let _silent = TcpStream::connect(&listening.address).unwrap();
    let hostile = r#"../\u001b[2J\u202e\ncompile_error!(); \"\\"#;
    for request in [
        first.replace("Host:", "Origin: moz-extension://1\r\nHost:"),
        message(
            "B - Guess",
            "",
            r#""interactive": true, "input": {"type": "file", "fileName": "../b.in"},"#,
            3,
        ),
        message(hostile, hostile, "", 3),
    ] {
        assert_eq!(listening.send(&request), "200");
    }
    let said = listening.finish();
    assert!(
        said.contains("round/a: A. Two Towers (1 new sample)")
            && said.contains("no plain, fixed name")
            && !said.contains('\x1b'),
        "{said}"
    );
    assert!(sandbox.read("round/Cargo.toml").contains(
        "judge.a]\nurl = \"https://judge.example/a\"\ntime-limit-ms = 1500\nmemory-limit-mb = 64\n"
    ));
    assert!(sandbox.read("round/src/bin/b.rs").contains("common_io::interact("));
    sandbox.write("round/cases/b/sample-1.ans", "another question");
    let judged = sandbox.xtask("judge round");
    judged.says(&["is interactive", "no interactor"]).fails(1, "not accepted: b");
    assert_eq!(judged.verdicts(), "AC sample-1, ? sample-1, AC sample-1");

    sandbox.write("round/src/bin/a.rs", "// solved");
    sandbox.write_case("round/cases/a/sample-1", "mine", "mine");
    let listening = Listening::start(&sandbox);
    listening.send(&message("A. Two Towers", "https://judge.example/a", "", 2));
    listening.send(&message("A. Another", "https://judge.example/other", "", 2));
    listening.finish();
    let kept = ["src/bin/a.rs", "cases/a/sample-1.in", "cases/a/sample-2.in"]
        .map(|file| sandbox.read(&format!("round/{file}")));
    assert_eq!(kept, ["// solved", "mine", "4\n"]);
    assert!(sandbox.has("round/src/bin/a-2.rs"));
}

#[test]
fn a_problem_with_named_files_starts_out_using_them() {
    let sandbox = Sandbox::with_common_io();
    let listening = Listening::start(&sandbox);
    let files = r#""input": {"type": "file", "fileName": "a.in"}, "output": {"type": "file", "fileName": "a.out"},"#;
    listening.send(&message("A. Gift", "", files, 1));
    listening.finish();
    assert!(
        sandbox
            .read("round/Cargo.toml")
            .ends_with("input-file = \"a.in\"\noutput-file = \"a.out\"\n")
    );
    sandbox.xtask("judge a").quietly_ok();
    assert_eq!(sandbox.xtask("run a round/cases/a/sample-1.in").ok(), "4\n");
    assert!(!sandbox.has("a.in") && !sandbox.has("a.out"));
}

/// Sends one batch, and returns all that `new` printed.
fn send_all(sandbox: &Sandbox, requests: &[String]) -> String {
    let listening = Listening::start(sandbox);
    for request in requests {
        assert_eq!(listening.send(request), "200");
    }
    listening.finish()
}

fn programs(sandbox: &Sandbox) -> usize {
    sandbox.root.join("round/src/bin").read_dir().unwrap().count()
}

#[test]
fn a_new_contest_gets_its_judges_edition_if_that_lacks_the_workspaces() {
    for (host, line, hints) in
        [("atcoder.jp", "edition = \"2024\"", 1), ("codeforces.com", "edition.workspace", 0)]
    {
        let sandbox = Sandbox::with_common_io();
        let messages =
            ["A", "B"].map(|title| message(title, &format!("https://{host}/{title}"), "", 2));
        let said = send_all(&sandbox, &messages);
        assert_eq!(said.matches("set `provided = \"all\"`").count(), hints, "{said}");
        assert!(sandbox.read("round/Cargo.toml").contains(line), "{host}");
        sandbox.xtask("judge a").quietly_ok();
    }
}

#[test]
fn a_problem_that_has_a_table_gets_the_keys_that_it_lacks() {
    let sandbox = Sandbox::with_contest(&[]);
    sandbox.append("round/Cargo.toml", "[package.metadata.judge.a]\nmemory-limit-mb = 99\n");
    send_all(&sandbox, &[message("A. Sum", "https://dmoj.ca/a", "", 1)]);
    let table = "judge.a]\nurl = \"https://dmoj.ca/a\"\ntime-limit-ms = 1500\ntitle = \"A. Sum\"\nmemory-limit-mb = 99\n";
    assert!(sandbox.read("round/Cargo.toml").ends_with(table));
}

#[test]
fn one_problem_at_two_addresses_stays_one() {
    let sandbox = Sandbox::with_common_io();
    for url in ["https://judge.example/7", "https://judge.example/7/B?locale=en"] {
        send_all(&sandbox, &[message("B. Bat", url, "", 1)]);
    }
    assert_eq!(programs(&sandbox), 1);
}

#[test]
fn problems_at_one_address_stay_apart() {
    let sandbox = Sandbox::with_common_io();
    let titles =
        ["수열", "트리", "Counting Paths In A Grid (Easy)", "Counting Paths In A Grid (Hard)"];
    let batch = titles.map(|title| message(title, "https://judge.example/round", "", 4));
    send_all(&sandbox, &batch);
    send_all(&sandbox, &batch);
    assert_eq!(programs(&sandbox), 4);
}

#[test]
fn a_corrected_sample_or_limit_is_reported() {
    let sandbox = Sandbox::with_common_io();
    let first = message("A. Ball", "https://judge.example/a", "", 1);
    send_all(&sandbox, std::slice::from_ref(&first));
    assert!(!send_all(&sandbox, std::slice::from_ref(&first)).contains("warning"));
    let said = send_all(
        &sandbox,
        &[first.replace("put\": \"4\\n\"}", "put\": \"5\\n\"}").replace(": 64", ": 32")],
    );
    assert!(said.contains("sample-1.ans differs"), "{said}");
    assert!(said.contains("memory-limit-mb is now 32"), "{said}");
    assert_eq!(sandbox.read("round/cases/a/sample-1.ans"), "4\n");

    let said = send_all(&sandbox, &[first.replace("input\": \"4", "input\": \"6")]);
    assert!(said.contains("sample-1.in differs"), "{said}");
}

#[test]
fn localhost_may_mean_the_ipv6_loopback() {
    // Without IPv6 it cannot.
    let Ok(held) = TcpListener::bind("[::1]:0") else { return };
    let sandbox = Sandbox::with_common_io();
    let port = held.local_addr().unwrap().port();
    sandbox.xtask(&format!("new round --listen --port {port}")).fails(1, "cannot listen");

    let mut listening = Listening::start(&sandbox);
    listening.address = listening.address.replace("127.0.0.1", "[::1]");
    assert_eq!(listening.send(&message("A", "", "", 1)), "200");
    listening.finish();
}

#[test]
fn an_interactive_problems_kit_has_an_interactor_and_skips_the_sample() {
    let sandbox = Sandbox::with_common_io();
    let listening = Listening::start(&sandbox);
    listening.send(&message("A. Guess", "https://example.com/a", r#""interactive": true,"#, 1));
    listening.finish();
    sandbox.xtask("new round/a --testkit").quietly_ok();
    assert_eq!(sandbox.xtask("judge a").verdicts(), "AC secret");
    sandbox.xtask("stress a --count 20").says(&["agrees with the interactor"]);
    sandbox.write("round/cases/a/secret.in", "seven");
    assert_eq!(
        sandbox.xtask("judge a").says(&["cannot read its own input"]).verdicts(),
        "JE secret"
    );
    std::fs::remove_file(sandbox.root.join("round/cases/a/secret.in")).unwrap();
    sandbox
        .xtask("judge a")
        .fails(1, "save an input for the interactor as round/cases/a/secret.in");
}

#[test]
fn new_edits_a_manifest_as_windows_saves_it_and_keeps_its_line_ends() {
    let sandbox = Sandbox::with_common_io();
    let odd_header = "[workspace.metadata.'cfg(a = \"b\")']\nmembers = []\n";
    let manifest = format!("\u{feff}{odd_header}{}", sandbox.read("Cargo.toml"));
    sandbox.write("Cargo.toml", manifest.replace('\n', "\r\n"));
    sandbox.xtask("new fresh round/a").quietly_ok();
    sandbox.xtask("bundle").fails(2, "a, fresh");
    assert!(!sandbox.read("Cargo.toml").replace("\r\n", "").contains('\n'));
}

#[test]
fn the_blank_imports_all_that_a_solution_needs() {
    let sandbox = Sandbox::with_contest(&[]);
    let body = "let rows: Vec<Vec<u8>> = input.matrix(n, 2)?;
        let Usize1(at) = input.read()?;
        let found: Result<usize, usize> = rows[at].binary_search(&4);
        output.lines(&rows);
        output.yes_no(found.is_ok());
        output.println((Fixed(0.5, 2), Text(b\"x\")));";
    let source = sandbox.read("round/src/bin/a.rs").replace("output.println(n);", body);
    sandbox.write("round/src/bin/a.rs", source);
    sandbox.write_case("round/cases/a/one", "2\n1 2\n3 4\n2", "1 2\n3 4\nYES\n0.50 x");
    sandbox.xtask("judge a").quietly_ok();
}
