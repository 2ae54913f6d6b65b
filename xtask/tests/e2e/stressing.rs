//! `stress` and `bench`, and the crates that `new` makes for them.

use crate::sandbox::{Sandbox, manifest};

/// Picks a best set of cages, but woos them earliest deadline first.
const EARLIEST_DEADLINE_FIRST: &str = "
pub struct Cage { pub size: u32, pub deadline: u32 }
pub fn best_schedule(cages: &[Cage]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..cages.len()).collect();
    order.sort_by_key(|&i| (cages[i].deadline, std::cmp::Reverse(cages[i].size)));
    let mut kept: Vec<usize> = Vec::new();
    for cage in order {
        kept.push(cage);
        if kept.len() > cages[cage].deadline as usize {
            let smallest = (0..kept.len()).rev().min_by_key(|&at| cages[kept[at]].size);
            kept.remove(smallest.unwrap());
        }
    }
    kept
}";

#[test]
fn stress_catches_a_planted_fault_with_a_tiny_input() {
    let sandbox = Sandbox::with_members(&["common-io", "valentine"]);
    let right = sandbox.read("valentine/src/solve.rs");
    sandbox.write("valentine/src/solve.rs", EARLIEST_DEADLINE_FIRST);
    let caught = sandbox.xtask("stress valentine --count 40 --seed 3");
    caught.fails(1, "disagrees with its brute force");
    assert!(caught.stdout.contains("cargo xtask stress valentine --count 40 --seed 3"));

    let saved = caught.stdout.lines().find_map(|line| line.strip_prefix("saved as ")).unwrap();
    let prisoners: usize = sandbox.read(saved).lines().next().unwrap().parse().unwrap();
    assert!(prisoners <= 4, "{}", caught.stdout);
    let judged = sandbox.xtask("judge valentine").stdout;
    assert!(judged.lines().any(|row| row.starts_with("WA") && row.contains("stress-")), "{judged}");

    sandbox.write("valentine/src/solve.rs", right);
    sandbox.xtask("judge valentine").ok();
}

#[test]
fn a_new_problem_works_with_every_command() {
    let sandbox = Sandbox::with_common_io();
    let _ = ["release", "debug"]
        .map(|old| std::fs::remove_dir_all(sandbox.root.join("target").join(old)));
    sandbox.xtask_in("common-io/src", "new two-sum").ok();
    let bundle = sandbox.xtask("bundle two-sum").quietly_ok();
    assert!(bundle.contains("fn best_sum") && !bundle.contains("testkit"));
    assert!(bundle.len() < 22_000, "{} bytes", bundle.len());
    assert!(sandbox.xtask("judge two-sum").ok().contains("1 of 1 AC"));
    assert!(sandbox.xtask("stress two-sum --count 20").ok().contains("on 20 inputs"));
    let table = sandbox.xtask("bench two-sum").ok();
    assert_eq!(
        table.lines().filter(|row| row.contains(" file ") || row.contains(" pipe ")).count(),
        4
    );

    // None of that needed cargo to build anything, so none of it needs a registry.
    assert!(!sandbox.has("target/release") && !sandbox.has("target/debug"));

    let crashing = sandbox
        .read("two-sum/src/solve.rs")
        .replace("    best\n", "    best / (numbers.len() < 3) as i64\n");
    sandbox.write("two-sum/src/solve.rs", crashing);
    let crashed = sandbox.xtask("stress two-sum --count 2").stdout;
    assert!(
        crashed.starts_with("RE on small, size 3")
            && crashed.contains("3\n        -5 -5 -5\n")
            && crashed.contains("divide by zero"),
        "{crashed}"
    );
}

#[test]
fn a_kit_may_use_dev_dependencies_and_its_repeats_are_noticed() {
    let sandbox = Sandbox::with_common_io();
    sandbox.xtask("new round/a --testkit").ok();
    sandbox.append("round/Cargo.toml", "[dev-dependencies]\nseven = { path = \"seven\" }\n");
    sandbox.write("round/seven/Cargo.toml", manifest("seven", "2021"));
    sandbox.write("round/seven/src/lib.rs", "pub const N: u8 = 7;");
    let generator = "(\"odd\", |_, _, out| writeln!(out, \"{}\", seven::N))";
    let main = format!("common_io::testkit::main(&[{generator}], |input| input.into())");
    sandbox.write(KIT, format!("fn main() -> std::process::ExitCode {{ {main} }}"));
    sandbox
        .xtask("stress a --count 20")
        .says(&["on 20 inputs"])
        .fails(0, "only 1 of the 20 inputs differ");
}

