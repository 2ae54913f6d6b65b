//! Runs several pieces of work at once, each on a thread with a large stack, and waits for all.

use std::{panic, thread};

/// The bundler recurses on brackets, so it needs more stack than a thread usually has.
const STACK_BYTES: usize = 32 << 20;

/// Work for one thread. It is boxed, because a copy of std's thread code for each closure makes
/// xtask slow to build.
type Job<'a> = Box<dyn FnOnce() + Send + 'a>;

/// Does `work` on each item, each on a thread of its own.
pub fn map<T: Send, R: Send>(items: &mut [T], work: impl Fn(&mut T) -> R + Sync) -> Vec<R> {
    let mut results: Vec<Option<R>> = items.iter().map(|_| None).collect();
    let mut jobs: Vec<Job> = Vec::new();
    for (item, result) in items.iter_mut().zip(&mut results) {
        jobs.push(Box::new(|| *result = Some(work(item))));
    }
    run(Box::new(|| ()), jobs);
    results.into_iter().map(|result| result.expect("every job has ended")).collect()
}

/// Runs `here` on this thread, and `aside` on another.
pub fn both<A, B: Send>(here: impl FnOnce() -> A, aside: impl FnOnce() -> B + Send) -> (A, B) {
    let mut first = None;
    let mut second = None;
    run(Box::new(|| first = Some(here())), vec![Box::new(|| second = Some(aside()))]);
    first.zip(second).expect("every job has ended")
}

/// Does `work` on a new thread, and waits for it.
pub fn on_large_stack<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    let ((), result) = both(|| (), work);
    result
}

/// Runs `here` on this thread and each of the `jobs` on another, and waits for all.
fn run(here: Box<dyn FnOnce() + '_>, jobs: Vec<Job>) {
    thread::scope(|scope| {
        let mut threads = Vec::new();
        for job in jobs {
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            threads
                .push(builder.spawn_scoped(scope, job).expect("the system gives no more threads"));
        }
        here();
        for thread in threads {
            thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
        }
    });
}
