//! Runs two programs that talk to each other.
//!
//! At first we relay what each one says, so that it can be shown. Relaying triples the time
//! of an exchange, so a dialogue that proves long is started again over direct pipes.
//!
//! A side that fails usually takes the other with it: that one meets the end of its
//! input, and complains. To know who failed first we do not compare clocks, which is a
//! race. We keep the interactor's input open for a moment after the solution has
//! failed. If the interactor ends even so, it did so of its own accord.

use super::relay::{Exchange, Relay, Side};
use super::supervisor::Supervised;
use super::{End, Limits, OUTPUT_LIMIT, Program, Run, pipe};
use crate::error::{Context, Result};
use crate::files::Scratch;
use crate::{os, parallel};
use std::io::{self, PipeReader, PipeWriter, Read};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

/// How long the interactor may go on after the solution has had all its time.
const GRACE: Duration = Duration::from_secs(3);
/// How long the interactor's input stays open after the solution has failed.
const MOMENT: Duration = Duration::from_millis(100);
/// A dialogue of more turns is long.
const MAX_RELAYED_TURNS: usize = 600;

/// Which dialogues are recorded.
#[derive(Clone, Copy)]
pub enum Recording {
    /// Only one that is too short for recording to change its time.
    IfShort,
    /// Any, however slow that makes it.
    Always,
}

/// How a dialogue went.
pub struct Dialogue {
    pub solution: Run,
    pub interactor: Run,
    /// The side whose end the other did not cause.
    pub first: Side,
    /// The solution failed while the interactor was still answering.
    was_still_answering: bool,
    pub exchange: Exchange,
}

/// Two programs that are to talk.
pub struct Pair<'a> {
    pub solution: &'a Program,
    /// Its time limit is on processor time, since it also waits for the interactor.
    /// By the clock it gets twice as long, and a second more.
    pub limits: Limits,
    pub interactor: &'a Program,
    /// Whether the interactor has rejected the solution, which then need not go on.
    pub rejects: &'a (dyn Fn(&Run) -> bool + Sync),
    pub scratch: &'a Scratch,
}

/// What the threads of a dialogue tell the one that waits for it.
enum Event {
    Ended(Side, Result<Run>),
    /// The interactor has said something that the solution never read.
    Answered,
}

/// One side, ready to start.
struct Talker<'a> {
    side: Side,
    program: &'a Program,
    limits: Limits,
    stdin: PipeReader,
    /// The pipe that the other side reads.
    listener: PipeWriter,
}

impl Pair<'_> {
    /// Runs the two programs to their ends.
    pub fn run(&self, recording: Recording) -> Result<Dialogue> {
        let max_turns = match recording {
            Recording::IfShort => MAX_RELAYED_TURNS,
            Recording::Always => usize::MAX,
        };
        let relayed = self.run_once(Some(&Relay::new(max_turns)))?;
        if !relayed.exchange.is_cut_short {
            return Ok(relayed);
        }
        // Waking a program on another processor can take many times as long as an exchange.
        // This runs on a new thread, so that no later program is kept on that processor.
        let direct = parallel::on_large_stack(|| {
            os::stay_on_this_processor();
            self.run_once(None)
        })?;
        Ok(Dialogue { exchange: relayed.exchange, ..direct })
    }

    /// Runs the dialogue through a `relay`, which stops a long one, or else over direct pipes.
    fn run_once(&self, relay: Option<&Relay>) -> Result<Dialogue> {
        let (questions, to_interactor) = pipe()?;
        let (replies, to_solution) = pipe()?;
        // With these ends in our hands, neither side dies of writing to a closed pipe.
        let unread_replies = replies.try_clone().context("cannot copy a pipe")?;
        let unread_questions = questions.try_clone().context("cannot copy a pipe")?;
        let kept_open = to_interactor.try_clone().context("cannot copy a pipe")?;

        let time = 2 * self.limits.time + Duration::from_secs(1);
        let interactor = Talker {
            side: Side::Interactor,
            program: self.interactor,
            limits: Limits { time: time + GRACE, ..Limits::GENEROUS },
            stdin: questions,
            listener: to_solution,
        };
        let solution = Talker {
            side: Side::Solution,
            program: self.solution,
            limits: Limits { time, ..self.limits },
            stdin: replies,
            listener: to_interactor,
        };
        let (sender, events) = mpsc::channel();
        let stop_interactor = interactor.start(relay, sender.clone(), self.scratch)?;
        let stop_solution = solution.start(relay, sender.clone(), self.scratch)?;

        let record = || relay.map(Relay::exchange).unwrap_or_default();
        let mut dialogue = match next_end(&events)? {
            (Side::Interactor, interactor) => {
                drain(unread_questions, || ());
                drop(kept_open);
                if (self.rejects)(&interactor) {
                    stop_solution();
                }
                let (_, solution) = next_end(&events)?;
                Dialogue {
                    exchange: record(),
                    ..Dialogue::of(solution, interactor, Side::Interactor)
                }
            }
            (Side::Solution, solution) => {
                // What the interactor says once its input ends is no reply that came in time.
                let until_time_out = (solution.end == End::OutOfTime).then(record);
                drain(unread_replies, move || drop(sender.send(Event::Answered)));
                if relay.is_some_and(Relay::has_given_up) {
                    stop_interactor();
                }
                let dialogue = after_solution(solution, &events, kept_open, &stop_interactor)?;
                Dialogue { exchange: until_time_out.unwrap_or_else(record), ..dialogue }
            }
        };
        dialogue.limit_processor_time(self.limits.time);
        Ok(dialogue)
    }
}

