// Problem a.

use common_io::{Result, *};

fn main() -> std::process::ExitCode {
    common_io::run("a", "See the statement.", answer)
}

fn answer(input: &mut Scanner, output: &mut Output) -> Result<()> {
    let n: usize = input.read()?;
    output.println(n);
    Ok(())
}
