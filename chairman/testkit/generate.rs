//! Inputs by shape. The size is the number of tasks.

use common_io::testkit::{Generator, Rng};
use std::io::{self, Write};

pub const GENERATORS: &[(&str, Generator)] = &[
    ("random", |rng, n, out| write(&shuffled(rng, n), out, |_, _| rng.range(0..=1) == 1)),
    ("transitive", |rng, n, out| write(&shuffled(rng, n), out, |_, _| true)),
    ("chain", |_, n, out| write(&Vec::from_iter(0..n), out, |a, b| b == a + 1)),
    ("shuffled-chain", |rng, n, out| write(&shuffled(rng, n), out, |a, b| b == a + 1)),
    ("thin-layers", thin_layers),
];

/// Layers of two or three tasks, which the favourite reaches one at a time.
fn thin_layers(rng: &mut Rng, n: usize, out: &mut dyn Write) -> io::Result<()> {
    let width = rng.range(2..=3);
    write(&shuffled(rng, n), out, |a, b| {
        let is_near = (b + width - 1) / width <= (a + width - 1) / width + 1;
        // Each task has a sure parent, so that the answer is not -1.
        is_near && (a == b.saturating_sub(width) || rng.range(0..=1) == 1)
    })
}

fn shuffled(rng: &mut Rng, n: usize) -> Vec<usize> {
    let mut labels = Vec::from_iter(0..n);
    rng.shuffle(&mut labels);
    labels
}

/// For places `a < b`, `earlier_wins` says whether task `labels[a]` beats task
/// `labels[b]`. The favourite is in the first place.
pub fn write(
    labels: &[usize],
    out: &mut dyn Write,
    mut earlier_wins: impl FnMut(usize, usize) -> bool,
) -> io::Result<()> {
    let n = labels.len();
    let mut rows = vec![vec!["0"; n]; n];
    for b in 0..n {
        for a in 0..b {
            let (winner, loser) = if earlier_wins(a, b) { (a, b) } else { (b, a) };
            rows[labels[winner]][labels[loser]] = "1";
        }
    }
    writeln!(out, "{n}")?;
    for row in rows {
        writeln!(out, "{}", row.join(" "))?;
    }
    writeln!(out, "{}", labels[0] + 1)
}
