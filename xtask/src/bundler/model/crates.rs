//! One crate of the original program.

use crate::project::{Edition, Package, Target};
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
#[derive(Clone, Default)]
pub struct Switches {
    pub features: BTreeSet<String>,
    /// From its build script, each as `name` or `name="value"`.
    pub cfgs: BTreeSet<String>,
}

#[derive(Clone)]
pub struct Crate {
    pub role: Role,
    pub package: Package,
    pub target: Target,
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
    /// A crate that uses no other, and is built everywhere.
    pub fn new(role: Role, package: Package, target: Target, switches: Switches) -> Crate {
        Crate {
            role,
            package,
            target,
            switches,
            variables: BTreeMap::new(),
            dependencies: BTreeMap::new(),
            provided: BTreeMap::new(),
            platforms: None,
        }
    }

    pub fn name(&self) -> String {
        self.target.crate_name()
    }

    pub fn edition(&self) -> Edition {
        self.target.edition
    }
}
