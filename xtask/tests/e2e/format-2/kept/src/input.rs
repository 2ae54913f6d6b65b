//! Reads and checks the input.

use common_io::{Result, Scanner};

const MAX_VALUE: i64 = 1_000_000_000;

pub fn read(input: &mut Scanner) -> Result<Vec<i64>> {
    let count = input.int("the count", 1..=200_000)?;
    (0..count).map(|_| input.int("a number", -MAX_VALUE..=MAX_VALUE)).collect()
}