#[test]
fn a_generator_that_never_ends_is_blamed() {
    let cause =
        "the generator failed on list, size 1000, seed 1: stopped after printing over 2048 MB";
    with_planted_bug("never", "endless", "none").xtask("bench a").fails(1, cause);
}

/// The problem `round/a`, built from `programs/planted.rs` and its kit. Those say what each `bug`,
/// `generator` and `brute` force does. Any other text is a fixed input or a fixed answer.
fn with_planted_bug(bug: &str, generator: &str, brute: &str) -> Sandbox {
    let tables = "[dependencies]\ncommon-io.workspace = true\n[package.metadata.testkit]\nstress-size = 40\n";
    Sandbox::with_contest(&[
        ("round/Cargo.toml", &(manifest("round", "2021") + tables)),
        ("round/src/bin/a.rs", PLANTED),
        (KIT, include_str!("programs/planted_kit.rs")),
        ("bug", bug),
        ("generator", generator),
        ("brute", brute),
    ])
}

fn without_kit(bug: &str) -> Sandbox {
    let sandbox = with_planted_bug(bug, "", "");
    std::fs::remove_file(sandbox.root.join(KIT)).unwrap();
    sandbox
}

const PLANTED: &str = include_str!("programs/planted.rs");
const KIT: &str = "round/examples/a-testkit.rs";

/// The inputs among the problem's cases.
fn saved(sandbox: &Sandbox) -> Vec<String> {
    let paths =
        sandbox.root.join("round/cases/a").read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().unwrap() == "in")
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect()
}

#[test]
fn a_failure_is_shrunk_to_the_smallest_input() {
    let sandbox = with_planted_bug("900 after 500", "list", "0");
    sandbox.xtask("stress a --count 1000000").fails(1, "disagrees");
    assert_eq!(saved(&sandbox), ["2\n500 900\n"]);
}

#[test]
fn an_answer_that_the_user_has_corrected_stays() {
    let sandbox = with_planted_bug("always", "1 7", "0");
    let caught = sandbox.xtask("stress a");
    let input = caught.stdout.lines().find_map(|line| line.strip_prefix("saved as ")).unwrap();
    let answer = input.replace(".in", ".ans");
    sandbox.write(&answer, "corrected");
    sandbox.xtask("stress a").says(&["which is not the brute force's answer"]);
    assert_eq!(sandbox.read(&answer), "corrected");
}

#[test]
fn shrinking_keeps_the_kind_of_failure() {
    let sandbox = with_planted_bug("crash from 5 numbers", "list", "0");
    sandbox.xtask("stress a --count 1").says(&["RE on list"]);
    assert_eq!(saved(&sandbox), ["5\n0 0 0 0 0\n"]);
}

#[cfg(unix)]
#[test]
fn an_interrupt_saves_the_best_case_so_far() {
    // Only the first input gets an answer. The next one tells xtask to stop, and hangs.
    let sandbox = with_planted_bug("once, then interrupt", "list", "0");
    assert_eq!(sandbox.xtask("stress a --count 1").says(&["saved as"]).code, None);
    assert_eq!(saved(&sandbox).len(), 1);
}

#[test]
fn a_kit_that_prints_or_keeps_state_works_as_if_started_for_each_input() {
    with_planted_bug("never", "list", "count calls").xtask("stress a --count 20").ok();
    with_planted_bug("never", "println", "0").xtask("stress a --count 20").ok();
}

#[test]
fn programs_in_any_language_replace_the_kit() {
    let sandbox = without_kit("from 30 numbers");
    sandbox.write("gen.rs", "fn main() { let n: usize = std::env::args().nth(2).unwrap().parse().unwrap(); println!(\"{n}{}\", \" 7\".repeat(n)) }");
    sandbox.write("brute.c", "#include <stdio.h>\nint main() { puts(\"0\"); }");
    let unanswered = sandbox.xtask("stress a --generator gen.rs --count 20");
    assert!(unanswered.ok().contains("no answer was compared"));
    sandbox
        .xtask("stress a --generator gen.rs --brute brute.c --count 1000000")
        .says(&["WA on gen, size 30"]);
    assert_eq!(saved(&sandbox), [format!("30{}\n", " 7".repeat(30))]);
}

