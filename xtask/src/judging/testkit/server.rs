//! Talks with a test kit that keeps running, so that `stress` need not start it for every input.
//!
//! A request is a list of byte strings: `generate` with a generator's name, a size and a seed, or
//! `brute` with an input. A reply is `ok` and then the results. Common-io's `serve.rs` is the other
//! end.

use super::{Recipe, message};
use crate::error::Result;
use crate::os::{self, Watched};
use crate::process::janitor::GroupGuard;
use crate::process::{Limits, Program, pipe};
use std::io::{BufReader, PipeWriter};
use std::process::Stdio;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// How often we look at the kit's memory, and for Ctrl-C, while we wait for a reply.
const TICK: Duration = Duration::from_millis(20);

/// A running test kit. It is ended when this is dropped.
pub struct Server {
    kit: Watched,
    _guard: GroupGuard,
    requests: PipeWriter,
    replies: Receiver<Vec<Vec<u8>>>,
}

/// Why there is no reply. After either, the server is of no further use.
#[derive(PartialEq)]
pub enum NoReply {
    OutOfTime,
    /// The kit has failed, or has printed something of its own.
    Other,
}

/// An input, and the random choices that its generator made.
pub struct Generated {
    pub input: Vec<u8>,
    pub choices: Vec<u128>,
}

impl Server {
    /// Starts the kit's `program`, whose arguments tell it to serve.
    pub(super) fn start(program: &Program) -> Result<Server> {
        let (stdin, requests) = pipe()?;
        let (stream, stdout) = pipe()?;
        let kit = program.spawn([stdin.into(), stdout.into(), Stdio::null()], Limits::GENEROUS)?;

        // A read cannot time out, so a thread does the reading.
        let (sender, replies) = mpsc::channel();
        thread::spawn(move || {
            let mut stream = BufReader::new(stream);
            while let Some(reply) = message::receive(&mut stream) {
                if sender.send(reply).is_err() {
                    return;
                }
            }
        });
        Ok(Server { _guard: GroupGuard::new(kit.id()), kit, requests, replies })
    }

    /// Has it generate an input. Its choices are recorded only if there is a `script` for the first
    /// ones.
    pub fn generate(
        &mut self,
        recipe: Recipe,
        script: Option<&[u128]>,
        patience: Duration,
    ) -> Result<Generated, NoReply> {
        let size = recipe.size.to_string();
        let seed = recipe.seed.to_string();
        let script: Option<Vec<u8>> =
            script.map(|script| script.iter().flat_map(|choice| choice.to_le_bytes()).collect());
        let mut request = ["generate", recipe.generator, &size, &seed].map(str::as_bytes).to_vec();
        request.extend(script.as_deref());

        let mut reply = self.ask(&request, patience)?.into_iter();
        let input = reply.next().ok_or(NoReply::Other)?;
        let choices = reply.next().unwrap_or_default();
        let (choices, _) = choices.as_chunks();
        let choices = choices.iter().copied().map(u128::from_le_bytes).collect();
        Ok(Generated { input, choices })
    }

    /// Has its brute force answer `input`.
    pub fn solve(&mut self, input: &[u8], patience: Duration) -> Result<Vec<u8>, NoReply> {
        self.ask(&[b"brute", input], patience)?.into_iter().next().ok_or(NoReply::Other)
    }

    /// Sends a `request`, and gives the parts of the reply that follow its `ok`.
    fn ask(&mut self, request: &[&[u8]], patience: Duration) -> Result<Vec<Vec<u8>>, NoReply> {
        message::send(request, &mut self.requests).map_err(|_| NoReply::Other)?;
        let start = Instant::now();
        while start.elapsed() < patience {
            match self.replies.recv_timeout(TICK) {
                Ok(mut reply) if reply.first().is_some_and(|status| status == b"ok") => {
                    return Ok(reply.split_off(1));
                }
                Err(RecvTimeoutError::Timeout) if self.is_worth_waiting_for() => {}
                _ => return Err(NoReply::Other),
            }
        }
        Err(NoReply::OutOfTime)
    }

    /// Whether to go on waiting: the user has not interrupted us, and the kit's memory is within
    /// bounds.
    fn is_worth_waiting_for(&self) -> bool {
        !os::is_interrupted() && self.kit.memory() < Some(Limits::GENEROUS.memory_bytes)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kit.kill();
        let _ = self.kit.wait();
    }
}
