//! Bytes in, checked tokens out: a fast streaming [`Scanner`] for programming
//! contests, and [`run`], the entry point that every solution shares.
//!
//! ```
//! use common_io::{Output, Result, Scanner};
//!
//! fn answer(input: &mut Scanner, output: &mut Output) -> Result<()> {
//!     let count = input.int("the count", 1..=100)?;
//!     let mut sum = 0;
//!     for _ in 0..count {
//!         sum += input.int::<i64>("a term", -1000..=1000)?;
//!     }
//!     output.line(sum);
//!     Ok(())
//! }
//!
//! // A program's `main` is `common_io::run("sum", "a count, then the terms", answer)`.
//! use common_io::testkit::run_on;
//! assert_eq!(run_on(answer, "3\n10 20 -5\n").unwrap(), "25\n");
//! assert_eq!(
//!     run_on(answer, "2\n10 x\n").unwrap_err().to_string(),
//!     r#"line 2: expected a term (-1000 to 1000), found "x""#
//! );
//! ```

#![warn(missing_docs)]

mod buffer;
mod cursor;
mod decode;
mod error;
mod index;
mod integer;
mod output;
mod program;
mod scanner;
pub mod testkit;
mod vector;

pub use self::error::{Error, Result};
pub use self::integer::Integer;
pub use self::output::Output;
pub use self::program::run;
pub use self::scanner::Scanner;
