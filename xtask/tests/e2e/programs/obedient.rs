//! Does what the first line of its input says.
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
}
