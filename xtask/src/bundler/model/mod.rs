//! What the stages share: the crates, where each goes, what names mean, and rustc.

pub mod compiler;
pub mod conditions;
pub mod constants;
mod crates;
mod layout;
pub mod names;
pub mod preludes;

pub use crates::{Crate, Features, Role};
pub use layout::Layout;
