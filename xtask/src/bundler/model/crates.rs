//! Describes the crates of a program as cargo builds it: whose each is, which others it uses, and
//! which of its features are on. Their code is kept elsewhere, in a list that runs beside them.

use crate::bundler::index::index_type;
use crate::bundler::syntax::place::Place;
use crate::project::{Edition, JudgeCompiler, Package, Target};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

index_type! {
    /// An index into the list of a program's crates, and into any list that runs beside it.
    CrateId
}

impl CrateId {
    /// The crate with `main`, which comes first.
    pub const BINARY: CrateId = CrateId(0);

    /// Each item of `list` but the binary's, with its index.
    pub fn libraries<I: IntoIterator>(list: I) -> impl Iterator<Item = (CrateId, I::Item)> {
        CrateId::enumerate(list).skip(1)
    }
}

/// Whose crate it is.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// The problem's own binary.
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

/// One crate of the original program, without its code.
#[derive(Clone)]
pub struct Crate {
    pub role: Role,
    pub package: Package,
    pub target: Target,
    pub switches: Switches,
    /// The variables that its build script sets, and `OUT_DIR`.
    pub variables: BTreeMap<String, String>,
    /// The bundled crates that it uses: its name for each, and which one that is.
    pub dependencies: BTreeMap<String, CrateId>,
    /// The judge's crates that it uses: its name for each, and the crate's own.
    pub provided: BTreeMap<String, String>,
    /// The `cfg` predicates under which it is built. `None` stands for always.
    pub platforms: Option<BTreeSet<String>>,
    /// The canonical path of each file of its code, with that file's name in a `Place`.
    pub files: BTreeMap<PathBuf, Rc<Path>>,
    /// The whole lines that rustc has fixed for the bundle's edition.
    pub fixed_lines: HashSet<Place>,
    /// The proc macros whose output has replaced their calls in it.
    pub expanded_proc_macros: BTreeSet<String>,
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
            expanded_proc_macros: BTreeSet::new(),
        }
    }

    /// Its name as rustc has it, such as `common_io`.
    pub fn name(&self) -> String {
        self.target.crate_name()
    }

    /// The edition that it is written in.
    pub fn edition(&self) -> Edition {
        self.target.edition
    }
}

/// Each crate that has loaded the file at `path`, with its name for that file.
pub fn loaded_as<'c>(crates: &'c [Crate], path: &Path) -> Vec<(CrateId, &'c Rc<Path>)> {
    let Ok(canonical) = path.canonicalize() else { return Vec::new() };
    CrateId::enumerate(crates)
        .filter_map(|(id, krate)| Some((id, krate.files.get(&canonical)?)))
        .collect()
}

/// The crate whose code is at `place`.
pub fn crate_at(crates: &[Crate], place: &Place) -> Option<CrateId> {
    let has_file = |krate: &Crate| krate.files.values().any(|file| *file == place.file);
    CrateId::enumerate(crates).find(|(_, krate)| has_file(krate)).map(|(id, _)| id)
}

/// Whether the code at `place` is the user's own, and not that of a published crate.
pub fn is_users_code(crates: &[Crate], place: &Place) -> bool {
    crate_at(crates, place).is_some_and(|krate| crates[krate].role != Role::ThirdParty)
}
