// B. Guess
// https://codeforces.com/contest/1950/problem/B

use common_io::{Output, Result, Scanner};

fn main() -> std::process::ExitCode {
    common_io::interact("b", "See the statement.", answer)
}

fn answer(input: &mut Scanner, output: &mut Output) -> Result<()> {
    let n: usize = input.read()?;
    output.println(n);
    Ok(())
}
