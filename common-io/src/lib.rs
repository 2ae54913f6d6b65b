//! Fast, checked reading and writing for programming contests.
//!
//! A solution is a function from a [`Scanner`] to an [`Output`]. A program hands it to [`main`], to
//! [`run`] if it is also for people to run, or to [`interact`] if the problem is a dialogue.
//!
//! ```
//! use common_io::{Output, Result, Scanner};
//!
//! fn answer(input: &mut Scanner, output: &mut Output) -> Result<()> {
//!     let count = input.read()?;
//!     let terms: Vec<i16> = input.vec(count)?;
//!     output.println(("sum:", terms.iter().sum::<i16>()));
//!     Ok(())
//! }
//!
//! // A program's `main` is `common_io::main(answer)`.
//! use common_io::testkit::run_on;
//! assert_eq!(run_on(answer, "3\n10 20 -5\n").unwrap(), "sum: 25\n");
//! assert_eq!(
//!     run_on(answer, "2\n10 x\n").unwrap_err().to_string(),
//!     r#"line 2: expected an integer (-32768 to 32767), found "x""#
//! );
//! ```

#![warn(missing_docs)]
#![warn(
    clippy::fn_params_excessive_bools,
    clippy::from_iter_instead_of_collect,
    clippy::match_bool,
    clippy::needless_for_each,
    clippy::redundant_else,
    clippy::too_many_lines
)]

mod decode;
mod dialogue;
mod output;
mod program;
mod scan;
pub mod testkit;
mod vector;

pub use self::output::{Fixed, Output, Text, Writable};
pub use self::program::{interact, main, run, run_on_files};
pub use self::scan::{Integer, Readable, Scanner, Usize1};

use std::fmt;

/// The result of reading input. With a second type it is std's, as in `Result<usize, usize>`.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A fault in the input: its line and its cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
