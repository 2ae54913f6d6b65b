//! Reads n and then n numbers. The right answer is always 0, but this prints 1 if it is struck by
//! the bug that the file `bug` names.

use std::hint::black_box;

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i64> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let all = &numbers[1..=numbers[0] as usize];
    println!("{}", strikes(&std::fs::read_to_string("bug").unwrap(), all) as u8);
}

fn strikes(bug: &str, all: &[i64]) -> bool {
    let n = all.len();
    match bug {
        "never" => false,
        "always" => true,
        "from 3 numbers" => n >= 3,
        "from 30 numbers" => n >= 30,
        "on 7" => all[0] == 7,
        "below 1234" => all[0] < 1234,
        "900 after 500" => (0..n).any(|at| all[at] >= 900 && all[..at].iter().any(|&x| x >= 500)),
        "crash from 5 numbers" if n >= 5 => all[n] > 0,
        "crash from 5 numbers" => all[0] == 0,
        "crash at 5000 numbers" => vec![0; 5000][n] == 1,
        "overflow" => all.iter().map(|&x| x.min(200) as u8).sum::<u8>() as usize == n + 256,
        "a megabyte for each" => black_box(vec![1u8; n << 20])[0] == 0,
        "deep and slow" => {
            std::thread::sleep(std::time::Duration::from_millis(20));
            descend(1_000_000) == 1 / all[0] || !has_debug_assertions()
        }
        #[cfg(unix)]
        "once, then interrupt" => std::fs::create_dir("seen").is_ok() || interrupt_and_hang(),
        _ => panic!("no bug {bug}"),
    }
}

/// This avoids `cfg!`, since xtask builds a program once for each value of a `cfg` that it tests.
fn has_debug_assertions() -> bool {
    let mut has_run = false;
    debug_assert!({
        has_run = true;
        has_run
    });
    has_run
}

fn descend(depth: i64) -> i64 {
    if depth == 0 { 0 } else { black_box(descend(depth - 1)) }
}

#[cfg(unix)]
fn interrupt_and_hang() -> bool {
    let kill = format!("kill -INT {}", std::os::unix::process::parent_id());
    std::process::Command::new("sh").args(["-c", &kill]).status().unwrap();
    loop {
        std::thread::park();
    }
}
