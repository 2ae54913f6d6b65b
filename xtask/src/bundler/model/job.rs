//! What is being bundled and how.

use crate::files::Inputs;
use crate::project::settings::BuildSettings;
use crate::project::{FeatureFlags, Problem};

#[derive(Clone, Hash)]
pub struct Options {
    pub keep_unused: bool,
    pub minify: bool,
    pub no_check: bool,
    pub features: FeatureFlags,
    /// The crates that the command line leaves to the judge, besides those of the settings.
    pub provided: Vec<String>,
    /// Whether an example may use dev-dependencies, which cargo may have to download.
    pub has_dev_dependencies: bool,
    pub settings: BuildSettings,
}

impl Options {
    /// For the bundle that no flag has changed.
    pub fn new(settings: BuildSettings) -> Options {
        Options {
            keep_unused: false,
            minify: false,
            no_check: false,
            features: FeatureFlags::default(),
            provided: Vec::new(),
            has_dev_dependencies: true,
            settings,
        }
    }
}

pub struct Job<'a> {
    pub problem: Problem<'a>,
    pub options: &'a Options,
    pub inputs: &'a Inputs,
}
