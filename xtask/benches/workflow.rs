//! How long a contestant waits, against the plain way of doing the same. Each ratio is
//! taken within one round, and the median is printed.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/e2e/sandbox/mod.rs"]
mod sandbox;

use sandbox::{Sandbox, program, project, run};
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Instant;

const ROUNDS: usize = 9;

/// Ten lines in place of the blank program's one. Each edit changes NUMBER.
const SOLUTION: &str = "let mut values: Vec<i64> = input.vec(n)?;
    values.sort_unstable();
    let (mut best, mut sum) = (NUMBER, 0);
    for (at, &value) in values.iter().enumerate() {
        sum += value;
        if at % 2 == 0 && sum > best {
            best = sum;
        }
    }
    output.println(best);";

fn main() {
    let sandbox = Sandbox::fresh("bench").with(&project(&["common-io"]));
    sandbox.xtask("new round/a --testkit").ok();
    if cfg!(unix) {
        stress(&sandbox);
        dialogue();
    }
    let blank = sandbox.read("round/src/bin/a.rs");
    sandbox.write_case("round/cases/a/sample", "3\n1 2 3\n", "6\n");
    edit_to_failure(&sandbox, &blank);
    version_check(&sandbox, &blank);
}

/// Saves the `blank` program with a solution that differs for each `number`.
fn edit(sandbox: &Sandbox, blank: &str, number: usize) {
    let solution = SOLUTION.replace("NUMBER", &(100 + number).to_string());
    sandbox.write("round/src/bin/a.rs", blank.replace("output.println(n);", &solution));
}

fn version_check(sandbox: &Sandbox, blank: &str) {
    let manifest = sandbox.read("round/Cargo.toml");
    let judge_after_edit = |settings: &str, number: usize| {
        sandbox
            .write("round/Cargo.toml", format!("{manifest}[package.metadata.judge]\n{settings}"));
        edit(sandbox, blank, number);
        seconds(|| assert_eq!(sandbox.xtask("judge a").verdicts(), "WA sample"))
    };
    compare("judge after an edit, for an older Rust", "without that check", |round| {
        [
            judge_after_edit("rust-version = \"1.80\"", 2 * round),
            judge_after_edit("", 2 * round + 1),
        ]
    });
}

fn edit_to_failure(sandbox: &Sandbox, blank: &str) {
    compare("edit to WA", "cargo build", |round| {
        edit(sandbox, blank, 2 * round);
        let plain = seconds(|| {
            drop(run(sandbox.command(env!("CARGO")).args(["build", "--bin", "a"]), b"").ok())
        });
        edit(sandbox, blank, 2 * round + 1);
        let start = Instant::now();
        let mut judge = sandbox
            .xtask_command("judge a")
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(judge.stderr.take().unwrap()).lines().map(Result::unwrap);
        // Unless the quick build's WA comes first, this waits for the end of the run.
        lines.find(|line| line.contains("WA"));
        let ours = start.elapsed().as_secs_f64();
        assert_eq!(judge.wait().unwrap().code(), Some(1));
        [ours, plain]
    });
}

const SHELL_LOOP: &str = "for seed in $(seq 1000); do
    $1 generate random $((seed % 8 + 1)) $seed > in; $1 brute < in > right; $2 < in > out
    cmp -s right out || exit 1
done";

fn stress(sandbox: &Sandbox) {
    run(
        sandbox.command(env!("CARGO")).args([
            "build",
            "--release",
            "--bins",
            "--examples",
            "-p",
            "round",
        ]),
        b"",
    )
    .ok();
    let programs = ["target/release/examples/a-testkit", "target/release/a"];
    compare("stress on 1,000 inputs", "a shell loop", |_| {
        let mut shell = sandbox.command("sh");
        shell.env_remove("LD_LIBRARY_PATH").args(["-c", SHELL_LOOP, "loop"]).args(programs);
        [
            seconds(|| drop(sandbox.xtask("stress a --count 1000").ok())),
            seconds(|| drop(run(&mut shell, b"").ok())),
        ]
    });
}

/// One side of a dialogue. The one that asks speaks first.
fn talker(asks: bool) -> String {
    let (read, write) = ("std::io::stdin().read_line(&mut String::new()).unwrap();", "println!();");
    let turn = if asks { [write, read] } else { [read, write] }.concat();
    format!("fn main() {{ for _ in 0..100_000 {{ {turn} }} }}")
}

fn dialogue() {
    let settings = "[package.metadata.judge]\ninteractor = \"talk.rs\"\ntime-limit-ms = 20000";
    let sandbox = Sandbox::fresh("bench-dialogue").with(&program(settings, &talker(true)));
    sandbox.write("talk.rs", talker(false));
    sandbox.write("cases/long.in", "");
    let programs = [("ask", true), ("reply", false)]
        .map(|(name, asks)| sandbox.compile(name, &talker(asks), &["-O"]));
    run(sandbox.command("mkfifo").arg("pipe"), b"").ok();
    compare("judge on 100,000 exchanges", "direct pipes", |_| {
        let mut shell = sandbox.command("sh");
        shell.args(["-c", r#""$1" < pipe | "$2" > pipe"#, "pipes"]).args(&programs);
        [seconds(|| drop(sandbox.xtask("judge").ok())), seconds(|| drop(run(&mut shell, b"").ok()))]
    });
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// `round` gives our time and the plain way's. The first round only warms up.
fn compare(ours: &str, plain: &str, round: impl FnMut(usize) -> [f64; 2]) {
    let mut rounds = (0..=ROUNDS).map(round).collect::<Vec<_>>().split_off(1);
    rounds.sort_by(|a, b| (a[0] / a[1]).total_cmp(&(b[0] / b[1])));
    let [our_time, plain_time] = rounds[ROUNDS / 2];
    println!(
        "{ours}: {our_time:.2} s; {plain}: {plain_time:.2} s; ratio {:.2}",
        our_time / plain_time
    );
}
