//! Inputs by shape. The size is the number of prisoners.

use common_io::testkit::{Generator, Rng};
use std::io::{self, Write};

pub const GENERATORS: &[(&str, Generator)] = &[
    ("random", |rng, size, out| write(rng, size, out, 2, |rng, cages| rng.range(0..=cages))),
    ("tight", |rng, size, out| {
        write(rng, size, out, 20, |rng, cages| rng.range(1..=cages / 2 + 1))
    }),
    ("loose", |rng, size, out| {
        write(rng, size, out, 20, |rng, cages| rng.range(cages..=2 * cages))
    }),
    ("equal", |rng, size, out| write(rng, size, out, 20, |_, cages| cages * 3 / 4)),
];

const PRINCESSES: [&str; 4] = [
    "The Princess Ghost",
    "Slime Princess",
    "Princess Bubblegum",
    "Breakfast Princess of Something Else",
];
const OTHERS: [&str; 4] = [
    "Finn the Human",
    "Princess Princess Princess",
    "Two Princesses Here",
    "a princess in lower case",
];

/// Princesses and others take turns, except that one princess in `odds` is
/// followed by another. High odds give many cages, most of equal size.
fn write(
    rng: &mut Rng,
    prisoners: usize,
    out: &mut dyn Write,
    odds: usize,
    deadline: fn(&mut Rng, usize) -> usize,
) -> io::Result<()> {
    writeln!(out, "{prisoners}")?;
    let (mut cages, mut last, mut princess) = (0, false, rng.range(0..=3) > 0);
    for _ in 0..prisoners {
        let names = if princess { PRINCESSES } else { OTHERS };
        writeln!(out, "{}", names[rng.range(0..=3)])?;
        cages += usize::from(princess && !last);
        (last, princess) = (princess, !princess || rng.range(1..=odds) == 1);
    }
    (0..cages).try_for_each(|_| writeln!(out, "{}", deadline(rng, cages)))
}
