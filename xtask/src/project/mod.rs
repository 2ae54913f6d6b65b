//! The workspace, its problems and their settings, and the tools that build them.

mod build;
mod case_folder;
mod compilers;
pub mod diagnostic;
mod edition;
mod judges;
pub mod library_checker;
mod lookup;
pub mod missing_crate;
mod package;
pub mod probe;
mod problem;
mod rust_version;
pub mod settings;
pub mod toolchain;
mod workspace;

pub use build::Build;
pub use case_folder::{CaseFolder, CaseSource};
pub use compilers::{JudgeCompiler, Rustc};
pub use edition::Edition;
pub use judges::{Crates, Judge, LIBRARY_CHECKER};
pub use package::{Dependency, DependencyKind, Package, Source, Target, TargetKind};
pub use problem::{FeatureFlags, Problem};
pub use rust_version::RustVersion;
pub use workspace::Workspace;
