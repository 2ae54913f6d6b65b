// A. Echo
// https://atcoder.jp/contests/abc1/tasks/abc1_a

use common_io::{Output, Result, Scanner};

fn main() -> std::process::ExitCode {
    common_io::run("a", "See the statement.", answer)
}

fn answer(input: &mut Scanner, output: &mut Output) -> Result<()> {
    let n: usize = input.read()?;
    output.println(n);
    Ok(())
}
