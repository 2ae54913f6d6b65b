//! Doing several things at once.

use std::panic;
use std::thread::{self, Scope, ScopedJoinHandle};

/// The bundler recurses on brackets, so it needs more stack than a thread usually has.
const STACK_BYTES: usize = 32 << 20;

/// `work` on each item, each on a thread of its own.
pub fn map<T: Send, R: Send>(items: &mut [T], work: impl Fn(&mut T) -> R + Sync) -> Vec<R> {
    thread::scope(|scope| {
        let threads = Vec::from_iter(items.iter_mut().map(|item| spawn(scope, || work(item))));
        threads.into_iter().map(join).collect()
    })
}

/// `here` on this thread, and `aside` on another.
pub fn both<A, B: Send>(here: impl FnOnce() -> A, aside: impl FnOnce() -> B + Send) -> (A, B) {
    thread::scope(|scope| {
        let thread = spawn(scope, aside);
        (here(), join(thread))
    })
}

pub fn on_large_stack<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    thread::scope(|scope| join(spawn(scope, work)))
}

fn spawn<'s, R: Send + 's>(
    scope: &'s Scope<'s, '_>,
    work: impl FnOnce() -> R + Send + 's,
) -> ScopedJoinHandle<'s, R> {
    let builder = thread::Builder::new().stack_size(STACK_BYTES);
    builder.spawn_scoped(scope, work).expect("the system gives no more threads")
}

fn join<R>(thread: ScopedJoinHandle<R>) -> R {
    thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
}
