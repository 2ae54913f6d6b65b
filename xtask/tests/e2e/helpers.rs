//! Checkers and interactors. The input of each case says what either side is to do.

use crate::judging::{OBEDIENT, obedient};
use crate::sandbox::{Sandbox, is_installed, run};

/// Accepts an output that starts with the answer's first letter.
const TESTLIB_CHECKER: &str = r#"
fn main() {
    let texts: Vec<_> = std::env::args().skip(1).map(|path| std::fs::read_to_string(path).unwrap()).collect();
    match texts[0].trim() {
        "crash" => panic!("told to"),
        "give-up" => std::process::exit(3),
        _ if texts[1][..1] == texts[2][..1] => {}
        _ => { eprintln!("wrong initial"); std::process::exit(1) }
    }
}"#;

#[test]
fn a_checker_decides_and_its_own_failure_is_no_verdict() {
    let sandbox = obedient("checker = \"check.rs\"");
    for (input, answer) in
        [("apple", "\u{feff}avocado"), ("banana", "cherry"), ("crash", "c"), ("give-up", "g")]
    {
        sandbox.write_case(&format!("cases/{input}"), input, answer);
    }
    sandbox.xtask("judge").fails(1, "JE: cannot build the checker check.rs");
    sandbox.write("check.rs", TESTLIB_CHECKER);
    let judged = sandbox.xtask("judge");
    assert_eq!(
        judged.says(&["the checker says: wrong initial"]).verdicts(),
        "AC apple, WA banana, JE crash, JE give-up"
    );

    // The same C is C++ too. Its header shows that an included file is an input of the build.
    for source in ["check.c", "check.cpp"]
        .into_iter()
        .filter(|file| *file == "check.c" || is_installed("c++"))
    {
        sandbox.write(source, "#include \"verdict.h\"\nint main() { return VERDICT; }");
        sandbox.set_judge(&format!("checker = \"{source}\"\nconvention = \"kattis\""));
        for (code, verdict) in [(42, "AC"), (43, "WA"), (0, "JE")] {
            sandbox.write("verdict.h", format!("#define VERDICT {code}"));
            assert_eq!(sandbox.xtask("judge --case apple").verdicts(), format!("{verdict} apple"));
        }
    }
    sandbox.write("check.cpp", "");
    sandbox.set_judge("checker = \"check.cpp\"");
    run(sandbox.xtask_command("judge").env("CXX", "no-such-compiler"), b"")
        .fails(1, "needs a C++ compiler, and none of these runs: no-such-compiler");

    if is_installed("python3") {
        sandbox.write(
            "check.py",
            "import sys\nsys.exit({'apple': 0, 'banana': 1}[open(sys.argv[1]).read()])",
        );
        sandbox.set_judge("checker = \"check.py\"");
        assert_eq!(sandbox.xtask("judge").verdicts(), "AC apple, WA banana, JE crash, JE give-up");
    }
}

const INTERACTOR: &str = r#"
fn main() {
    let order = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
    match &*order {
        "judge-crashes" => panic!("told to"),
        "judge-sleeps" => std::thread::sleep(std::time::Duration::MAX),
        "judge-floods" => loop { print!("{}", "x".repeat(1 << 20)) },
        _ => println!("{order}"),
    }
    let mut reply = String::new();
    std::io::stdin().read_line(&mut reply).unwrap();
    std::process::exit((reply.trim() != "fine") as i32);
}"#;

#[test]
fn in_a_dialogue_the_side_at_fault_gets_the_blame() {
    let settings = "[package.metadata.judge]\ninteractor = \"talk.rs\"\ntime-limit-ms = 500\nmemory-limit-mb = 1024";
    let solution = OBEDIENT.replace("other => print!(\"{other} \\r\\n\\n\"),", "\"wrong\" => { println!(\"no\"); line.clear(); std::io::stdin().read_line(&mut line).unwrap(); assert!(line != \"\") }\nother => println!(\"{other:.9}\"),");
    let sandbox = Sandbox::with_program(settings, &solution);
    sandbox.write("talk.rs", INTERACTOR);
    let expected = "AC fine, WA flood, JE judge-crashes, JE judge-floods, JE judge-sleeps, RE panic, TLE sleep, WA wrong";
    for (_, order) in expected.split(", ").filter_map(|row| row.split_once(' ')) {
        sandbox.write(&format!("cases/{order}.in"), order);
    }
    assert_eq!(sandbox.xtask("judge").verdicts(), expected);
    sandbox.xtask("judge --case wrong").says(&["        < wrong\n        > no\n"]);
}

