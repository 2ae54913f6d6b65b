//! One crate of the original program.

use crate::bundler::syntax::tree::Place;
use crate::project::toolchain::JudgeCompiler;
use crate::project::{Edition, Package, Target};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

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
    /// The judge's `cfg`s are among `cfgs`, and every other plain name but `unix` and `windows`
    /// is off. `local_only` says when that is so.
    pub is_for_judge_only: bool,
}

impl Switches {
    /// These switches with all that the judge sets or leaves unset.
    pub fn on_judge(&self, judge: &JudgeCompiler) -> Switches {
        let mut switches = Switches { is_for_judge_only: true, ..self.clone() };
        switches.cfgs.extend(judge.cfgs.iter().map(|cfg| cfg.replace(' ', "")));
        switches
    }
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
    /// The canonical path of each file of its code, with that file's name in a `Place`.
    pub files: BTreeMap<PathBuf, Rc<Path>>,
    /// The whole lines that rustc has fixed for the bundle's edition.
    pub fixed_lines: HashSet<Place>,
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
            files: BTreeMap::new(),
            fixed_lines: HashSet::new(),
        }
    }

    pub fn name(&self) -> String {
        self.target.crate_name()
    }

    pub fn edition(&self) -> Edition {
        self.target.edition
    }
}

/// Each crate that has loaded the file at `path`, by its index, with its name for that file.
pub fn loaded_as<'c>(crates: &'c [Crate], path: &Path) -> Vec<(usize, &'c Rc<Path>)> {
    let Ok(canonical) = path.canonicalize() else { return Vec::new() };
    let names = crates.iter().map(|krate| krate.files.get(&canonical));
    names.enumerate().filter_map(|(index, name)| Some((index, name?))).collect()
}

/// The crate whose code is at `place`.
pub fn crate_at(crates: &[Crate], place: &Place) -> Option<usize> {
    crates.iter().position(|krate| krate.files.values().any(|file| *file == place.file))
}
