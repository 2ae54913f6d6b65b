//! `judge`, `stress` and `bench`.

use crate::sandbox::Sandbox;

/// Does what the first word of its input says.
const OBEDIENT: &str = r#"
fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    let mut hoard = Vec::new();
    match line.trim() {
        "panic" => panic!("told to"),
        "loop" => loop {},
        "sleep" => std::thread::sleep(std::time::Duration::MAX),
        "flood" => loop { print!("{}", "x".repeat(1 << 20)) },
        "eat" => loop { hoard.push(std::hint::black_box(vec![1u8; 1 << 20])) },
        other => print!("{other} \r\n\n"),
    }
}"#;

#[test]
fn judge_gives_every_verdict() {
    let sandbox = Sandbox::with_program(
        "verdicts",
        "[package.metadata.judge]\nmemory-limit-mb = 32",
        OBEDIENT,
    );
    let mut verdicts = vec![
        ("fine", "AC"),
        ("wrong", "WA"),
        ("panic", "RE"),
        ("loop", "TLE"),
        ("sleep", "TLE"),
        ("flood", "WA"),
    ];
    verdicts.extend(cfg!(target_os = "linux").then_some(("eat", "MLE")));
    for (case, _) in &verdicts {
        // Far more than a pipe holds, and never read.
        sandbox.write(&format!("cases/deep/{case}.in"), format!("{case}\n{}", "x".repeat(1 << 20)));
        sandbox.write(&format!("cases/deep/{case}.out"), "fine\n");
    }
    let outcome = sandbox.xtask("judge");
    outcome.fails(1, "not accepted: app");
    for (case, verdict) in &verdicts {
        let is_its_row = |row: &str| row.starts_with(verdict) && row.ends_with(case);
        assert!(outcome.stdout.lines().any(is_its_row), "{case}\n{}", outcome.stdout);
    }
    for detail in
        [r#"token 1: expected "fine", found "wrong""#, "101", "told to", "over 64 MB", "app: 1 of "]
    {
        assert!(outcome.stdout.contains(detail), "{detail}\n{}", outcome.stdout);
    }
    assert!(!outcome.stdout.contains('\x1b') && !outcome.stderr.contains('\x1b'));
}

#[test]
fn judge_needs_whole_cases_and_sound_limits() {
    let sandbox = Sandbox::with_program("cases", "", OBEDIENT);
    sandbox.xtask("judge").fails(1, "no cases");
    sandbox.write("mine/a.txt", "");
    sandbox.xtask("judge --cases mine").fails(1, "no cases");
    sandbox.write("mine/a.in", "7");
    sandbox.xtask("judge app --cases mine").fails(1, "a.in has no answer");
    sandbox.write("mine/a.ans", "7");
    assert!(
        sandbox.xtask_in("src", "judge app --cases ../mine").ok().ends_with("app: 1 of 1 AC\n")
    );
    sandbox.write(
        "Cargo.toml",
        sandbox.read("Cargo.toml") + "[package.metadata.judge]\ntime-limit-ms = \"1s\"",
    );
    sandbox.xtask("judge --cases mine").fails(1, "time-limit-ms must be a whole number");
}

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
    let sandbox = Sandbox::with_members("teeth", &["common-io", "valentine"]);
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
    let sandbox = Sandbox::with_members("new", &["common-io"]);
    sandbox.xtask_in("common-io/src", "new two-sum").ok();
    assert!(sandbox.xtask("bundle two-sum").ok().contains("fn best_sum"));
    assert!(sandbox.xtask("judge two-sum").ok().contains("1 of 1 AC"));
    assert!(sandbox.xtask("stress two-sum --count 20").ok().contains("on 20 inputs"));
    let table = sandbox.xtask("bench two-sum").ok();
    assert_eq!(
        table.lines().filter(|row| row.contains(" file ") || row.contains(" pipe ")).count(),
        4
    );

    let crashing = sandbox
        .read("two-sum/src/solve.rs")
        .replace("    best\n", "    best / (numbers.len() < 3) as i64\n");
    sandbox.write("two-sum/src/solve.rs", crashing);
    let crashed = sandbox.xtask("stress two-sum --count 2").stdout;
    assert!(
        crashed.starts_with("RE on small, size 3") && crashed.contains("divide by zero"),
        "{crashed}"
    );
}
