//! For `cargo xtask stress round/a`. `Kit` also takes a checker or an interactor.

use common_io::testkit::{run_on, Kit, Rng};
use common_io::{Output, Result, Scanner};
use std::io::{self, Write};

fn main() -> std::process::ExitCode {
    Kit::new(&[("random", random)]).brute(|input| run_on(brute, input).unwrap()).main()
}

/// Writes one valid input. `size` is at least 1.
fn random(rng: &mut Rng, size: usize, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{size}")?;
    (0..size).try_for_each(|_| writeln!(out, "{}", rng.range(1..=10)))
}

/// The plainest correct solution. Without `.brute(..)` above, `stress` compares no answer.
fn brute(input: &mut Scanner, output: &mut Output) -> Result<()> {
    let n: usize = input.read()?;
    output.println(n);
    Ok(())
}
