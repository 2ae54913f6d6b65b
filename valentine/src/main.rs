//! Valentine's Day 2015 Contest (DMOJ): woo the most princesses before their
//! cages escape.

mod input;
mod solve;
#[cfg(test)]
mod tests;

use common_io::{Output, Result, Scanner};

const FORMAT: &str = "\
P, the number of prisoners (1 to 20000), then P lines with a name each.
Each run of names that hold the word Princess exactly once is a cage.
Then K for each cage: the last minute in which it can be wooed.";

fn main() -> std::process::ExitCode {
    common_io::run("valentine", FORMAT, answer)
}

fn answer(input: &mut Scanner, output: &mut Output) -> Result<()> {
    let cages = input::read(input, output)?;
    for cage in solve::best_schedule(&cages) {
        output.println(cage + 1);
    }
    Ok(())
}
