//! Passes its arguments on to rustc, but does not let that optimise.

fn main() {
    let mut rustc = std::process::Command::new(env!("REAL_RUSTC"));
    for argument in std::env::args_os().skip(1) {
        // That is all else that `-O` does.
        rustc.arg(if argument == "-O" { "-Cdebug-assertions=off".into() } else { argument });
    }
    std::process::exit(rustc.status().unwrap().code().unwrap_or(1));
}
