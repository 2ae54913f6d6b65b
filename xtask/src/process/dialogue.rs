//! Runs two programs that talk to each other. What each says passes through us,
//! so neither can flood the other, or die of writing to a closed pipe.

use super::supervisor::Supervised;
use super::{End, Limits, OUTPUT_LIMIT, Program, Run};
use crate::error::{Context, Result};
use crate::files::Scratch;
use std::io::{self, PipeWriter, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// How long the interactor may go on after the solution has had all its time.
const GRACE: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Solution,
    Interactor,
}

/// What each side said, turn by turn.
pub type Exchange = Vec<(Side, Vec<u8>)>;

pub struct Dialogue {
    pub solution: Run,
    pub interactor: Run,
    pub exchange: Exchange,
}

/// The solution's time limit is on processor time, since it also waits for the
/// interactor. By the clock it gets twice as long, and a second more.
pub fn run(
    solution: &Program,
    limits: Limits,
    interactor: &Program,
    scratch: &Scratch,
) -> Result<Dialogue> {
    let time = 2 * limits.time + Duration::from_secs(1);
    let exchange = Arc::new(Mutex::new(Exchange::new()));
    let pipe = || io::pipe().context("cannot make a pipe");
    let ((questions, to_interactor), (replies, to_solution)) = (pipe()?, pipe()?);
    let relay = |side, mut listener: PipeWriter| {
        let exchange = exchange.clone();
        move |piece: &[u8]| {
            record(&mut exchange.lock().unwrap_or_else(PoisonError::into_inner), side, piece);
            // If the listener has ended, its own run says why.
            let _ = listener.write_all(piece);
            Ok(())
        }
    };

    let patient = Limits { time: time + GRACE, ..Limits::GENEROUS };
    let (judge, said) =
        Supervised::start(interactor, questions.into(), patient, scratch.file("interactor"))?;
    let judge_tap = judge.tap(said, OUTPUT_LIMIT, relay(Side::Interactor, to_solution));
    let (player, said) = Supervised::start(
        solution,
        replies.into(),
        Limits { time, ..limits },
        scratch.file("report"),
    )?;
    let player_tap = player.tap(said, OUTPUT_LIMIT, relay(Side::Solution, to_interactor));

    let (mut solution, interactor) = (player.finish(player_tap)?, judge.finish(judge_tap)?);
    if solution.end != End::OutOfTime {
        solution.time = solution.cpu_time.unwrap_or(solution.time);
    }
    if matches!(solution.end, End::Exit(_)) && solution.cpu_time > Some(limits.time) {
        solution.end = End::OutOfTime;
    }
    let exchange = std::mem::take(&mut *exchange.lock().unwrap_or_else(PoisonError::into_inner));
    Ok(Dialogue { solution, interactor, exchange })
}

fn record(exchange: &mut Exchange, side: Side, piece: &[u8]) {
    match exchange.last_mut() {
        Some((speaker, turn)) if *speaker == side => turn.extend_from_slice(piece),
        _ => exchange.push((side, piece.to_vec())),
    }
}
