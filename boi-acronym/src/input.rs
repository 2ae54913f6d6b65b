//! Keeps three rows and three columns of the hints, and skips the rest.

use crate::solve::{Count, Hints};
use common_io::{Result, Scanner};

const MAX_LENGTH: usize = 50_000;
pub const NO_WINNER: &str = "expected one letter to be strictly the commonest, found none";

pub fn read(input: &mut Scanner) -> Result<Hints> {
    let n = input.int("the length", 1..=MAX_LENGTH)?;
    let mut hints = Hints::new(n);
    read_row(input, 1, &mut hints.rows[0])?;
    let row_1 = &hints.rows[0];
    hints.last_b = row_1.partition_point(|&count| count < row_1[n]);
    hints.first_run = (1..=n).take_while(|&j| row_1[j] as usize == j).count();

    let columns = [hints.last_b - 1, hints.last_b, n];
    for i in 1..=n {
        let kept = [1, 2, hints.first_run + 2].iter().position(|&row| row == i);
        let cells = match kept {
            Some(0) => columns.map(|j| hints.rows[0][j]),
            Some(slot) => {
                read_row(input, i, &mut hints.rows[slot])?;
                columns.map(|j| hints.rows[slot][j])
            }
            None => pick_cells(input, i, columns)?,
        };
        for ((column, cell), j) in hints.columns.iter_mut().zip(cells).zip(columns) {
            let above = column[i - 1];
            if i > 1 && (cell > above || cell + 1 < above) {
                let cause = format!("expected M({i},{j}) to be {above} or one less, found {cell}");
                return Err(input.error(cause));
            }
            column[i] = cell;
        }
    }
    Ok(hints)
}

fn read_row(input: &mut Scanner, i: usize, row: &mut [Count]) -> Result<()> {
    row[i] = input.int("a diagonal hint", 1..=1)?;
    for j in i + 1..row.len() {
        row[j] = read_hint(input, j - i + 1, row[j - 1], 1)?;
    }
    Ok(())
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
