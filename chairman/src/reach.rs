//! A breadth-first search from the favourite through the unsent tasks. Taking
//! a task out leaves the layers before it alone, so the search resumes there.

use crate::set::Set;

pub struct Reach<'a, const W: usize> {
    beats: &'a [Set<W>],
    pub unsent: Set<W>,
    /// Entry `d` holds the tasks at least `d` steps away, so the last holds
    /// those out of reach. Sent tasks linger here, and are ignored.
    beyond: Vec<Set<W>>,
    /// What the last trial would put in place of `beyond[kept..]`.
    redone: Vec<Set<W>>,
    kept: usize,
}

impl<'a, const W: usize> Reach<'a, W> {
    pub fn new(beats: &'a [Set<W>], favourite: usize) -> Self {
        let mut unsent = Set::EMPTY;
        (0..beats.len()).for_each(|task| unsent.add_if(task, true));
        let mut beyond = vec![unsent, unsent.without(favourite)];
        search(beats, unsent - beyond[1], beyond[1], &mut beyond);
        Reach { beats, unsent, beyond, redone: Vec::new(), kept: 0 }
    }

    /// The tasks that would be out of reach if `task` were sent.
    pub fn try_without(&mut self, task: usize) -> Set<W> {
        let alive = self.unsent.without(task);
        let after = self.beyond.partition_point(|tasks| tasks.has(task));
        self.redone.clear();
        self.kept = self.beyond.len();
        if let [here, next, further, ..] = self.beyond[after - 1..] {
            let layer = (here - next) & alive;
            // If the rest of its layer beats all of the next, nothing changes.
            if !unbeaten(self.beats, layer, (next - further) & alive).is_empty() {
                self.kept = after + 1;
                return search(self.beats, layer, next & alive, &mut self.redone);
            }
        }
        self.beyond[self.kept - 1] & alive
    }

    /// Sends `task`, which must be the one tried last.
    pub fn send(&mut self, task: usize) {
        self.unsent = self.unsent.without(task);
        self.beyond.truncate(self.kept);
        self.beyond.append(&mut self.redone);
    }
}

/// Searches from `layer` through `rest`, and logs what is left after each step.
fn search<const W: usize>(
    beats: &[Set<W>],
    mut layer: Set<W>,
    mut rest: Set<W>,
    log: &mut Vec<Set<W>>,
) -> Set<W> {
    while !layer.is_empty() {
        let left = unbeaten(beats, layer, rest);
        (layer, rest) = (rest - left, left);
        log.push(rest);
    }
    rest
}

/// Those of `rest` that no task of `layer` beats.
fn unbeaten<const W: usize>(beats: &[Set<W>], mut layer: Set<W>, mut rest: Set<W>) -> Set<W> {
    while let (Some(task), false) = (layer.pop(), rest.is_empty()) {
        rest = rest - beats[task];
    }
    rest
}
