//! Rust's editions, in order.

use super::RustVersion;
use std::fmt::{self, Display};

/// An edition of Rust. An older one is less than a newer one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Edition {
    E2015,
    E2018,
    E2021,
    E2024,
    /// One that is newer than this xtask, by its year.
    Later(u16),
}

impl Edition {
    /// Reads a year such as `2021`.
    pub fn parse(year: &str) -> Option<Edition> {
        Some(match year.parse().ok()? {
            2015 => Edition::E2015,
            2018 => Edition::E2018,
            2021 => Edition::E2021,
            2024 => Edition::E2024,
            later => Edition::Later(later),
        })
    }

    fn year(self) -> u16 {
        match self {
            Edition::E2015 => 2015,
            Edition::E2018 => 2018,
            Edition::E2021 => 2021,
            Edition::E2024 => 2024,
            Edition::Later(year) => year,
        }
    }

    /// The editions that this `version` of Rust has, oldest first.
    pub fn all_in(version: RustVersion) -> Vec<Edition> {
        let first_minors =
            [(Edition::E2015, 0), (Edition::E2018, 31), (Edition::E2021, 56), (Edition::E2024, 85)];
        let known =
            first_minors.into_iter().filter(|&(_, minor)| RustVersion::minor(minor) <= version);
        known.map(|(edition, _)| edition).collect()
    }

    /// The edition to pick for code in this one, among those `offered` in ascending order: the
    /// oldest that is not older, or else the newest.
    pub fn nearest_of(self, offered: &[Edition]) -> Edition {
        let fitting = offered.iter().find(|&&edition| edition >= self);
        *fitting.or(offered.last()).unwrap_or(&self)
    }

    /// Rustc's flags for warning of all that changes on the way to a `newer` edition.
    pub fn migration_lints(self, newer: Edition) -> impl Iterator<Item = String> {
        // Editions come every three years.
        let years = (self.year()..=newer.year()).step_by(3).skip(1);
        years.map(|year| format!("--force-warn=rust-{year}-compatibility"))
    }
}

impl Display for Edition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.year())
    }
}
