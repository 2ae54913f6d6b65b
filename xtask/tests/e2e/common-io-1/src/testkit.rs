//! What a problem's generators, brute force and tests share. A solution uses
//! none of it, so the bundler leaves it out.

use super::{Output, Result, Scanner};
use std::io::{self, BufWriter, Read, Write};
use std::ops::RangeInclusive;
use std::process::ExitCode;

/// Seeded random numbers (SplitMix64), the same on every platform.
///
/// ```
/// use common_io::testkit::Rng;
/// let rolls = |seed| Rng::new(seed).range(1..=6);
/// assert_eq!(rolls(7), rolls(7));
/// assert!((1..=6).all(|face| (0..100).any(|seed| rolls(seed) == face)));
/// ```
pub struct Rng(u64);

impl Rng {
    /// The sequence that belongs to `seed`.
    pub fn new(seed: u64) -> Self {
        Rng(seed)
    }

    /// A number in `range`. Panics if that is empty.
    pub fn range(&mut self, range: RangeInclusive<usize>) -> usize {
        assert!(!range.is_empty(), "no number lies in {:?}", range);
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.0;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^= bits >> 31;
        let choices = (range.end() - range.start()) as u128 + 1;
        range.start() + ((bits as u128 * choices) >> 64) as usize
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.range(0..=last));
        }
    }
}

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
    answer(&mut Scanner::new(input.as_ref()), &mut output)?;
    Ok(output.text)
}

/// The `main` of a problem's test kit, the program behind `cargo xtask stress`
/// and `cargo xtask bench`.
///
/// | Arguments | Prints |
/// |---|---|
/// | `list` | The names of the generators, one a line. |
/// | `generate NAME SIZE SEED` | One input. |
/// | `brute` | The brute force's answer to standard input. |
pub fn main(generators: &[(&str, Generator)], brute: fn(&str) -> String) -> ExitCode {
    match serve(generators, brute) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            eprintln!("{error}");
            let misused = error.kind() == io::ErrorKind::InvalidInput;
            ExitCode::from(if misused { 2 } else { 1 })
        }
        _ => ExitCode::SUCCESS,
    }
}

fn serve(generators: &[(&str, Generator)], brute: fn(&str) -> String) -> io::Result<()> {
    let usage = "usage: list | generate NAME SIZE SEED | brute";
    let misuse = || io::Error::new(io::ErrorKind::InvalidInput, usage);
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    let args: Vec<_> = args.iter().map(|arg| arg.to_str().unwrap_or("")).collect();
    let mut out = BufWriter::new(io::stdout().lock());
    match args[..] {
        ["list"] => {
            for (name, _) in generators {
                writeln!(out, "{name}")?;
            }
        }
        ["generate", name, size, seed] => {
            let found = generators.iter().find(|(known, _)| *known == name);
            match (found, size.parse(), seed.parse()) {
                (Some((_, generator)), Ok(size @ 1..), Ok(seed)) => {
                    generator(&mut Rng::new(seed), size, &mut out)?;
                }
                _ => return Err(misuse()),
            }
        }
        ["brute"] => {
            let mut input = String::new();
            io::stdin().read_to_string(&mut input)?;
            out.write_all(brute(&input).as_bytes())?;
        }
        _ => return Err(misuse()),
    }
    out.flush()
}
