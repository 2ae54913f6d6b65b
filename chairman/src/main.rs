//! Chairman (MENDO; "Paradox Sort" at Code Jam 2014): the lexicographically
//! first order of the tasks in which the favourite is the one left standing.

mod input;
mod reach;
mod set;
mod solve;
#[cfg(test)]
mod tests;

use common_io::{Output, Result, Scanner};

const FORMAT: &str = "\
N, the number of tasks (1 to 2000). N rows of N values: in row i, column j,
1 if task i beats task j, else 0. The favourite task, 1 to N.";

fn main() -> std::process::ExitCode {
    common_io::run("chairman", FORMAT, answer)
}

fn answer(input: &mut Scanner, output: &mut Output) -> Result<()> {
    let tasks = input.int("the number of tasks", 1..=2000)?;
    // The narrower the bitsets, the faster.
    let order = match tasks {
        0..=128 => solve::first_order(&input::read::<2>(input, tasks)?),
        129..=1024 => solve::first_order(&input::read::<16>(input, tasks)?),
        _ => solve::first_order(&input::read::<32>(input, tasks)?),
    };
    match order {
        Some(order) => output.println(order.iter().map(|task| task + 1).collect::<Vec<_>>()),
        None => output.println(-1),
    }
    Ok(())
}
