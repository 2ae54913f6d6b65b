//! What the stages share: the crates, where each goes, what names mean, and rustc.

pub mod compiler;
pub mod conditions;
pub mod constants;
mod crates;
mod diagnostics;
mod job;
mod layout;
mod live;
pub mod names;
pub mod preludes;
mod refusals;
mod unknowns;
pub mod uses;

pub use crates::{Crate, Role, Switches};
pub use job::{Job, Options};
pub use layout::Layout;
pub use live::Live;
pub use refusals::Refusals;
pub use unknowns::Unknowns;
