//! Reads the binary, and each crate that it uses, into one tree each.
//!
//! `mod a; #[cfg(test)] mod tests;` becomes `mod a { ... }`.

mod cargo;
mod docs;
mod graph;
mod modules;
mod proc_macros;
mod scripts;
mod telling;

pub use graph::{Loaded, load};
pub use modules::read;
pub use telling::expand_telling_macros;
