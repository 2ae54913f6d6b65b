//! The workspace, its problems and their settings, and the tools that build them.

mod problem;
pub mod settings;
pub mod toolchain;
mod workspace;

pub use problem::{FeatureFlags, Problem};
pub use workspace::{Package, Workspace};
