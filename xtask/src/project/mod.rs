//! The workspace, its problems and their settings, and the tools that build them.

mod build;
pub mod diagnostic;
mod edition;
mod judges;
pub mod library_checker;
mod package;
pub mod probe;
mod problem;
mod rust_version;
pub mod settings;
pub mod toolchain;
mod workspace;

pub use build::Build;
pub use edition::Edition;
pub use judges::Judge;
pub use package::{Dependency, DependencyKind, Package, Source, Target, TargetKind};
pub use problem::{CaseFolder, FeatureFlags, LAYOUT_FOLDERS, Problem};
pub use rust_version::RustVersion;
pub use workspace::Workspace;
