//! kept: the largest sum of a non-empty run of numbers.

mod input;
mod solve;
#[cfg(test)]
mod tests;

use common_io::{Output, Result, Scanner};

const NAME: &str = "kept";
const FORMAT: &str = "n (1 to 200000), then n integers from -10^9 to 10^9.";

fn main() -> std::process::ExitCode {
    common_io::run(NAME, FORMAT, answer)
}

fn answer(input: &mut Scanner, output: &mut Output) -> Result<()> {
    let numbers = input::read(input)?;
    output.println(solve::best_sum(&numbers));
    Ok(())
}
