//! The answer, held back until the input has proved good.

use std::fmt::{Display, Write};

/// Collects the answer, so that bad input prints nothing and good input costs
/// one write.
///
/// ```
/// # let answer = |_: &mut common_io::Scanner, output: &mut common_io::Output| {
/// output.line("YES");
/// output.words([3, 1, 2]);
/// # Ok(()) };
/// # assert_eq!(common_io::testkit::run_on(answer, "").unwrap(), "YES\n3 1 2\n");
/// ```
#[derive(Default)]
pub struct Output {
    pub(super) text: String,
    pub(super) warnings: Vec<String>,
}

impl Output {
    /// Adds a line that holds `value`.
    pub fn line(&mut self, value: impl Display) {
        self.words(Some(value));
    }

    /// Adds a line that holds `values`, with single spaces between them.
    pub fn words(&mut self, values: impl IntoIterator<Item = impl Display>) {
        let mut separator = "";
        for value in values {
            let _ = write!(self.text, "{separator}{value}");
            separator = " ";
        }
        self.text.push('\n');
    }

    /// Adds a remark for standard error, which judges ignore.
    pub fn warn(&mut self, message: impl Display) {
        self.warnings.push(message.to_string());
    }
}
