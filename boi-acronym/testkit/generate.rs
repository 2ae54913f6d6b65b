//! Inputs by shape. The size is the acronym's length.

use common_io::testkit::{Generator, Rng};
use std::io::{self, Write};

pub const GENERATORS: &[(&str, Generator)] = &[
    ("random", |rng, n, out| write_hints(&random(rng, n), out)),
    ("all-b", |_, n, out| write_hints(&vec![b'B'; n], out)),
    ("first-b-late", |rng, n, out| write_hints(&first_b_late(rng, n), out)),
    ("changing-lead", |rng, n, out| write_hints(&changing_lead(rng, n), out)),
];

pub fn random(rng: &mut Rng, n: usize) -> Vec<u8> {
    loop {
        let text: Vec<u8> = (0..n).map(|_| b"BOI"[rng.range(0..=2)]).collect();
        let count = |letter| text.iter().filter(|&&c| c == letter).count();
        if count(b'B') > count(b'O').max(count(b'I')) {
            return text;
        }
    }
}

/// As few Bs as can win, all at the end.
pub fn first_b_late(rng: &mut Rng, n: usize) -> Vec<u8> {
    let others = n - (n + 4) / 3;
    let mut text: Vec<u8> = b"OI".iter().copied().cycle().take(others).collect();
    rng.shuffle(&mut text);
    text.resize(n, b'B');
    text
}

/// The narrowest win, with O more to the left and I more to the
/// right, so that B often leads on neither side.
pub fn changing_lead(rng: &mut Rng, n: usize) -> Vec<u8> {
    let mut text = first_b_late(rng, n);
    text.sort_by_cached_key(|letter| match letter {
        b'O' => rng.range(0..=n * 19 / 20),
        b'I' => rng.range(n / 20..=n),
        _ => rng.range(0..=n),
    });
    text
}

pub fn write_hints(text: &[u8], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", text.len())?;
    // Formatted once, since the largest inputs hold 200 million numbers.
    let numerals: Vec<String> = (0..=text.len()).map(|count| format!(" {count}")).collect();
    for start in 0..text.len() {
        let (mut counts, mut most, mut row) = ([0; 128], 0, String::new());
        for &letter in &text[start..] {
            counts[letter as usize] += 1;
            most = most.max(counts[letter as usize]);
            row += &numerals[most];
        }
        writeln!(out, "{}", &row[1..])?;
    }
    Ok(())
}
