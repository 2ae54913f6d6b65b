//! Serves the generators and the brute force to `cargo xtask stress` and `bench`.

mod brute;
mod generate;

fn main() -> std::process::ExitCode {
    common_io::testkit::main(generate::GENERATORS, brute::answer)
}
