//! For `cargo xtask judge 1950/b` and `stress`. An input, such as `secret.in` among the
//! cases, goes to the interactor, and the solution hears only what that replies.

use common_io::testkit::{Kit, Rng, Verdict};
use common_io::{Output, Scanner};
use std::io::{self, Write};

const MAX_QUESTIONS: usize = 25;

fn main() -> std::process::ExitCode {
    Kit::new(&[("random", random)]).interactor(interact).main()
}

/// Writes one valid input. `size` is at least 1.
fn random(rng: &mut Rng, size: usize, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", rng.range(1..=100 * size))
}

/// A stand-in that the blank program passes: it gives its secret away, and wants it back as
/// `x` or `! x`. To `? x` it replies 1 if `x` is too low. An error is a WA.
fn interact(input: &str, solution: &mut Scanner, replies: &mut Output) -> Verdict {
    let secret: usize = Scanner::new(input.as_bytes()).read()?;
    replies.println(secret);
    for _ in 0..=MAX_QUESTIONS {
        let answer: usize = match solution.read::<String>()?.as_str() {
            "?" => {
                replies.println((solution.read::<usize>()? < secret) as u8);
                continue;
            }
            "!" => solution.read()?,
            number => number.parse()?,
        };
        return if answer == secret { Ok(()) } else { Err(format!("{answer} is wrong").into()) };
    }
    Err(format!("more than {MAX_QUESTIONS} questions").into())
}
