//! Inputs by shape. The size is the count of numbers.

use common_io::testkit::{Generator, Rng};
use std::io::{self, Write};

pub const GENERATORS: &[(&str, Generator)] = &[
    ("small", |rng, count, out| write(rng, count, out, 5)),
    ("large", |rng, count, out| write(rng, count, out, 1_000_000_000)),
];

fn write(rng: &mut Rng, count: usize, out: &mut dyn Write, limit: usize) -> io::Result<()> {
    let number = |_| (rng.range(0..=2 * limit) as i64 - limit as i64).to_string();
    let numbers: Vec<String> = (0..count).map(number).collect();
    writeln!(out, "{count}\n{}", numbers.join(" "))
}
