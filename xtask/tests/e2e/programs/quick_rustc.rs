//! Passes its arguments on to rustc, and makes that as quick as it can.

fn main() {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    // Every run of xtask asks this, and rustc takes long to load.
    if arguments == ["-vV"] {
        return print!("{}", env!("REAL_VERSION"));
    }

    let mut rustc = std::process::Command::new(env!("REAL_RUSTC"));
    for argument in arguments {
        // Besides optimising, `-O` only turns the debug assertions off.
        rustc.arg(if argument == "-O" { "-Cdebug-assertions=off".into() } else { argument });
    }
    if cfg!(target_os = "linux") {
        // Copying std into a small program takes as long as compiling it.
        rustc.args(["-Cprefer-dynamic", concat!("-Clink-arg=-Wl,-rpath,", env!("STD_FOLDER"))]);
    }
    std::process::exit(rustc.status().unwrap().code().unwrap_or(1));
}
