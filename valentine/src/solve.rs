//! Unit jobs with deadlines, in O(G^2) time.
//!
//! Keep a *plan*: of the sets of cages that hold the most princesses, the one
//! whose deadlines are latest. A deadline is *tight* if the planned cages due by
//! then fill every minute up to it. Let D be the first tight deadline.
//!
//! - The next cage must be due by D. No best set has fewer cages due by then
//!   than the plan, so none has a minute to spare.
//! - A planned cage due by D can go next, as each earlier deadline has a spare minute.
//! - An unplanned one can replace any of those, so it is no bigger than they are.
//!   If it is as big, it can go next too. It replaces the one due first, which
//!   leaves the plan with the latest deadlines.
//!
//! So each minute takes the biggest cage due by D, planned or not.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

#[derive(Clone, Copy)]
pub struct Cage {
    pub size: u32,
    /// The last minute in which it can be wooed. Minutes count from 1.
    pub deadline: u32,
}

struct Waiting {
    cage: Cage,
    index: u32,
    planned: bool,
}

/// The indices of the cages to woo, minute by minute.
pub fn best_schedule(cages: &[Cage]) -> Vec<u32> {
    let mut queue = plan(cages);
    let mut schedule = Vec::new();
    for minute in 1.. {
        queue.drain(..queue.partition_point(|waiting| waiting.cage.deadline < minute));
        if queue.is_empty() {
            break;
        }
        let next = queue.remove(biggest_before_tight(&queue, minute));
        // It stands in for a planned cage of its size: the one due first. Dropping the
        // first planned cage also keeps the planned ones last among equal deadlines.
        if !next.planned {
            if let Some(displaced) = queue.iter_mut().find(|waiting| waiting.planned) {
                displaced.planned = false;
            }
        }
        schedule.push(next.index);
    }
    schedule
}

/// The cages by deadline. Among equal deadlines the planned ones come last, because the
/// heap drops the smallest first, and of equal sizes the one that stands first.
fn plan(cages: &[Cage]) -> Vec<Waiting> {
    let waiting = |(index, &cage)| Waiting { cage, index, planned: true };
    let mut queue: Vec<_> = (0..).zip(cages).map(waiting).collect();
    queue.sort_unstable_by_key(|waiting| (waiting.cage.deadline, waiting.cage.size));

    let mut kept = BinaryHeap::with_capacity(queue.len());
    for at in 0..queue.len() {
        kept.push(Reverse((queue[at].cage.size, at)));
        if kept.len() as u32 > queue[at].cage.deadline {
            if let Some(Reverse((_, smallest))) = kept.pop() {
                queue[smallest].planned = false;
            }
        }
    }
    queue
}

/// The place in `queue` of the biggest cage due by the first tight deadline.
fn biggest_before_tight(queue: &[Waiting], minute: u32) -> usize {
    let mut chosen = 0;
    let mut top_rank = (0, Reverse(0));
    // The last minute that the planned cages so far fill.
    let mut busy_until = minute - 1;
    for (at, waiting) in queue.iter().enumerate() {
        // Bigger first, then the lower index.
        let rank = (waiting.cage.size, Reverse(waiting.index));
        if rank > top_rank {
            (chosen, top_rank) = (at, rank);
        }
        busy_until += waiting.planned as u32;
        // This deadline is tight, so no later cage with it is planned. The planned ones
        // come last among equal deadlines, so we have now seen every cage due by then.
        if busy_until == waiting.cage.deadline {
            break;
        }
    }
    chosen
}
