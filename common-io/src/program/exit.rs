//! Ends a solution from any depth of calls.

use super::super::{Output, Result};
use super::files::write_to_file_or_stdout;
use std::cell::Cell;
use std::panic::{catch_unwind, resume_unwind, AssertUnwindSafe};

thread_local!(static IS_IN_MEMORY: Cell<bool> = Cell::default());

/// What unwinds a solution that runs in memory.
struct Exit;

impl Output {
    /// Sends the answer and ends the program with success, on every system and from any thread.
    /// Use it where `return Ok(())` cannot stop the solution, as in a recursive search.
    ///
    /// ```
    /// use common_io::Output;
    ///
    /// fn search(sum: u32, output: &mut Output) {
    ///     if sum == 12 {
    ///         output.println("found");
    ///         output.exit();
    ///     }
    ///     if sum < 12 {
    ///         search(sum + 5, output);
    ///         search(sum + 7, output);
    ///     }
    /// }
    /// # let answer = |_: &mut common_io::Scanner, output: &mut Output| Ok(search(0, output));
    /// # assert_eq!(common_io::testkit::run_on(answer, "").unwrap(), "found\n");
    /// ```
    ///
    /// Under [`run_on`](crate::testkit::run_on), it ends only that call.
    pub fn exit(&mut self) -> ! {
        if IS_IN_MEMORY.with(Cell::get) {
            resume_unwind(Box::new(Exit));
        }
        eprint!("{}", self.warnings);
        let written = write_to_file_or_stdout(&std::mem::take(&mut self.text));
        if let Err(error) = &written {
            eprintln!("{error}");
        }
        std::process::exit(written.is_err() as i32)
    }
}

/// Runs a `solution` in memory, where [`Output::exit`] must not end the test that has called it.
pub fn until_exit(solution: impl FnOnce() -> Result<()>) -> Result<()> {
    let was_in_memory = IS_IN_MEMORY.with(|flag| flag.replace(true));
    let outcome = catch_unwind(AssertUnwindSafe(solution));
    IS_IN_MEMORY.with(|flag| flag.set(was_in_memory));
    match outcome {
        Ok(result) => result,
        Err(payload) if payload.is::<Exit>() => Ok(()),
        Err(payload) => resume_unwind(payload),
    }
}