const SPLITTING_KIT: &str = r#"
use common_io::{testkit::Kit, Scanner};
fn main() -> std::process::ExitCode {
    Kit::new(&[("sum", |rng, size, out| writeln!(out, "{}", rng.range(0..=100 * size)))])
        .checker(|input, output, _| {
            let (a, b): (u32, u32) = Scanner::new(output.as_bytes()).read()?;
            if a + b == input.trim().parse()? { Ok(()) } else { Err("wrong sum".into()) }
        })
        .main()
}"#;

const GUESSING_KIT: &str = r#"
fn main() -> std::process::ExitCode {
    common_io::testkit::Kit::new(&[("secret", |rng, _, out| writeln!(out, "{}", rng.range(0..=63)))])
        .interactor(|input, solution, replies| {
            let secret: u32 = input.trim().parse()?;
            for _ in 0..7 {
                let guess: u32 = solution.read()?;
                write!(replies, "{}\r\n", secret.cmp(&guess) as i8)?;
                if guess == secret { return Ok(()) }
            }
            Err("too many guesses".into())
        })
        .main()
}"#;

/// A contest whose problem `a` has these `kit_files`, and calls this `entry` of common-io with this
/// `body`. In that, `is_mended` tells whether there is a file `mended`.
fn with_kit(kit_files: &[(&str, &str)], entry: &str, body: &str) -> Sandbox {
    let is_mended = "let is_mended = std::path::Path::new(\"mended\").exists();";
    let main = format!("common_io::{entry}(\"\", \"\", |input, output| {{ {body} Ok(()) }})");
    let source = format!("fn main() -> std::process::ExitCode {{ {is_mended} {main} }}");
    Sandbox::with_contest(&[kit_files, &[("round/src/bin/a.rs", &source)]].concat())
}

#[test]
fn a_kit_can_check_for_stress_and_judge() {
    // Its main file does not show that it has a checker.
    let kit = [
        ("round/examples/a-testkit.rs", "#[path = \"../kit.rs\"] mod kit; use kit::main;"),
        ("round/kit.rs", &SPLITTING_KIT.replace("fn main", "pub fn main")),
    ];
    // This also reads past the scanner, which must not hang on its lock.
    let split = "let n: u32 = input.read()?;
        let _ = std::io::stdin().read_line(&mut String::new());
        output.println((n / 2, if is_mended { n - n / 2 } else { n / 2 }));";
    let sandbox = with_kit(&kit, "run", split);
    sandbox
        .xtask("stress a")
        .says(&["the checker says: wrong sum"])
        .fails(1, "disagrees with its checker");

    sandbox.write("mended", "");
    sandbox.xtask("stress a --count 20").ok();
    sandbox.xtask("judge a").says(&["a: 1 of 1 AC"]);
    sandbox.write_case("round/cases/a/other-answer", "4", "1 3");
    sandbox.xtask("judge a").says(&["a: 2 of 2 AC"]);
}

#[test]
fn a_kit_can_talk_for_stress() {
    let search = "let (mut low, mut high) = (0, 64);
        loop {
            let guess = if is_mended { (low + high) / 2 } else { low };
            output.println(guess);
            match input.read::<i8>()? { 0 => break, 1 => low = guess + 1, _ => high = guess }
        }";
    let sandbox = with_kit(&[("round/examples/a-testkit.rs", GUESSING_KIT)], "interact", search);
    sandbox
        .xtask("stress a")
        .says(&["too many guesses", "> 6\n        < 1\n"])
        .fails(1, "its interactor");

    sandbox.write("mended", "");
    sandbox.xtask("stress a --count 20").says(&["agrees with the interactor on 20 inputs"]);
}

#[test]
fn a_kit_that_does_not_compile_leaves_only_a_differing_output_in_doubt() {
    let sandbox = obedient("");
    sandbox.write("examples/app-testkit.rs", "fn main() { unfinished }");
    sandbox.write_case("cases/equal", "1", "1");
    sandbox.write_case("cases/other", "1", "2");
    let judged = sandbox.xtask("judge");
    judged.says(&["app-testkit may have a checker", "cannot find value `unfinished`"]);
    assert_eq!(judged.verdicts(), "AC equal, JE other");
}
