//! Versions of Rust, such as 1.89.

use std::fmt::{self, Display};

/// A version without its patch number, since patches add nothing to the language or to std.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RustVersion {
    minor: u32,
}

impl RustVersion {
    /// Version 1.`minor`.
    pub const fn minor(minor: u32) -> RustVersion {
        RustVersion { minor }
    }

    /// The version after it.
    pub fn next(self) -> RustVersion {
        RustVersion::minor(self.minor + 1)
    }

    /// Reads `1.89`, `1.89.0`, or the name of a toolchain such as `1.89-x86_64-pc-windows-gnu`.
    pub fn parse(text: &str) -> Option<RustVersion> {
        let minor = text.strip_prefix("1.")?.split(['.', '-']).next()?;
        minor.parse().ok().map(RustVersion::minor)
    }

    /// Reads what `rustc -vV` has printed.
    pub fn in_report(text: &str) -> Option<RustVersion> {
        RustVersion::parse(text.lines().find_map(|line| line.strip_prefix("release: "))?)
    }
}

impl Display for RustVersion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "1.{}", self.minor)
    }
}
