//! Our end of a test kit that keeps running. Common-io's `serve.rs` has the protocol.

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

const TICK: Duration = Duration::from_millis(20);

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

type Reply<T> = std::result::Result<T, NoReply>;

impl Server {
    pub(super) fn start(program: &Program) -> Result<Server> {
        let ((stdin, requests), (stream, stdout)) = (pipe()?, pipe()?);
        let kit = program.spawn([stdin.into(), stdout.into(), Stdio::null()], Limits::GENEROUS)?;
        let (sender, replies) = mpsc::channel();
        thread::spawn(move || {
            let mut stream = BufReader::new(stream);
            while message::receive(&mut stream).is_some_and(|reply| sender.send(reply).is_ok()) {}
        });
        Ok(Server { _guard: GroupGuard::new(kit.id()), kit, requests, replies })
    }

    /// An input. With a `script` for the generator's first choices, also all that it made.
    pub fn generate(
        &mut self,
        recipe: Recipe,
        script: Option<&[u128]>,
        patience: Duration,
    ) -> Reply<(Vec<u8>, Vec<u128>)> {
        let (size, seed) = (recipe.size.to_string(), recipe.seed.to_string());
        let script = script
            .map(|script| Vec::from_iter(script.iter().flat_map(|choice| choice.to_le_bytes())));
        let mut request = ["generate", recipe.generator, &size, &seed].map(str::as_bytes).to_vec();
        request.extend(script.as_deref());
        let mut reply = self.ask(&request, patience)?;
        let (input, made) = (reply.next().ok_or(NoReply::Other)?, reply.next().unwrap_or_default());
        Ok((input, made.as_chunks().0.iter().copied().map(u128::from_le_bytes).collect()))
    }

    pub fn solve(&mut self, input: &[u8], patience: Duration) -> Reply<Vec<u8>> {
        self.ask(&[b"brute", input], patience)?.next().ok_or(NoReply::Other)
    }

    fn ask(
        &mut self,
        request: &[&[u8]],
        patience: Duration,
    ) -> Reply<impl Iterator<Item = Vec<u8>> + use<>> {
        message::send(request, &mut self.requests).map_err(|_| NoReply::Other)?;
        let start = Instant::now();
        while start.elapsed() < patience {
            match self.replies.recv_timeout(TICK) {
                Ok(reply) if reply.first().is_some_and(|status| status == b"ok") => {
                    return Ok(reply.into_iter().skip(1));
                }
                Err(RecvTimeoutError::Timeout)
                    if !os::is_interrupted()
                        && self.kit.memory() < Some(Limits::GENEROUS.memory_bytes) => {}
                _ => return Err(NoReply::Other),
            }
        }
        Err(NoReply::OutOfTime)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kit.kill();
        let _ = self.kit.wait();
    }
}
