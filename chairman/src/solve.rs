//! Greedy: always send the lowest task that keeps a win possible.
//!
//! The *threats* are the unsent tasks that beat the best task so far. While the
//! favourite is unsent, it can win exactly when there is a threat, and chains
//! of wins through unsent tasks lead from the favourite to every threat.

use crate::reach::Reach;
use crate::set::Set;

pub struct Contest<const W: usize> {
    pub beats: Vec<Set<W>>,
    pub favourite: usize,
}

/// The order in which to send the tasks, if the favourite can win.
pub fn first_order<const W: usize>(contest: &Contest<W>) -> Option<Vec<usize>> {
    let (beats, favourite) = (&contest.beats, contest.favourite);
    let mut unsent: Vec<usize> = (0..beats.len()).collect();
    let mut reach = Reach::new(beats, favourite);
    // What sending each task was last seen to put out of reach. Nothing comes
    // back into reach, so this turns most candidates down without a search.
    let mut cut_off = vec![Set::EMPTY; beats.len()];
    let (mut order, mut best) = (Vec::new(), None::<usize>);

    while best != Some(favourite) {
        let winner = |task| best.filter(|&best| beats[best].has(task)).unwrap_or(task);
        let at = unsent.iter().position(|&task| {
            // A winning `task` is among these, but never cuts itself off.
            let threats = reach.unsent - beats[winner(task)];
            if !(threats & cut_off[task]).is_empty() {
                return false;
            }
            let unopposed = threats.without(task).is_empty();
            if task == favourite || unopposed {
                return task == favourite && unopposed && winner(task) == task;
            }
            cut_off[task] = reach.try_without(task);
            (threats & cut_off[task]).is_empty()
        })?;
        let task = unsent.remove(at);
        best = Some(winner(task));
        order.push(task);
        if task != favourite {
            reach.send(task);
        }
    }
    // The favourite beats all the rest.
    order.extend(unsent);
    Some(order)
}
