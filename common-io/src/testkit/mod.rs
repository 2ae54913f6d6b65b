//! What a problem's generators, brute force, checker and tests share. A solution
//! uses none of it, so the bundler leaves it out.

mod graphs;
mod kit;
mod message;
mod rng;
mod serve;

pub use self::kit::{main, Checker, Interactor, Kit, Verdict};
pub use self::rng::Rng;

use super::program::until_exit;
use super::{Output, Result, Scanner};
use std::io::{self, Write};

/// Writes one valid input of the given size, which is at least 1.
pub type Generator = fn(&mut Rng, usize, &mut dyn Write) -> io::Result<()>;

/// The input that `generator` writes for `size` and `seed`.
pub fn generate(generator: Generator, size: usize, seed: u64) -> String {
    let mut text = Vec::new();
    generator(&mut Rng::new(seed), size, &mut text).expect("the generator failed");
    String::from_utf8(text).expect("the generator wrote something other than UTF-8")
}

/// What [`run`](super::run) would print for `input`, worked out in memory.
pub fn run_on(
    answer: impl FnOnce(&mut Scanner, &mut Output) -> Result<()>,
    input: impl AsRef<[u8]>,
) -> Result<String> {
    let mut output = Output::default();
    until_exit(|| answer(&mut Scanner::new(input.as_ref()), &mut output))?;
    Ok(String::from_utf8_lossy(&output.text).into_owned())
}
