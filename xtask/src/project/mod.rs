//! The workspace, and the tools that build it.

pub mod toolchain;
mod workspace;

pub use workspace::{Package, Problem, Workspace};
