//! One crate of the original program.

use crate::json::Json;
use crate::project::Package;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Binary,
    /// The library in the binary's own package: part of the solution.
    OwnLibrary,
    /// A dependency by path.
    Dependency,
    /// Someone else's crate, from a registry or from git.
    ThirdParty,
}

/// The conditions that cargo sets for a crate, and that a judge will not.
#[derive(Default)]
pub struct Switches {
    pub features: BTreeSet<String>,
    /// From its build script, each as `name` or `name="value"`.
    pub cfgs: BTreeSet<String>,
}

pub struct Crate {
    pub role: Role,
    pub package: Package,
    pub target: Json,
    pub switches: Switches,
    /// The variables that its build script sets, and `OUT_DIR`.
    pub variables: BTreeMap<String, String>,
    /// The bundled crates that it uses: its name for each, and where each is in the list.
    pub dependencies: BTreeMap<String, usize>,
    /// The judge's crates that it uses: its name for each, and the crate's own.
    pub provided: BTreeMap<String, String>,
    /// The `cfg` predicates under which it is built. `None` stands for always.
    pub platforms: Option<BTreeSet<String>>,
}

impl Crate {
    pub fn name(&self) -> String {
        crate_name(&self.target)
    }

    pub fn edition(&self) -> &str {
        self.target["edition"].text()
    }
}

pub fn crate_name(target: &Json) -> String {
    target["name"].text().replace('-', "_")
}