impl Talker<'_> {
    /// Starts it, and returns a function that stops it. Its end is sent to `events`.
    fn start(
        self,
        relay: Option<&Relay>,
        events: Sender<Event>,
        scratch: &Scratch,
    ) -> Result<impl Fn() + use<>> {
        let Talker { side, program, limits, stdin, listener } = self;
        let program = program.command();
        let report = scratch.file(if side == Side::Solution { "report" } else { "interactor" });
        let supervised = match relay {
            None => Supervised::start(&program, [stdin.into(), listener.into()], limits, report)?,
            Some(relay) => {
                let (said, stdout) = pipe()?;
                let supervised =
                    Supervised::start(&program, [stdin.into(), stdout.into()], limits, report)?;
                let sink = relay.clone().sink(side, listener, supervised.stopper());
                supervised.tapped(said, OUTPUT_LIMIT, sink)
            }
        };
        let stop = supervised.stopper();
        thread::spawn(move || drop(events.send(Event::Ended(side, supervised.finish()))));
        Ok(stop)
    }
}

/// Waits for the interactor, once the solution has ended.
fn after_solution(
    solution: Run,
    events: &Receiver<Event>,
    kept_open: PipeWriter,
    stop_interactor: &dyn Fn(),
) -> Result<Dialogue> {
    let mut has_answered = false;
    while solution.end != End::Exit(0)
        && let Ok(event) = events.recv_timeout(MOMENT)
    {
        match event {
            Event::Ended(_, interactor) => {
                return Ok(Dialogue::of(solution, interactor?, Side::Interactor));
            }
            Event::Answered => has_answered = true,
        }
    }
    let was_still_answering = has_answered;
    drop(kept_open);
    loop {
        // The interactor is clearly alive, and could spend hours on the questions still queued.
        if has_answered && solution.end == End::OutOfTime {
            stop_interactor();
        }
        match events.recv().context("lost the interactor")? {
            Event::Ended(_, interactor) => {
                return Ok(Dialogue {
                    was_still_answering,
                    ..Dialogue::of(solution, interactor?, Side::Solution)
                });
            }
            Event::Answered => has_answered = true,
        }
    }
}

impl Dialogue {
    fn of(solution: Run, interactor: Run, first: Side) -> Dialogue {
        let exchange = Exchange::default();
        Dialogue { solution, interactor, first, was_still_answering: false, exchange }
    }

    /// Whether the solution ran out of time because each side waited for the other.
    pub fn has_stalled(&self, limit: Duration) -> bool {
        let was_idle = self.solution.cpu_time.is_some_and(|time| time < limit / 2);
        self.solution.end == End::OutOfTime && was_idle && !self.was_still_answering
    }

    /// Judges the solution's time by the processor, since by the clock it includes waiting.
    fn limit_processor_time(&mut self, limit: Duration) {
        let solution = &mut self.solution;
        if solution.end != End::OutOfTime {
            solution.time = solution.cpu_time.unwrap_or(solution.time);
        }
        if matches!(solution.end, End::Exit(_)) && solution.cpu_time > Some(limit) {
            solution.end = End::OutOfTime;
        }
    }
}

/// Waits for the next side to end.
fn next_end(events: &Receiver<Event>) -> Result<(Side, Run)> {
    loop {
        if let Event::Ended(side, run) = events.recv().context("lost a program")? {
            return Ok((side, run?));
        }
    }
}

/// Reads what a side that has ended no longer can, so that the other never blocks.
fn drain(mut unread: PipeReader, on_first_byte: impl FnOnce() + Send + 'static) {
    thread::spawn(move || {
        if unread.read_exact(&mut [0]).is_ok() {
            on_first_byte();
            let _ = io::copy(&mut unread, &mut io::sink());
        }
    });
}
