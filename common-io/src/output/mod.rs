//! Writes values as text, which waits in memory until it is due.

mod decimal;
mod fixed;
mod writable;

pub use self::writable::{Fixed, Text};

use super::{Error, Result};
use std::fmt;
use std::io::{self, Write};

/// Collects the answer, so that bad input prints nothing and good input costs
/// one write.
///
/// ```
/// # let answer = |_: &mut common_io::Scanner, output: &mut common_io::Output| {
/// output.println("YES");
/// output.print("order: ");
/// output.println(vec![3, 1, 2]);
/// writeln!(output, "Case #{}: {:>3}", 1, 'x')?;
/// # Ok(()) };
/// # let expected = "YES\norder: 3 1 2\nCase #1:   x\n";
/// # assert_eq!(common_io::testkit::run_on(answer, "").unwrap(), expected);
/// ```
#[derive(Default)]
pub struct Output {
    pub(super) text: Vec<u8>,
    /// Whole lines, for standard error.
    pub(super) warnings: String,
    /// In a dialogue, takes the text away after each write.
    pub(super) after_write: Option<fn(&mut Vec<u8>)>,
}

/// A type that [`Output::print`] can write.
///
/// | Type | Writes |
/// |---|---|
/// | Any integer, `f32`, `f64`, `char`, `str`, `String` | What `Display` shows |
/// | [`Fixed`] | A float with so many decimals |
/// | [`Text`] | Bytes as they are |
/// | Tuples of up to eight, slices, arrays, vectors | The parts, with single spaces between |
///
/// To implement it, print the value's parts.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not `Writable`; if it has `Display`, write `output.line(x)`",
    note = "`output.words(values)` writes several such values"
)]
pub trait Writable {
    /// Adds `self` to `output`.
    fn write(&self, output: &mut Output);
}

impl Output {
    /// Adds `value`, and nothing else.
    #[inline(always)]
    pub fn print(&mut self, value: impl Writable) {
        value.write(self);
        self.post();
    }

    /// Adds `value`, and ends the line.
    #[inline(always)]
    pub fn println(&mut self, value: impl Writable) {
        value.write(self);
        self.text.push(b'\n');
        self.post();
    }

    /// Adds each of `values` on a line of its own. The rows of a matrix are such values.
    ///
    /// ```
    /// # let answer = |_: &mut common_io::Scanner, output: &mut common_io::Output| {
    /// output.lines(&[[1, 2], [3, 4]]);
    /// output.yes_no(1 > 2);
    /// # Ok(()) };
    /// # assert_eq!(common_io::testkit::run_on(answer, "").unwrap(), "1 2\n3 4\nNO\n");
    /// ```
    pub fn lines(&mut self, values: impl IntoIterator<Item = impl Writable>) {
        for value in values {
            self.println(value);
        }
    }

    /// Adds a line that says `YES` or `NO`.
    pub fn yes_no(&mut self, is_yes: bool) {
        self.println(if is_yes { "YES" } else { "NO" });
    }

    /// Adds a line that holds `value`, as `Display` shows it.
    pub fn line(&mut self, value: impl fmt::Display) {
        self.words(Some(value));
    }

    /// Adds a line that holds `values`, as `Display` shows them, with single
    /// spaces between them.
    pub fn words(&mut self, values: impl IntoIterator<Item = impl fmt::Display>) {
        let mut separator = "";
        for value in values {
            let _ = write!(self.text, "{separator}{value}");
            separator = " ";
        }
        self.text.push(b'\n');
        self.post();
    }

    /// What `write!` and `writeln!` call. It fails only if a value's own
    /// formatting does.
    pub fn write_fmt(&mut self, text: fmt::Arguments) -> Result<()> {
        let result = self.text.write_fmt(text);
        self.post();
        result.map_err(|cause| Error(format!("cannot write the answer: {cause}")))
    }

    /// Adds a remark for standard error, which judges ignore.
    pub fn warn(&mut self, message: impl fmt::Display) {
        self.warnings += &format!("warning: {message}\n");
    }

    /// In a dialogue, passes on what has just been written.
    #[inline]
    fn post(&mut self) {
        if let Some(after_write) = self.after_write {
            after_write(&mut self.text);
        }
    }
}

/// Writes to standard output and flushes. A closed pipe is no fault: the other
/// side has heard enough, and may have had a last word.
pub fn write_now(text: &[u8]) -> Result<()> {
    let mut stdout = io::stdout();
    match stdout.write_all(text).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error(format!("cannot write the answer: {cause}")))
        }
        _ => Ok(()),
    }
}
