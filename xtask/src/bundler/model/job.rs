//! A request for a bundle: which problem, with which options, and what to build from it.

use crate::files::Inputs;
use crate::project::settings::BuildSettings;
use crate::project::{FeatureFlags, Problem};
use std::path::PathBuf;
use std::sync::mpsc::Sender;

/// One request for a bundle. Every stage gets it.
pub struct Job<'a> {
    pub problem: Problem<'a>,
    pub options: &'a Options,
    /// Collects the files that the bundle depends on, for the cache of builds.
    pub inputs: &'a Inputs,
    pub product: Option<&'a Product<'a>>,
}

/// A program to build from the finished bundle. The check compiles it in any case, so this is free.
pub struct Product<'a> {
    pub flags: &'a [String],
    pub path: PathBuf,
    /// Is told as early as possible which crates the program does not use, by their root files.
    pub on_load: Option<Sender<Vec<PathBuf>>>,
}

/// The flags and settings that shape a bundle.
#[derive(Clone, Hash)]
pub struct Options {
    /// Skip pruning.
    pub keep_unused: bool,
    pub minify: Minify,
    /// Skip the check, and so pruning too.
    pub no_check: bool,
    pub features: FeatureFlags,
    /// The crates that the command line leaves to the judge, besides those of the settings.
    pub provided: Vec<String>,
    /// Whether an example may use dev-dependencies, which cargo may have to download.
    pub has_dev_dependencies: bool,
    pub settings: BuildSettings,
}

/// Which code loses its comments and needless blanks.
#[derive(Clone, Copy, Hash, PartialEq)]
pub enum Minify {
    Nothing,
    /// All but the problem's own package.
    Libraries,
    Everything,
}

impl Options {
    /// The options for a bundle that no flag has changed.
    pub fn new(settings: BuildSettings) -> Options {
        Options {
            keep_unused: false,
            minify: Minify::Nothing,
            no_check: false,
            features: FeatureFlags::default(),
            provided: Vec::new(),
            has_dev_dependencies: true,
            settings,
        }
    }

    /// Whether unused code stays in the bundle. Only the check makes it safe to cut any.
    pub fn keeps_everything(&self) -> bool {
        self.keep_unused || self.no_check
    }
}
