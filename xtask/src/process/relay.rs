//! Passes on what each side of a dialogue says, and records it.

use crate::error::Result;
use std::io::{PipeWriter, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// One of the two programs.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Solution,
    Interactor,
}

/// What each side said, turn by turn.
type Turns = Vec<(Side, Vec<u8>)>;

/// What was recorded of a dialogue.
#[derive(Default)]
pub struct Exchange {
    pub turns: Turns,
    /// These are only the first turns of a long dialogue.
    pub is_cut_short: bool,
}

/// Records what both sides say as it passes it on, until the dialogue proves long.
#[derive(Clone)]
pub struct Relay {
    turns: Arc<Mutex<Turns>>,
    max_turns: usize,
}

impl Exchange {
    /// Whether the last that was said is a line of the solution's that has no line end.
    pub fn ends_within_a_question(&self) -> bool {
        let Some((Side::Solution, last)) = self.turns.last() else { return false };
        !self.is_cut_short && !last.ends_with(b"\n")
    }
}

impl Relay {
    /// A relay that gives up on a dialogue of more than `max_turns`.
    pub fn new(max_turns: usize) -> Relay {
        Relay { turns: Arc::default(), max_turns }
    }

    fn turns(&self) -> MutexGuard<'_, Turns> {
        self.turns.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What has been said so far.
    pub fn exchange(&self) -> Exchange {
        let turns = self.turns().clone();
        Exchange { is_cut_short: turns.len() > self.max_turns, turns }
    }

    /// Whether the dialogue has proved too long to relay.
    pub fn has_given_up(&self) -> bool {
        self.turns().len() > self.max_turns
    }

    fn record(&self, side: Side, piece: &[u8]) {
        let mut turns = self.turns();
        match turns.last_mut() {
            Some((speaker, turn)) if *speaker == side => turn.extend_from_slice(piece),
            _ => turns.push((side, piece.to_vec())),
        }
    }

    /// A sink for what one `side` says. It calls `stop` once the dialogue is long.
    pub fn sink(
        self,
        side: Side,
        mut listener: PipeWriter,
        stop: impl Fn(),
    ) -> impl FnMut(&[u8]) -> Result<()> {
        move |piece| {
            self.record(side, piece);
            if self.has_given_up() {
                stop();
            } else {
                // If the listener has ended, its own run says why.
                let _ = listener.write_all(piece);
            }
            Ok(())
        }
    }
}
