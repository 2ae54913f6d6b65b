//! Makes the mistake that the first word of its input names.

use common_io::{Output, Result, Scanner};
use std::collections::HashMap;

fn main() -> std::process::ExitCode {
    common_io::run("a", "", answer)
}

fn visit(next: &[Vec<usize>], v: usize, p: usize) -> usize {
    1 + next[v].iter().map(|&u| visit(next, u, v)).sum::<usize>()
}

fn answer(input: &mut Scanner, output: &mut Output) -> Result<()> {
    match input.read::<String>()?.as_str() {
        "recursion" => output.println(visit(&[vec![1], vec![0]], 0, 0)),
        "read" => output.println(input.vec::<u8>(2)?),
        "row" => output.println(&input.grid(1, 2)?[0]),
        "long-panic" => panic!("{}", "x".repeat(200)),
        "overflow" => output.println(input.read::<u8>()? + 1 - 1),
        other if cfg!(debug_assertions) => drop(dbg!(other)),
        other => drop(dbg!(other.len())),
    }
    Ok(())
}
