//! Greedy: always send the lowest task that keeps a win possible.
//!
//! The *threats* are the unsent tasks that beat the best task so far. A task is *in
//! reach* if a chain of wins through unsent tasks leads to it from the favourite.
//! While the favourite is unsent, it can win exactly when there is a threat, and
//! every threat is in reach.
//!
//! - If it wins, each later leader falls to the next, up to the favourite. Every
//!   threat is one of those leaders or loses to one, so it is in reach.
//! - If the test passes, send the tasks out of reach, which all lose. The others form
//!   a row from the favourite in which each beats the next. Send that row backwards.
//!
//! A candidate *cuts off* the tasks that would be out of reach once it is sent.

use crate::reach::Reach;
use crate::set::Set;

pub struct Contest<const W: usize> {
    pub beats: Vec<Set<W>>,
    pub favourite: usize,
}

/// The order in which to send the tasks, if the favourite can win.
pub fn first_order<const W: usize>(contest: &Contest<W>) -> Option<Vec<usize>> {
    let mut unsent: Vec<usize> = (0..contest.beats.len()).collect();
    let mut order = Vec::new();
    let mut game = Game {
        contest,
        best: None,
        reach: Reach::new(&contest.beats, contest.favourite),
        cut_off: vec![Set::EMPTY; unsent.len()],
    };
    while game.best != Some(contest.favourite) {
        let sent = unsent.iter().position(|&task| game.try_send(task))?;
        order.push(unsent.remove(sent));
    }
    // The favourite beats all the rest.
    order.extend(unsent);
    Some(order)
}

/// Where things stand while the favourite is unsent.
struct Game<'a, const W: usize> {
    contest: &'a Contest<W>,
    best: Option<usize>,
    reach: Reach<'a, W>,
    /// What sending each task was last seen to put out of reach. Nothing comes
    /// back into reach, so this turns most candidates down without a search.
    cut_off: Vec<Set<W>>,
}

impl<const W: usize> Game<'_, W> {
    fn best_after(&self, task: usize) -> usize {
        match self.best {
            Some(best) if self.contest.beats[best].has(task) => best,
            _ => task,
        }
    }

    /// Sends `task` if the favourite can still win after that, and returns whether it did.
    fn try_send(&mut self, task: usize) -> bool {
        let best = self.best_after(task);
        // Unsent tasks that `best` does not beat. `task` is never in `cut_off[task]`.
        let unbeaten = self.reach.unsent - self.contest.beats[best];
        if !(unbeaten & self.cut_off[task]).is_empty() {
            return false;
        }
        let threats = unbeaten.without(task);
        if task == self.contest.favourite {
            if best != task || !threats.is_empty() {
                return false;
            }
        } else if threats.is_empty() {
            return false;
        } else if let Err(cut_off) = self.reach.try_remove(task, threats) {
            self.cut_off[task] = cut_off;
            return false;
        }
        self.best = Some(best);
        true
    }
}
