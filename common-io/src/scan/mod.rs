//! Reads and checks values. A read first tries the cursor, which knows the next few
//! tokens, and falls back on the stream, which can fetch more and explain a fault.

mod cursor;
mod float;
mod integer;
mod lines;
mod readable;
mod scanner;
mod stream;

pub use self::integer::Integer;
pub use self::readable::{Readable, Usize1};
pub use self::scanner::Scanner;
