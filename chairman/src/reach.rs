//! A breadth-first search from the favourite through the unsent tasks. Taking
//! a task out leaves the layers before it alone, so the search resumes there.

use crate::set::Set;

pub struct Reach<'a, const W: usize> {
    beats: &'a [Set<W>],
    pub unsent: Set<W>,
    /// Entry `d` holds the tasks at least `d` steps away, so the last entry holds
    /// those out of reach. Sent tasks may linger here, and are ignored.
    beyond: Vec<Set<W>>,
    /// What the last trial would put in place of `beyond[kept..]`.
    redone: Vec<Set<W>>,
    /// How many entries of `beyond` the last trial left as they were.
    kept: usize,
}

impl<'a, const W: usize> Reach<'a, W> {
    pub fn new(beats: &'a [Set<W>], favourite: usize) -> Self {
        let unsent = Set::first(beats.len());
        let beyond = vec![unsent, unsent.without(favourite)];
        let mut reach = Reach { beats, unsent, beyond, redone: Vec::new(), kept: 1 };
        reach.resume(unsent);
        reach.adopt();
        reach
    }

    /// Takes `task` out, if all the `needed` tasks stay in reach without it. Otherwise the
    /// error holds every task that would be out of reach.
    pub fn try_remove(&mut self, task: usize, needed: Set<W>) -> Result<(), Set<W>> {
        let layers_up_to_task = self.beyond.partition_point(|tasks| tasks.has(task));
        // A task that is out of reach is in every entry.
        self.kept = layers_up_to_task.min(self.beyond.len() - 1);
        let out_of_reach = self.resume(self.unsent.without(task));
        if !(needed & out_of_reach).is_empty() {
            return Err(out_of_reach);
        }
        self.unsent = self.unsent.without(task);
        self.adopt();
        Ok(())
    }

    /// Makes the last trial the real state.
    fn adopt(&mut self) {
        self.beyond.truncate(self.kept);
        self.beyond.append(&mut self.redone);
    }

    /// Searches on from the last kept layer through `alive`, and notes in `redone` what
    /// is left after each step. Returns the tasks that the search never reaches.
    fn resume(&mut self, alive: Set<W>) -> Set<W> {
        let mut rest = self.beyond[self.kept] & alive;
        let mut layer = (self.beyond[self.kept - 1] & alive) - rest;
        self.redone.clear();
        loop {
            self.redone.push(rest);
            if layer.is_empty() {
                return rest;
            }
            let before = rest;
            // The next layer is whatever this one beats. Stop early once that is everything.
            while let Some(task) = layer.pop() {
                rest = rest - self.beats[task];
                if rest.is_empty() {
                    break;
                }
            }
            layer = before - rest;
        }
    }
}
