//! Reads the preferences, and checks that they form a tournament.

use crate::set::Set;
use crate::solve::Contest;
use common_io::{Result, Scanner};

pub fn read<const W: usize>(input: &mut Scanner, tasks: usize) -> Result<Contest<W>> {
    let mut beats: Vec<Set<W>> = Vec::with_capacity(tasks);
    for i in 0..tasks {
        let mut row = Set::EMPTY;
        for j in 0..tasks {
            let wins = input.int::<u8>("a preference", 0..=1)? == 1;
            let is_conflict = match beats.get(j) {
                Some(earlier_row) => earlier_row.has(i) == wins,
                None => wins && i == j,
            };
            if is_conflict {
                return Err(input.error(conflict(j + 1, i + 1, wins)));
            }
            row.add_if(j, wins);
        }
        beats.push(row);
    }
    let favourite = input.int("the favourite task", 1..=tasks)? - 1;
    Ok(Contest { beats, favourite })
}

fn conflict(a: usize, b: usize, both_win: bool) -> String {
    if a == b {
        return format!("expected 0 for task {a} against itself, found 1");
    }
    let found = if both_win { "both" } else { "neither" };
    format!("expected one of tasks {a} and {b} to be preferred, found {found}")
}