#[track_caller]
fn assert_blames(generator: &str, brute: &str, error: &str) {
    let sandbox = with_planted_bug("always", generator, brute);
    sandbox.xtask("stress a --seed 5").fails(1, error);
    assert_eq!(saved(&sandbox), [""; 0]);
}

#[test]
fn a_silent_generator_is_blamed() {
    assert_blames("silent", "0", "the generator printed nothing on list, size 1, seed 5");
}

#[test]
fn a_panicking_generator_is_blamed() {
    assert_blames("panic", "0", "the generator failed on list, size 1, seed 5");
}

#[test]
fn a_panicking_brute_force_is_blamed() {
    assert_blames("list", "panic", "the brute force failed on list, size 1, seed 5");
    assert_blames("1 77", "panic", "input:\n    1 77");
}

#[test]
fn a_brute_force_that_loses_its_output_by_exit_is_blamed() {
    assert_blames("list", "write 1 and exit", "`process::exit` loses what it wrote");
    let printing = with_planted_bug("always", "list", "print 1 and exit");
    printing.xtask("stress a --count 20").says(&["agrees"]);
}

#[test]
fn a_failure_counts_even_if_the_generator_cannot_repeat_it() {
    let sandbox = with_planted_bug("on 7", "7 only once", "0");
    sandbox.xtask("stress a --count 1").says(&["WA on list"]).fails(1, "does not repeat itself");
    assert_eq!(saved(&sandbox), ["1 7\n"]);
}

fn mend(sandbox: &Sandbox) {
    sandbox.write("bug", "never");
}

#[test]
fn an_overflow_fails_though_the_answers_agree_until_it_is_mended() {
    let sandbox = with_planted_bug("overflow", "list", "0");
    let place = "attempt to add with overflow at round/src/bin/a.rs:";
    sandbox.xtask("stress a").says(&["an overflow", place]).fails(1, "a gets RE");
    assert_eq!(saved(&sandbox), ["2\n56 200\n"]);
    sandbox.xtask("judge a").says(&[place]).is_not_accepted();
    mend(&sandbox);
    assert!(sandbox.xtask("judge a").ok().contains("no answer was compared"));
    sandbox.write("round/cases/a/stress-mine.in", "1 1");
    sandbox.xtask("judge a").says(&["stress-mine.in has no answer"]).is_not_accepted();
}

#[test]
fn a_generator_alone_finds_a_crash_at_exactly_the_full_size() {
    let sandbox = with_planted_bug("crash at 5000 numbers", "zeros", "none");
    let passed = sandbox.xtask("stress a --size 4999 --count 25").ok();
    assert!(
        passed.contains("25 inputs, and no answer was compared")
            && passed.contains(" ms of 2000 ms, and ")
    );
    let failed = sandbox.xtask("stress a --size 5000");
    failed.says(&["RE on list, size 5000", "the index is 5000", "--size 5000"]).fails(1, "gets RE");
    assert!(failed.stdout.len() < 2000);
    assert_eq!(sandbox.xtask("judge a").code, Some(1));
    mend(&sandbox);
    sandbox.xtask("judge a").ok();
}

#[test]
fn a_broken_limit_is_not_shrunk_to_its_edge() {
    let sandbox = with_planted_bug("a megabyte for each", "zeros", "none");
    sandbox.append("round/Cargo.toml", "[package.metadata.judge]\nmemory-limit-mb = 20\n");
    sandbox.xtask("stress a --size 100 --count 1").says(&["MLE on list", "limit of 20 MB"]);
    let megabytes: usize = saved(&sandbox)[0].lines().next().unwrap().parse().unwrap();
    assert!((30..100).contains(&megabytes), "{megabytes}");
}

#[test]
fn a_slow_brute_force_is_left_behind_once() {
    let outcome = with_planted_bug("never", "list", "hang on long inputs")
        .xtask("stress a --size 9000 --count 30");
    outcome.says(&["agrees with the brute force on ", "where no answer was compared"]);
    assert_eq!(
        (outcome.code, outcome.stderr.matches("going on without answers").count()),
        (Some(0), 1)
    );
}

