//! Keeps a test kit running between inputs, since starting it twice for each would take most of
//! the time.
//!
//! That is only a short cut. Once the running kit has failed or has misled us, we start a fresh
//! one for every task, so that its errors and its answers are those of a clean run.

use crate::error::{Result, fail};
use crate::judging::testkit::{Generated, NoReply, Recipe, Server, Testkit};
use std::time::Duration;

/// A generator gets this long for changed choices, which may send it into a loop.
const REPLAY_TIME: Duration = Duration::from_secs(1);

/// One thread's running copy of the test kit. It starts on first use.
#[derive(Default)]
pub struct RunningKit {
    server: Option<Server>,
    is_distrusted: bool,
}

impl RunningKit {
    /// Whether inputs and answers still come from it.
    pub fn is_trusted(&self) -> bool {
        !self.is_distrusted
    }

    /// From now on, uses it only for replays, which no fresh kit can do.
    pub fn distrust(&mut self) {
        self.is_distrusted = true;
    }

    /// Ends the process, so that the next request starts another.
    pub fn restart(&mut self) {
        self.server = None;
    }

    /// The input for `recipe`. `None` means that this takes a fresh kit.
    pub fn generate(
        &mut self,
        kit: &Testkit,
        recipe: Recipe,
        time: Duration,
    ) -> Result<Option<Vec<u8>>> {
        self.ask(kit, time, |server| Ok(server.generate(recipe, None, time)?.input))
    }

    /// The brute force's answer to `input`. `None` means that this takes a fresh kit.
    pub fn solve(
        &mut self,
        kit: &Testkit,
        input: &[u8],
        time: Duration,
    ) -> Result<Option<Vec<u8>>> {
        self.ask(kit, time, |server| server.solve(input, time))
    }

    /// What the generator makes of a `script` of choices, unless it fails on that.
    pub fn replay(&mut self, kit: &Testkit, recipe: Recipe, script: &[u128]) -> Option<Generated> {
        let reply = self.server(kit)?.generate(recipe, Some(script), REPLAY_TIME);
        if reply.is_err() {
            self.restart();
        }
        reply.ok()
    }

    /// Makes a `request` of the running kit. If that fails other than by taking too long, we stop
    /// trusting it, and give `None`.
    fn ask(
        &mut self,
        kit: &Testkit,
        time: Duration,
        request: impl FnOnce(&mut Server) -> Result<Vec<u8>, NoReply>,
    ) -> Result<Option<Vec<u8>>> {
        if self.is_distrusted {
            return Ok(None);
        }
        let cause = match self.server(kit).map_or(Err(NoReply::Other), request) {
            Ok(text) => return Ok(Some(text)),
            Err(cause) => cause,
        };
        self.restart();
        if cause == NoReply::OutOfTime {
            return fail(format_args!("ran past the limit of {} ms", time.as_millis()));
        }
        self.distrust();
        Ok(None)
    }

    fn server(&mut self, kit: &Testkit) -> Option<&mut Server> {
        if self.server.is_none() {
            self.server = kit.serve().ok();
        }
        self.server.as_mut()
    }
}
