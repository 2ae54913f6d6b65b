//! `stress` and `bench`, and the crates that `new` makes for them.

use crate::sandbox::{Sandbox, copy, project_root};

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

    let (answer, brute_forces) =
        (saved.replace(".in", ".ans"), sandbox.read(&saved.replace(".in", ".ans")));
    sandbox.write(&answer, "corrected");
    sandbox
        .xtask("stress valentine --count 40 --seed 3")
        .says(&["which is not the brute force's answer"]);
    assert_eq!(sandbox.read(&answer), "corrected");
    sandbox.write(&answer, brute_forces);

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

    // None of that needed cargo to build anything, so none of it needs a registry.
    assert!(!sandbox.has("target/release") && !sandbox.has("target/debug"));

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

/// `format-1/` is the template of the first release, and never changes.
#[test]
fn a_crate_of_the_first_format_still_bundles_judges_and_stresses() {
    let sandbox = Sandbox::with_members("format-1", &["common-io"]);
    copy(&project_root().join("xtask/tests/e2e/format-1"), &sandbox.root.join("old"));
    for (from, to) in [("Cargo.toml.txt", "Cargo.toml"), ("src/main.rs", "src/main.rs")] {
        sandbox.write(
            &format!("old/{to}"),
            sandbox.read(&format!("old/{from}")).replace("{{name}}", "old"),
        );
    }
    sandbox.write(
        "Cargo.toml",
        sandbox.read("Cargo.toml").replace("members = [", "members = [\"old\", "),
    );
    sandbox.xtask("bundle old").says(&["fn best_sum"]).fails(0, "old.rs");
    for (words, summary) in
        [("judge old", "old: 1 of 1 AC"), ("stress old --count 20", "on 20 inputs")]
    {
        let outcome = sandbox.xtask(words);
        assert!(outcome.stderr.is_empty() && outcome.ok().contains(summary));
    }
}

#[test]
fn a_kit_may_use_dev_dependencies_and_its_faults_are_named() {
    let sandbox = Sandbox::with_members("odd-kits", &["common-io"]);
    sandbox.xtask("new round/a --testkit").ok();
    sandbox.append("round/Cargo.toml", "[dev-dependencies]\nseven = { path = \"seven\" }\n");
    sandbox.write("round/seven/Cargo.toml", crate::sandbox::manifest("seven", "2021"));
    sandbox.write("round/seven/src/lib.rs", "pub const N: u8 = 7;");
    let use_generator = |body: &str| {
        let main =
            format!("common_io::testkit::main(&[(\"odd\", |_, _, out| {body})], |it| it.into())");
        sandbox.write(
            "round/examples/a-testkit.rs",
            format!("fn main() -> std::process::ExitCode {{ {main} }}"),
        );
    };
    use_generator("writeln!(out, \"{}\", seven::N)");
    sandbox
        .xtask("stress a --count 20")
        .says(&["on 20 inputs"])
        .fails(0, "only 1 of the 20 inputs differ");
    use_generator("loop { out.write_all(&[b'1'; 1 << 16])? }");
    sandbox.xtask("bench a").fails(
        1,
        "the generator failed on odd, size 1000, seed 1: stopped after printing over 2048 MB",
    );
}