#[test]
fn a_problem_of_the_workspace_is_a_brute_force_or_a_generator() {
    let sandbox = without_kit("from 3 numbers");
    let zero = "fn main() -> std::process::ExitCode { common_io::run(\"slow\", \"\", |_, output| Ok(output.println(0))) }";
    sandbox.write("round/src/bin/slow.rs", zero);
    // A newer contest's `slow` is not meant.
    sandbox.xtask("new later/slow").ok();
    sandbox.write(
        "round/src/bin/make.rs",
        "fn main() { println!(\"3 1 2 {}\", common_io::testkit::Rng::new(1).range(3..=3)) }",
    );
    for programs in [
        "--brute slow --generator round/src/bin/make.rs",
        "--brute round/src/bin/slow.rs --generator round/make",
    ] {
        sandbox.xtask(&format!("stress a {programs}")).fails(1, "disagrees with its brute force");
        assert_eq!(saved(&sandbox), ["3 1 2 3\n"]);
    }
}

#[test]
fn run_and_bench_can_use_the_judges_build_and_stack() {
    let sandbox = with_planted_bug("deep and slow", "1 1", "none");
    sandbox.write_case("one", "1 1", "");
    sandbox.write_case("zero", "1 0", "");
    assert_eq!(sandbox.xtask("run a one.in --release").ok(), "1\n");
    sandbox.xtask("run a zero.in --release").fails(101, "round/src/bin/a.rs:");
    sandbox.append("round/Cargo.toml", "[package.metadata.judge]\ntime-limit-ms = 10\n");
    assert!(sandbox.xtask("bench a").ok().contains("over the limit of 10 ms"));
}

#[test]
fn stress_judges_as_the_package_does_and_judge_runs_what_it_saves() {
    let sandbox = with_planted_bug("never", "list", "0.01");
    sandbox.append("round/Cargo.toml", "[package.metadata.judge.a]\ncases = \"pkg\"\n");
    sandbox.write("round/pkg/problem.yaml", "validator_flags: float_absolute_tolerance 0.1");
    sandbox.write_case("round/pkg/data/secret/1", "1 1", "0");
    let clean = sandbox.xtask("stress a --count 20");
    clean.says(&["agrees with the brute force on 20", "sizes up to 40", "--size N tries"]);

    sandbox.write("bug", "from 3 numbers");
    sandbox.xtask("stress a").says(&["run the saved case: cargo xtask judge a\n"]);
    sandbox.xtask("judge a").says(&["stress-list", "a: 1 of 2 AC"]);
    mend(&sandbox);
    sandbox.xtask("judge a").says(&["a: 2 of 2 AC"]);
}

#[test]
fn a_brute_force_that_fails_a_sample_saves_nothing_unless_the_sample_is_too_large() {
    let sandbox = with_planted_bug("below 1234", "list", "1, but panic on 1234");
    sandbox.write_case("round/cases/a/large", "1 1234", "0");
    sandbox.xtask("stress a --count 20").quietly_ok();
    sandbox.write_case("round/cases/a/sample", "1 2000", "0");
    sandbox.xtask("stress a").fails(1, "the brute force is wrong on the case sample");
    assert_eq!(saved(&sandbox).len(), 2);
}

#[test]
fn a_checker_that_needs_an_answer_blames_nobody_without_a_brute_force() {
    let sandbox = with_planted_bug("never", "list", "none");
    sandbox.append("round/Cargo.toml", "[package.metadata.judge]\nchecker = \"check.rs\"\n");
    let checker = "let text = |at| std::fs::read(std::env::args().nth(at).unwrap()).unwrap();
        std::process::exit((text(2) != text(3)) as i32)";
    sandbox.write("round/check.rs", format!("fn main() {{ {checker} }}"));
    let stressed = sandbox.xtask("stress a --count 20");
    stressed.says(&["no answer was compared", "the checker needs a right answer"]);
    assert_eq!((stressed.code, saved(&sandbox).len()), (Some(0), 0));
}

#[test]
fn bench_gives_a_solution_its_named_files() {
    let sandbox = with_planted_bug("never", "list", "none");
    sandbox.append("round/Cargo.toml", "[package.metadata.judge]\ninput-file = \"a.in\"\n");
    sandbox.write("round/src/bin/a.rs", "fn main() { std::fs::read(\"a.in\").unwrap(); }");
    let table = sandbox.xtask("bench a").ok();
    assert!(table.contains(" file ") && !table.contains(" pipe "), "{table}");
}
