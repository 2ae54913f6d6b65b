//! Walks from the last B to the first, counting the Bs, in O(n) time.
//!
//! A letter *leads* a range if none is commoner there. Trimming a letter lowers a
//! range's hint exactly when that letter was the only leader, which shows where
//! the first B and the last B, at r, are. For a position i between them:
//!
//! 1. If B alone leads i..r, that hint counts its Bs. So i is B if the hint is
//!    more than the Bs found so far.
//! 2. If the hint of 1..i-1 is less than the Bs not yet found, i is B. If not,
//!    and B leads 1..i-1, they all lie there, so i is not B.
//! 3. Otherwise O leads one side and I the other, since a letter that led both
//!    would match B overall. Then i is B unless it adds to one of those two leads.

pub type Count = u16;

/// The hints that matter. Positions count from 1; an empty range has hint 0.
pub struct Hints {
    pub last_b: usize,
    /// How often the first letter is repeated before another one comes.
    pub first_run: usize,
    /// Row 1: entry `j` is the hint for positions 1 to `j`.
    pub prefix: Vec<Count>,
    /// Row 2, which lacks one of the first letter.
    pub less_first: Vec<Count>,
    /// Row `first_run + 2`, which lacks the first run and one of the second letter.
    pub less_second: Vec<Count>,
    /// Column `last_b - 1`: entry `i` is the hint for positions `i` to there.
    pub before_last_b: Vec<Count>,
    /// Column `last_b`.
    pub to_last_b: Vec<Count>,
    /// Column `n`.
    pub to_end: Vec<Count>,
}

/// A letter, named by the order in which the letters first appear.
#[derive(PartialEq)]
enum Letter {
    First,
    Second,
    Third,
}

impl Hints {
    /// One of the commonest letters in positions 1 to `j`.
    fn leader(&self, j: usize) -> Letter {
        if self.less_first[j] < self.prefix[j] {
            Letter::First
        } else if self.less_second[j] < self.prefix[j] {
            Letter::Second
        } else {
            Letter::Third
        }
    }
}

/// The positions of B in ascending order, or `None` if no letter can be B.
pub fn positions_of_b(hints: &Hints) -> Option<Vec<usize>> {
    let Hints { prefix, before_last_b, to_last_b, to_end, .. } = hints;
    let total = to_end[1];
    let first_b = to_end[1..].partition_point(|&count| count == total);
    let b = match first_b {
        1 => Letter::First,
        at if at == hints.first_run + 1 => Letter::Second,
        _ => Letter::Third,
    };
    if to_last_b[first_b] != total {
        return None;
    }

    let mut positions = vec![hints.last_b];
    for i in (first_b..hints.last_b).rev() {
        let after = positions.len() as Count;
        let up_to = total.checked_sub(after)?;
        let is_b = if to_last_b[i] > before_last_b[i] {
            // Step 1: B alone leads i..r, so that hint counts its Bs.
            to_last_b[i] > after
        } else if prefix[i - 1] < up_to {
            // Step 2: the Bs that are left do not fit before i.
            true
        } else if hints.leader(i - 1) == b {
            // Step 2: they all lie before i.
            false
        } else {
            // Step 3: one other letter leads on each side, and i is B if it is neither.
            let is_left_leader = prefix[i] > prefix[i - 1];
            let is_right_leader = before_last_b[i] > before_last_b[i + 1];
            !is_left_leader && !is_right_leader
        };
        if is_b {
            positions.push(i);
        }
    }
    positions.reverse();
    let others = prefix.len() - 1 - positions.len();
    let wins = others <= 2 * (positions.len() - 1);
    (wins && positions[0] == first_b && positions.len() == total as usize).then_some(positions)
}
