//! Keeps three rows and three columns of the hints, and skips the rest.

use crate::solve::{Count, Hints};
use common_io::{Result, Scanner};

const MAX_LENGTH: usize = 50_000;
pub const NO_WINNER: &str = "expected one letter to be strictly the commonest, found none";

pub fn read(input: &mut Scanner) -> Result<Hints> {
    let n = input.int("the length", 1..=MAX_LENGTH)?;
    let prefix = read_row(input, 1, n)?;
    let last_b = prefix.partition_point(|&count| count < prefix[n]);
    let first_run = (1..=n).take_while(|&j| prefix[j] as usize == j).count();
    let (mut less_first, mut less_second) = (vec![0; n + 1], vec![0; n + 1]);

    let kept = [last_b - 1, last_b, n];
    let mut columns = kept.map(|j| {
        let mut column = vec![0; n + 1];
        column[1] = prefix[j];
        column
    });
    for i in 2..=n {
        let cells = if i == 2 || i == first_run + 2 {
            let row = if i == 2 { &mut less_first } else { &mut less_second };
            *row = read_row(input, i, n)?;
            kept.map(|j| row[j])
        } else {
            pick_cells(input, i, kept)?
        };
        for ((column, cell), j) in columns.iter_mut().zip(cells).zip(kept) {
            let above = column[i - 1];
            if cell > above || cell + 1 < above {
                let cause = format!("expected M({i},{j}) to be {above} or one less, found {cell}");
                return Err(input.error(cause));
            }
            column[i] = cell;
        }
    }
    let [before_last_b, to_last_b, to_end] = columns;
    Ok(Hints {
        last_b,
        first_run,
        prefix,
        less_first,
        less_second,
        before_last_b,
        to_last_b,
        to_end,
    })
}

fn read_row(input: &mut Scanner, i: usize, n: usize) -> Result<Vec<Count>> {
    let mut row = vec![0; n + 1];
    row[i] = input.int("a diagonal hint", 1..=1)?;
    for j in i + 1..=n {
        row[j] = read_hint(input, j - i + 1, row[j - 1], 1)?;
    }
    Ok(row)
}

/// Reads the cells of row `i` in these ascending columns, the last being `n`.
fn pick_cells(input: &mut Scanner, i: usize, columns: [usize; 3]) -> Result<[Count; 3]> {
    let (mut at, mut hint) = (i, input.int("a diagonal hint", 1..=1)?);
    let mut cells = [0; 3];
    for (cell, j) in cells.iter_mut().zip(columns) {
        if j > at {
            input.skip_numbers("a hint", j - at - 1)?;
            (at, hint) = (j, read_hint(input, j - i + 1, hint, j - at)?);
        }
        *cell = if j == at { hint } else { 0 };
    }
    Ok(cells)
}

/// The hint for `len` letters: `added` more than gave the hint `before`.
#[inline(always)]
fn read_hint(input: &mut Scanner, len: usize, before: Count, added: usize) -> Result<Count> {
    // The commonest letter makes up at least a third.
    let least = before.max((len as Count + 2) / 3);
    input.int("a hint", least..=before + added as Count)
}
