//! A set of tasks as `W` words of bits.

use std::ops::{BitAnd, Sub};

#[derive(Clone, Copy)]
pub struct Set<const W: usize>([u64; W]);

impl<const W: usize> Set<W> {
    pub const EMPTY: Self = Set([0; W]);

    /// The tasks below `count`.
    pub fn first(count: usize) -> Self {
        let mut set = Self::EMPTY;
        for task in 0..count {
            set.add_if(task, true);
        }
        set
    }

    pub fn has(&self, task: usize) -> bool {
        self.0[task / 64] >> (task % 64) & 1 == 1
    }

    /// Takes the condition, because a branch on random input would mispredict.
    pub fn add_if(&mut self, task: usize, add: bool) {
        self.0[task / 64] |= (add as u64) << (task % 64);
    }

    pub fn without(mut self, task: usize) -> Self {
        self.0[task / 64] &= !(1 << (task % 64));
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// Takes out the lowest task.
    pub fn pop(&mut self) -> Option<usize> {
        let at = self.0.iter().position(|&word| word != 0)?;
        let bit = self.0[at].trailing_zeros() as usize;
        self.0[at] &= self.0[at] - 1;
        Some(at * 64 + bit)
    }
}

impl<const W: usize> Sub for Set<W> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Set(std::array::from_fn(|at| self.0[at] & !other.0[at]))
    }
}

impl<const W: usize> BitAnd for Set<W> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Set(std::array::from_fn(|at| self.0[at] & other.0[at]))
    }
}
