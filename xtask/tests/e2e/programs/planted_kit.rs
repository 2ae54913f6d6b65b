//! The kit for `planted.rs`. The files `generator` and `brute` say how each is to behave.

use common_io::testkit::{run_on, Kit, Rng};
use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};

fn main() -> std::process::ExitCode {
    #[cfg(unix)]
    if order("generator") == "endless" {
        // `bench` would write gigabytes to this file in its scratch folder.
        let input = std::env::current_exe().unwrap().with_file_name("../input");
        let _ = std::os::unix::fs::symlink("/dev/null", input);
    }
    let kit = Kit::new(&[("list", generate)]);
    if order("brute") == "none" { kit.main() } else { kit.brute(brute).main() }
}

fn order(file: &str) -> String {
    std::fs::read_to_string(file).unwrap()
}

fn generate(rng: &mut Rng, size: usize, out: &mut dyn Write) -> io::Result<()> {
    let largest = match order("generator").as_str() {
        "list" => 1000,
        "zeros" => 0,
        "silent" => return Ok(()),
        "panic" => panic!(),
        "println" => return Ok(println!("1 {}", rng.range(0..=99))),
        "7 only once" => return writeln!(out, "1 {}", if std::fs::create_dir("seen").is_ok() { 7 } else { 1 }),
        "endless" => loop {
            out.write_all(&[b'1'; 1 << 16])?
        },
        input => return writeln!(out, "{input}"),
    };
    let n = rng.range(1..=size);
    let all: Vec<_> = (0..n).map(|_| rng.range(0..=largest).to_string()).collect();
    writeln!(out, "{n}\n{}", all.join(" "))
}

fn brute(input: &str) -> String {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    match order("brute").as_str() {
        "panic" => panic!(),
        "count calls" => CALLS.fetch_add(1, Ordering::Relaxed).to_string(),
        "write 1 and exit" => run_on(|_, out| { out.println(1); std::process::exit(0) }, input).unwrap(),
        "print 1 and exit" => {
            print!("1");
            std::process::exit(0)
        }
        "hang on long inputs" if input.len() > 500 => loop {
            std::thread::park();
        },
        "hang on long inputs" => "0".into(),
        "1, but panic on 1234" if input.contains("1234") => panic!(),
        "1, but panic on 1234" => "1".into(),
        answer => answer.into(),
    }
}
