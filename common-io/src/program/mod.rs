//! The entry points, which connect a solution to the standard streams. This file has the plain
//! one, which leaves out all that a judge does not need.

mod exit;
mod files;
mod named;

pub(super) use self::exit::until_exit;
pub use self::files::run_on_files;
pub use self::named::{interact, run};

use super::output::write_now;
use super::{Output, Result, Scanner};
use std::cell::RefCell;

/// Runs `answer` on standard input, and prints its output. This is all that a contest needs.
///
/// ```no_run
/// common_io::main(|input, output| {
///     output.println(2 * input.read::<u32>()?);
///     Ok(())
/// })
/// ```
///
/// The output is buffered until `answer` returns, panics or calls [`Output::exit`]. So what
/// `println!` prints would come before it: use one or the other. If the input is bad, the program
/// prints only the error, and exits with 1.
///
/// The input may have any line ends, tabs, and a UTF-8 byte order mark. [`run`] takes other
/// encodings too, has `--help`, and warns of leftover input.
pub fn main(answer: impl FnOnce(&mut Scanner, &mut Output) -> Result<()>) {
    let mut input = Scanner::plain(Box::new(std::io::stdin()));
    OUTPUT.with(|cell| {
        let output = &mut cell.borrow_mut().0;
        let result = answer(&mut input, output);
        eprint!("{}", output.warnings);
        let text = std::mem::take(&mut output.text);
        if let Err(error) = result.and_then(|()| write_now(&text)) {
            eprintln!("{error}");
            std::process::exit(1);
        }
    })
}

/// An output that is sent when this is dropped at the latest. `process::exit` drops no local
/// variable, but it does drop thread-local values. So it is kept in one of those.
#[derive(Default)]
struct Buffered(Output);

impl Drop for Buffered {
    fn drop(&mut self) {
        let _ = write_now(&self.0.text);
    }
}

thread_local!(static OUTPUT: RefCell<Buffered> = RefCell::default());
