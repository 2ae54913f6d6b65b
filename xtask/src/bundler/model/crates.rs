//! One crate of the original program.

use crate::json::Json;
use crate::project::Package;
use std::collections::{BTreeMap, BTreeSet};

pub type Features = BTreeSet<String>;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Binary,
    /// The library in the binary's own package: part of the solution.
    OwnLibrary,
    Dependency,
}

pub struct Crate {
    pub role: Role,
    pub package: Package,
    pub target: Json,
    pub features: Features,
    /// The crates that it can name: its name for each, and where each is in the list.
    pub dependencies: BTreeMap<String, usize>,
    /// The `cfg` predicates under which it is built. `None` stands for always.
    pub platforms: Option<BTreeSet<String>>,
}

impl Crate {
    pub fn name(&self) -> String {
        self.target["name"].text().replace('-', "_")
    }

    pub fn edition(&self) -> &str {
        self.target["edition"].text()
    }
}
