//! BOI acronym (Baltic Olympiad in Informatics 2025): find every B, given the
//! count of the commonest letter in every substring.

mod input;
mod solve;
#[cfg(test)]
mod tests;

use common_io::{Output, Result, Scanner};

const FORMAT: &str = "\
n, the length (1 to 50000), then n rows. Row i holds M(i,i) to M(i,n), where
M(i,j) counts the commonest letter in positions i to j.";

fn main() -> std::process::ExitCode {
    common_io::run("boi-acronym", FORMAT, answer)
}

fn answer(input: &mut Scanner, output: &mut Output) -> Result<()> {
    let hints = input::read(input)?;
    let positions = solve::positions_of_b(&hints);
    output.println(positions.ok_or_else(|| input.error(input::NO_WINNER))?);
    Ok(())
}
